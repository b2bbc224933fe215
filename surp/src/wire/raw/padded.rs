//! Measures and packs a column of integers with AVX2, in whole vectors and with no tail loop.
//!
//! The column must have initialised items after its rows, up to a whole chunk. Those may hold
//! anything, and they affect only the bits after the last row.

use alloc::vec::Vec;
use core::arch::x86_64::*;

use bytemuck::Pod;

use super::CHUNK;
use super::resize::byte_sources;
use super::vector::Avx2;

/// The window that starts at `32 - n` selects the first `n` bytes.
static FIRST_BYTES: [[u8; 32]; 2] = [[0xFF; 32], [0; 32]];

impl Avx2 {
    /// The bits of the least and the greatest of the first `rows` of `padded`.
    #[inline(always)]
    pub(crate) fn bounds<T: Pod>(self, padded: &[T], rows: usize, is_signed: bool) -> (u64, u64) {
        let (size, len) = (size_of::<T>(), rows * size_of::<T>());
        let vectors =
            &bytemuck::must_cast_slice::<T, u8>(padded).as_chunks::<32>().0[..len.div_ceil(32)];
        let (last, whole) = vectors.split_last().expect("a column has a row");
        // With this bit flipped, the order is the one that the instructions have: signed for the
        // widest integers, and unsigned for the others.
        let flip = u64::from(is_signed != (size == 8)) << (8 * size - 1);
        // SAFETY: `self` proves that the processor has AVX2. Each load takes 32 bytes that exist.
        unsafe {
            let flips = splat::<T>(flip);
            let load = |bytes: &[u8; 32]| {
                _mm256_xor_si256(_mm256_loadu_si256(bytes.as_ptr().cast()), flips)
            };
            let live = _mm256_loadu_si256(
                FIRST_BYTES.as_ptr().cast::<u8>().add(len.wrapping_neg() % 32).cast(),
            );
            let last = _mm256_blendv_epi8(splat::<T>(bits_of(padded[0]) ^ flip), load(last), live);
            // The greatest is the complement of the least complement, so one function finds both.
            let complement = |vector| _mm256_xor_si256(vector, _mm256_set1_epi8(-1));
            let (mut least, mut greatest) = (last, complement(last));
            for bytes in whole {
                let vector = load(bytes);
                (least, greatest) =
                    (min::<T>(least, vector), min::<T>(greatest, complement(vector)));
            }
            (least_lane::<T>(least) ^ flip, !least_lane::<T>(greatest) ^ flip)
        }
    }

    /// Appends the low `bits` of each of the first `rows` of `padded`, less `base`. That must be
    /// fewer bits than a `T` has, and whole bytes unless it is fewer than eight.
    #[inline(always)]
    pub(crate) fn pack<T: Pod>(
        self,
        padded: &[T],
        rows: usize,
        (bits, base): (usize, T),
        out: &mut Vec<u8>,
    ) {
        let size = size_of::<T>();
        assert!(rows > 0 && bits > 0 && bits < 8 * size && (bits < 8 || bits.is_multiple_of(8)));
        let (chunks, len) =
            (&padded.as_chunks::<CHUNK>().0[..rows.div_ceil(CHUNK)], (rows * bits).div_ceil(8));
        out.reserve(chunks.len() * CHUNK / 8 * bits + 16);
        // SAFETY: `self` proves that the processor has AVX2. The loads stay within the chunks. Each
        // store starts where the bytes of the last one end, so all `len` are written, and `reserve`
        // left room for those of every chunk and for the rest of the last store.
        unsafe {
            let (start, base) = (out.as_mut_ptr().add(out.len()), splat::<T>(bits_of(base)));
            let offsets = |from: *const T, index: usize| {
                subtract::<T>(_mm256_loadu_si256(from.cast::<__m256i>().add(index)), base)
            };
            // Either way each lane ends up with `kept` bytes at its low end.
            let (lane, kept) = if bits < 8 { (8, bits) } else { (size, bits / 8) };
            let sources = _mm256_broadcastsi128_si256(_mm_loadu_si128(
                byte_sources(lane, kept).as_ptr().cast(),
            ));
            let half = 16 / lane * kept;
            let store = |index: usize, lanes| {
                let to = start.add(2 * half * index);
                let packed = _mm256_shuffle_epi8(lanes, sources);
                _mm_storeu_si128(to.cast(), _mm256_castsi256_si128(packed));
                _mm_storeu_si128(to.add(half).cast(), _mm256_extracti128_si256::<1>(packed));
            };
            if bits < 8 {
                for (index, chunk) in chunks.iter().enumerate() {
                    store(
                        index,
                        squeeze(low_bytes::<T>(|vector| offsets(chunk.as_ptr(), vector)), bits),
                    );
                }
            } else {
                for index in 0..(rows * size).div_ceil(32) {
                    store(index, offsets(chunks.as_ptr().cast(), index));
                }
            }
            *start.add(len - 1) &= u8::MAX >> ((rows * bits).wrapping_neg() % 8);
            out.set_len(out.len() + len);
        }
    }
}

