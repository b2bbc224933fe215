//! Writes values that hold no others.

use alloc::vec::Vec;

use crate::self_describing::heads::{self, Family};
use crate::wire::{raw, varint};

/// The bytes that follow the head of a non-negative integer.
#[inline]
pub(super) fn width(value: u64) -> usize {
    (value | 1).ilog2() as usize / 8 + 1
}

#[inline]
pub(super) fn unsigned(out: &mut Vec<u8>, value: u64) {
    integer(out, value, false);
}

#[inline]
pub(super) fn signed(out: &mut Vec<u8>, value: i64) {
    integer(out, (value ^ value >> 63) as u64, value < 0);
}

/// Selects without branching, since real numbers mix widths and signs unpredictably.
#[inline(always)]
fn integer(out: &mut Vec<u8>, magnitude: u64, negative: bool) {
    use core::hint::select_unpredictable;
    let width = width(magnitude);
    let head =
        heads::UNSIGNED + u8::from(negative) * (heads::NEGATIVE - heads::UNSIGNED) + width as u8
            - 1;
    let is_small = !negative & (magnitude < heads::SMALL_LIMIT.into());
    let head = select_unpredictable(is_small, magnitude as u8, head);
    raw::push_word(out, head, magnitude, select_unpredictable(is_small, 0, width));
}

pub(super) fn integer_128(out: &mut Vec<u8>, magnitude: u128, negative: bool) {
    if let Ok(magnitude) = u64::try_from(magnitude) {
        return integer(out, magnitude, negative);
    }
    out.push(if negative { heads::NEGATIVE_128 } else { heads::UNSIGNED_128 });
    out.extend_from_slice(&magnitude.to_le_bytes());
}

#[inline]
pub(super) fn boolean(out: &mut Vec<u8>, value: bool) {
    out.push(heads::FALSE + u8::from(value));
}

#[inline]
pub(super) fn float_32(out: &mut Vec<u8>, bits: u32) {
    raw::push_prefix(out, (u64::from(bits) << 8 | u64::from(heads::F32)).to_le_bytes(), 5);
}

#[inline]
pub(super) fn float_64(out: &mut Vec<u8>, bits: u64) {
    raw::push_word(out, heads::F64, bits, 8);
}

#[inline]
pub(super) fn string(out: &mut Vec<u8>, text: &[u8]) {
    if text.len() < heads::STRINGS.inline {
        raw::push_short(out, heads::STRING + text.len() as u8, text);
    } else {
        with_length(out, heads::LONG_STRING, text);
    }
}

#[inline(never)]
pub(super) fn with_length(out: &mut Vec<u8>, head: u8, bytes: &[u8]) {
    out.reserve(1 + varint::MAX_LEN + bytes.len());
    out.push(head);
    varint::push(out, bytes.len());
    out.extend_from_slice(bytes);
}

#[inline]
pub(super) fn numbered(out: &mut Vec<u8>, family: Family, number: usize) {
    if number < family.inline {
        out.push(family.first + number as u8);
    } else {
        out.push(family.long);
        varint::push(out, number);
    }
}

/// Like [`numbered`], for a head that takes the place of `room` reserved bytes.
pub(crate) fn numbered_prefix(family: Family, number: usize, room: usize) -> varint::Prefix {
    let prefix = varint::Prefix::default();
    if number < family.inline && room == 1 {
        prefix.byte(family.first + number as u8)
    } else {
        prefix.byte(family.long).number(number, room - 1)
    }
}

/// The little-endian integer `item`, extended to 64 bits.
#[inline]
pub(super) fn widen<const SIZE: usize, const SIGNED: bool>(item: &[u8]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..SIZE].copy_from_slice(item);
    let (bits, spare) = (u64::from_le_bytes(bytes), 64 - 8 * SIZE);
    if SIGNED { ((bits << spare) as i64 >> spare) as u64 } else { bits }
}
