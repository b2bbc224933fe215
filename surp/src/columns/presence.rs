//! Optional columns: which rows are present, then those rows.
//!
//! An option with every row present has no head of its own, which lets `T` become `Option<T>`.
//! One around another option has a different head and always writes it, so that the two levels
//! are never mistaken for each other.

use alloc::vec::Vec;
use core::ops::Deref;

use super::fixed::Bools;
use super::heads::{self};
use super::source::ColumnHead;
use crate::wire::input::Input;
use crate::{Error, Result};

/// Which rows of an optional column are present.
#[derive(Clone, Copy)]
pub(crate) struct Presence<'de>(pub(super) Bools<'de>);

impl<'de> Presence<'de> {
    /// `column` has one of the three optional heads.
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, column: ColumnHead) -> Result<Self> {
        let head = match column.head() {
            heads::NONE => heads::FALSE,
            heads::OPTIONAL => heads::BOOLS,
            _ => input.byte()?,
        };
        Bools::parse(input, head, column.total()).map(Self)
    }

    /// Whether each wanted row is present.
    pub(crate) fn rows(self, column: ColumnHead) -> impl ExactSizeIterator<Item = bool> + Clone {
        column.wanted().map(move |row| self.get(row))
    }
}

impl<'de> Deref for Presence<'de> {
    type Target = Bools<'de>;

    fn deref(&self) -> &Bools<'de> {
        &self.0
    }
}

/// `write_bools` writes the column of which rows are present. Says whether any is.
#[inline]
pub(crate) fn write_presence(
    is_outer: bool,
    out: &mut Vec<u8>,
    write_bools: impl FnOnce(&mut Vec<u8>),
) -> bool {
    if is_outer {
        out.push(heads::OUTER_OPTIONAL);
    }
    let at = out.len();
    write_bools(out);
    let head = out[at];
    match head {
        _ if is_outer => {}
        heads::TRUE => out.truncate(at),
        heads::FALSE => out[at] = heads::NONE,
        _ => out[at] = heads::OPTIONAL,
    }
    head != heads::FALSE
}

/// Restates an error's row, which counts only the rows that are `selected`.
#[cold]
pub(crate) fn among(selected: impl Iterator<Item = bool>, error: Error) -> Error {
    let row = selected.enumerate().filter(|&(_, selected)| selected).nth(error.row());
    error.in_row(row.map_or(0, |(row, _)| row))
}
