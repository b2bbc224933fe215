//! Finds the text that repeats in a column.
//!
//! Whether a row is new is a coin toss, so the loops here do not branch on that.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;

use super::write::write_texts;
use crate::columns::heads::{self, BLOCK};
use crate::columns::run::Primitive;
use crate::columns::writer::keep_shorter;
use crate::wire::raw::Scratch;
use crate::wire::varint;

/// So many more slots than a block has rows that two entries seldom want the same.
const SLOT_BITS: u32 = 12;
/// The bytes of a row that are compared as one number.
const KEY: usize = 16;

/// `out` ends in the plain column of `rows`, from `start` on, and `total` bytes of that are text.
/// Replaces it with a dictionary, if that is shorter.
#[inline(never)]
pub(crate) fn prefer_dictionary(rows: &[&[u8]], start: usize, total: usize, out: &mut Vec<u8>) {
    let plain_end = out.len();
    let (mut firsts, text_start) = ([0; BLOCK], plain_end - total);
    let firsts = &mut firsts[..rows.len()];
    if !are_equal(rows, &out[text_start..]) {
        out.extend_from_slice(&[0; KEY]);
        let has_repeats = find_firsts(rows, &out[text_start..], firsts);
        out.truncate(plain_end);
        if !has_repeats {
            return;
        }
    }

    let (mut room, mut indexes) = ([const { MaybeUninit::uninit() }; BLOCK], [0; BLOCK]);
    let mut entries = Scratch::new(&mut room);
    for (number, (&row, &first)) in rows.iter().zip(&*firsts).enumerate() {
        let (is_new, count) = (usize::from(first) == number, entries.as_slice().len() as u8);
        indexes[number % BLOCK] = select_unpredictable(is_new, count, indexes[usize::from(first)]);
        entries.push_if(is_new, row);
    }
    let entries = entries.as_slice();
    out.push(heads::DICTIONARY);
    varint::push(out, entries.len());
    write_texts(entries, None, out);
    u8::write_column(&indexes[..rows.len()], out);
    keep_shorter(out, start, plain_end);
}

/// Whether the rows, which make up `text`, are several and all the same.
#[inline]
fn are_equal(rows: &[&[u8]], text: &[u8]) -> bool {
    let len = rows[0].len();
    rows.len() > 1
        && text[len..] == text[..text.len() - len]
        && rows.iter().all(|row| row.len() == len)
}

/// Finds for each row the first that equals it, and says whether any is an earlier one. `text` is
/// the rows joined and padded, so that a key can be loaded whole.
#[inline]
fn find_firsts(rows: &[&[u8]], mut text: &[u8], firsts: &mut [u8]) -> bool {
    let mut room = [const { MaybeUninit::uninit() }; BLOCK];
    let keys = Scratch::mapped(&mut room, rows, |row| {
        let key = text.first_chunk().map_or(0, |&bytes| u128::from_le_bytes(bytes));
        let key = key & MASKS[row.len().min(KEY)];
        text = &text[row.len()..];
        (key, (hash(key, row) >> (64 - SLOT_BITS)) as usize)
    });
    let (keys, mut slots) = (keys.as_slice(), [0u8; 1 << SLOT_BITS]);
    for (number, key) in keys.iter().enumerate().rev() {
        slots[key.1 % slots.len()] = number as u8;
    }

    // The first rows whose slot an earlier one took.
    let (mut displaced, mut has_repeats) = (Vec::new(), false);
    for (number, ((&row, key), first)) in rows.iter().zip(keys).zip(firsts).enumerate() {
        let is_same = |other: u8| {
            let other = usize::from(other);
            (keys[other].0, rows[other].len()) == (key.0, row.len())
                && (row.len() <= KEY || other == number || rows[other] == row)
        };
        *first = slots[key.1 % slots.len()];
        if !is_same(*first) {
            *first =
                displaced.iter().copied().find(|&other| is_same(other)).unwrap_or(number as u8);
            displaced.extend((*first == number as u8).then_some(*first));
        }
        has_repeats |= *first != number as u8;
    }
    has_repeats
}

/// The mask of each length keeps that many bytes.
static MASKS: [u128; KEY + 1] = {
    let (mut masks, mut len) = ([u128::MAX; KEY + 1], 0);
    while len < KEY {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

/// Rows made to collide cost a search of one block's entries each, so this needs no secret.
#[inline]
fn hash(key: u128, row: &[u8]) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |hash: u64, bytes: u128| {
        let product = u128::from(hash ^ bytes as u64) * u128::from((bytes >> 64) as u64 ^ ODD);
        (product as u64 ^ (product >> 64) as u64).wrapping_add(hash)
    };
    let mut hash = mix(ODD.rotate_left(32), key);
    if let (Some(&last), Some(rest)) = (row.last_chunk(), row.get(KEY + 1..)) {
        let middle = row[KEY..][..rest.len()].as_chunks().0;
        hash = middle.iter().fold(hash, |hash, &bytes| mix(hash, u128::from_le_bytes(bytes)));
        hash = mix(hash, u128::from_le_bytes(last));
    }
    hash.wrapping_mul(ODD)
}
