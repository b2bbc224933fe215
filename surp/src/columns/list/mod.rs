//! List columns: the lengths, then the items of all rows together.
//!
//! Items are in blocks of columns, which keep the work in cache and let a reader jump. Primitives
//! are one run instead, and a short list of light items is written row by row.

mod layout;
mod read;
mod write;

pub(crate) use self::layout::{Block, Blocks, Items, ListHead};
pub use self::read::{Arrays, Lists, Slices};
pub(crate) use self::read::{decode_array, decode_list, decode_slice, in_list};
pub(crate) use self::write::{write_blocks, write_iterators, write_maps, write_slices};
