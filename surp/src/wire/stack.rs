//! The guard on the stack. Stacks grow downwards on every target that Rust supports.

use super::raw::{stack_address, thread_stack};
use crate::{Error, Limit, Options, Result};

/// What a call may use before it asks the system how much there is.
const UNMEASURED: usize = 32 << 10;
/// No frame is so large. A check this far past the limit is on another stack.
const FAR: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(super) struct StackGuard {
    /// Where the call began.
    top: usize,
    /// Below this the stack is looked at again.
    floor: usize,
    limit: usize,
    /// Whether `limit` holds even where the thread is known to have more.
    is_explicit: bool,
    /// Room for the frames between two checks.
    reserve_kib: u8,
}

impl StackGuard {
    #[inline]
    pub(super) fn new(options: &Options, reserve_kib: u8) -> Self {
        let (limit, is_explicit) = (options.max_stack, options.has_max_stack);
        let mut guard = Self { top: 0, floor: 0, limit, is_explicit, reserve_kib };
        guard.rebase();
        guard
    }

    #[inline]
    pub(super) fn rebase(&mut self) {
        self.top = stack_address();
        // Whoever sets a limit may be on a thread with less than is otherwise taken on trust.
        self.floor = self.top.saturating_sub(if self.is_explicit { 0 } else { UNMEASURED });
    }

    /// Checks that `needed` more bytes may be used, `levels` containers down.
    #[inline]
    pub(super) fn check(&mut self, needed: usize, levels: usize) -> Result<()> {
        if stack_address().saturating_sub(needed) < self.floor {
            // Only a copy escapes, so that a guard can stay in registers.
            self.floor = { *self }.next_floor(needed, levels)?;
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn next_floor(&self, needed: usize, levels: usize) -> Result<usize> {
        let (here, thread) = (stack_address(), thread_stack().filter(|it| it.contains(&self.top)));
        let used = self.top.saturating_sub(here);
        let is_elsewhere = match &thread {
            Some(thread) => !thread.contains(&here),
            None => used.saturating_sub(self.limit) > FAR,
        };
        if is_elsewhere {
            // Whoever moved the call to another stack looks after it.
            return Ok(0);
        }
        let allowed = if self.is_explicit || thread.is_none() { self.limit } else { usize::MAX };
        if used > allowed {
            let message = format_args!(
                "nesting needs more than {allowed} bytes of stack; `Options::max_stack` raises the limit"
            );
            return Err(Error::over_limit(Limit::Stack, message));
        }
        let floor = self.top.saturating_sub(allowed);
        let Some(thread) = thread else { return Ok(floor) };

        // The next level is taken to be as large as those so far, and a small thread keeps half.
        let reserve = (usize::from(self.reserve_kib) << 10).min((self.top - thread.start) / 2);
        let next_level = needed.max(used / levels.max(2) * 2);
        let spare = (here - thread.start).checked_sub(reserve.saturating_add(next_level));
        let message =
            "the thread's stack is too small for this value, whatever `Options::max_stack` allows";
        spare
            .map(|spare| floor.max(here - spare / 2))
            .ok_or_else(|| Error::over_limit(Limit::Stack, message))
    }
}

/// Runs `work` in a frame of its own, so that its locals add nothing to a caller that recurses.
///
/// `#[inline(never)]` does the same, but a function with that mark is compiled even for programs
/// that never call it.
#[inline(never)]
pub(crate) fn own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}
