//! Writes columns of text and of bytes.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use crate::columns::heads::{self, BLOCK};
use crate::columns::ints::{measure, write_lengths, write_short_lengths, write_unsigned};
use crate::options::Dedup;
use crate::wire::raw::{self, Scratch};

/// Stands for every length from this one up.
const LONG: u8 = u8::MAX;
const MAX_EVEN_LEN: usize = (heads::EVEN_TEXT_LAST - heads::EVEN_TEXT) as usize;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_text(text: &str, out: &mut Vec<u8>) {
    #[inline(never)]
    fn write_long(text: &str, out: &mut Vec<u8>) {
        out.push(heads::TEXT);
        write_unsigned(out, text.len() as u64);
        out.extend_from_slice(text.as_bytes());
    }
    if text.len() <= MAX_EVEN_LEN {
        raw::push_short(out, heads::EVEN_TEXT + text.len() as u8, text.as_bytes());
    } else {
        write_long(text, out);
    }
}

/// Writes up to a block of rows, which are the bytes of strings.
pub(crate) fn write_texts(rows: &[&[u8]], dedup: Option<&Dedup>, out: &mut Vec<u8>) {
    let mut room = [const { MaybeUninit::uninit() }; BLOCK];
    let lengths = Scratch::mapped(&mut room, rows, |row| short_len(row));
    write_measured(rows, lengths.as_slice(), dedup, out);
}

/// A row's length, or `LONG`.
#[inline]
pub(crate) fn short_len(row: &[u8]) -> u8 {
    row.len().min(LONG.into()) as u8
}

/// `lengths` has the [`short_len`] of each row.
pub(crate) fn write_measured(
    rows: &[&[u8]],
    lengths: &[u8],
    dedup: Option<&Dedup>,
    out: &mut Vec<u8>,
) {
    let (start, len) = (out.len(), lengths[0]);
    let (shortest, longest, mut total) = measure(lengths);
    if shortest == longest && usize::from(len) <= MAX_EVEN_LEN {
        out.push(heads::EVEN_TEXT + len);
    } else if longest == LONG || rows.len() == 1 {
        out.push(heads::TEXT);
        total = write_lengths(rows, |row| row.len(), out);
    } else {
        out.push(heads::TEXT);
        write_short_lengths(lengths, total, out);
    }
    raw::push_slices(out, rows, total);
    if let Some(dedup) = dedup {
        (dedup.in_column)(rows, start, total, out);
    }
}

pub(crate) fn write_spans(head: u8, rows: &[&[u8]], out: &mut Vec<u8>) {
    out.push(head);
    let total = write_lengths(rows, |row| row.len(), out);
    raw::push_slices(out, rows, total);
}
