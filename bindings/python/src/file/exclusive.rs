//! Lets threads share an open file.

use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

/// A mutex that is waited for without the GIL. Python code runs while it is held, so a thread that
/// comes back for it gets an error rather than a deadlock.
pub(super) struct Exclusive<T> {
    value: Mutex<T>,
    holder: Mutex<Option<ThreadId>>,
}

impl<T> Exclusive<T> {
    pub(super) fn new(value: T) -> Self {
        Self { value: Mutex::new(value), holder: Mutex::new(None) }
    }

    pub(super) fn with<R>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut T) -> PyResult<R>,
    ) -> PyResult<R> {
        let holder = || self.holder.lock().unwrap_or_else(PoisonError::into_inner);
        let this_thread = Some(thread::current().id());
        if *holder() == this_thread {
            return Err(PyRuntimeError::new_err("the file is already in use by this thread"));
        }
        let mut value = self.value.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        *holder() = this_thread;
        let result = work(&mut value);
        *holder() = None;
        result
    }
}
