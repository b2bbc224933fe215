//! Finds which variant each row is.

use super::heads::{self, Kind};
use super::ints::Ints;
use super::names::Tag;
use super::source::{ColumnHead, Source};
use super::units::UnitChecks;
use crate::wire::input::Input;
use crate::{Error, Result};

/// A variant column, up to its payloads.
#[derive(Clone, Copy)]
pub(crate) enum Tags<'de> {
    /// Each row's id. No payloads follow.
    Units(Ints<'de>, UnitChecks<'de>),
    /// The variants whose payloads follow, and each row's index among them.
    Groups(Groups<'de>, Ints<'de>),
}

/// Variants in rising order of id, with counts that are known to add up to the column's rows.
#[derive(Clone, Copy)]
pub(crate) struct Groups<'de> {
    pub(super) input: Input<'de>,
    left: usize,
    column: ColumnHead,
}

impl Groups<'_> {
    #[inline]
    fn try_next(&mut self) -> Result<(Tag, usize)> {
        let id = parse_id(&mut self.input)?;
        self.left -= 1;
        let (count, has_check) = match self.column.head() {
            heads::VARIANTS => (self.input.varint()?, false),
            heads::CHECKED_VARIANTS => self.input.varint().map(|both| (both / 2, both % 2 == 1))?,
            head => (self.column.rows, head == heads::CHECKED_ONE_VARIANT),
        };
        let check = if has_check { Some(self.input.byte()?) } else { None };
        Ok((Tag { id, check }, count))
    }
}

impl Iterator for Groups<'_> {
    type Item = (Tag, usize);

    #[inline]
    fn next(&mut self) -> Option<(Tag, usize)> {
        if self.left == 0 { None } else { self.try_next().ok() }
    }
}

#[inline]
fn parse_id(input: &mut Input<'_>) -> Result<u32> {
    let at = input.pos;
    u32::try_from(input.varint()?).map_err(|_| bad_tags(at))
}

impl<'de> Tags<'de> {
    /// `column` has one of the heads of variants.
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, column: ColumnHead) -> Result<Self> {
        let column = ColumnHead::new(column.head(), column.total());
        let checks = match column.head() {
            heads::UNIT_VARIANTS => UnitChecks::NONE,
            heads::CHECKED_UNITS => UnitChecks::parse(input)?,
            heads::CHECKED_UNIT => {
                let id = parse_id(input)?;
                return Ok(Self::Units(Ints::constant(id), UnitChecks::one(id, input.take(1)?)));
            }
            _ => return Self::parse_groups(input, column),
        };
        Ints::next(input, column.rows).map(|ids| Self::Units(ids, checks))
    }

    #[inline]
    fn parse_groups(input: &mut Input<'de>, column: ColumnHead) -> Result<Self> {
        let at = input.pos;
        let is_one = matches!(column.head(), heads::ONE_VARIANT | heads::CHECKED_ONE_VARIANT);
        let left = if is_one { 1 } else { input.varint()? };
        let groups = Groups { input: *input, left, column };

        let (mut rest, mut last, mut rows_left) = (groups, None, column.rows);
        while rest.left > 0 {
            let (Tag { id, .. }, count) = rest.try_next()?;
            if last >= Some(id) || !(1..=rows_left).contains(&count) {
                return Err(bad_tags(at));
            }
            (last, rows_left) = (Some(id), rows_left - count);
        }
        if rows_left > 0 {
            return Err(bad_tags(at));
        }
        *input = rest.input;
        Ok(Self::Groups(
            groups,
            if is_one { Ints::constant(0) } else { Ints::next(input, column.rows)? },
        ))
    }
}

/// The head of a payload, which is always a record.
#[inline]
pub(crate) fn payload_head(rows: usize, source: &mut Source<'_>) -> Result<ColumnHead> {
    match source.input.byte()? {
        head if Kind::of(head) == Some(Kind::Record) => Ok(ColumnHead::new(head, rows)),
        head => Err(Error::unassigned_head(head, source.input.pos - 1)),
    }
}

#[cold]
pub(super) fn bad_tags(offset: usize) -> Error {
    Error::malformed("a column's variants, counts and indexes do not agree", offset)
}
