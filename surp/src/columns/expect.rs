//! Finds the column that a type expects, inside any options that were stored around it.

use super::fixed::Bools;
use super::heads::{self, Kind};
use super::presence::Presence;
use super::source::{ColumnHead, Source};
use crate::{Error, Result};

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

impl<'de> Presence<'de> {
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
