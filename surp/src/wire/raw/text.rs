//! Text that is checked once.

use alloc::string::String;

use super::copy::SMALLEST_ALLOCATION;
use super::{Scratch, extend_short, to_vec, vectorised};
use crate::wire::input::window;

/// Like `to_owned`, for text that is expected to be short.
#[inline(always)]
pub(crate) fn to_string(text: &str) -> String {
    // SAFETY: these are the bytes of a `str`.
    unsafe { String::from_utf8_unchecked(to_vec(text.as_bytes())) }
}

/// Like [`to_string`], and faster where `text` is part of `message`. A short string is then copied
/// with the bytes after it, so that no branch depends on its length.
#[inline(always)]
pub(crate) fn string_from(message: &[u8], text: &str) -> String {
    let at = text.as_ptr().addr().wrapping_sub(message.as_ptr().addr());
    match window::<SMALLEST_ALLOCATION>(message, at) {
        Some(bytes) if (1..=SMALLEST_ALLOCATION).contains(&text.len()) => {
            let mut bytes = bytes.to_vec();
            bytes.truncate(text.len());
            // SAFETY: these were copied from the addresses of `text`, so they are its bytes.
            unsafe { String::from_utf8_unchecked(bytes) }
        }
        _ => to_string(text),
    }
}

/// Like `clone_into`, for text that is expected to be short.
#[inline(always)]
pub(crate) fn overwrite(string: &mut String, text: &str) {
    string.clear();
    // SAFETY: the string is empty, or else holds all of a `str`.
    extend_short(unsafe { string.as_mut_vec() }, text.as_bytes());
}

pub(super) const SHORT_TEXT: usize = 48;

/// The `len` bytes at `at`, if they are few and ASCII. It checks a fixed window around them under
/// a mask, so that no branch depends on the length. Very short `data` has no such window.
#[inline(always)]
pub(crate) fn short_ascii(data: &[u8], at: usize, len: usize) -> Option<&str> {
    const MASKS: &[u8] = [[0x80; SHORT_TEXT], [0; SHORT_TEXT], [0x80; SHORT_TEXT]].as_flattened();
    let spare = SHORT_TEXT.checked_sub(len)?;
    let (text, bytes, mask) = match window::<SHORT_TEXT>(data, at) {
        Some(bytes) => (&bytes[..len], bytes, spare),
        None => {
            let bytes = window::<SHORT_TEXT>(data, at.checked_sub(spare)?)?;
            (&bytes[spare..], bytes, SHORT_TEXT + len)
        }
    };
    let words = |bytes: &[u8; SHORT_TEXT], index| u64::from_ne_bytes(bytes.as_chunks().0[index]);
    let mask = window::<SHORT_TEXT>(MASKS, mask)?;
    let top_bits =
        (0..SHORT_TEXT / 8).fold(0, |all, index| all | words(bytes, index) & words(mask, index));
    // SAFETY: the mask keeps the top bit of each byte of `text`, at the start or the end of the
    // window, and none was set. So they are ASCII, which is UTF-8.
    (top_bits == 0).then(|| unsafe { core::str::from_utf8_unchecked(text) })
}

#[inline(never)]
pub(crate) fn utf8(bytes: &[u8]) -> Option<&str> {
    // simdutf8 hands input below 64 bytes to the standard library, whose ASCII check is slower.
    if bytes.len() < 64 && bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { core::str::from_utf8_unchecked(bytes) });
    }
    simdutf8::basic::from_utf8(bytes).ok()
}

/// Appends the strings of `lengths` that make up `bytes`. Returns false, and appends nothing,
/// unless the lengths add up and every byte is ASCII.
#[inline]
pub(crate) fn split_ascii<'a>(
    bytes: &'a [u8],
    lengths: &[u8],
    out: &mut Scratch<'_, &'a str>,
) -> bool {
    let is_sound = vectorised(
        #[inline(always)]
        || {
            let total = lengths.iter().fold(0u16, |sum, &len| sum.wrapping_add(len.into()));
            let union = |bytes: &[u8]| bytes.iter().fold(0, |all, byte| all | byte);
            let is_ascii = match bytes.last_chunk::<32>() {
                Some(last) => (union(&bytes[..bytes.len() & !31]) | union(last)).is_ascii(),
                None => bytes.is_ascii(),
            };
            lengths.len() <= 256 && usize::from(total) == bytes.len() && is_ascii
        },
    );
    if is_sound {
        let mut start = 0;
        out.extend_mapped(lengths, |&len| {
            start += usize::from(len);
            // SAFETY: so few lengths cannot overflow their sum, which is that of `bytes`. ASCII
            // is UTF-8 wherever it is cut.
            unsafe {
                let text = bytes.as_ptr().add(start - usize::from(len));
                core::str::from_utf8_unchecked(core::slice::from_raw_parts(text, len.into()))
            }
        });
    }
    is_sound
}
