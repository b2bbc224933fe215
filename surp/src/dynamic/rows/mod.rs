//! Single rows with no Rust type, for what must be put back into other columns than it came from:
//! an edit, an unknown field, a `Value`, or a record that waits for its block.

mod lists;
mod read;
mod row;
mod stored_list;
mod write;

#[cfg(feature = "std")]
pub(crate) use self::read::read_lone_rows;
pub(crate) use self::read::{read_rows, read_rows_to_move};
pub(crate) use self::row::{Row, RowFields};
pub(crate) use self::write::write_rows;
