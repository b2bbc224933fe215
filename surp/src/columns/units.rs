//! The name checks of a column of variants that have no fields.
//!
//! Such a column is bare ids, with no list of the variants that occur. So a bitmap says which ids
//! have a check, and a reader finds one without looking at any row.

use alloc::vec::Vec;

use super::heads;
use super::names::Tag;
use super::run::Primitive;
use crate::wire::input::Input;
use crate::wire::{raw, varint};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct UnitChecks<'de> {
    /// The id of the bitmap's first bit.
    first: u32,
    bitmap: &'de [u8],
    /// One for each set bit.
    checks: &'de [u8],
}

impl<'de> UnitChecks<'de> {
    pub(super) const NONE: Self = Self { first: 0, bitmap: &[], checks: &[] };

    #[inline]
    pub(super) fn one(id: u32, check: &'de [u8]) -> Self {
        Self { first: id, bitmap: &[1], checks: check }
    }

    #[inline]
    pub(super) fn parse(input: &mut Input<'de>) -> Result<Self> {
        let (at, len) = (input.pos, input.varint()?);
        if len as u64 > 1 << 29 {
            return Err(Error::malformed("a bitmap has ids of more than 32 bits", at));
        }
        let bitmap = input.take(len)?;
        Ok(Self { first: 0, bitmap, checks: input.take(count_ones(bitmap))? })
    }

    /// The variant `id`, with its check if it has one.
    pub(super) fn tag(&self, id: u32) -> Tag {
        let check = id.checked_sub(self.first).and_then(|bit| {
            let (before, [byte, ..]) = self.bitmap.split_at_checked(bit as usize / 8)? else {
                return None;
            };
            let rank = count_ones(before) + count_ones(&[byte & !(u8::MAX << (bit % 8))]);
            (byte >> (bit % 8) & 1 == 1).then(|| self.checks[rank])
        });
        Tag { id, check }
    }

    /// The variants that have a check, in order of id.
    #[inline]
    pub(crate) fn tags(&self) -> impl Iterator<Item = Tag> {
        let tag = |(bit, &check)| Tag { id: self.first + bit, check: Some(check) };
        SetBits::of(self.bitmap).zip(self.checks).map(tag)
    }
}

#[inline]
fn count_ones(bitmap: &[u8]) -> usize {
    bitmap.iter().map(|byte| byte.count_ones() as usize).sum()
}

/// The positions of the set bits of a bitmap, in rising order.
struct SetBits<'a> {
    rest: core::slice::Iter<'a, u8>,
    /// What is left of the current byte, and the position of its lowest bit.
    byte: u8,
    start: u32,
}

impl<'a> SetBits<'a> {
    #[inline]
    fn of(bitmap: &'a [u8]) -> Self {
        let mut rest = bitmap.iter();
        Self { byte: rest.next().copied().unwrap_or(0), rest, start: 0 }
    }
}

impl Iterator for SetBits<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        while self.byte == 0 {
            self.byte = *self.rest.next()?;
            self.start += 8;
        }
        let bit = self.byte.trailing_zeros();
        self.byte &= self.byte - 1;
        Some(self.start + bit)
    }
}

/// Writes a column of `ids`, for an enum that has `checks` by position or else has none.
pub(crate) fn write_units(ids: &[u32], checks: &[u8], out: &mut Vec<u8>) {
    if begin_units(ids, checks, out) {
        u32::write_column(ids, out);
    }
}

/// Writes what comes before the column of `ids`, and says whether that has to follow.
pub(crate) fn begin_units<T: Copy + Into<u32>>(
    ids: &[T],
    checks: &[u8],
    out: &mut Vec<u8>,
) -> bool {
    if checks.is_empty() {
        out.push(heads::UNIT_VARIANTS);
        return true;
    }
    let (word, bytes);
    let bitmap = if checks.len() <= 32 {
        word = raw::vectorised(
            #[inline(always)]
            || ids.iter().fold(0u32, |bits, &id| bits | 1 << (id.into() % 32)).to_le_bytes(),
        );
        &word[..]
    } else {
        bytes = bitmap_of(ids.iter().map(|&id| id.into()));
        &bytes[..]
    };
    begin_checked_units(bitmap, |id| checks[id as usize], out)
}

pub(super) fn bitmap_of(ids: impl Iterator<Item = u32> + Clone) -> Vec<u8> {
    let mut bitmap = alloc::vec![0; ids.clone().max().map_or(0, |last| last as usize / 8 + 1)];
    ids.for_each(|id| bitmap[id as usize / 8] |= 1 << (id % 8));
    bitmap
}

/// Like [`begin_units`], where `bitmap` has a bit for each id that occurs.
pub(super) fn begin_checked_units(
    bitmap: &[u8],
    check_of: impl Fn(u32) -> u8,
    out: &mut Vec<u8>,
) -> bool {
    let bitmap = &bitmap[..bitmap.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let mut ids = SetBits::of(bitmap);
    if let (Some(id), None) = (ids.next(), ids.next()) {
        write_checked_id(heads::CHECKED_UNIT, id, check_of(id), out);
        return false;
    }
    out.push(heads::CHECKED_UNITS);
    varint::push(out, bitmap.len());
    raw::extend_short(out, bitmap);
    SetBits::of(bitmap).for_each(|id| out.push(check_of(id)));
    true
}

/// Writes `head`, and then the id and the check of the one variant that all rows are.
#[inline(always)]
pub(super) fn write_checked_id(head: u8, id: u32, check: u8, out: &mut Vec<u8>) {
    if id < 0x80 {
        return out.extend_from_slice(&[head, id as u8, check]);
    }
    out.push(head);
    varint::push(out, id as usize);
    out.push(check);
}
