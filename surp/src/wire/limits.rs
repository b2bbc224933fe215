//! The guards on depth, stack and memory.

use alloc::vec::Vec;

use super::stack::StackGuard;
use crate::{Error, Limit, Options, Result};

/// How many wrappers may nest for each container that may. Wrappers consume no input, so they
/// need a count of their own; it is generous so that adding a `Box` never makes data unreadable.
const WRAPPERS_PER_LEVEL: usize = 16;

/// Bounds recursion, by levels and by stack used.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub(crate) depth: usize,
    max_depth: usize,
    wrappers: usize,
    stack: StackGuard,
}

impl Nesting {
    /// Measures the stack from the caller's frame. The reserve is less than the red zone of those
    /// who grow stacks, so that they act first.
    #[inline]
    pub(crate) fn new(options: &Options) -> Self {
        let stack = StackGuard::new(options, 24);
        Self { depth: 0, max_depth: options.max_depth, wrappers: 0, stack }
    }

    /// Like [`new`](Self::new), with a reserve for the scratch that a column takes.
    #[inline]
    pub(crate) fn for_columns(options: &Options) -> Self {
        Self { stack: StackGuard::new(options, 64), ..Self::new(options) }
    }

    /// Measures the stack anew, for a guard that was made in another frame or thread.
    #[inline]
    pub(crate) fn rebase(&mut self) {
        self.stack.rebase();
    }

    #[inline]
    pub(crate) fn enter(&mut self) -> Result<()> {
        if self.depth >= self.max_depth {
            return Err(too_deep(self.max_depth));
        }
        self.check_stack()?;
        self.depth += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    #[inline]
    pub(crate) fn enter_wrapper(&mut self) -> Result<()> {
        self.check_stack()?;
        if self.wrappers / WRAPPERS_PER_LEVEL >= self.max_depth.saturating_add(16) {
            return Err(too_many_wrappers());
        }
        self.wrappers += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn leave_wrapper(&mut self) {
        self.wrappers -= 1;
    }

    /// The containers and wrappers that are open.
    #[inline]
    pub(crate) fn levels(&self) -> (usize, usize) {
        (self.depth, self.wrappers)
    }

    /// Closes what a failure left open.
    pub(crate) fn return_to(&mut self, levels: (usize, usize)) {
        (self.depth, self.wrappers) = levels;
    }

    /// Whether so few frames are open that each may be large. Deeper ones use the heap.
    #[inline]
    pub(crate) fn is_shallow(&self) -> bool {
        self.depth + self.wrappers < 10
    }

    #[inline]
    pub(crate) fn check_stack(&mut self) -> Result<()> {
        self.stack.check(0, self.depth)
    }

    /// Checks that the stack has room to build a value of `size` bytes, which is moved a few times.
    #[inline]
    pub(crate) fn check_room(&mut self, size: usize) -> Result<()> {
        const COPIES: usize = if cfg!(debug_assertions) { 10 } else { 3 };
        if size <= SMALL {
            Ok(())
        } else {
            self.stack.check(size.saturating_mul(COPIES), self.depth)
        }
    }

    #[inline]
    pub(crate) fn check_room_for<T>(&mut self) -> Result<()> {
        self.check_room(size_of::<T>())
    }
}

#[cold]
fn too_deep(limit: usize) -> Error {
    let message = format_args!(
        "more than {limit} containers are nested; `Options::max_depth` raises the limit"
    );
    Error::over_limit(Limit::Depth, message)
}

#[cold]
pub(crate) fn too_many_wrappers() -> Error {
    let message = "too many options or newtypes are nested; `Options::max_depth` raises the limit";
    Error::over_limit(Limit::Depth, message)
}

/// What any message may decode to by default, however small it is.
pub(crate) const BASE_BUDGET: usize = 64 << 20;
/// What each byte of a message adds to that.
pub(crate) const BUDGET_PER_BYTE: usize = 4096;

/// What each bit adds to the eighth of the budget that is left for text and runs.
pub(crate) const UNCOUNTED_PER_BIT: usize = BUDGET_PER_BYTE / 8 / 8;

/// What a message may decode to unless `Options::max_alloc` is set.
#[inline]
pub(crate) fn default_budget(message_len: usize) -> usize {
    message_len.saturating_mul(BUDGET_PER_BYTE).saturating_add(BASE_BUDGET)
}

/// How long a message must be for the default budget to cover `memory` bytes of items. An eighth
/// is left for text and runs, which a writer does not count.
#[inline]
pub(crate) fn least_message_len(memory: usize) -> usize {
    memory.saturating_sub(BASE_BUDGET / 8 * 7) / (BUDGET_PER_BYTE / 8 * 7)
}

/// How much a budget pays out between two tests that the memory can be had.
const INSTALMENT: usize = 32 << 20;

/// The bytes that a decode may still hand out.
///
/// A process may have less memory than the budget allows, and a failed allocation aborts it. Most
/// allocations cannot be made fallible, since serde and the collections make them. So the budget
/// pays in instalments, and before each but the first it reserves ample memory and frees it again.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// What is left of the current instalment.
    left: usize,
    /// What is left beyond that.
    held_back: usize,
    /// About how many instalments have been paid out after the first.
    instalments: u32,
    counts_overhead: bool,
    /// Whether lists double as they fill, which can need as much again as has been paid out.
    lists_grow: bool,
}

impl Budget {
    /// For bytes that are the program's own.
    pub(crate) const UNLIMITED: Self = Self {
        left: usize::MAX,
        held_back: 0,
        instalments: 0,
        counts_overhead: false,
        lists_grow: false,
    };

