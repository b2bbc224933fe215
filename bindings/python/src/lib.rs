//! `surp._surp`, the native module of the Python package. `python/surp` is its public face.
//!
//! Rust reads and writes Python's built-in types. What to do with any other class is decided in
//! Python, once for each class, and handed over as a [`dumps::Form`] or a [`loads::Plan`].

mod arrow;
mod dumps;
mod error;
mod file;
mod limits;
mod loads;
mod package;
mod raw;
mod schema;

use std::sync::OnceLock;

use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;

// Borrowed references and the caches here rely on the GIL.
#[pymodule(gil_used = true)]
fn _surp(module: &Bound<'_, PyModule>) -> PyResult<()> {
    require_gil(module.py())?;
    require_one_interpreter(module.py())?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(dumps::dumps, module)?)?;
    module.add_function(wrap_pyfunction!(loads::loads, module)?)?;
    module.add_function(wrap_pyfunction!(loads::message_len, module)?)?;
    module.add_function(wrap_pyfunction!(file::read, module)?)?;
    module.add_class::<dumps::Form>()?;
    module.add_class::<loads::Plan>()?;
    module.add_class::<schema::Schema>()?;
    module.add_class::<file::Reader>()?;
    module.add_class::<file::Writer>()?;
    arrow::register(module)
}

/// A free-threaded Python turns the GIL on for this module, unless it was told never to.
fn require_gil(py: Python<'_>) -> PyResult<()> {
    match py.import("sys")?.getattr("flags")?.getattr_opt("gil")? {
        Some(gil) if gil.eq(0)? => Err(PyImportError::new_err(
            "surp needs the GIL; run Python without `-X gil=0` and `PYTHON_GIL=0`",
        )),
        _ => Ok(()),
    }
}

/// The classes and strings that this module keeps belong to the interpreter that loaded it first.
fn require_one_interpreter(py: Python<'_>) -> PyResult<()> {
    static FIRST: OnceLock<i64> = OnceLock::new();
    let this = raw::interpreter(py);
    if *FIRST.get_or_init(|| this) == this {
        return Ok(());
    }
    Err(PyImportError::new_err(
        "surp loads in only one interpreter of a process; under mod_wsgi, set \
         `WSGIApplicationGroup %{GLOBAL}`",
    ))
}
