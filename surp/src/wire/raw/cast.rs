//! Recognises vectors of numbers among the types that serde passes.
//!
//! `typeid` tells types apart by all but their lifetimes, and a `NoUninit` type has no pointer that
//! a lifetime could guard.

use alloc::vec::Vec;
use core::any::TypeId;
use core::mem::{ManuallyDrop, transmute_copy};

use bytemuck::NoUninit;

/// The items of `collection`, if it is a `&[T]` or a `&Vec<T>`.
#[inline]
pub(crate) fn cast_to_slice<C, T: NoUninit + 'static>(collection: &C) -> Option<&[T]> {
    let (id, collection) = (typeid::of::<C>(), core::ptr::from_ref(collection));
    // SAFETY: `C` is the reference type that it is read as. That reference outlives the borrow
    // of `collection`, to which the result is tied.
    unsafe {
        if id == TypeId::of::<&[T]>() {
            Some(*collection.cast::<&[T]>())
        } else if id == TypeId::of::<&Vec<T>>() {
            Some(*collection.cast::<&Vec<T>>())
        } else {
            None
        }
    }
}

/// Gives `items` back as a `V`, if that is their type.
#[inline]
pub(crate) fn cast_vec<T: NoUninit + 'static, V>(items: Vec<T>) -> Option<V> {
    // SAFETY: `V` is `Vec<T>`, and the original is not dropped.
    (typeid::of::<V>() == TypeId::of::<Vec<T>>())
        .then(|| unsafe { transmute_copy(&ManuallyDrop::new(items)) })
}
