//! A counted pointer with a byte in its low bits.

use alloc::sync::Arc;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::Deref;
use core::ptr::NonNull;

#[repr(align(256))]
struct Aligned<T>(T);

/// An `Arc<T>` and a tag, in one word.
pub(crate) struct Tagged<T> {
    /// From `Arc::into_raw`, plus the tag. It owns one count.
    pointer: NonNull<Aligned<T>>,
    owns: PhantomData<Arc<T>>,
}

// SAFETY: this is an `Arc<T>` in all but its address, and has the same bounds.
unsafe impl<T: Send + Sync> Send for Tagged<T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Sync for Tagged<T> {}

impl<T> Tagged<T> {
    pub(crate) fn new(value: T, tag: u8) -> Self {
        Self::from_arc(Arc::new(Aligned(value)), tag)
    }

    #[inline]
    fn from_arc(arc: Arc<Aligned<T>>, tag: u8) -> Self {
        let pointer = Arc::into_raw(arc).cast_mut().map_addr(|address| address | usize::from(tag));
        Self { pointer: NonNull::new(pointer).expect("an `Arc` is not null"), owns: PhantomData }
    }

    #[inline]
    fn untagged(&self) -> *const Aligned<T> {
        self.pointer.as_ptr().map_addr(|address| address & !0xFF)
    }

    #[inline]
    pub(crate) fn tag(&self) -> u8 {
        self.pointer.addr().get() as u8
    }

    /// Another pointer to the same value.
    #[inline]
    pub(crate) fn with_tag(&self, tag: u8) -> Self {
        // SAFETY: the pointer came from `into_raw`, and the count that `self` owns is not given up.
        let arc = ManuallyDrop::new(unsafe { Arc::from_raw(self.untagged()) });
        Self::from_arc(Arc::clone(&arc), tag)
    }
}

impl<T> Clone for Tagged<T> {
    fn clone(&self) -> Self {
        self.with_tag(self.tag())
    }
}

impl<T> Deref for Tagged<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the count that `self` owns keeps the value alive.
        unsafe { &(*self.untagged()).0 }
    }
}

impl<T> Drop for Tagged<T> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `into_raw`, and this gives up the count that it owns.
        drop(unsafe { Arc::from_raw(self.untagged()) });
    }
}
