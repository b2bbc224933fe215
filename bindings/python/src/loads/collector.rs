//! Paces the cycle collector while a large value is built.
//!
//! Left alone, it searches each new container at least twice, and the whole heap now and then. Only
//! held back, it searches them once at the end, when they have left the cache.

use std::mem;

use pyo3::prelude::*;

use crate::{package, raw};

/// About when CPython itself first moves objects to its oldest generation. To do so sooner would
/// bring full collections forward.
const CONTAINERS_BEFORE_FIRST: u32 = 8192;
/// Few enough to be in the cache still.
const CONTAINERS_BETWEEN: u32 = 1024;

/// It holds the collector back by turning it off. No Python code may run meanwhile, since that could
/// turn it off too, and would find it on again afterwards.
pub(super) struct Pacer<'py> {
    py: Python<'py>,
    left: u32,
    is_holding: bool,
    may_hold: bool,
}

impl<'py> Pacer<'py> {
    #[inline]
    pub(super) fn new(py: Python<'py>) -> Self {
        Self { py, left: CONTAINERS_BEFORE_FIRST, is_holding: false, may_hold: true }
    }

    /// Says whether this call began the hold.
    #[inline]
    pub(super) fn hold(&mut self) -> bool {
        let begins = !self.is_holding && self.may_hold && raw::disable_gc(self.py);
        self.is_holding |= begins;
        begins
    }

    #[inline]
    pub(super) fn release(&mut self) {
        if mem::take(&mut self.is_holding) {
            raw::enable_gc(self.py);
        }
    }

    /// For a value in which Python code can run at any step from here on.
    pub(super) fn give_up(&mut self) {
        self.release();
        self.may_hold = false;
    }

    /// Counts one container. This can run finalizers.
    #[inline(always)]
    pub(super) fn count(&mut self) -> PyResult<()> {
        self.left -= 1;
        if self.left == 0 { self.catch_up() } else { Ok(()) }
    }

    #[cold]
    fn catch_up(&mut self) -> PyResult<()> {
        self.left = CONTAINERS_BETWEEN;
        // In 3.14, generation 1 can mean a step of the incremental collector, which marks old objects.
        if cfg!(Py_3_14) || !self.is_holding {
            return Ok(());
        }
        // A threshold of 0 is the other way to turn the collector off.
        if package::gc_threshold(self.py)?.call0()?.get_item(0)?.is_truthy()? {
            let collect = package::gc_collect(self.py)?;
            self.release();
            collect.call1((1,))?;
            self.hold();
        }
        Ok(())
    }
}

impl Drop for Pacer<'_> {
    #[inline]
    fn drop(&mut self) {
        self.release();
    }
}
