//! Packs neighbouring items of one primitive type into a run.
//!
//! Items arrive one at a time. The first is written with a head, since most stay alone. From the
//! second on they are appended at their type's full width, which costs one store each, and the run
//! is narrowed when it ends.

use alloc::vec::Vec;

use super::scalar;
use super::summary::Summary;
use crate::shapes::heads;
use crate::wire::raw;
use crate::wire::varint::{self, Prefix};

/// Lists declared shorter than this gain too little from a run of integers to pay for trying one.
pub(super) const SHORT: usize = 4;

/// The Rust type of a run's items. An item is passed as its bits, sign-extended to 64.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bool,
    F32,
    F64,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
}

impl Kind {
    #[inline(always)]
    fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 | Self::U64 | Self::I64 => 8,
        }
    }

    /// Whether a list of two or three such items is worth a run.
    #[inline(always)]
    pub(super) fn packs_when_short(self) -> bool {
        matches!(self, Self::F32 | Self::F64 | Self::U8)
    }

    #[inline(always)]
    pub(super) fn write_headed(self, out: &mut Vec<u8>, bits: u64) {
        match self {
            Self::Bool => scalar::boolean(out, bits != 0),
            Self::F32 => scalar::float_32(out, bits as u32),
            Self::F64 => scalar::float_64(out, bits),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => scalar::unsigned(out, bits),
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => scalar::signed(out, bits as i64),
        }
    }

    #[inline(always)]
    pub(super) fn write_bare(self, out: &mut Vec<u8>, bits: u64) {
        match self.size() {
            1 => raw::push_prefix(out, [bits as u8], 1),
            2 => raw::push_prefix(out, (bits as u16).to_le_bytes(), 2),
            4 => raw::push_prefix(out, (bits as u32).to_le_bytes(), 4),
            _ => raw::push_prefix(out, bits.to_le_bytes(), 8),
        }
    }

    /// Turns the headed item at `at`, the last in `out`, into the start of a run.
    #[inline(always)]
    pub(super) fn open(self, out: &mut Vec<u8>, at: usize, first: u64) {
        match self {
            Self::F32 => out[at] = heads::F32_RUN,
            Self::F64 => out[at] = heads::F64_RUN,
            _ => {
                out.truncate(at);
                raw::push_word(out, heads::UNSIGNED_RUN, first, self.size());
            }
        }
    }
}

/// Gives the run at `at`, which reaches the end of `out`, its final form.
#[inline(never)]
pub(super) fn close(out: &mut Vec<u8>, kind: Kind, at: usize, ends_list: bool) {
    let run = OpenRun { out, at, ends_list };
    match kind {
        Kind::Bool => run.close_bools(),
        Kind::F32 => run.close_floats::<4>(kind),
        Kind::F64 => run.close_floats::<8>(kind),
        Kind::U8 => run.close_integers::<1, false>(),
        Kind::U16 => run.close_integers::<2, false>(),
        Kind::U32 => run.close_integers::<4, false>(),
        Kind::U64 => run.close_integers::<8, false>(),
        Kind::I8 => run.close_integers::<1, true>(),
        Kind::I16 => run.close_integers::<2, true>(),
        Kind::I32 => run.close_integers::<4, true>(),
        Kind::I64 => run.close_integers::<8, true>(),
    }
}

struct OpenRun<'a> {
    out: &'a mut Vec<u8>,
    at: usize,
    ends_list: bool,
}

impl OpenRun<'_> {
    #[inline(always)]
    fn items<const SIZE: usize>(&self) -> &[[u8; SIZE]] {
        self.out[self.at + 1..].as_chunks().0
    }

    /// The bytes that a run takes beside its items.
    #[inline(always)]
    fn overhead(&self, count: usize) -> usize {
        if self.ends_list { 1 } else { 2 + varint::len(count) }
    }

    #[inline(always)]
    fn keep(self, head: u8, count: usize, items_len: usize) {
        self.out.truncate(self.at + 1 + items_len);
        self.out[self.at] = head;
        if !self.ends_list {
            varint::replace(
                self.out,
                self.at,
                0,
                &Prefix::default().byte(heads::COUNTED).number(count, 0),
            );
        }
    }

    /// Gives each item its own head after all.
    #[inline(always)]
    fn dissolve<const SIZE: usize, const SIGNED: bool>(self, kind: Kind) {
        let end = self.out.len();
        for at in (self.at + 1..end).step_by(SIZE) {
            let bits = widen::<SIZE, SIGNED>(&self.out[at..at + SIZE]);
            kind.write_headed(self.out, bits);
        }
        self.out.drain(self.at..end);
    }

    fn close_floats<const SIZE: usize>(self, kind: Kind) {
        let count = self.items::<SIZE>().len();
        if count < self.overhead(count) {
            return self.dissolve::<SIZE, false>(kind);
        }
        let head = self.out[self.at];
        self.keep(head, count, count * SIZE);
    }

    fn close_bools(self) {
        let count = self.items::<1>().len();
        let packed_len = count.div_ceil(8);
        if count < self.overhead(count) + packed_len {
            return self.dissolve::<1, false>(Kind::Bool);
        }
        raw::push_prefix(self.out, [0; 8], 7);
        let items = &mut self.out[self.at + 1..];
        for index in 0..packed_len {
            // The product gathers the low bit of each byte in its top byte.
            let eight = widen::<8, false>(&items[8 * index..][..8]);
            items[index] = (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
        self.keep(heads::BOOL_RUN, count, packed_len);
    }

    fn close_integers<const SIZE: usize, const SIGNED: bool>(self) {
        let items = self.items::<SIZE>();
        let count = items.len();
        let Some((head, width)) =
            Summary::<SIZE, SIGNED>::of(items).run(items, self.overhead(count))
        else {
            return self.dissolve::<SIZE, SIGNED>(if SIGNED { Kind::I64 } else { Kind::U64 });
        };
        if width < SIZE {
            let items = &mut self.out[self.at + 1..];
            for index in 1..count {
                items.copy_within(index * SIZE..(index + 1) * SIZE, index * width);
            }
        }
        self.keep(head, count, count * width);
    }
}

#[inline(always)]
pub(super) fn widen<const SIZE: usize, const SIGNED: bool>(item: &[u8]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..SIZE].copy_from_slice(item);
    let (bits, spare) = (u64::from_le_bytes(bytes), 64 - 8 * SIZE);
    if SIGNED { ((bits << spare) as i64 >> spare) as u64 } else { bits }
}
