//! Columns of text and of bytes: the lengths, then all the bytes together.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::heads::{self, Kind};
use super::ints::{Ints, Lengths, write_lengths, write_unsigned};
use super::run::Primitive;
use super::source::{Chunk, Source};
use super::traits::Column;
use super::writer::{Writer, keep_shorter};
use crate::wire::input::{self, Input};
use crate::wire::{raw, varint};
use crate::{Error, Result};

const MAX_EVEN_LEN: usize = (heads::EVEN_TEXT_LAST - heads::EVEN_TEXT) as usize;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_one(text: &str, out: &mut Vec<u8>) {
    #[inline(never)]
    fn write_long(text: &str, out: &mut Vec<u8>) {
        out.push(heads::TEXT);
        write_unsigned(out, text.len() as u64);
        out.extend_from_slice(text.as_bytes());
    }
    if text.len() <= MAX_EVEN_LEN {
        raw::push_short(out, heads::EVEN_TEXT + text.len() as u8, text.as_bytes());
    } else {
        write_long(text, out);
    }
}

/// Writes up to a block of rows, which are the bytes of strings.
pub(crate) fn write_column(rows: &[&[u8]], writer: &mut Writer) {
    let start = writer.out.len();
    write_plain(rows, &mut writer.out);
    if writer.options.dedup {
        prefer_dictionary(rows, start, &mut writer.out);
    }
}

fn write_plain(rows: &[&[u8]], out: &mut Vec<u8>) {
    let len = rows[0].len();
    if len <= MAX_EVEN_LEN && rows.iter().all(|row| row.len() == len) {
        out.push(heads::EVEN_TEXT + len as u8);
        raw::push_slices(out, rows, len * rows.len());
    } else {
        write_spans(heads::TEXT, rows, out);
    }
}

pub(crate) fn write_spans(head: u8, rows: &[&[u8]], out: &mut Vec<u8>) {
    out.push(head);
    let total = write_lengths(rows, |row| row.len(), out);
    raw::push_slices(out, rows, total);
}

/// Replaces the column at `start` with a dictionary, if that is shorter.
fn prefer_dictionary(rows: &[&[u8]], start: usize, out: &mut Vec<u8>) {
    let mut numbers = HashMap::with_capacity(rows.len());
    let mut entries = Vec::with_capacity(rows.len());
    let number_of = |&row| {
        *numbers.entry(row).or_insert_with(|| {
            entries.push(row);
            (entries.len() - 1) as u8
        })
    };
    let indexes: Vec<u8> = rows.iter().map(number_of).collect();
    if entries.len() == rows.len() {
        return;
    }
    let plain_end = out.len();
    out.push(heads::DICTIONARY);
    varint::push(out, entries.len());
    write_plain(&entries, out);
    u8::write_column(&indexes, out);
    keep_shorter(out, start, plain_end);
}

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

    /// Replaces `out` with the rows.
    pub(crate) fn split(&self, source: &mut Source<'de>, out: &mut Vec<&'de [u8]>) -> Result<()> {
        source.budget.spend(self.bytes.len())?;
        self.lengths.unpack(&mut source.lengths)?;
        let mut rest = self.bytes;
        out.clear();
        out.extend(source.lengths.iter().map(|&len| rest.split_off(..len).unwrap_or_default()));
        Ok(())
    }

    /// Appends the rows as text. UTF-8 is checked once, and then only each row's ends.
    fn split_text(&self, source: &mut Source<'de>, out: &mut Vec<&'de str>) -> Result<()> {
        let short = &mut source.short_lengths;
        if self.lengths.unpack_short(short) && raw::split_ascii(self.bytes, short, out) {
            return Ok(());
        }
        self.lengths.unpack(&mut source.lengths)?;
        let (mut rest, mut is_valid) =
            raw::utf8(self.bytes).map_or(("", false), |text| (text, true));
        out.extend(source.lengths.iter().map(|&len| match rest.split_at_checked(len) {
            Some((row, after)) => {
                rest = after;
                row
            }
            None => {
                is_valid = false;
                ""
            }
        }));
        if is_valid { Ok(()) } else { Err(self.first_invalid_row(&source.lengths)) }
    }

    #[cold]
    fn first_invalid_row(&self, lengths: &[usize]) -> Error {
        let mut at = 0;
        let row = lengths.iter().position(|&len| {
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
    #[inline]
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

    #[cold]
    fn no_such_entry(&self) -> Error {
        Error::malformed("a row is not in its dictionary", self.spans.start)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_one<'de>(head: u8, source: &mut Source<'de>) -> Result<&'de str> {
    #[inline(never)]
    fn read_long<'de>(head: u8, source: &mut Source<'de>) -> Result<&'de str> {
        let head = source.expect(Chunk::new(head, 1), &[Kind::Text], "a string")?.head;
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

/// Reads a column of text.
#[derive(Default)]
pub struct Texts<'de> {
    pub(crate) rows: Vec<&'de str>,
    dictionary: Vec<&'de str>,
}

impl<'de> Column<'de> for Texts<'de> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.rows.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        let chunk = source.expect(chunk, &[Kind::Text], "a string")?;
        let text = Text::parse(&mut source.input, chunk.head, chunk.rows)?;
        self.rows.clear();
        let Some((_, indexes)) = text.indexes else {
            source.budget.spend(text.spans.bytes.len())?;
            return text.spans.split_text(source, &mut self.rows);
        };

        self.dictionary.clear();
        text.spans.split_text(source, &mut self.dictionary).map_err(|error| error.in_row(0))?;
        let entries = &mut source.lengths;
        entries.clear();
        indexes
            .unpack(0, chunk.rows, entries)
            .map_err(|error| text.no_such_entry().in_row(error.row()))?;
        if let Some(row) = entries.iter().position(|&entry| entry >= self.dictionary.len()) {
            return Err(text.no_such_entry().in_row(row));
        }
        self.rows.extend(entries.iter().map(|&entry| self.dictionary[entry]));
        source.budget.spend(self.rows.iter().fold(0, |total, row| total.saturating_add(row.len())))
    }
}
