//! The guards on depth, stack and memory.

use alloc::vec::Vec;

use super::raw::stack_address;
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
    stack_floor: usize,
    max_stack: usize,
}

impl Nesting {
    /// Measures the stack from the caller's frame.
    #[inline]
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            depth: 0,
            max_depth: options.max_depth,
            wrappers: 0,
            stack_floor: stack_address().saturating_sub(options.max_stack),
            max_stack: options.max_stack,
        }
    }

    /// Measures the stack anew, for a guard that was made in another frame or thread.
    #[inline]
    pub(crate) fn rebase(&mut self) {
        self.stack_floor = stack_address().saturating_sub(self.max_stack);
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

    /// Whether so few frames are open that each may be large. Deeper ones use the heap.
    #[inline]
    pub(crate) fn is_shallow(&self) -> bool {
        self.depth + self.wrappers < 10
    }

    /// Stacks grow downwards on every target that Rust supports.
    #[inline]
    pub(crate) fn check_stack(&self) -> Result<()> {
        if stack_address() < self.stack_floor {
            return Err(out_of_stack(self.max_stack));
        }
        Ok(())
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

#[cold]
fn out_of_stack(limit: usize) -> Error {
    let message = format_args!(
        "nesting needs more than {limit} bytes of stack; `Options::max_stack` raises the limit"
    );
    Error::over_limit(Limit::Stack, message)
}

/// What any message may decode to by default, however small it is.
pub(crate) const BASE_BUDGET: usize = 64 << 20;
/// What each byte of a message adds to that.
pub(crate) const BUDGET_PER_BYTE: usize = 4096;

/// What a message may decode to unless `Options::max_alloc` is set.
#[inline]
pub(crate) fn default_budget(message_len: usize) -> usize {
    message_len.saturating_mul(BUDGET_PER_BYTE).saturating_add(BASE_BUDGET)
}

/// The bytes that a decode may still hand out.
#[derive(Clone, Copy)]
pub(crate) struct Budget(usize);

impl Budget {
    #[inline]
    pub(crate) fn new(options: &Options, message_len: usize) -> Self {
        Self(options.max_alloc.unwrap_or(default_budget(message_len)))
    }

    #[inline]
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(over_budget)?;
        Ok(())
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

/// Whether a few values of this type on the stack are no concern.
pub(crate) const fn is_small<T>() -> bool {
    size_of::<T>() <= 1024
}
