//! Chooses wider instructions at run time. That needs `std`; every other build is portable.

/// Runs `work`, compiled for AVX2 where the processor has it. Only what is inlined into `work`
/// gains, so mark it and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if let Some(avx2) = Avx2::detect() {
        return avx2.run(work);
    }
    work()
}

/// A proof that the processor has AVX2, and the bit instructions that came with it.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[cfg(all(target_arch = "x86_64", feature = "std"))]
impl Avx2 {
    #[inline(always)]
    pub(crate) fn detect() -> Option<Self> {
        (instructions() >= Instructions::Avx2).then_some(Self(()))
    }

    /// Runs `work`, compiled for these instructions.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi2,lzcnt,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has these.
        unsafe { with_avx2(work) }
    }
}

/// Like [`vectorised`], with 512 bits where those slow no clock. It is for long loops.
#[inline(always)]
pub(crate) fn widely_vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if instructions() == Instructions::Wide {
        #[target_feature(enable = "avx512bw,avx512vl,bmi2,lzcnt,popcnt")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has just been found to have these.
        return unsafe { with_avx512(work) };
    }
    vectorised(work)
}

/// The instructions that a loop may use.
#[cfg(feature = "std")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(super) enum Instructions {
    Portable,
    /// With the bit instructions that came with it, which are much faster on AMD than the older.
    Avx2,
    /// Only for its loads under a mask of bytes. Vectors stay at 256 bits, which slow no clock.
    Avx512,
    /// With VBMI, as from Ice Lake and Zen 4 on, where 512 bits cost the clock little or nothing.
    Wide,
}

/// CI runs some tests a second time with `--cfg surp_portable`, to cover the paths that other
/// processors take.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[inline(always)]
pub(super) fn instructions() -> Instructions {
    use std::is_x86_feature_detected as has;
    // Short columns would feel six separate tests.
    static FOUND: std::sync::LazyLock<Instructions> = std::sync::LazyLock::new(|| {
        let has_avx2 = has!("avx2") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
        match (has_avx2, has!("avx512bw") && has!("avx512vl")) {
            (true, true) if has!("avx512vbmi") => Instructions::Wide,
            (true, true) => Instructions::Avx512,
            (true, false) => Instructions::Avx2,
            (false, _) => Instructions::Portable,
        }
    });
    let found = if cfg!(surp_portable) { Instructions::Portable } else { *FOUND };
    #[cfg(test)]
    let found = found.min(HIGHEST.get());
    found
}

#[cfg(all(test, feature = "std"))]
std::thread_local! {
    /// Lets one test compare the paths.
    pub(super) static HIGHEST: core::cell::Cell<Instructions> = const { core::cell::Cell::new(Instructions::Wide) };
}

/// The low bit of each of `bytes`, first byte lowest.
#[inline(always)]
pub(crate) fn low_bits(bytes: &[u8; 16]) -> u16 {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(surp_portable)))]
    // SAFETY: the target has SSE2, and the load takes exactly `bytes`, at any alignment.
    unsafe {
        use core::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8, _mm_slli_epi16};
        _mm_movemask_epi8(_mm_slli_epi16::<7>(_mm_loadu_si128(bytes.as_ptr().cast()))) as u16
    }
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(surp_portable))))]
    {
        let all = u128::from_le_bytes(*bytes);
        u16::from_le_bytes([low_bits_of_word(all as u64), low_bits_of_word((all >> 64) as u64)])
    }
}

/// The same for the bytes of a word.
#[inline(always)]
pub(crate) fn low_bits_of_word(word: u64) -> u8 {
    // The product gathers the low bit of each byte in its top byte.
    ((word & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// Asks for the cache line at `address`, which may be any.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse", not(miri)))]
    // SAFETY: the target has SSE, and a prefetch is a hint that cannot fault.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    _ = address;
}

/// Asks for the first 2 KiB of `items`. From there on the processor fetches ahead by itself.
/// For a few lines, the loop would cost more than the wait.
#[inline(always)]
pub(crate) fn prefetch_start_of<T>(items: &[T]) {
    if let len @ 256.. = size_of_val(items).min(2048) {
        (0..len / 64).for_each(|line| prefetch(items.as_ptr().wrapping_byte_add(64 * line)));
    }
}
