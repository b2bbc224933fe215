//! Chooses wider instructions at run time. That needs `std`; every other build is portable.

/// Runs `work`, compiled for AVX2 where the processor has it. Only what is inlined into `work`
/// gains, so mark it and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if !is_portable() && std::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Whether there are loads under a byte mask. VBMI2 is asked for because it marks the processors
/// that do not slow their clock for 512-bit moves.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[inline]
pub(super) fn has_masked_loads() -> bool {
    use std::is_x86_feature_detected as has;
    !is_portable() && has!("avx512bw") && has!("avx512vbmi2") && has!("bmi2")
}

/// CI runs the tests a second time with `--cfg surp_portable`, to cover the paths that other
/// processors take.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
const fn is_portable() -> bool {
    cfg!(surp_portable)
}
