//! A checked cursor over a message.

use super::{raw, varint};
use crate::{Error, Result};

/// `data` starts where the message starts, so `pos` is also the offset that errors report.
#[derive(Clone, Copy)]
pub(crate) struct Input<'de> {
    pub(crate) data: &'de [u8],
    pub(crate) pos: usize,
}

impl<'de> Input<'de> {
    #[inline]
    pub(crate) fn remaining(&self) -> usize {
        self.data.len().saturating_sub(self.pos)
    }

    #[inline]
    pub(crate) fn peek(&self) -> Option<u8> {
        self.data.get(self.pos).copied()
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> Result<u8> {
        let byte = self.peek().ok_or_else(|| overrun(self.pos))?;
        self.pos += 1;
        Ok(byte)
    }

    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> Result<&'de [u8]> {
        let bytes = self
            .data
            .get(self.pos..)
            .and_then(|rest| rest.get(..len))
            .ok_or_else(|| overrun(self.pos))?;
        self.pos += len;
        Ok(bytes)
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = *window(self.data, self.pos).ok_or_else(|| overrun(self.pos))?;
        self.pos += N;
        Ok(bytes)
    }

    /// Takes the whole bytes that hold `count` items of `bits` bits each.
    #[inline]
    pub(crate) fn take_bits(&mut self, count: usize, bits: usize) -> Result<&'de [u8]> {
        let total = (count as u64).checked_mul(bits as u64);
        let len = total.and_then(|total| usize::try_from(total.div_ceil(8)).ok());
        self.take(len.unwrap_or(usize::MAX))
    }

    /// An unsigned integer of `width` bytes, from 1 to 8.
    #[inline]
    pub(crate) fn word(&mut self, width: usize) -> Result<u64> {
        let word = load(self.data, self.pos) & u64::MAX >> (64 - 8 * width);
        self.take(width)?;
        Ok(word)
    }

    #[inline(always)]
    pub(crate) fn text(&mut self, len: usize) -> Result<&'de str> {
        if let Some(text) = raw::short_ascii(self.data, self.pos, len) {
            self.pos += len;
            return Ok(text);
        }
        let text = any_text(*self, len)?;
        self.pos += len;
        Ok(text)
    }

    /// A length, a count or a number in a table.
    #[inline]
    pub(crate) fn varint(&mut self) -> Result<usize> {
        let (value, len) = match self.peek() {
            Some(byte @ ..0x80) => (byte.into(), 1),
            _ => long_varint(self.data, self.pos)?,
        };
        self.pos += len;
        Ok(value)
    }

    /// A varint that is no length, and so may be more than a `usize` holds.
    #[inline]
    pub(crate) fn varint_64(&mut self) -> Result<u64> {
        let (value, len) = any_varint(self.data, self.pos)?;
        self.pos += len;
        Ok(value)
    }

    /// Refuses a count of items that the bytes left cannot hold at one bit each.
    #[inline]
    pub(crate) fn check_count(&self, count: usize) -> Result<usize> {
        if count / 8 > self.remaining() {
            return Err(Error::malformed("a count is larger than the message can hold", self.pos));
        }
        Ok(count)
    }
}

#[inline(never)]
fn any_text(mut input: Input<'_>, len: usize) -> Result<&str> {
    let at = input.pos;
    raw::utf8(input.take(len)?).ok_or_else(|| invalid_utf8(at))
}

#[inline(never)]
fn long_varint(data: &[u8], at: usize) -> Result<(usize, usize)> {
    // Writers pad the lengths of blocks to four bytes, and a view jumps over many of those.
    if let Some(&[a @ 0x80..=0xFF, b, c, d]) = window(data, at) {
        let low = usize::from(a & 0x7F) | usize::from(b & 0x7F) << 7;
        if b < 0x80 {
            return Ok((low, 2));
        } else if c >= 0x80 && d < 0x80 {
            return Ok((low | usize::from(c & 0x7F) << 14 | usize::from(d) << 21, 4));
        }
    }
    let (value, len) = any_varint(data, at)?;
    let too_large = |_| Error::malformed("a length is too large for this platform", at);
    Ok((usize::try_from(value).map_err(too_large)?, len))
}

fn any_varint(data: &[u8], at: usize) -> Result<(u64, usize)> {
    match varint::read(data.get(at..).unwrap_or_default()) {
        Ok(read) => Ok(read),
        Err(varint::Fault::Cut) => Err(overrun(at)),
        Err(varint::Fault::TooLarge) => Err(Error::malformed("a length has more than 64 bits", at)),
    }
}

/// The `N` bytes at `at`, if `data` has them.
#[inline]
pub(crate) fn window<const N: usize>(data: &[u8], at: usize) -> Option<&[u8; N]> {
    data.get(at..)?.first_chunk()
}

/// The eight bytes at `at`, with zeros for those past the end.
#[inline(always)]
pub(crate) fn load(data: &[u8], at: usize) -> u64 {
    #[cold]
    #[inline(never)]
    fn load_tail(data: &[u8], at: usize) -> u64 {
        let tail = data.get(at..).unwrap_or_default();
        match data.last_chunk() {
            Some(&last) if !tail.is_empty() => u64::from_le_bytes(last) >> (64 - 8 * tail.len()),
            _ => tail.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        }
    }
    // In a loop over one slice, this form is a single comparison.
    if at < data.len().saturating_sub(7)
        && let Some(&bytes) = window(data, at)
    {
        return u64::from_le_bytes(bytes);
    }
    load_tail(data, at)
}

#[cold]
pub(crate) fn overrun(offset: usize) -> Error {
    Error::malformed("a value runs past the end of its message", offset)
}

#[cold]
pub(crate) fn invalid_utf8(offset: usize) -> Error {
    Error::malformed("text is not valid UTF-8", offset)
}
