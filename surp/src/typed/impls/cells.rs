//! Cells, atomics and weak pointers. Their values change behind a shared reference, so writing one
//! counts as running a user's code.

use alloc::rc::{self, Rc};
use core::cell::{Cell, Ref, RefCell};

use crate::typed::convert::refused;
use crate::{Decode, Encode};

encode_by!(converted [T: Encode + Copy] Cell<T>, T, T::column_layout(), |cell, _| Ok(cell.get()));
decode_inner!([T: Decode<'de>] Cell<T>, T, Cell::new);

struct Borrowed<'b, T: ?Sized>(Ref<'b, T>);

encode_inner!(['b, T: Encode + ?Sized] Borrowed<'b, T>, T, T::column_layout(), |borrowed| &borrowed.0);
encode_by! {
    converted [T: Encode + ?Sized] RefCell<T>, Borrowed<'_, T>, T::column_layout(),
    |cell, _| cell.try_borrow().map(Borrowed).map_err(|_| refused("the `RefCell` is mutably borrowed"))
}
decode_inner!([T: Decode<'de>] RefCell<T>, T, RefCell::new, reuse: |cell| cell.get_mut());

macro_rules! atomics {
    ($($width:literal: $($type:ident $plain:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        const _: () = {
            use core::sync::atomic::{Ordering, $type};

            encode_by! {
                converted [] $type, $plain, <$plain>::column_layout(),
                |atomic, _| Ok(atomic.load(Ordering::Relaxed))
            }
            decode_inner!([] $type, $plain, $type::new);
        };
    )*)*};
}

atomics! {
    "8": AtomicBool bool, AtomicU8 u8, AtomicI8 i8;
    "16": AtomicU16 u16, AtomicI16 i16;
    "32": AtomicU32 u32, AtomicI32 i32;
    "64": AtomicU64 u64, AtomicI64 i64;
    "ptr": AtomicUsize usize, AtomicIsize isize;
}

/// As in serde, one that is read leads nowhere, since nothing owns its value.
macro_rules! weak {
    ($weak:ty, $strong:ty) => {
        encode_by! {
            converted [T: Encode + ?Sized] $weak, Option<$strong>, <Option<$strong>>::column_layout(),
            |weak, _| Ok(weak.upgrade())
        }
        decode_from!([T: Decode<'de>] $weak, Option<T>, |_, _| Ok(Self::new()));
    };
}

weak!(rc::Weak<T>, Rc<T>);
#[cfg(target_has_atomic = "ptr")]
weak!(alloc::sync::Weak<T>, alloc::sync::Arc<T>);

/// Writing a column of locks needs rows without a type, so that half is in `dynamic::locks`.
#[cfg(feature = "std")]
macro_rules! decode_lock {
    ($($type:ident),*) => {$(
        decode_inner!([T: Decode<'de>] std::sync::$type<T>, T, std::sync::$type::new, reuse: |lock| {
            lock.clear_poison();
            lock.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
        });
    )*};
}

#[cfg(feature = "std")]
decode_lock!(Mutex, RwLock);
