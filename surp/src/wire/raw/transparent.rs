//! Sees a slice of newtypes as a slice of what they hold.

/// # Safety
///
/// The type must be `#[repr(transparent)]` over `Inner`.
pub(crate) unsafe trait Transparent {
    type Inner;
}

macro_rules! transparent {
    ($($($type:ident)::+),*) => {$(
        // SAFETY: each is declared `#[repr(transparent)]`, with a `T` as its only field.
        unsafe impl<T> Transparent for $($type)::+<T> {
            type Inner = T;
        }
    )*};
}

transparent!(core::num::Wrapping, core::num::Saturating, core::cmp::Reverse);
#[cfg(feature = "ordered-float")]
transparent!(ordered_float::OrderedFloat, ordered_float::NotNan);

#[inline]
pub(crate) fn peel<W: Transparent>(items: &[W]) -> &[W::Inner] {
    // SAFETY: the two types have the same layout, and the borrow stays shared.
    unsafe { core::slice::from_raw_parts(items.as_ptr().cast(), items.len()) }
}
