//! The visitors that this thread has found able to read their fields by position. Without `std`,
//! each message finds that out anew.

#[cfg(feature = "std")]
pub(super) use self::in_thread::{add, has, is_due};
#[cfg(not(feature = "std"))]
pub(super) use self::never::{add, has, is_due};

#[cfg(feature = "std")]
mod in_thread {
    use core::any::TypeId;
    use core::cell::Cell;
    use core::hash::{Hash, Hasher};

    /// Two visitors that want one slot take turns in it.
    const SLOTS: usize = 64;
    /// One in so many reads by name is looked into. It is prime, so that every struct of a message
    /// that is read over and over gets its turn.
    const READS_PER_LOOK: u8 = 31;

    std::thread_local! {
        static VISITORS: [Cell<Option<TypeId>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
        static READS: Cell<u8> = const { Cell::new(0) };
    }

    /// A `TypeId` is a hash already, so this keeps the last byte that it is given.
    struct LastByte(u8);

    impl Hasher for LastByte {
        #[inline]
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.last().copied().unwrap_or(self.0);
        }

        #[inline]
        fn finish(&self) -> u64 {
            self.0.into()
        }
    }

    #[inline]
    fn slot_of(visitor: TypeId) -> usize {
        let mut hasher = LastByte(0);
        visitor.hash(&mut hasher);
        hasher.finish() as usize % SLOTS
    }

    #[inline]
    pub(crate) fn has(visitor: TypeId) -> bool {
        VISITORS.with(|slots| slots[slot_of(visitor)].get() == Some(visitor))
    }

    pub(crate) fn add(visitor: TypeId) {
        VISITORS.with(|slots| slots[slot_of(visitor)].set(Some(visitor)));
    }

    /// Counts a read by name, and says whether its visitor should be looked into.
    #[inline]
    pub(crate) fn is_due() -> bool {
        READS.replace((READS.get() + 1) % READS_PER_LOOK) == 0
    }
}

#[cfg(not(feature = "std"))]
mod never {
    use core::any::TypeId;

    pub(crate) fn has(_: TypeId) -> bool {
        false
    }

    pub(crate) fn add(_: TypeId) {}

    pub(crate) fn is_due() -> bool {
        false
    }
}
