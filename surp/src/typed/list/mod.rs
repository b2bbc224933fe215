//! List columns: the lengths, then the items of all rows together.
//!
//! Items are in blocks of columns, which keep the work in cache and let a reader jump. Primitives
//! are one run instead, and a short list of simple items is written item by item.

mod arrays;
mod builder;
mod items;
mod read;
mod sink;
mod slices;
mod unordered;
mod write;

pub use self::arrays::Arrays;
pub(crate) use self::arrays::{decode_array, decode_array_into, decode_boxed_array};
pub use self::items::{Leaves, OneByOne};
pub use self::read::Lists;
pub(crate) use self::read::{decode_list, decode_list_into};
pub use self::slices::Slices;
pub(crate) use self::slices::decode_slice;
pub(crate) use self::unordered::{hold_map, write_maps, write_sets};
pub use self::write::{InBlocks, fits_run, write_copies, write_wrappers};
