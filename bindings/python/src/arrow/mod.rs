//! Tables in and out, by Arrow's PyCapsule protocol. `python/surp/arrow.py` is the public face.

mod capsule;
mod groups;
mod imported;
mod read;
mod write;

use pyo3::prelude::*;

use crate::error::{Error, about_file};

/// glibc unmaps a thread's memory once a table is dropped, and the next read faults it all in again.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read::open_parts, module)?)?;
    module.add_function(wrap_pyfunction!(write::write_table, module)?)?;
    module.add_class::<read::ArrowStream>()?;
    module.add_class::<read::ArrowTable>()
}

/// `surp.Error`, or the matching `OSError` where the system refused.
#[cold]
fn to_python(error: surp_arrow::Error) -> PyErr {
    let file = error.file().map(ToOwned::to_owned);
    let error = match (error.into_io(), &file) {
        (Ok(cause), Some(file)) => return about_file(cause, file),
        (Ok(cause), None) => return cause.into(),
        (Err(error), _) => error,
    };
    let place = file.map(|file| format!(", in {file:?}")).unwrap_or_default();
    let (message, kind) = (format!("{}{place}", error.message()), format!("{:?}", error.kind()));
    Error::new_err((message, kind, error.path().to_owned(), error.offset()))
}
