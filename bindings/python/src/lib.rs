//! `surp._surp`, the native module of the Python package. `python/surp` is its public face.

mod error;

use pyo3::prelude::*;

// Borrowed references and the caches here rely on the GIL.
#[pymodule(gil_used = true)]
fn _surp(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    Ok(())
}
