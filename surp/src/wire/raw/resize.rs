//! Changes the width of many little-endian integers at once.

use alloc::vec::Vec;

use bytemuck::Pod;

#[cfg(all(target_arch = "x86_64", feature = "std"))]
use super::vector::{Instructions, instructions};
use super::{Scratch, appending};

/// Appends integers of `from` bytes as ones of `to` bytes, cut or extended, and returns how many.
/// The caller does the rest: the last few, or all where there is no instruction for this.
///
/// Panics unless both widths are from 1 to 8, and `to` is a whole number of `T`.
#[inline]
pub(crate) fn resize_most<T: Pod>(
    out: &mut Vec<T>,
    bytes: &[u8],
    (from, to): (usize, usize),
    is_signed: bool,
) -> usize {
    if bytes.len() < 32 * from {
        return 0;
    }
    let most = bytes.len() / from * (to / size_of::<T>());
    appending(out, most, |out| out.resize_most(bytes, (from, to), is_signed))
}

impl<T: Copy> Scratch<'_, T> {
    /// As [`resize_most`], for as many as there is room for.
    #[inline]
    pub(crate) fn resize_most(
        &mut self,
        bytes: &[u8],
        (from, to): (usize, usize),
        is_signed: bool,
    ) -> usize
    where
        T: Pod,
    {
        assert!((1..=8).contains(&from) && (1..=8).contains(&to) && to % size_of::<T>() == 0);
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        if bytes.len() >= 32 * from && instructions() >= Instructions::Avx2 {
            let room = self.spare_room();
            // SAFETY: the processor has the instructions. Each function stays within the room, and
            // writes `to` bytes for each item that it counts. Any bytes are a number.
            unsafe {
                let room =
                    core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), size_of_val(room));
                let resize =
                    if instructions() == Instructions::Wide { x86::permute } else { x86::shuffle };
                let count = resize(room, bytes, (from, to), is_signed);
                self.advance(count * (to / size_of::<T>()));
                return count;
            }
        }
        _ = (bytes, is_signed);
        0
    }
}

/// For each byte of some integers of `to` bytes, which byte of ones of `from` bytes it comes from.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[inline(always)]
pub(super) fn byte_sources(from: usize, to: usize) -> &'static [u8; 64] {
    &x86::SOURCES[from - 1][to - 1]
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod x86 {
    use core::arch::x86_64::*;
    use core::mem::MaybeUninit;

    /// Marks a byte that extends its item. Its source is then the byte that has the sign.
    const EXTENDS: u8 = 0x80;

    /// For each pair of widths, less one: the byte that each byte of the result comes from. Those
    /// past a vector's last whole item are junk, which the next store covers.
    pub(super) static SOURCES: [[[u8; 64]; 8]; 8] = {
        let (mut table, mut index) = ([[[0; 64]; 8]; 8], 0);
        while index < 8 * 8 * 64 {
            let (from, to, at) = (index / 512 + 1, index / 64 % 8 + 1, index % 64);
            let (byte, mark) = if at % to < from { (at % to, 0) } else { (from - 1, EXTENDS) };
            table[from - 1][to - 1][at] = ((at / to * from + byte) % 64) as u8 | mark;
            index += 1;
        }
        table
    };

    /// How many accesses of `reach` bytes, each `step` after the last, fit in `len` bytes.
    #[inline]
    fn rounds_in(len: usize, step: usize, reach: usize) -> usize {
        len.checked_sub(reach).map_or(0, |len| len / step + 1)
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn shuffle(
        room: &mut [MaybeUninit<u8>],
        bytes: &[u8],
        (from, to): (usize, usize),
        is_signed: bool,
    ) -> usize {
        let at_once = 16 / from.max(to);
        let (step_from, step_to) = (at_once * from, at_once * to);
        // Each round takes two steps, and the second touches sixteen bytes.
        let rounds_in = |len, step| rounds_in(len, 2 * step, step + 16);
        let rounds = rounds_in(bytes.len(), step_from).min(rounds_in(room.len(), step_to));
        let (mut source, mut target) = (bytes.as_ptr(), room.as_mut_ptr());
        // SAFETY: the table's rows have over sixteen bytes. `rounds` keeps each access within its
        // slice, and none needs alignment.
        unsafe {
            // A shuffle gives zero for a marked byte.
            let sources = _mm_loadu_si128(SOURCES[from - 1][to - 1].as_ptr().cast());
            let sources = _mm256_broadcastsi128_si256(sources);
            let signs = _mm256_xor_si256(sources, _mm256_set1_epi8(EXTENDS.cast_signed()));
            for _ in 0..rounds {
                let items = _mm256_loadu2_m128i(source.add(step_from).cast(), source.cast());
                let mut resized = _mm256_shuffle_epi8(items, sources);
                if is_signed {
                    let signs = _mm256_shuffle_epi8(items, signs);
                    resized =
                        _mm256_or_si256(resized, _mm256_cmpgt_epi8(_mm256_setzero_si256(), signs));
                }
                if step_to == 16 {
                    _mm256_storeu_si256(target.cast(), resized);
                } else {
                    _mm_storeu_si128(target.cast(), _mm256_castsi256_si128(resized));
                    _mm_storeu_si128(
                        target.add(step_to).cast(),
                        _mm256_extracti128_si256::<1>(resized),
                    );
                }
                (source, target) = (source.add(2 * step_from), target.add(2 * step_to));
            }
        }
        2 * rounds * at_once
    }

    #[target_feature(enable = "avx512bw,avx512vbmi")]
    pub(super) fn permute(
        room: &mut [MaybeUninit<u8>],
        bytes: &[u8],
        (from, to): (usize, usize),
        is_signed: bool,
    ) -> usize {
        let at_once = 64 / from.max(to);
        let (step_from, step_to) = (at_once * from, at_once * to);
        let rounds = rounds_in(bytes.len(), step_from, 64).min(rounds_in(room.len(), step_to, 64));
        let (mut source, mut target) = (bytes.as_ptr(), room.as_mut_ptr());
        // SAFETY: the table's rows have 64 bytes. `rounds` keeps each access within its slice, and
        // none needs alignment.
        unsafe {
            let sources = _mm512_loadu_si512(SOURCES[from - 1][to - 1].as_ptr().cast());
            let extending = _mm512_movepi8_mask(sources);
            for _ in 0..rounds {
                let moved = _mm512_permutexvar_epi8(sources, _mm512_loadu_si512(source.cast()));
                let negative = if is_signed { _mm512_movepi8_mask(moved) } else { 0 };
                let resized = _mm512_mask_mov_epi8(moved, extending, _mm512_movm_epi8(negative));
                // A narrower store crosses fewer cache lines.
                if step_to <= 32 {
                    _mm256_storeu_si256(target.cast(), _mm512_castsi512_si256(resized));
                } else {
                    _mm512_storeu_si512(target.cast(), resized);
                }
                (source, target) = (source.add(step_from), target.add(step_to));
            }
        }
        rounds * at_once
    }
}
