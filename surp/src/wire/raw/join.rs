//! Copies many short slices one after another.
//!
//! A copy that branches on its length mispredicts often. So each loop here takes a range of lengths
//! with no branch, and hands over to a wider one at the first slice outside that range.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::RangeInclusive;

use bytemuck::NoUninit;

use super::copy::{as_bytes, copy_short, overlapping_moves};
#[cfg(all(target_arch = "x86_64", feature = "std"))]
use super::vector::{Instructions, instructions};

/// Room that the loops need beyond a slice's start, whatever its length.
const SLACK: usize = 68;
/// Fewer slices than this do not repay the search for a loop.
const MANY: usize = 16;

/// Appends every slice. `total` is their sum, and is only a hint.
#[inline]
pub(crate) fn push_slices(out: &mut Vec<u8>, mut slices: &[&[u8]], total: usize) {
    out.reserve(total.saturating_add(SLACK));
    while let Some(first) = slices.first() {
        out.reserve(first.len());
        let written;
        (slices, written) = join(slices, out.spare_capacity_mut());
        // SAFETY: `join` wrote that many bytes of the spare capacity.
        unsafe { out.set_len(out.len() + written) };
    }
}

/// Copies slices to the start of `room` for as long as they fit whole. Returns the rest, and how
/// many items it wrote.
#[inline(never)]
pub(super) fn join<'s, 't, T: NoUninit>(
    slices: &'s [&'t [T]],
    room: &mut [MaybeUninit<T>],
) -> (&'s [&'t [T]], usize) {
    // Offsets are divided by the size, and the masked copy's tail is made of whole items.
    const { assert!(matches!(size_of::<T>(), 1 | 2 | 4 | 8)) };
    let mut joiner = Joiner { slices, room, written: 0 };
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if instructions() >= Instructions::Avx512 {
        // SAFETY: the processor has just been found to have these instructions.
        unsafe { masked::join_by_bytes(&mut joiner) };
    }
    let (mut shortest, mut longest) = (usize::MAX, 0);
    while joiner.slices.len() >= MANY && joiner.spare_bytes() >= SLACK {
        let len = size_of_val(joiner.slices[0]);
        (shortest, longest) = (shortest.min(len), longest.max(len));
        match (shortest, longest) {
            (1.., ..=2) => joiner.by_moves::<1, 2>(),
            (4.., ..=16) => joiner.by_moves::<4, 4>(),
            (16.., ..=32) => joiner.by_moves::<16, 2>(),
            (16.., ..=64) => joiner.by_moves::<16, 4>(),
            #[cfg(all(target_arch = "x86_64", feature = "std"))]
            (_, ..SLACK) if instructions() >= Instructions::Avx2 => {
                // SAFETY: the processor has just been found to have AVX2.
                unsafe { masked::join(&mut joiner, shortest, longest) }
            }
            _ => break,
        }
    }
    joiner.by_any_length();
    (joiner.slices, joiner.written)
}

struct Joiner<'s, 't, 'r, T> {
    slices: &'s [&'t [T]],
    room: &'r mut [MaybeUninit<T>],
    /// The first `written` slots of `room` are initialised.
    written: usize,
}

impl<T: NoUninit> Joiner<'_, '_, '_, T> {
    fn spare_bytes(&self) -> usize {
        size_of_val(&self.room[self.written..])
    }

    /// Takes slices for as long as their sizes in bytes are among `sizes`.
    ///
    /// # Safety
    ///
    /// `sizes` must be below `SLACK`. `copy` must write all of its first argument to its second,
    /// where it may touch `SLACK` bytes.
    #[inline(always)]
    unsafe fn take_while(&mut self, sizes: RangeInclusive<usize>, copy: impl Fn(&[u8], *mut u8)) {
        let Some(last_start) = size_of_val(self.room).checked_sub(SLACK) else { return };
        let (start, mut at) = (self.room.as_mut_ptr().cast::<u8>(), self.written * size_of::<T>());
        let mut slices = self.slices;
        while let [slice, rest @ ..] = slices
            && sizes.contains(&size_of_val(*slice))
            && at <= last_start
        {
            copy(as_bytes(slice), start.wrapping_add(at));
            (slices, at) = (rest, at + size_of_val(*slice));
        }
        (self.slices, self.written) = (slices, at / size_of::<T>());
    }

    #[inline(always)]
    fn by_moves<const WIDTH: usize, const MOVES: usize>(&mut self) {
        const { assert!(WIDTH * MOVES < SLACK) };
        // SAFETY: each length is in the range that these moves cover, which is below `SLACK`.
        unsafe {
            self.take_while(WIDTH..=WIDTH * MOVES, |from, to| {
                overlapping_moves::<WIDTH, MOVES>(from.as_ptr().cast(), to.cast(), from.len())
            });
        }
    }

    #[inline(always)]
    fn by_any_length(&mut self) {
        while let [slice, rest @ ..] = self.slices
            && let Some(room) = self.room[self.written..].get_mut(..slice.len())
        {
            // SAFETY: `room` is as long as `slice`, and cannot overlap it, being borrowed mutably.
            unsafe { copy_short(slice, room.as_mut_ptr().cast()) };
            (self.slices, self.written) = (rest, self.written + slice.len());
        }
    }
}

