//! The stack pointer.

/// About where the stack ends now.
#[inline(always)]
pub(crate) fn stack_address() -> usize {
    // Miri has no contiguous stack to measure.
    if cfg!(miri) {
        return 0;
    }
    let address;
    // The register is read where it can be, because AddressSanitizer moves locals to the heap.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: this copies a register, and touches neither memory nor flags.
    unsafe {
        core::arch::asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: this copies a register, and touches neither memory nor flags.
    unsafe {
        core::arch::asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let local = 0u8;
        address = core::hint::black_box(&raw const local).addr();
    }
    address
}
