//! Packs values of one to seven bits, eight at a time in one word.

use alloc::vec::Vec;
use core::convert::identity;
use core::mem::MaybeUninit;

use crate::wire::raw::{self, Scratch};

/// How many values are packed or unpacked at once.
const PIECE: usize = 512;
const EVERY_16: u64 = 0x0001_0001_0001_0001;
const EVERY_32: u64 = 0x0000_0001_0000_0001;

/// Appends the low bit of each of `values`.
#[inline(always)]
pub(crate) fn pack_bits(values: &[u8], out: &mut Vec<u8>) {
    let (groups, rest) = values.as_chunks();
    raw::push_each(out, groups, |group| raw::low_bits(group).to_le_bytes());
    if let (Some(&first), Some(&last)) = (rest.first_chunk(), rest.last_chunk()) {
        // Where the two groups overlap, their bits agree.
        let bits = |group| u16::from(raw::low_bits_of_word(u64::from_le_bytes(group)));
        let both = bits(first) | bits(last) << (rest.len() - 8);
        raw::push_prefix(out, both.to_le_bytes(), rest.len().div_ceil(8));
    } else if !rest.is_empty() {
        pack_few(rest, |value| value & 1, 1, out);
    }
}

/// Appends `bits` bits for each of `values`. `narrow` gives a byte below `1 << bits`.
#[inline(always)]
pub(super) fn pack_narrow<T: Copy>(
    values: &[T],
    narrow: impl Fn(T) -> u8,
    bits: usize,
    out: &mut Vec<u8>,
) {
    if values.len() <= 16 && values.len() * bits <= 64 {
        return pack_few(values, narrow, bits, out);
    }
    let mut room = [const { MaybeUninit::uninit() }; PIECE];
    for piece in values.chunks(PIECE) {
        let mut bytes = Scratch::new(&mut room);
        bytes.extend(piece.iter().map(|&value| narrow(value)));
        pack_piece(bytes.as_slice(), bits, out);
    }
}

/// Like [`pack_narrow`], for values that fit one word together.
#[inline(always)]
fn pack_few<T: Copy>(values: &[T], narrow: impl Fn(T) -> u8, bits: usize, out: &mut Vec<u8>) {
    let word = values.iter().rfold(0, |word, &value| word << bits | u64::from(narrow(value)));
    raw::push_prefix(out, word.to_le_bytes(), (values.len() * bits).div_ceil(8));
}

/// Moves the low `bits` bits of each byte of `word` together. Its other bits must be zero.
#[inline(always)]
fn squeeze(mut word: u64, bits: usize) -> u64 {
    let (bytes, pairs) = (0xFF * EVERY_16, 0xFFFF * EVERY_32);
    word = word & bytes | (word & !bytes) >> (8 - bits);
    word = word & pairs | (word & !pairs) >> (16 - 2 * bits);
    word & 0xFFFF_FFFF | word >> 32 << (4 * bits)
}

#[inline(never)]
fn pack_piece(values: &[u8], bits: usize, out: &mut Vec<u8>) {
    if bits == 1 {
        return pack_bits(values, out);
    }
    let squeeze = move |word| squeeze(word, bits).to_le_bytes();
    let (groups, rest) = values.as_chunks();
    let mut room = [const { MaybeUninit::uninit() }; PIECE / 8];
    let mut words = Scratch::new(&mut room);
    if groups.len() < 4 {
        for &group in groups {
            raw::push_prefix(out, squeeze(u64::from_le_bytes(group)), bits);
        }
    } else {
        let words = &mut words;
        raw::vectorised(
            #[inline(always)]
            || words.extend_mapped(groups, move |&group| squeeze(u64::from_le_bytes(group))),
        );
        raw::push_chunks(out, words.as_slice(), bits, |&word| word);
    }
    if !rest.is_empty() {
        pack_few(rest, identity, bits, out);
    }
}

/// Appends `count` values of `bits` bits each, from row `first` of `data` on.
#[inline(always)]
pub(crate) fn unpack_narrow<T: Copy>(
    data: &[u8],
    (first, count): (usize, usize),
    bits: usize,
    convert: impl Fn(u8) -> T,
    out: &mut Scratch<'_, T>,
) {
    let mut room = [const { MaybeUninit::uninit() }; PIECE / 8];
    for done in (0..count).step_by(PIECE) {
        let (mut groups, count) = (Scratch::new(&mut room), PIECE.min(count - done));
        spread(data, first + done, count.div_ceil(8), bits, &mut groups);
        out.extend_mapped(&groups.as_slice().as_flattened()[..count], |&value| convert(value));
    }
}

/// Gives each value a byte, for `count` groups of eight from row `first` on.
#[inline(never)]
fn spread(data: &[u8], first: usize, count: usize, bits: usize, groups: &mut Scratch<'_, [u8; 8]>) {
    let (at, shift) = (first / 8 * bits + first % 8 * bits / 8, first % 8 * bits % 8);
    let data = &data[at..];
    if bits == 1 && shift == 0 {
        return groups.extend_mapped(&data[..count], |&byte| BITS_OF_BYTE[usize::from(byte)]);
    }
    let (fours, pairs, ones) =
        ((1 << (4 * bits)) - 1, ((1 << (2 * bits)) - 1) * EVERY_32, ((1 << bits) - 1) * EVERY_16);
    let widen = move |mut word: u64| {
        word >>= shift;
        word = word & fours | word << (32 - 4 * bits) & fours << 32;
        word = word & pairs | word << (16 - 2 * bits) & pairs << 16;
        (word & ones | word << (8 - bits) & ones << 8).to_le_bytes()
    };
    if count < 8 {
        return groups.extend_words(data, bits as u8, count, widen);
    }
    // Loading first leaves a loop that is all vectors.
    groups.extend_words(data, bits as u8, count, u64::to_le_bytes);
    raw::vectorised(
        #[inline(always)]
        move || groups.map_last(count, |word| widen(u64::from_le_bytes(word))),
    );
}

static BITS_OF_BYTE: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < 8 * 256 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    table
};
