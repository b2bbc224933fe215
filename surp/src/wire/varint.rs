//! Lengths and counts: seven bits a byte, lowest first, with the top bit set on all but the last.

use alloc::vec::Vec;
use core::ops::Deref;

pub(crate) const MAX_LEN: usize = 10;

/// The fewest bytes that hold `value`.
#[inline]
pub(crate) fn len(value: usize) -> usize {
    (value | 1).ilog2() as usize / 7 + 1
}

#[inline]
pub(crate) fn push(out: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Fills all of `room`, which must be at least [`len`] bytes. Padding lets a writer reserve
/// room for a length before it knows it.
#[inline]
pub(crate) fn fill(room: &mut [u8], mut value: usize) {
    debug_assert!(room.len() >= len(value));
    let last = room.len() - 1;
    for (index, byte) in room.iter_mut().enumerate() {
        *byte = value as u8 & 0x7F | u8::from(index < last) << 7;
        value >>= 7;
    }
}

/// Why [`read`] found no number.
pub(crate) enum Fault {
    Cut,
    TooLarge,
}

/// The number at the start of `bytes`, and how many bytes it takes.
#[inline]
pub(crate) fn read(bytes: &[u8]) -> Result<(u64, usize), Fault> {
    let mut value = 0;
    for (index, &byte) in bytes.iter().enumerate() {
        if index == MAX_LEN - 1 && byte > 1 {
            return Err(Fault::TooLarge);
        }
        value |= u64::from(byte & 0x7F) << (7 * index);
        if byte < 0x80 {
            return Ok((value, index + 1));
        }
    }
    Err(Fault::Cut)
}

/// A head byte and up to two numbers, built on the stack to be put in front of their content.
#[derive(Default)]
pub(crate) struct Prefix {
    bytes: [u8; 1 + 2 * MAX_LEN],
    len: usize,
}

impl Prefix {
    #[inline]
    pub(crate) fn byte(mut self, byte: u8) -> Self {
        self.bytes[self.len] = byte;
        self.len += 1;
        self
    }

    /// Appends `value`, padded to at least `room` bytes.
    #[inline]
    pub(crate) fn number(mut self, value: usize, room: usize) -> Self {
        let end = self.len + len(value).max(room);
        fill(&mut self.bytes[self.len..end], value);
        self.len = end;
        self
    }
}

impl Deref for Prefix {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// Replaces `out[at..at + old_len]` with `new`, moving what follows.
#[inline]
pub(crate) fn replace(out: &mut Vec<u8>, at: usize, old_len: usize, new: &[u8]) {
    resize(out, at, old_len, new.len());
    out[at..at + new.len()].copy_from_slice(new);
}

/// Makes the `old_len` bytes at `at` into `new_len` bytes of any value, moving what follows.
#[inline]
pub(crate) fn resize(out: &mut Vec<u8>, at: usize, old_len: usize, new_len: usize) {
    if new_len != old_len {
        let old_end = out.len();
        let new_end = old_end - old_len + new_len;
        if new_end > old_end {
            out.resize(new_end, 0);
        }
        out.copy_within(at + old_len..old_end, at + new_len);
        out.truncate(new_end);
    }
}
