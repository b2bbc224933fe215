//! List columns: the lengths, then the items of all rows together.
//!
//! Items are in blocks of columns, which keep the work in cache and let a reader jump. Primitives
//! are one run instead, and a short list of light items is written row by row.

mod arrays;
mod builder;
mod read;
mod sink;
mod slices;
mod write;

pub use self::arrays::Arrays;
pub(crate) use self::arrays::{decode_array, decode_array_into, decode_boxed_array};
pub use self::read::Lists;
pub(crate) use self::read::{decode_list, decode_list_into};
pub use self::slices::Slices;
pub(crate) use self::slices::decode_slice;
pub(crate) use self::write::{write_iterators, write_maps, write_slices};
