//! Optional columns: which rows are present, then those rows.
//!
//! An option with every row present has no head of its own, which lets `T` become `Option<T>`.
//! One around another option has a different head and always writes it, so that the two levels
//! are never mistaken for each other.

use alloc::vec::Vec;
use core::ops::Deref;

use super::fixed::Bools;
use super::heads::{self, Kind};
use super::run::Primitive;
use super::skip::skip_column;
use super::source::{ColumnHead, Source};
use crate::wire::input::Input;
use crate::{Error, Result};

/// Which rows of an optional column are present.
#[derive(Clone, Copy)]
pub(crate) struct Presence<'de>(Bools<'de>);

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

    /// Starts the column of present rows, which follows. It is passed over if none is wanted.
    #[inline]
    pub(crate) fn values(
        &self,
        column: ColumnHead,
        source: &mut Source<'_>,
    ) -> Result<Option<ColumnHead>> {
        let values = match self.count(column.total()) {
            0 => return Ok(None),
            count => source.column(count)?,
        };
        if column.is_whole() {
            return Ok(Some(values));
        }
        let skip = self.count(column.skip());
        match self.count(column.wanted().end) - skip {
            0 => skip_column(values, source).map(|()| None),
            rows => Ok(Some(values.only(skip, rows))),
        }
    }

    /// Whether each wanted row is present.
    pub(crate) fn rows(self, column: ColumnHead) -> impl ExactSizeIterator<Item = bool> + Clone {
        column.wanted().map(move |row| self.get(row))
    }

    /// The column of an option's own level, if the data has one, else `column` holds its values.
    #[inline]
    pub(crate) fn of_level(
        column: &mut ColumnHead,
        is_outer: bool,
        source: &mut Source<'de>,
    ) -> Result<Option<Self>> {
        while column.head() == heads::OUTER_OPTIONAL && !is_outer {
            *column = source.require_present(*column, "one level of option")?;
        }
        match (column.head(), is_outer) {
            (heads::ABSENT, _) => Ok(Some(Self(Bools::All(false)))),
            (heads::OUTER_OPTIONAL, true) | (heads::NONE | heads::OPTIONAL, false) => {
                Self::parse(&mut source.input, *column).map(Some)
            }
            _ => Ok(None),
        }
    }
}

impl<'de> Deref for Presence<'de> {
    type Target = Bools<'de>;

    fn deref(&self) -> &Bools<'de> {
        &self.0
    }
}

/// Says whether any row is present.
pub(crate) fn write_presence(present: &[bool], is_outer: bool, out: &mut Vec<u8>) -> bool {
    if is_outer {
        out.push(heads::OUTER_OPTIONAL);
    }
    let at = out.len();
    bool::write_column(present, out);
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

impl Source<'_> {
    /// Checks that `column` is of one of the `kinds` that the type `expected` reads. It may be
    /// inside options, so long as every row is present.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect(
        &mut self,
        column: ColumnHead,
        kinds: &[Kind],
        expected: &str,
    ) -> Result<ColumnHead> {
        match Kind::of(column.head()) {
            Some(kind) if kinds.contains(&kind) => Ok(column),
            _ => self.inside_options(column, kinds, expected),
        }
    }

    #[cold]
    fn inside_options(
        &mut self,
        mut column: ColumnHead,
        kinds: &[Kind],
        expected: &str,
    ) -> Result<ColumnHead> {
        loop {
            match Kind::of(column.head()) {
                Some(kind) if kinds.contains(&kind) => return Ok(column),
                Some(Kind::Optional) => column = self.require_present(column, expected)?,
                _ => return Err(self.unexpected(column.head(), expected)),
            }
        }
    }

    /// The column inside the optional `column`, if no wanted row is `None`.
    pub(crate) fn require_present(
        &mut self,
        column: ColumnHead,
        expected: &str,
    ) -> Result<ColumnHead> {
        let presence = Presence::parse(&mut self.input, column)?;
        match column.wanted().position(|row| !presence.get(row)) {
            Some(row) => Err(Error::mismatch(expected, "`None`").in_row(row)),
            None => Ok(presence.values(column, self)?.unwrap_or(column)),
        }
    }
}
