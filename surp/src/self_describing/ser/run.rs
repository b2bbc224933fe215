//! Packs neighbouring items of one primitive type into a run.
//!
//! Items arrive one at a time. The first is written with a head, since most stay alone. From the
//! second on they are appended at their type's full width, which costs one store each, and the run
//! is narrowed when it ends.

use alloc::vec::Vec;

use super::scalar::{self, widen};
use super::summary::{FEW, Summary};
use crate::self_describing::heads;
use crate::wire::input::load;
use crate::wire::{raw, varint};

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
    #[inline]
    pub(super) fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 | Self::U64 | Self::I64 => 8,
        }
    }

    /// Whether a list of two or three such items is worth a run.
    #[inline]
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
pub(super) fn close(
    out: &mut Vec<u8>,
    spare: &mut Vec<u8>,
    kind: Kind,
    at: usize,
    ends_list: bool,
) {
    spare.clear();
    raw::extend_short(spare, &out[at + 1..]);
    out.truncate(at);
    write(out, kind, spare, ends_list);
}

/// Writes the little-endian items in `bytes` as a run, unless they take less with a head each.
#[inline]
pub(super) fn write(out: &mut Vec<u8>, kind: Kind, bytes: &[u8], ends_list: bool) {
    let (start, count) = (out.len(), bytes.len() >> kind.size().trailing_zeros());
    if !ends_list {
        out.push(heads::COUNTED);
        varint::push(out, count);
    }
    let overhead = 1 + out.len() - start;
    let is_written = match kind {
        Kind::Bool => count >= overhead + count.div_ceil(8) && booleans(out, bytes),
        Kind::F32 => count >= overhead && copied(out, heads::F32_RUN, bytes),
        Kind::F64 => count >= overhead && copied(out, heads::F64_RUN, bytes),
        Kind::U8 => integers::<1, false>(out, bytes, overhead),
        Kind::U16 => integers::<2, false>(out, bytes, overhead),
        Kind::U32 => integers::<4, false>(out, bytes, overhead),
        Kind::U64 => integers::<8, false>(out, bytes, overhead),
        Kind::I8 => integers::<1, true>(out, bytes, overhead),
        Kind::I16 => integers::<2, true>(out, bytes, overhead),
        Kind::I32 => integers::<4, true>(out, bytes, overhead),
        Kind::I64 => integers::<8, true>(out, bytes, overhead),
    };
    if !is_written {
        out.truncate(start);
        write_each(out, kind, bytes);
    }
}

/// Writes the little-endian items in `bytes` with a head each.
#[inline]
pub(super) fn write_each(out: &mut Vec<u8>, kind: Kind, bytes: &[u8]) {
    macro_rules! each {
        ($($kind:ident $size:literal $signed:literal),*) => {
            match kind {$(
                Kind::$kind => for item in bytes.as_chunks::<$size>().0 {
                    Kind::$kind.write_headed(out, widen::<$size, $signed>(item));
                },
            )*}
        };
    }
    each!(Bool 1 false, F32 4 false, F64 8 false, U8 1 false, U16 2 false, U32 4 false, U64 8 false,
          I8 1 true, I16 2 true, I32 4 true, I64 8 true);
}

fn copied(out: &mut Vec<u8>, head: u8, bytes: &[u8]) -> bool {
    raw::push_short(out, head, bytes);
    true
}

fn booleans(out: &mut Vec<u8>, items: &[u8]) -> bool {
    out.push(heads::BOOL_RUN);
    let (whole, rest) = items.as_chunks();
    let (quads, whole) = whole.as_chunks::<4>();
    raw::push_each(out, quads, |quad| {
        (0..4)
            .fold(0, |bits, at| bits | u64::from(raw::low_bits(&quad[at])) << (16 * at))
            .to_le_bytes()
    });
    raw::push_each(out, whole, |sixteen| raw::low_bits(sixteen).to_le_bytes());
    let last = u128::from(load(rest, 0)) | u128::from(load(rest, 8)) << 64;
    raw::push_prefix(out, raw::low_bits(&last.to_le_bytes()).to_le_bytes(), rest.len().div_ceil(8));
    true
}

#[inline(never)]
fn integers<const SIZE: usize, const SIGNED: bool>(
    out: &mut Vec<u8>,
    bytes: &[u8],
    overhead: usize,
) -> bool {
    let (items, start) = (bytes.as_chunks::<SIZE>().0, out.len());
    // Where a scan must follow, the sample only decides whether that copies too.
    let sample = if SIZE > 1 && items.len() > FEW { 4 } else { FEW };
    let mut summary = Summary::<SIZE, SIGNED>::exact(&items[items.len().saturating_sub(sample)..]);
    // Bytes have one width, so the last few can settle it for all.
    if SIZE == 1 && summary.settles_bytes(overhead) {
        return copied(out, if SIGNED { heads::SIGNED_RUN } else { heads::UNSIGNED_RUN }, bytes);
    }
    // If the last few need their whole width then so do all, and one pass can copy them too.
    let is_copied = items.len() > FEW && summary.width() == SIZE;
    if is_copied {
        out.reserve(1 + bytes.len());
        out.push(0);
        summary = Summary::scan(bytes, Some(out));
    } else if items.len() > FEW {
        summary = Summary::scan(bytes, None);
    }
    match summary.run(items, overhead) {
        Some((head, _)) if is_copied => out[start] = head,
        Some((head, width)) if width == SIZE => raw::push_short(out, head, bytes),
        Some((head, width)) => {
            out.push(head);
            let done = raw::resize_most(out, bytes, (SIZE, width), false);
            items[done..].iter().for_each(|&item| raw::push_prefix(out, item, width));
        }
        None => return false,
    }
    true
}
