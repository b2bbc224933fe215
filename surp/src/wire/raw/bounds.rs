//! The least and the greatest of a few narrow integers, which a compiler would compare one by one.

/// The bits of the least and the greatest of the integers in `bytes`, which take `width` bytes
/// each. `None` where vectors are no help.
#[inline(always)]
pub(crate) fn narrow_bounds(bytes: &[u8], width: usize, is_signed: bool) -> Option<(u16, u16)> {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(surp_portable)))]
    // SAFETY: the target has SSE2.
    unsafe {
        match (width, is_signed) {
            (1, false) => return sse2::bounds::<1, 0>(bytes),
            (1, true) => return sse2::bounds::<1, 0x8080>(bytes),
            (2, false) => return sse2::bounds::<2, 0x8000>(bytes),
            (2, true) => return sse2::bounds::<2, 0>(bytes),
            _ => {}
        }
    }
    _ = (bytes, width, is_signed);
    None
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(surp_portable)))]
mod sse2 {
    use core::arch::x86_64::*;

    /// SSE2 orders only unsigned bytes and signed pairs. `FLIP` has the sign bits of the others.
    #[inline]
    #[target_feature(enable = "sse2")]
    pub(super) fn bounds<const WIDTH: usize, const FLIP: u16>(bytes: &[u8]) -> Option<(u16, u16)> {
        let min = |a, b| if WIDTH == 1 { _mm_min_epu8(a, b) } else { _mm_min_epi16(a, b) };
        let max = |a, b| if WIDTH == 1 { _mm_max_epu8(a, b) } else { _mm_max_epi16(a, b) };
        let vector = |low: &[u8; 8], high: &[u8; 8]| {
            let both = _mm_set_epi64x(i64::from_le_bytes(*high), i64::from_le_bytes(*low));
            _mm_xor_si128(both, _mm_set1_epi16(FLIP as i16))
        };
        // The last vector overlaps the others, so that none is half full.
        let tail = &bytes[bytes.len().saturating_sub(16)..];
        let last = vector(tail.first_chunk()?, tail.last_chunk()?);
        let (mut least, mut greatest) = (last, last);
        for [low, high] in bytes.as_chunks::<8>().0.as_chunks::<2>().0 {
            let next = vector(low, high);
            (least, greatest) = (min(least, next), max(greatest, next));
        }

        // The greatest is the least of the complements, so one reduction finds both.
        let complement = _mm_xor_si128(greatest, _mm_set1_epi8(-1));
        let mut both =
            min(_mm_unpacklo_epi64(least, complement), _mm_unpackhi_epi64(least, complement));
        both = min(both, _mm_srli_epi64::<32>(both));
        both = min(both, _mm_srli_epi64::<16>(both));
        if WIDTH == 1 {
            both = min(both, _mm_srli_epi64::<8>(both));
        }
        let bits = |lane: i32| (lane as u16 ^ FLIP) & u16::MAX >> (16 - 8 * WIDTH);
        Some((bits(_mm_cvtsi128_si32(both)), bits(!_mm_extract_epi16::<4>(both))))
    }
}