#[inline(always)]
fn bits_of<T: Pod>(value: T) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    u64::from_le_bytes(bytes)
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat<T>(bits: u64) -> __m256i {
    match size_of::<T>() {
        1 => _mm256_set1_epi8(bits as i8),
        2 => _mm256_set1_epi16(bits as i16),
        4 => _mm256_set1_epi32(bits as i32),
        _ => _mm256_set1_epi64x(bits as i64),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn subtract<T>(a: __m256i, b: __m256i) -> __m256i {
    match size_of::<T>() {
        1 => _mm256_sub_epi8(a, b),
        2 => _mm256_sub_epi16(a, b),
        4 => _mm256_sub_epi32(a, b),
        _ => _mm256_sub_epi64(a, b),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn min<T>(a: __m256i, b: __m256i) -> __m256i {
    match size_of::<T>() {
        1 => _mm256_min_epu8(a, b),
        2 => _mm256_min_epu16(a, b),
        4 => _mm256_min_epu32(a, b),
        _ => _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b)),
    }
}

/// The least lane is in the low bits of the result.
#[inline]
#[target_feature(enable = "avx2")]
fn least_lane<T>(mut lanes: __m256i) -> u64 {
    lanes = min::<T>(lanes, _mm256_permute4x64_epi64::<0b11_10>(lanes));
    if size_of::<T>() == 1 {
        lanes = min::<T>(lanes, _mm256_srli_epi16::<8>(lanes));
    }
    if size_of::<T>() <= 2 {
        return _mm_cvtsi128_si32(_mm_minpos_epu16(_mm256_castsi256_si128(lanes))) as u64;
    }
    lanes = min::<T>(lanes, _mm256_srli_si256::<8>(lanes));
    if size_of::<T>() == 4 {
        lanes = min::<T>(lanes, _mm256_srli_si256::<4>(lanes));
    }
    _mm_cvtsi128_si64(_mm256_castsi256_si128(lanes)) as u64
}

/// The low byte of each item of a chunk, whose vectors `vector` gives.
#[inline]
#[target_feature(enable = "avx2")]
fn low_bytes<T>(vector: impl Fn(usize) -> __m256i) -> __m256i {
    // Packing saturates, so the high bytes are cleared. It also interleaves its arguments' halves.
    let low = |index| _mm256_and_si256(vector(index), splat::<T>(0xFF));
    let in_order = |packed| _mm256_permute4x64_epi64::<0b11_01_10_00>(packed);
    let halved = |a, b| in_order(_mm256_packus_epi16(a, b));
    let pair = |first: usize| halved(low(first), low(first + 1));
    let four = |first: usize| halved(pair(first), pair(first + 2));
    match size_of::<T>() {
        1 => vector(0),
        2 => pair(0),
        4 => four(0),
        _ => halved(four(0), four(4)),
    }
}

/// Moves the low `bits` bits of each eight bytes together, to the low end of their word.
#[inline]
#[target_feature(enable = "avx2")]
fn squeeze(bytes: __m256i, bits: usize) -> __m256i {
    let bytes = _mm256_and_si256(bytes, splat::<u8>((1 << bits) - 1));
    let pairs = _mm256_maddubs_epi16(splat::<u16>(1 | 0x100 << bits), bytes);
    let fours = _mm256_madd_epi16(splat::<u32>(1 | 0x1_0000 << (2 * bits)), pairs);
    let high = _mm256_sll_epi64(_mm256_srli_epi64::<32>(fours), _mm_cvtsi32_si128(4 * bits as i32));
    _mm256_or_si256(_mm256_and_si256(fours, splat::<u64>(u32::MAX.into())), high)
}
