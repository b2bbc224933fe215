//! Finds one type for the columns of several files, and brings arrays to it. Fields match by name.

mod cast;
mod conform;
mod merge;
mod search;

pub(crate) use self::cast::{cast, cast_exactly, unpack};
pub(crate) use self::conform::{conform, conform_columns};
pub(crate) use self::merge::{common_leaf, merge_fields};
pub(crate) use self::search::check_found;
