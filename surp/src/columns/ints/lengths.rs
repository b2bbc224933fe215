//! The lengths of a column of text, bytes or lists, and their total.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::counts::Counts;
use super::padded::write_padded_ints;
use super::read::Ints;
use super::write::write_unsigned;
use crate::columns::gather::gather_leaf;
use crate::columns::heads;
use crate::columns::run::Primitive;
use crate::columns::source::ColumnHead;
use crate::wire::input::Input;
use crate::wire::raw::Scratch;
use crate::wire::varint;
use crate::wire::wide::Wide;
use crate::{Error, Result};

/// Writes the lengths of up to a block of rows, and returns their total.
#[inline(always)]
pub(crate) fn write_lengths<L>(rows: &[L], len: impl Fn(&L) -> usize, out: &mut Vec<u8>) -> usize {
    let [row] = rows else { return write_many(rows, len, out) };
    let len = len(row);
    write_unsigned(out, len as u64);
    len
}

#[inline(never)]
fn write_many<L>(rows: &[L], len: impl Fn(&L) -> usize, out: &mut Vec<u8>) -> usize {
    // Most lengths fit a byte, and one pass finds that out while it gathers them.
    let (mut total, mut union, mut low_bytes) = (0usize, 0, [0; heads::BLOCK]);
    for (row, low_byte) in rows.iter().zip(&mut low_bytes) {
        let len = len(row);
        (total, union, *low_byte) = (total.wrapping_add(len), union | len, len as u8);
    }
    if union <= u8::MAX.into() {
        write_short_lengths(&low_bytes, rows.len(), total, out);
    } else {
        gather_leaf(rows, |row| len(row) as u64, |lengths| write_long_lengths(lengths, total, out));
    }
    total
}

fn write_long_lengths(lengths: &[u64], total: usize, out: &mut Vec<u8>) {
    let start = out.len();
    u64::write_column(lengths, out);
    write_total(total, start, out);
}

/// Sixteen bits hold the sum of a block of bytes.
#[inline]
fn total_of(lengths: &[u8]) -> usize {
    lengths.iter().fold(0u16, |sum, &len| sum.wrapping_add(len.into())).into()
}

/// Writes lengths that are the first `rows` of `padded`, which has whole chunks.
pub(crate) fn write_short_lengths(padded: &[u8], rows: usize, total: usize, out: &mut Vec<u8>) {
    let start = out.len();
    write_padded_ints(padded, rows, false, out);
    write_total(total, start, out);
}

/// The total follows the column at `start`, unless all its rows are equal.
fn write_total(total: usize, start: usize, out: &mut Vec<u8>) {
    if !matches!(out[start..], [..=heads::CONSTANT_LAST] | [heads::BASED, 0, ..]) {
        varint::push(out, total);
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Lengths<'de> {
    ints: Ints<'de>,
    /// These are `rows` rows of `ints`, from `first` on.
    first: usize,
    rows: usize,
    pub(crate) total: usize,
    start: usize,
}

impl<'de> Lengths<'de> {
    #[inline(always)]
    pub(crate) fn parse(input: &mut Input<'de>, rows: usize) -> Result<Self> {
        let start = input.pos;
        if let Some(len @ ..=heads::CONSTANT_LAST) = input.peek() {
            input.pos += 1;
            return Ok(Self::even(len, rows, start));
        }
        Self::parse_stored(input, rows)
    }

    /// Passes over the lengths, and gives only their total.
    #[inline(always)]
    pub(crate) fn parse_total(input: &mut Input<'de>, rows: usize) -> Result<usize> {
        #[inline(never)]
        fn stored_total(input: &mut Input<'_>, rows: usize) -> Result<usize> {
            Lengths::parse_stored(input, rows).map(|lengths| lengths.total)
        }
        match input.peek() {
            Some(len @ ..=heads::CONSTANT_LAST) => {
                input.pos += 1;
                Ok(usize::from(len) * rows)
            }
            _ => stored_total(input, rows),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn parse_stored(input: &mut Input<'de>, rows: usize) -> Result<Self> {
        let start = input.pos;
        let head = input.byte()?;
        let ints = Ints::parse(input, head, rows)?;
        let total = if rows == 1 || ints.bits == 0 {
            ints.get(0)
                .to::<usize>()
                .and_then(|len| len.checked_mul(rows))
                .ok_or_else(|| mismatch(start))?
        } else {
            input.varint()?
        };
        Ok(Self { ints, first: 0, rows, total, start })
    }

    #[inline]
    pub(crate) fn even(len: u8, rows: usize, start: usize) -> Self {
        Self {
            ints: Ints::constant(len.into()),
            first: 0,
            rows,
            total: usize::from(len) * rows,
            start,
        }
    }

    /// Whether the head alone says that every row has the length `len`.
    #[inline]
    pub(crate) fn are_all(&self, len: usize) -> bool {
        self.ints.bits == 0 && len.checked_mul(self.rows) == Some(self.total)
    }

    /// Replaces `out` with the lengths, and checks that they add up to the total.
    pub(crate) fn unpack(&self, out: &mut Counts<'de>) -> Result<()> {
        let is_sound = out.unpack(&self.ints, self.first..self.first + self.rows).is_ok()
            && out.sum() == Some(self.total);
        if is_sound { Ok(()) } else { Err(mismatch(self.start)) }
    }

    /// What `work` says of the lengths if each fits a byte, and else false. Their total is not
    /// checked.
    #[inline]
    pub(crate) fn with_short(&self, work: impl FnOnce(&[u8]) -> bool) -> bool {
        let mut room = [const { MaybeUninit::uninit() }; heads::BLOCK];
        let mut lengths = Scratch::new(&mut room);
        self.ints.bits <= 8
            && self.ints.unpack(self.first, self.rows, &mut lengths).is_ok()
            && work(lengths.as_slice())
    }

    /// Where `row` starts among the items, and its length. Later rows are not checked.
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Result<(usize, usize)> {
        if self.rows == 1 {
            return Ok((0, self.total));
        }
        self.span_of(row..row + 1)
    }

    /// Keeps only the rows that `column` wants, and gives where their items start.
    #[inline]
    pub(crate) fn keep(&mut self, column: ColumnHead) -> Result<usize> {
        if column.is_whole() {
            return Ok(0);
        }
        let (start, total) = self.span_of(column.wanted())?;
        (self.first, self.rows, self.total) = (column.skip(), column.rows, total);
        Ok(start)
    }

    #[inline]
    fn span_of(&self, rows: Range<usize>) -> Result<(usize, usize)> {
        let span = self.sum(0..rows.start).zip(self.sum(rows));
        span.filter(|&(start, len)| start <= self.total && len <= self.total - start)
            .ok_or_else(|| mismatch(self.start))
    }

    fn sum(&self, mut rows: Range<usize>) -> Option<usize> {
        let (len_of, mut sum) = (|row| Wide::to::<usize>(self.ints.get(row)), 0);
        let part = Self { first: rows.start, rows: rows.len(), ..*self };
        if self.ints.bits == 0 {
            len_of(0)?.checked_mul(rows.len())
        } else if rows.len() > 8
            && part.with_short(|lengths| {
                sum = total_of(lengths);
                true
            })
        {
            Some(sum)
        } else {
            rows.try_fold(0usize, |sum, row| sum.checked_add(len_of(row)?))
        }
    }
}

#[cold]
fn mismatch(offset: usize) -> Error {
    Error::malformed("lengths do not add up to their total", offset)
}
