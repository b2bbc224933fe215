//! Changes the width of many little-endian integers at once.

use alloc::vec::Vec;

use super::{Number, Scratch, appending};

/// Appends integers of `from` bytes as ones of `to` bytes, cut or extended, and returns how many.
/// The caller does the rest: the last few, or all where there is no instruction for this.
///
/// Panics unless both widths are from 1 to 8, and `to` is a whole number of `T`.
#[inline]
pub(crate) fn resize_most<T: Number>(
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
        T: Number,
    {
        assert!((1..=8).contains(&from) && (1..=8).contains(&to) && to % size_of::<T>() == 0);
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        if bytes.len() >= 32 * from && super::vector::level() >= super::vector::Level::Avx2 {
            let room = self.spare_room();
            // SAFETY: the processor has AVX2. `shuffle` stays within the room, and writes `to` bytes
            // for each item that it counts. Any bytes are a number.
            unsafe {
                let room =
                    core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), size_of_val(room));
                let count = shuffle(room, bytes, from, to, is_signed);
                self.advance(count * (to / size_of::<T>()));
                return count;
            }
        }
        _ = (bytes, is_signed);
        0
    }
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[target_feature(enable = "avx2")]
fn shuffle(
    room: &mut [core::mem::MaybeUninit<u8>],
    bytes: &[u8],
    from: usize,
    to: usize,
    is_signed: bool,
) -> usize {
    use core::arch::x86_64::*;
    // Where each byte of the result comes from, and whose sign fills it. 0x80 gives zero.
    let (mut sources, mut signs) = ([0x80u8; 16], [0x80u8; 16]);
    let at_once = 16 / from.max(to);
    for item in 0..at_once {
        for byte in 0..to {
            let mask = if byte < from { &mut sources } else { &mut signs };
            mask[item * to + byte] = (item * from + byte.min(from - 1)) as u8;
        }
    }
    let (step_from, step_to) = (at_once * from, at_once * to);
    // Each round takes two steps, and the second touches sixteen bytes.
    let rounds_in =
        |len: usize, step| len.checked_sub(step + 16).map_or(0, |len| len / (2 * step) + 1);
    let rounds = rounds_in(bytes.len(), step_from).min(rounds_in(room.len(), step_to));
    let (mut source, mut target) = (bytes.as_ptr(), room.as_mut_ptr());
    // SAFETY: the masks have sixteen bytes. `rounds` keeps each access within its slice, and
    // none needs alignment.
    unsafe {
        let [sources, signs] = [sources, signs]
            .map(|mask| _mm256_broadcastsi128_si256(_mm_loadu_si128(mask.as_ptr().cast())));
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

#[test]
fn every_pair_of_widths_stays_within_its_slices() {
    for (from, to, count) in (0..64).map(|pair| (pair / 8 + 1, pair % 8 + 1, 32 + pair % 19)) {
        let bytes: Vec<u8> = (0..from * count).map(|at| (at * 77) as u8).collect();
        let mut out = Vec::<u8>::new();
        let done = resize_most(&mut out, &bytes, (from, to), true);
        let resized = bytes.chunks(from).take(done).flat_map(|item| {
            let sign = (item[from - 1].cast_signed() >> 7).cast_unsigned();
            item.iter().copied().chain([sign; 7]).take(to)
        });
        assert_eq!(out, Vec::from_iter(resized));
    }
}
