//! A block's lengths or variant positions, unpacked.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::read::Ints;
use crate::Result;
use crate::columns::heads::BLOCK;
use crate::wire::raw::{OpenColumn, Pool, Scratch};

/// Numbers that nearly always fit a byte, and are then kept in one.
#[derive(Default)]
pub(crate) struct Counts<'de> {
    short: OpenColumn<'de, u8>,
    /// The rows, if `short` is empty.
    long: Vec<usize>,
}

impl<'de> Counts<'de> {
    /// Replaces the rows with `rows` of `column`.
    pub(crate) fn unpack(&mut self, column: &Ints<'de>, rows: Range<usize>) -> Result<()> {
        self.long.clear();
        if column.unpack_bytes_to(rows.clone(), &mut self.short) {
            return Ok(());
        }
        column.append(rows, &mut self.long)
    }

    /// Replaces each row with what `map` gives for it.
    #[inline(never)]
    pub(crate) fn try_map(&mut self, map: impl Fn(usize) -> Result<usize>) -> Result<()> {
        let mut room = [const { MaybeUninit::uninit() }; BLOCK];
        let mut mapped = Scratch::new(&mut room);
        self.iter().enumerate().try_for_each(|(row, count)| {
            map(count).map(|count| mapped.push(count)).map_err(|error| error.in_row(row))
        })?;
        self.set(mapped.as_slice());
        Ok(())
    }

    /// Replaces the rows with `counts`.
    pub(crate) fn set(&mut self, counts: &[usize]) {
        self.long.clear();
        if counts.iter().fold(0, |all, count| all | count) <= u8::MAX.into() {
            return self.short.fill(counts.len(), |out| out.extend_mapped(counts, |&it| it as u8));
        }
        self.short.clear();
        self.long.extend_from_slice(counts);
    }

    /// Like [`OpenColumn::prepare`].
    #[inline]
    pub(crate) fn prepare(&mut self, rows: usize, pool: &mut Pool) {
        self.short.prepare(rows, pool);
    }

    /// Replaces `out` with what `map` gives for each row.
    #[inline]
    pub(crate) fn map_to_rows<T: Copy>(
        &self,
        out: &mut OpenColumn<'_, T>,
        mut map: impl FnMut(usize) -> T,
    ) {
        out.fill(self.short.len() + self.long.len(), |out| {
            out.extend(self.short.iter().map(|count| map(count.into())));
            out.extend_mapped(&self.long, |&count| map(count));
        });
    }

    /// Appends what `map` gives for each row.
    #[inline]
    pub(crate) fn map_to<T>(&self, out: &mut Vec<T>, mut map: impl FnMut(usize) -> T) {
        out.extend(self.short.iter().map(|count| map(count.into())));
        out.extend(self.long.iter().map(|&count| map(count)));
    }

    /// Panics past the end.
    #[inline]
    pub(crate) fn at(&self, row: usize) -> usize {
        self.short.get(row).map_or_else(|| self.long[row], usize::from)
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.short.iter().map(usize::from).chain(self.long.iter().copied())
    }

    pub(crate) fn sum(&self) -> Option<usize> {
        self.long.iter().try_fold(self.short.sum(), |sum, &count| sum.checked_add(count))
    }

    /// The first row that is greater than `limit`.
    #[inline]
    pub(crate) fn position_above(&self, limit: usize) -> Option<usize> {
        let is_within =
            limit >= u8::MAX.into() || self.short.iter().fold(0, u8::max) <= limit as u8;
        if is_within && self.long.is_empty() { None } else { self.iter().position(|it| it > limit) }
    }
}
