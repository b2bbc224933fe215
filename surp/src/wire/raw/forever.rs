//! A static that is filled on first use, on targets without compare-and-swap too.

use alloc::boxed::Box;
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

/// Its value is never freed. Threads that fill it at the same moment may each keep their own.
pub(crate) struct Forever<T>(AtomicPtr<T>);

impl<T> Forever<T> {
    pub(crate) const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }
}

impl<T: Sync + 'static> Forever<T> {
    pub(crate) fn get_or_try_init<E>(
        &self,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<&'static T, E> {
        // SAFETY: the pointer is null or was leaked below, so its value is never freed or changed.
        // `Acquire` pairs with the `Release` there, and `T: Sync` lets any thread share the value.
        let get = || unsafe { self.0.load(Ordering::Acquire).as_ref() };
        if let Some(value) = get() {
            return Ok(value);
        }
        let made = make()?;
        Ok(get().unwrap_or_else(|| {
            let value: &T = Box::leak(Box::new(made));
            self.0.store(ptr::from_ref(value).cast_mut(), Ordering::Release);
            value
        }))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_value_stays() {
        static SLOT: super::Forever<u8> = super::Forever::new();
        assert_eq!(SLOT.get_or_try_init(|| Err(())), Err(()));
        assert_eq!(
            SLOT.get_or_try_init(|| SLOT.get_or_try_init(|| Ok(1)).map(|_| 2)),
            Ok::<_, ()>(&1)
        );
        assert_eq!(SLOT.get_or_try_init(|| Err(())), Ok(&1));
    }
}
