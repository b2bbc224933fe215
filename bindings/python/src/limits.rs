//! The limits that every call takes.

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use surp::{ErrorKind, Options};

use crate::error::{Fault, STACK_IS_FULL};
use crate::raw::{Exact, exactly};

pub(crate) const MAX_DEPTH: usize = 256;

/// Setting any limit makes Surp measure the thread's stack from the first level on, which matters
/// because `threading.stack_size` allows as little as 32 KiB.
const MAX_STACK: usize = 2 << 20;

pub(crate) fn options(max_depth: usize, max_alloc: Option<usize>) -> Options {
    let options = Options::new().max_depth(max_depth).max_stack(MAX_STACK);
    max_alloc.map_or(options, |bytes| options.max_alloc(bytes))
}

/// For recursion that Surp's own guard does not see. The reserve lets a leaf call Python.
pub(crate) fn check_stack() -> Result<(), Fault> {
    const RESERVE: usize = 12 << 10;
    match stacker::remaining_stack() {
        Some(..RESERVE) if knows_stack() => Err(Fault::new(ErrorKind::DepthLimit, STACK_IS_FULL)),
        _ => Ok(()),
    }
}

/// musl gives only the part of the main thread's stack that has been used so far. There, the tree's
/// depth has been bounded by [`MAX_STACK`].
fn knows_stack() -> bool {
    #[cfg(target_os = "linux")]
    // SAFETY: these calls take nothing and cannot fail.
    if cfg!(target_env = "musl") && unsafe { libc::gettid() == libc::getpid() } {
        return false;
    }
    true
}

/// What is left of `max_alloc` for Python's objects, which are larger than those that Surp counts.
///
/// The sizes are CPython's on a 64-bit machine, with a small number or string for each value.
#[derive(Clone, Copy)]
pub(crate) struct Allowance(usize);

impl Allowance {
    const LIST: usize = 56;
    const ITEM: usize = 40;
    const DICT: usize = 128;
    const ENTRY: usize = 64;

    pub(crate) fn new(max_alloc: Option<usize>) -> Self {
        Self(max_alloc.unwrap_or(usize::MAX))
    }

    pub(crate) fn is_limited(self) -> bool {
        self.0 != usize::MAX
    }

    #[inline(always)]
    pub(crate) fn spend_on_list(&mut self, items: usize) -> Result<(), Fault> {
        self.spend(items.saturating_mul(Self::ITEM).saturating_add(Self::LIST))
    }

    #[inline(always)]
    pub(crate) fn spend_on_dict(&mut self, entries: usize) -> Result<(), Fault> {
        self.spend(Self::DICT + entries * Self::ENTRY)
    }

    #[inline(always)]
    pub(crate) fn spend_on_entry(&mut self) -> Result<(), Fault> {
        self.spend(Self::ENTRY + Self::ITEM)
    }

    #[inline(always)]
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        let message =
            "the message decodes to more memory than allowed; `max_alloc` raises the limit";
        self.0 =
            self.0.checked_sub(bytes).ok_or_else(|| Fault::new(ErrorKind::MemoryLimit, message))?;
        Ok(())
    }
}

/// Counts the keys of one dict or set by their hash. Python compares a new key with every other of
/// its hash, and anyone can find many numbers or tuples that share one.
#[derive(Default)]
pub(crate) struct Collisions(Option<HashMap<isize, usize>>);

impl Collisions {
    /// All the powers of two that a float can be come to 35 for each hash.
    const MAX: usize = 256;

    /// Takes a key that the container did not have before.
    pub(crate) fn count(&mut self, key: &Bound<'_, PyAny>) -> Result<(), Fault> {
        // The hashes of text and bytes are secret, and few 64-bit integers share one.
        if matches!(Exact::of(key), Exact::Str(_) | Exact::Int(_))
            || exactly::<PyBytes>(key).is_some()
        {
            return Ok(());
        }
        let count = self.0.get_or_insert_default().entry(key.hash()?).or_default();
        *count += 1;
        if *count > Self::MAX {
            let message = format_args!("more than {} keys have one hash in Python", Self::MAX);
            return Err(Fault::new(ErrorKind::InvalidValue, message));
        }
        Ok(())
    }
}
