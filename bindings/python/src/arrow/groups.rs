//! Takes batches in groups, with the GIL released, and looks for Ctrl-C between groups.

use std::ffi::{c_int, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::thread::{self, ThreadId};
use std::vec;

use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use pyo3::ffi;
use pyo3::prelude::*;
use surp_arrow::{Batches, Table};

/// Taking the GIL back from a busy thread costs milliseconds, so a group is worth that long.
const GROUP_BYTES: usize = 8 << 20;
const GROUP_ROWS: usize = 1 << 18;

pub(super) struct Groups {
    table: Table,
    /// Started by the first call, since some consumers want only the schema.
    batches: Option<Batches>,
    rows_left: usize,
    /// What ended the group that was handed out last.
    error: Option<surp_arrow::Error>,
}

impl Groups {
    pub(super) fn new(table: Table, limit: usize) -> Self {
        Self { table, batches: None, rows_left: limit, error: None }
    }

    /// The next group, which is empty only at the end.
    pub(super) fn next(&mut self) -> surp_arrow::Result<Vec<RecordBatch>> {
        let (mut group, mut bytes, mut rows) = (Vec::new(), 0, 0);
        while self.error.is_none() && self.rows_left > 0 && bytes < GROUP_BYTES && rows < GROUP_ROWS
        {
            match self.batches.get_or_insert_with(|| self.table.batches()).next() {
                Some(Ok(mut batch)) => {
                    if batch.num_rows() > self.rows_left {
                        batch = batch.slice(0, self.rows_left);
                    }
                    self.rows_left -= batch.num_rows();
                    (bytes, rows) =
                        (bytes + batch.get_array_memory_size(), rows + batch.num_rows());
                    group.push(batch);
                }
                Some(Err(error)) => self.error = Some(error),
                None => break,
            }
        }
        self.error.take_if(|_| group.is_empty()).map_or(Ok(group), Err)
    }
}

/// The batches that a consumer pulls through the C interface.
pub(super) struct Exported {
    groups: Groups,
    ready: vec::IntoIter<RecordBatch>,
    /// The thread that asked for the stream. Any other might wait for the GIL for ever, while this
    /// one holds it and waits for that.
    python_thread: ThreadId,
}

impl Exported {
    pub(super) fn new(groups: Groups) -> Self {
        Self { groups, ready: Vec::new().into_iter(), python_thread: thread::current().id() }
    }

    fn next_group(&mut self) -> Result<Vec<RecordBatch>, ArrowError> {
        let detached = |py: Python<'_>| {
            py.check_signals().map_err(interruption)?;
            Ok(py.detach(|| self.groups.next())?)
        };
        let is_python_thread = thread::current().id() == self.python_thread;
        let group = is_python_thread.then(|| Python::try_attach(detached)).flatten();
        group.unwrap_or_else(|| Ok(self.groups.next()?))
    }
}

/// Only text passes through the C interface, so what a signal's handler raised is raised again when
/// the main thread next runs Python code.
fn interruption(error: PyErr) -> ArrowError {
    extern "C" fn raise(error: *mut c_void) -> c_int {
        // SAFETY: CPython makes a pending call once, on an attached thread, with the box from below.
        unsafe { Box::from_raw(error.cast::<PyErr>()).restore(Python::assume_attached()) };
        -1
    }
    // SAFETY: it may be called from any thread at any time. If its queue is full, the box leaks.
    unsafe { ffi::Py_AddPendingCall(Some(raise), Box::into_raw(Box::new(error)).cast()) };
    ArrowError::ExternalError("a signal stopped the reading".into())
}

impl Iterator for Exported {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 {
            // A panic that reached the C caller would end the process.
            let group = panic::catch_unwind(AssertUnwindSafe(|| self.next_group()));
            match group.unwrap_or_else(|_| Err(ArrowError::ExternalError("Surp panicked".into()))) {
                Ok(group) => self.ready = group.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}
