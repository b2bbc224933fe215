//! Small pieces of memory that share one allocation, which would cost a short column more than its
//! rows do.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Shared;
use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

/// The size of an allocation, which with its counts is still small to common allocators.
const WORDS: usize = 120;
const LARGEST_PIECE: usize = WORDS / 4;

type Words = MaybeUninit<UnsafeCell<[u64; WORDS]>>;

/// Hands out pieces, each only once.
#[derive(Default)]
pub(crate) struct Pool {
    words: Option<Shared<Words>>,
    used: usize,
}

/// Words that nothing else can reach, though the allocation that it keeps alive is shared.
pub(super) struct Piece {
    words: Shared<Words>,
    start: u8,
    len: u8,
}

// SAFETY: the count is atomic, and a pool touches none of the words.
#[cfg(target_has_atomic = "ptr")]
unsafe impl Send for Pool {}
// SAFETY: as above.
#[cfg(target_has_atomic = "ptr")]
unsafe impl Sync for Pool {}
// The cell is only reached through a piece that is borrowed mutably.
impl core::panic::RefUnwindSafe for Pool {}
impl core::panic::UnwindSafe for Pool {}
impl core::panic::RefUnwindSafe for Piece {}
impl core::panic::UnwindSafe for Piece {}

impl Pool {
    /// A piece of at least `size` bytes, if that is small.
    #[inline]
    pub(super) fn piece(&mut self, size: usize) -> Option<Piece> {
        let len = Some(size.div_ceil(8)).filter(|&len| len <= LARGEST_PIECE)?;
        if self.used + len > WORDS {
            (self.words, self.used) = (None, 0);
        }
        let words = self.words.get_or_insert_with(Shared::new_uninit).clone();
        self.used += len;
        Some(Piece { words, start: (self.used - len) as u8, len: len as u8 })
    }
}

impl Piece {
    /// Room for `count` items, if it has that.
    #[inline]
    pub(super) fn room<T>(&mut self, count: usize) -> Option<&mut [MaybeUninit<T>]> {
        let fits = count <= 8 * usize::from(self.len) / size_of::<T>().max(1)
            && align_of::<T>() <= align_of::<u64>();
        let words = UnsafeCell::raw_get(Shared::as_ptr(&self.words).cast::<UnsafeCell<u64>>());
        // SAFETY: the items fit this piece's words, which are in the cell and are no other piece's.
        // They are borrowed mutably, and `MaybeUninit` asks nothing of their content.
        fits.then(|| unsafe {
            core::slice::from_raw_parts_mut(words.add(self.start.into()).cast(), count)
        })
    }
}
