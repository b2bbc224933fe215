//! Paces the cycle collector while a large value is built.
//!
//! Left alone, it searches each new container at least twice, and the whole heap now and then. Only
//! held back, it searches them once at the end, when they have left the cache.

use pyo3::prelude::*;

use crate::{package, raw};

/// About when CPython itself first moves objects to its oldest generation. To do so sooner would
/// bring full collections forward.
const CONTAINERS_BEFORE_FIRST: u32 = 8192;
/// Few enough to be in the cache still.
const CONTAINERS_BETWEEN: u32 = 1024;

pub(super) struct Pacer {
    left: u32,
    may_collect: bool,
}

impl Pacer {
    /// Call this before the collector is held back.
    #[inline]
    pub(super) fn new(py: Python<'_>) -> Self {
        // In 3.14, generation 1 can mean a step of the incremental collector, which marks old objects.
        Self {
            left: CONTAINERS_BEFORE_FIRST,
            may_collect: !cfg!(Py_3_14) && raw::gc_is_enabled(py),
        }
    }

    /// Counts one container. This can run finalizers.
    #[inline(always)]
    pub(super) fn count(&mut self, py: Python<'_>) -> PyResult<()> {
        self.left -= 1;
        if self.left == 0 { self.catch_up(py) } else { Ok(()) }
    }

    #[cold]
    fn catch_up(&mut self, py: Python<'_>) -> PyResult<()> {
        self.left = CONTAINERS_BETWEEN;
        // A threshold of 0 is the other way to turn the collector off.
        if self.may_collect && package::gc_threshold(py)?.call0()?.get_item(0)?.is_truthy()? {
            package::gc_collect(py)?.call1((1,))?;
        }
        Ok(())
    }
}
