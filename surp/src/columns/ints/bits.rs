//! Packs values of one to seven bits, eight at a time in one word.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use crate::wire::input::load;
use crate::wire::raw::{self, Scratch};

/// How many values are unpacked at once.
const PIECE: usize = 512;
const EVERY_16: u64 = 0x0001_0001_0001_0001;
const EVERY_32: u64 = 0x0000_0001_0000_0001;

/// Packs the bytes of `out` from `start` on, each below `1 << bits`, in place.
#[inline]
pub(crate) fn pack_narrow(out: &mut Vec<u8>, start: usize, bits: usize) {
    let count = out.len() - start;
    raw::push_prefix(out, [0; 8], 7);
    let values = &mut out[start..];
    if bits == 1 {
        // The product gathers the low bit of each byte in its top byte.
        pack_words(values, 1, |word| word.wrapping_mul(0x0102_0408_1020_4080) >> 56);
    } else {
        pack_words(values, bits, |mut word| {
            let (bytes, pairs) = (0xFF * EVERY_16, 0xFFFF * EVERY_32);
            word = word & bytes | (word & !bytes) >> (8 - bits);
            word = word & pairs | (word & !pairs) >> (16 - 2 * bits);
            word & 0xFFFF_FFFF | word >> 32 << (4 * bits)
        });
    }
    out.truncate(start + (count * bits).div_ceil(8));
}

#[inline(always)]
fn pack_words(values: &mut [u8], bits: usize, pack: impl Fn(u64) -> u64) {
    for index in 0..values.len() / 8 {
        let word = pack(u64::from_le_bytes(values.as_chunks().0[index]));
        values[index * bits..][..8].copy_from_slice(&word.to_le_bytes());
    }
}

/// Appends `count` values of `bits` bits each, from row `first` of `data` on.
#[inline(always)]
pub(crate) fn unpack_narrow<T>(
    data: &[u8],
    (first, count): (usize, usize),
    bits: usize,
    convert: impl Fn(u8) -> T,
    out: &mut Vec<T>,
) {
    let mut room = [const { MaybeUninit::uninit() }; PIECE / 8];
    for done in (0..count).step_by(PIECE) {
        let (mut groups, count) = (Scratch::new(&mut room), PIECE.min(count - done));
        spread(data, first + done, count.div_ceil(8), bits, &mut groups);
        raw::extend_mapped(out, &groups.as_slice().as_flattened()[..count], |&value| {
            convert(value)
        });
    }
}

/// Gives each value a byte, for `count` groups of eight from row `first` on.
#[inline(never)]
fn spread(data: &[u8], first: usize, count: usize, bits: usize, groups: &mut Scratch<'_, [u8; 8]>) {
    let (at, shift) = (first / 8 * bits + first % 8 * bits / 8, first % 8 * bits % 8);
    let words = (0..count).map(|group| load(data, at + group * bits) >> shift);
    if bits == 1 {
        return groups.extend(words.map(|word| BITS_OF_BYTE[usize::from(word as u8)]));
    }
    let (fours, pairs, ones) =
        ((1 << (4 * bits)) - 1, ((1 << (2 * bits)) - 1) * EVERY_32, ((1 << bits) - 1) * EVERY_16);

    groups.extend(words.map(|mut word| {
        word = word & fours | word << (32 - 4 * bits) & fours << 32;
        word = word & pairs | word << (16 - 2 * bits) & pairs << 16;
        (word & ones | word << (8 - bits) & ones << 8).to_le_bytes()
    }));
}

static BITS_OF_BYTE: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < 8 * 256 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    table
};
