//! Finds the rows of a column of text or bytes.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use crate::columns::heads::{self, BLOCK, Kind};
use crate::columns::ints::{Counts, Ints, Lengths};
use crate::columns::source::{ColumnHead, Source};
use crate::wire::input::{self, Input};
use crate::wire::raw::{self, OpenColumn, Scratch};
use crate::{Error, Result};

/// Rows of bytes that lie together. Their lengths are checked as they are used.
#[derive(Clone, Copy)]
pub(crate) struct Spans<'de> {
    pub(crate) lengths: Lengths<'de>,
    pub(crate) bytes: &'de [u8],
    pub(crate) start: usize,
}

impl<'de> Spans<'de> {
    #[inline(always)]
    pub(crate) fn parse(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self> {
        let lengths = match head {
            heads::EVEN_TEXT..=heads::EVEN_TEXT_LAST => {
                Lengths::even(head - heads::EVEN_TEXT, rows, input.pos)
            }
            _ => Lengths::parse(input, rows)?,
        };
        Ok(Self { lengths, start: input.pos, bytes: input.take(lengths.total)? })
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Result<&'de [u8]> {
        let (start, len) = self.lengths.span(row)?;
        Ok(&self.bytes[start..][..len])
    }

    /// Keeps only the rows that `column` wants.
    #[inline]
    pub(crate) fn keep(&mut self, column: ColumnHead) -> Result<()> {
        let start = self.lengths.keep(column)?;
        (self.bytes, self.start) = (&self.bytes[start..][..self.lengths.total], self.start + start);
        Ok(())
    }

    /// Replaces `out` with the rows that `column` wants.
    pub(crate) fn split(
        mut self,
        column: ColumnHead,
        source: &mut Source<'de>,
        out: &mut Vec<&'de [u8]>,
    ) -> Result<()> {
        self.keep(column)?;
        source.budget.spend(self.bytes.len())?;
        let (mut lengths, mut rest) = (Counts::default(), self.bytes);
        self.lengths.unpack(&mut lengths)?;
        out.clear();
        lengths.map_to(out, |len| rest.split_off(..len).unwrap_or_default());
        Ok(())
    }

    /// Replaces `out` with the rows as text. UTF-8 is checked once, and then only each row's ends.
    fn split_text(&self, out: &mut OpenColumn<'de, &'de str>) -> Result<()> {
        let ascii = |lengths: &[u8]| {
            out.fill(lengths.len(), |out| raw::split_ascii(self.bytes, lengths, out))
        };
        if self.lengths.with_short(ascii) {
            return Ok(());
        }
        let (mut lengths, mut rest) = (Counts::default(), raw::utf8(self.bytes));
        self.lengths.unpack(&mut lengths)?;
        lengths.map_to_rows(out, |len| {
            let split = rest.and_then(|text| text.split_at_checked(len));
            rest = split.map(|split| split.1);
            split.map_or("", |split| split.0)
        });
        rest.map(drop).ok_or_else(|| self.first_invalid_row(&lengths))
    }

    #[cold]
    fn first_invalid_row(&self, lengths: &Counts<'_>) -> Error {
        let mut at = 0;
        let row = lengths.iter().position(|len| {
            let is_invalid = raw::utf8(&self.bytes[at..at + len]).is_none();
            at += if is_invalid { 0 } else { len };
            is_invalid
        });
        input::invalid_utf8(self.start + at).in_row(row.unwrap_or(0))
    }
}

/// A column of text, plain or as a dictionary.
#[derive(Clone, Copy)]
pub(crate) struct Text<'de> {
    pub(crate) spans: Spans<'de>,
    /// For a dictionary, its size and each row's entry.
    pub(crate) indexes: Option<(usize, Ints<'de>)>,
}

impl<'de> Text<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn parse(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self> {
        if head != heads::DICTIONARY {
            return Ok(Self { spans: Spans::parse(input, head, rows)?, indexes: None });
        }
        let at = input.pos;
        let (size, head) = (input.varint()?, input.byte()?);
        if !(1..=rows).contains(&size)
            || Kind::of(head) != Some(Kind::Text)
            || head == heads::DICTIONARY
        {
            return Err(Error::malformed(
                "a dictionary's size or kind does not fit its column",
                at,
            ));
        }
        Ok(Self {
            spans: Spans::parse(input, head, size)?,
            indexes: Some((size, Ints::next(input, rows)?)),
        })
    }

    /// One row. No other row's text is checked.
    #[inline]
    pub(crate) fn get(&self, mut row: usize) -> Result<&'de str> {
        if let Some((size, indexes)) = self.indexes {
            row = indexes
                .get(row)
                .to()
                .filter(|&entry| entry < size)
                .ok_or_else(|| self.no_such_entry())?;
        }
        raw::utf8(self.spans.get(row)?).ok_or_else(|| input::invalid_utf8(self.spans.start))
    }

    /// Replaces `out` with the rows that `column` wants.
    #[inline]
    pub(crate) fn split(
        &mut self,
        column: ColumnHead,
        source: &mut Source<'de>,
        out: &mut OpenColumn<'de, &'de str>,
    ) -> Result<()> {
        let Some((_, indexes)) = self.indexes else {
            self.spans.keep(column)?;
            out.prepare(column.rows, &mut source.pool);
            source.budget.spend(self.spans.bytes.len())?;
            return self.spans.split_text(out);
        };
        self.spans.split_text(out).map_err(|error| error.in_row(0))?;
        source.budget.spend(self.look_up(&indexes, column, out)?)
    }

    /// Turns `out` from a dictionary's entries into its rows, and gives their total length.
    #[inline(never)]
    fn look_up(
        &self,
        indexes: &Ints<'de>,
        column: ColumnHead,
        out: &mut OpenColumn<'de, &'de str>,
    ) -> Result<usize> {
        let (mut room, mut numbers) = ([const { MaybeUninit::uninit() }; BLOCK], Counts::default());
        let mut entries = Scratch::new(&mut room);
        entries.extend(out.iter());
        let entries = entries.as_slice();
        numbers
            .unpack(indexes, column.wanted())
            .map_err(|error| self.no_such_entry().in_row(error.row()))?;
        if let Some(row) = numbers.position_above(entries.len() - 1) {
            return Err(self.no_such_entry().in_row(row));
        }
        numbers.map_to_rows(out, |entry| entries[entry]);
        Ok(out.iter().fold(0, |total, row| total.saturating_add(row.len())))
    }

    #[cold]
    fn no_such_entry(&self) -> Error {
        Error::malformed("a row is not in its dictionary", self.spans.start)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_text<'de>(head: u8, source: &mut Source<'de>) -> Result<&'de str> {
    #[inline(never)]
    fn read_long<'de>(head: u8, source: &mut Source<'de>) -> Result<&'de str> {
        let head = source.expect(ColumnHead::new(head, 1), &[Kind::Text], "a string")?.head();
        Text::parse(&mut source.input, head, 1)?.get(0)
    }
    let text = match head {
        heads::EVEN_TEXT..=heads::EVEN_TEXT_LAST => {
            source.input.text((head - heads::EVEN_TEXT).into())?
        }
        _ => read_long(head, source)?,
    };
    source.budget.spend(text.len())?;
    Ok(text)
}