/// AVX2 loads four-byte words under a mask, and AVX-512 bytes. Neither reads beyond a slice.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
mod masked {
    use core::arch::x86_64::{
        _bzhi_u64, _mm256_loadu_si256, _mm256_maskload_epi32, _mm256_maskz_loadu_epi8,
        _mm256_storeu_si256,
    };
    use core::hint::select_unpredictable;

    use super::{Joiner, NoUninit};

    /// The smallest page on x86-64.
    const PAGE: usize = 4096;
    /// The window that starts at `64 - 4 * n` selects the first `n` words.
    static MASKS: [[u8; 64]; 2] = [[0xFF; 64], [0; 64]];

    #[target_feature(enable = "avx2")]
    pub(super) fn join<T: NoUninit>(
        joiner: &mut Joiner<'_, '_, '_, T>,
        shortest: usize,
        longest: usize,
    ) {
        // SAFETY: each range is the one that its `copy` requires, and `take_while` gives it room.
        unsafe {
            match (shortest, longest) {
                (4.., ..=35) => joiner.take_while(4..=35, |from, to| copy::<T, 1, 4>(from, to)),
                (4.., _) => joiner.take_while(4..=67, |from, to| copy::<T, 2, 4>(from, to)),
                (_, ..=35) => joiner.take_while(0..=35, |from, to| copy::<T, 1, 0>(from, to)),
                _ => joiner.take_while(0..=67, |from, to| copy::<T, 2, 0>(from, to)),
            }
        }
    }

    #[target_feature(enable = "avx512bw,avx512vl,bmi2")]
    pub(super) fn join_by_bytes<T: NoUninit>(joiner: &mut Joiner<'_, '_, '_, T>) {
        // SAFETY: each range is the one that its copy requires, and `take_while` gives it room.
        unsafe {
            joiner.take_while(0..=32, |from, to| copy_by_bytes::<1>(from, to));
            joiner.take_while(0..=64, |from, to| copy_by_bytes::<2>(from, to));
        }
    }

    /// # Safety
    ///
    /// `from` must have at most `32 * VECTORS` bytes, `VECTORS` must be 1 or 2, and `to` must have
    /// room for `SLACK` bytes.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vl,bmi2")]
    unsafe fn copy_by_bytes<const VECTORS: usize>(from: &[u8], to: *mut u8) {
        let Some(start) = start_within_page(from, from.is_empty(), 32 * VECTORS) else {
            // SAFETY: `to` has room for all of the slice.
            return unsafe { copy_plainly(from, to) };
        };
        let mask = _bzhi_u64(u64::MAX, from.len() as u32);
        for at in (0..VECTORS).map(|index| 32 * index) {
            // SAFETY: the mask selects only bytes of `from`, and the others are not accessed.
            unsafe {
                let bytes =
                    _mm256_maskz_loadu_epi8((mask >> at) as u32, start.wrapping_add(at).cast());
                _mm256_storeu_si256(to.add(at).cast(), bytes);
            }
        }
    }

    /// Where to load `from`, unless a load of `width` bytes would reach the next page. Masked bytes
    /// there fault under some emulators, and are very slow on AMD.
    #[inline(always)]
    fn start_within_page(from: &[u8], is_empty: bool, width: usize) -> Option<*const u8> {
        // An empty slice may dangle, so other bytes stand in. What they write is not kept.
        let start = select_unpredictable(is_empty, MASKS.as_ptr().cast(), from.as_ptr());
        (start.addr() % PAGE <= PAGE - width).then_some(start)
    }

    /// # Safety
    ///
    /// `to` must have room for `from`.
    #[cold]
    unsafe fn copy_plainly(from: &[u8], to: *mut u8) {
        // SAFETY: the caller's promise. `to` comes from a mutable borrow, so they do not overlap.
        unsafe { to.copy_from_nonoverlapping(from.as_ptr(), from.len()) }
    }

    /// # Safety
    ///
    /// `from` must have from `LEAST` to `32 * VECTORS + 3` bytes, which are whole items of `T`.
    /// `VECTORS` must be 1 or 2, and `to` must have room for `SLACK` bytes.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn copy<T, const VECTORS: usize, const LEAST: usize>(from: &[u8], to: *mut u8) {
        let (len, masks) = (from.len(), MASKS.as_ptr().cast::<u8>());
        let Some(from) = start_within_page(from, LEAST == 0 && len == 0, 32 * VECTORS) else {
            // SAFETY: `to` has room for all of the slice.
            return unsafe { copy_plainly(from, to) };
        };
        // SAFETY: each window lies inside `MASKS`, and selects only words that lie inside `from`.
        // Masked words are not accessed. Up to three bytes are left over, and the moves for those
        // stay within the last `len` bytes, or the first item of the stand-in.
        unsafe {
            for at in (0..VECTORS).map(|index| 32 * index) {
                let mask = _mm256_loadu_si256(masks.add(64 + at - (len & !3)).cast());
                let words = _mm256_maskload_epi32(from.wrapping_add(at).cast(), mask);
                _mm256_storeu_si256(to.add(at).cast(), words);
            }
            let last = |count: usize, back: usize| {
                let at = if LEAST == 0 { len.saturating_sub(back) } else { len - back };
                to.add(at).copy_from_nonoverlapping(from.add(at), count);
            };
            match (size_of::<T>(), LEAST) {
                (4.., _) => {}
                (_, 4..) => last(4, 4),
                (2, _) => last(2, 2),
                _ => [3, 2, 1].into_iter().for_each(|back| last(1, back)),
            }
        }
    }
}
