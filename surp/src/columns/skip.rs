//! Passes over a column without knowing its type. Lists are jumped by their length.

use super::entries::Entries;
use super::heads;
use super::ints::{Ints, Lengths};
use super::items::Items;
use super::presence::Presence;
use super::source::{ColumnHead, Source};
use super::stored::Stored;
use super::tags::{Tags, payload_head};
use super::text::Spans;
use crate::Result;

/// The small columns of a lone record are passed without a call.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn skip_column(column: ColumnHead, source: &mut Source<'_>) -> Result<()> {
    let (input, column) = (&mut source.input, ColumnHead::new(column.head(), column.total()));
    match column.head() {
        ..=heads::CONSTANT_LAST | heads::RECORD | heads::FALSE | heads::TRUE | heads::NONE => {
            Ok(())
        }
        heads::EVEN_TEXT..=heads::EVEN_TEXT_LAST => {
            Spans::parse(input, column.head(), column.rows).map(drop)
        }
        heads::UNSIGNED..=heads::SIGNED_LAST => {
            Ints::parse(input, column.head(), column.rows).map(drop)
        }
        heads::RECORD..=heads::RECORD_LAST | heads::CHECKED_RECORD..=heads::CHECKED_RECORD_LAST => {
            skip_record(column, source)
        }
        heads::UNIT_VARIANTS => Ints::next(input, column.rows).map(drop),
        heads::BLOCK_LIST | heads::ROW_LIST => skip_list(column, source),
        _ => skip_any(column, source),
    }
}

#[inline(never)]
fn skip_any(mut column: ColumnHead, source: &mut Source<'_>) -> Result<()> {
    loop {
        match Stored::parse(column, source)? {
            Stored::Options(presence) => match presence.values(column, source)? {
                Some(values) => column = values,
                None => return Ok(()),
            },
            Stored::Records(entries, _) if !entries.is_empty() => {
                return source.nesting.enter().and_then(|()| entries.end(source));
            }
            Stored::Variants(Tags::Groups(mut groups, _)) => {
                return groups
                    .try_for_each(|(_, rows)| skip_any(payload_head(rows, source)?, source));
            }
            _ => return Ok(()),
        }
    }
}

#[inline]
fn skip_list(column: ColumnHead, source: &mut Source<'_>) -> Result<()> {
    let total = Lengths::parse_total(&mut source.input, column.rows)?;
    Items::parse(column.head(), total, source).map(drop)
}

#[inline(never)]
fn skip_record(column: ColumnHead, source: &mut Source<'_>) -> Result<()> {
    source.nesting.enter()?;
    Entries::parse(&mut source.input, column.head(), column.rows)?.0.end(source)
}

impl Entries {
    /// Skips the fields that the type does not know.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(self, source: &mut Source<'_>) -> Result<()> {
        if self.left > 0 {
            self.skip_rest(source)?;
        }
        source.nesting.leave();
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn skip_rest(mut self, source: &mut Source<'_>) -> Result<()> {
        while let Some((_, head)) = self.next(&mut source.input)? {
            skip_column(ColumnHead::new(head, self.rows), source)?;
        }
        Ok(())
    }
}

impl<'de> Presence<'de> {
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
}
