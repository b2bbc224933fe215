//! The lengths of a column of text, bytes or lists, and their total.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::{Ints, Wide, write_unsigned};
use crate::columns::heads;
use crate::columns::run::Primitive;
use crate::columns::writer::gather_leaf;
use crate::wire::input::Input;
use crate::wire::raw::Scratch;
use crate::wire::varint;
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
    let start = out.len();
    // Most lengths fit a byte, and one pass finds that out while it gathers them.
    let (mut total, mut union) = (0usize, 0);
    let mut room = [const { MaybeUninit::uninit() }; heads::BLOCK];
    let low_bytes = Scratch::mapped(&mut room, rows, |row| {
        let len = len(row);
        (total, union) = (total.wrapping_add(len), union | len);
        len as u8
    });
    if union <= u8::MAX.into() {
        u8::write_column(low_bytes.as_slice(), out);
    } else {
        gather_leaf(rows, |row| len(row) as u64, |lengths| u64::write_column(lengths, out));
    }
    write_total(total, start, out);
    total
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

    #[inline]
    fn parse_stored(input: &mut Input<'de>, rows: usize) -> Result<Self> {
        let start = input.pos;
        let ints = Ints::next(input, rows)?;
        let total = if rows == 1 || ints.bits == 0 {
            ints.get(0)
                .to::<usize>()
                .and_then(|len| len.checked_mul(rows))
                .ok_or_else(|| mismatch(start))?
        } else {
            input.varint()?
        };
        Ok(Self { ints, rows, total, start })
    }

    #[inline(always)]
    pub(crate) fn even(len: u8, rows: usize, start: usize) -> Self {
        Self { ints: Ints::constant(len), rows, total: usize::from(len) * rows, start }
    }

    /// Replaces `out` with the lengths, once they are known to add up to the total.
    pub(crate) fn unpack(&self, out: &mut Vec<usize>) -> Result<()> {
        out.clear();
        self.ints.unpack(0, self.rows, out).map_err(|_| mismatch(self.start))?;
        // A block of lengths of up to 16 bits each cannot overflow, and so can be added as vectors.
        let sum = if self.ints.bits <= 16 && self.ints.bounds().1 <= u16::MAX.into() {
            Some(out.iter().sum())
        } else {
            out.iter().try_fold(0usize, |sum, &len| sum.checked_add(len))
        };
        if sum == Some(self.total) { Ok(()) } else { Err(mismatch(self.start)) }
    }

    /// Replaces `out` with the lengths if each fits a byte. Their total is not checked.
    pub(crate) fn unpack_short(&self, out: &mut Vec<u8>) -> bool {
        out.clear();
        self.ints.bits <= 8 && self.ints.unpack(0, self.rows, out).is_ok()
    }

    /// Where `row` starts among the items, and its length. Later rows are not checked.
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Result<(usize, usize)> {
        if self.rows == 1 {
            return Ok((0, self.total));
        }
        let len_of = |row| Wide::to::<usize>(self.ints.get(row));
        let start = match self.ints.bits {
            0 => len_of(0).and_then(|len| len.checked_mul(row)),
            _ => (0..row).try_fold(0usize, |sum, row| sum.checked_add(len_of(row)?)),
        };
        let span = start.zip(len_of(row));
        span.filter(|&(start, len)| start <= self.total && len <= self.total - start)
            .ok_or_else(|| mismatch(self.start))
    }
}

#[cold]
fn mismatch(offset: usize) -> Error {
    Error::malformed("lengths do not add up to their total", offset)
}