    #[inline]
    pub(crate) fn new(options: &Options, message_len: usize) -> Self {
        let total = options.max_alloc.unwrap_or(default_budget(message_len));
        let (left, counts_overhead) = (total.min(INSTALMENT), options.counts_overhead);
        Self { left, held_back: total - left, instalments: 0, counts_overhead, lists_grow: true }
    }

    /// Like [`new`](Self::new), for schema mode, which knows a list's length before it allocates.
    #[inline]
    pub(crate) fn for_columns(options: &Options, message_len: usize) -> Self {
        Self { lists_grow: false, ..Self::new(options, message_len) }
    }

    #[inline]
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        match self.left.checked_sub(bytes) {
            Some(left) => self.left = left,
            None => *self = self.next_instalment(bytes, bytes)?,
        }
        Ok(())
    }

    /// Announces memory that the budget does not count, such as a copy that is soon freed. It
    /// fails only if the process lacks it.
    #[inline]
    pub(crate) fn foresee(&mut self, bytes: usize) -> Result<()> {
        // Such memory is a small multiple of what was spent, so the first instalment bounds it.
        if self.instalments > 0 { self.hold_back(bytes) } else { Ok(()) }
    }

    /// Brings the next test of the memory nearer by `bytes`, without spending them.
    #[inline]
    fn hold_back(&mut self, bytes: usize) -> Result<()> {
        match self.left.checked_sub(bytes) {
            Some(left) => (self.left, self.held_back) = (left, self.held_back + bytes),
            None => *self = self.next_instalment(0, bytes)?,
        }
        Ok(())
    }

    /// The budget after `spent` bytes, if `needed` bytes and the next instalment can be had.
    #[cold]
    #[inline(never)]
    fn next_instalment(self, spent: usize, needed: usize) -> Result<Self> {
        let total = (self.left + self.held_back).checked_sub(spent).ok_or_else(over_budget)?;
        let left = total.min(INSTALMENT);
        let paid = (self.instalments as usize + 1).saturating_mul(INSTALMENT);
        // Twice the instalment, because the allocator takes more than it is asked for.
        let margin = (2 * left).saturating_add(if self.lists_grow { paid } else { 0 });
        let mut trial = Vec::<u8>::new();
        reserve(&mut trial, needed.saturating_add(margin))?;
        // The compiler would remove an allocation that nothing uses.
        core::hint::black_box(&mut trial);
        let more = u32::try_from(1 + spent / INSTALMENT).unwrap_or(u32::MAX);
        let instalments = self.instalments.saturating_add(more);
        Ok(Self { left, held_back: total - left, instalments, ..self })
    }

    /// Spends on a collection's spare room. The default budget leaves that out, since writers pad
    /// messages for the items alone. Building the collection also takes `copies` bytes for a time.
    #[inline]
    pub(crate) fn spend_overhead(&mut self, bytes: usize, copies: usize) -> Result<()> {
        if self.counts_overhead { self.spend(bytes) } else { self.hold_back(bytes) }?;
        self.foresee(copies)
    }

    #[inline]
    pub(crate) fn spend_on<T>(&mut self, count: usize) -> Result<()> {
        self.spend(count.saturating_mul(size_of::<T>()))
    }
}

#[cold]
pub(crate) fn over_budget() -> Error {
    let message =
        "the message decodes to more memory than allowed; `Options::max_alloc` raises the limit";
    Error::over_limit(Limit::Alloc, message)
}

/// An allocation of this size may well fail, and is worth the slower call that says so.
const LARGE: usize = 1 << 16;

/// Like `Vec::with_capacity`, with an error where a large allocation fails.
#[inline(always)]
pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    if len < LARGE / size_of::<T>().max(1) {
        return Ok(Vec::with_capacity(len));
    }
    let mut items = Vec::new();
    reserve(&mut items, len).map(|()| items)
}

/// Like `Vec::reserve_exact`, with an error where the allocation fails.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve_exact(more).map_err(Error::out_of_memory)
}

/// Like `Vec::reserve`, with an error where the allocation fails.
#[inline]
pub(crate) fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).map_err(Error::out_of_memory)
}

pub(crate) const SMALL: usize = 1024;

/// Whether a few values of this type on the stack are no concern.
pub(crate) const fn is_small<T>() -> bool {
    size_of::<T>() <= SMALL
}

/// The most bytes that a thread keeps in any one buffer between calls.
pub(crate) const MOST_KEPT_IN_BUFFER: usize = 64 << 10;

/// Frees a buffer that is too large for a thread to keep.
#[inline]
pub(crate) fn drop_if_large<T>(buffer: &mut Vec<T>) {
    if buffer.capacity() > MOST_KEPT_IN_BUFFER / size_of::<T>() {
        *buffer = Vec::new();
    }
}
