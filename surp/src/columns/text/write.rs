//! Writes columns of text and of bytes.

use alloc::vec::Vec;

use crate::columns::heads::{self};
use crate::columns::ints::{write_lengths, write_short_lengths, write_unsigned};
use crate::options::Dedup;
use crate::wire::raw::{self};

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
    let start = out.len();
    let total = write_head(rows, |row| row.len(), out);
    raw::push_slices(out, rows, total);
    if let Some(dedup) = dedup {
        (dedup.in_column)(rows, start, total, out);
    }
}

/// Writes up to a block of rows, whose `bytes` lie end to end.
#[inline]
pub(crate) fn write_joined_texts(lengths: &[usize], bytes: &[u8], out: &mut Vec<u8>) {
    write_head(lengths, |&len| len, out);
    out.extend_from_slice(bytes);
}

/// Writes the head and the lengths of some rows, and gives their total.
#[inline]
fn write_head<R>(rows: &[R], len: impl Fn(&R) -> usize, out: &mut Vec<u8>) -> usize {
    let first = len(&rows[0]);
    if first <= MAX_EVEN_LEN && rows.iter().all(|row| len(row) == first) {
        out.push(heads::EVEN_TEXT + first as u8);
        return first * rows.len();
    }
    out.push(heads::TEXT);
    write_lengths(rows, len, out)
}

/// Writes the head of several rows of text, whose lengths are the first `rows` of `padded`.
#[inline]
pub(crate) fn write_text_head(padded: &[u8], rows: usize, total: usize, out: &mut Vec<u8>) {
    let len = padded[0];
    let is_even = usize::from(len) * rows == total
        && padded[..rows].iter().fold(0, |all, other| all | other ^ len) == 0;
    if is_even && usize::from(len) <= MAX_EVEN_LEN {
        return out.push(heads::EVEN_TEXT + len);
    }
    out.push(heads::TEXT);
    write_short_lengths(padded, rows, total, out);
}

pub(crate) fn write_spans(head: u8, rows: &[&[u8]], out: &mut Vec<u8>) {
    out.push(head);
    let total = write_lengths(rows, |row| row.len(), out);
    raw::push_slices(out, rows, total);
}
