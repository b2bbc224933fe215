//! Finds one type for the columns of several files, and brings arrays to it. Fields match by name.

mod conform;
mod merge;
mod search;

pub(crate) use self::conform::{conform, conform_columns};
pub(crate) use self::merge::{common_leaf, merge_fields};
pub(crate) use self::search::check_found;
