//! Turns Surp's errors into Python's exceptions.

#![expect(dead_code, reason = "no function is exported yet")]

use pyo3::prelude::*;

pyo3::import_exception!(surp._error, Error);

/// `surp.Error`, or the matching `OSError` where the system refused.
#[cold]
pub(crate) fn to_python(error: surp::Error) -> PyErr {
    if error.kind() == surp::ErrorKind::Io {
        return std::io::Error::from(error).into();
    }
    let kind = format!("{:?}", error.kind());
    Error::new_err((error.message().to_owned(), kind, error.path().to_owned(), error.offset()))
}
