//! List columns: the lengths, then the items of all rows together.
//!
//! Items are in blocks of columns, which keep the work in cache and let a reader jump. Primitives
//! are one run instead, and a short list of light items is written row by row.

mod arrays;
mod builder;
mod layout;
mod read;
mod sink;
mod slices;
mod write;

pub use self::arrays::Arrays;
pub(crate) use self::arrays::{decode_array, decode_array_into, decode_boxed_array};
pub(crate) use self::builder::in_list;
pub(crate) use self::layout::{Block, Blocks, Items, ListHead};
pub use self::read::Lists;
pub(crate) use self::read::{decode_list, decode_list_into};
pub use self::slices::Slices;
pub(crate) use self::slices::decode_slice;
pub(crate) use self::write::{write_blocks, write_iterators, write_maps, write_slices};
