//! The stack pointer, and the stack that it is in.

use core::ops::Range;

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

/// The addresses of this thread's stack, if the system says.
pub(crate) fn thread_stack() -> Option<Range<usize>> {
    #[cfg(all(feature = "std", not(miri)))]
    {
        std::thread_local!(static STACK: Option<Range<usize>> = ask_system());
        STACK.try_with(Clone::clone).ok().flatten()
    }
    #[cfg(not(all(feature = "std", not(miri))))]
    None
}

#[cfg(all(feature = "std", not(miri)))]
#[allow(unreachable_code, reason = "each system that can say returns early")]
fn ask_system() -> Option<Range<usize>> {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    // SAFETY: the attributes are read and destroyed only once the first call has filled them in.
    // The other pointers are to locals.
    unsafe {
        // musl gives only the part of the main thread's stack that has been used so far.
        if cfg!(target_env = "musl") && libc::gettid() == libc::getpid() {
            return None;
        }
        let mut attributes = core::mem::MaybeUninit::uninit();
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let (mut start, mut len) = (core::ptr::null_mut(), 0);
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut len);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        return (status == 0).then(|| start.addr()..start.addr() + len);
    }
    #[cfg(target_vendor = "apple")]
    // SAFETY: these only look up the running thread.
    unsafe {
        let end = libc::pthread_get_stackaddr_np(libc::pthread_self()).addr();
        return Some(end.checked_sub(libc::pthread_get_stacksize_np(libc::pthread_self()))?..end);
    }
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn GetCurrentThreadStackLimits(start: &mut usize, end: &mut usize);
        }
        /// Guard pages, and what is kept to report an overflow.
        const UNUSABLE: usize = 40 << 10;
        let (mut start, mut end) = (0, 0);
        GetCurrentThreadStackLimits(&mut start, &mut end);
        return Some(start + UNUSABLE..end);
    }
    None
}
