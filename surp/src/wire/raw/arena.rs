//! The memory in which a block's rows wait to become columns.
//!
//! With `std` every column has room for a whole block. Each then lies at a constant offset, so the
//! loop that fills them needs one pointer for all of them, and no bounds checks. Each thread keeps
//! this memory between calls. Without `std` it is allocated for each block, and only for its rows.

use alloc::vec::Vec;
use core::mem::{MaybeUninit, take};

use bytemuck::Pod;

use super::Scratch;

/// Columns have room for a multiple of this many rows, so that their writers need no tail loop.
pub(crate) const CHUNK: usize = 32;

/// A block and a little more. At a power of two, all columns would compete for one set of the cache.
const ROWS_OF_BLOCK: usize = 256 + CHUNK;

/// What each row takes of an arena.
#[derive(Clone, Copy)]
pub struct RowSize {
    /// The bytes of its numbers and text.
    bytes: usize,
    /// The words of its references.
    words: usize,
    columns: usize,
}

impl RowSize {
    /// The size of a row that has no columns.
    pub const ZERO: Self = Self { bytes: 0, words: 0, columns: 0 };

    pub(crate) const fn numbers<T>() -> Self {
        Self { bytes: size_of::<T>(), words: 0, columns: 1 }
    }

    pub(crate) const fn references<T>() -> Self {
        Self { bytes: 0, words: size_of::<T>() / size_of::<usize>(), columns: 1 }
    }

    /// The size of a row that has the columns of both.
    pub const fn and(self, other: Self) -> Self {
        let (bytes, words) = (self.bytes + other.bytes, self.words + other.words);
        Self { bytes, words, columns: self.columns + other.columns }
    }

    pub(crate) const fn columns(self) -> usize {
        self.columns
    }
}

/// The allocations behind an [`Arena`].
#[derive(Default)]
pub(crate) struct ArenaMemory {
    /// Always initialised, with whatever earlier blocks left there.
    numbers: Vec<u64>,
    /// Only its capacity is used.
    references: Vec<usize>,
}

impl ArenaMemory {
    /// An arena for `rows` rows of `size`, which are at most a block.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn arena(&mut self, size: RowSize, rows: usize) -> Arena<'_> {
        let rows = if cfg!(feature = "std") { ROWS_OF_BLOCK } else { rows.next_multiple_of(CHUNK) };
        let (numbers, references) = (rows / 8 * size.bytes, rows * size.words);
        if self.numbers.len() < numbers || self.references.capacity() < references {
            self.grow(numbers, references);
        }
        let references = &mut self.references.spare_capacity_mut()[..references];
        Arena { numbers: &mut self.numbers[..numbers], references, rows }
    }

    #[cold]
    fn grow(&mut self, numbers: usize, references: usize) {
        if self.numbers.len() < numbers {
            self.numbers = alloc::vec![0; numbers];
        }
        self.references.reserve_exact(references);
    }

    /// Memory that this thread has used before, if it has any to spare.
    pub(crate) fn take() -> Self {
        #[cfg(feature = "std")]
        if let Ok(Some(memory)) = kept::SPARE.try_with(|spare| spare.borrow_mut().pop()) {
            return memory;
        }
        Self::default()
    }

    /// Keeps this memory for the thread's next block, unless it keeps too much already.
    pub(crate) fn give_back(self) {
        #[cfg(feature = "std")]
        let _ = kept::SPARE.try_with(|spare| spare.borrow_mut().push(self));
    }
}

#[cfg(feature = "std")]
mod kept {
    use alloc::vec::Vec;
    use core::cell::RefCell;

    use super::ArenaMemory;

    /// The most bytes that a thread keeps.
    const MOST_KEPT: usize = 2 << 20;

    std::thread_local! {
        pub(super) static SPARE: RefCell<Spare> = const { RefCell::new(Spare { all: Vec::new(), bytes: 0 }) };
    }

    /// One arena is in use for each list that is open, so they come back in reverse order.
    pub(super) struct Spare {
        all: Vec<ArenaMemory>,
        bytes: usize,
    }

    impl Spare {
        #[inline]
        pub(super) fn pop(&mut self) -> Option<ArenaMemory> {
            self.all.pop().inspect(|memory| self.bytes -= bytes_of(memory))
        }

        #[inline]
        pub(super) fn push(&mut self, memory: ArenaMemory) {
            if self.bytes + bytes_of(&memory) <= MOST_KEPT {
                self.bytes += bytes_of(&memory);
                self.all.push(memory);
            }
        }
    }

    #[inline]
    fn bytes_of(ArenaMemory { numbers, references }: &ArenaMemory) -> usize {
        size_of::<ArenaMemory>() + 8 * (numbers.len() + references.capacity())
    }
}

/// Memory from which columns of any types are cut. Its methods panic if it is used up.
pub struct Arena<'a> {
    numbers: &'a mut [u64],
    references: &'a mut [MaybeUninit<usize>],
    rows: usize,
}

impl<'a> Arena<'a> {
    /// A column of numbers. They are left over from earlier blocks until they are overwritten.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn numbers<T: Pod>(&mut self) -> &'a mut [T] {
        let words;
        (words, self.numbers) =
            take(&mut self.numbers).split_at_mut(self.rows / 8 * size_of::<T>());
        bytemuck::cast_slice_mut(words)
    }

    /// An empty column of references.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn references<T: Copy>(&mut self) -> Scratch<'a, T> {
        const { assert!(align_of::<T>() == align_of::<usize>()) };
        let words;
        let len = self.rows * size_of::<T>().div_ceil(size_of::<usize>());
        (words, self.references) = take(&mut self.references).split_at_mut(len);
        // SAFETY: the words are aligned for `T`, cover `rows` of them, and are borrowed by nothing
        // else. `MaybeUninit` asks nothing of their content.
        Scratch::new(unsafe {
            core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), self.rows)
        })
    }
}
