//! Arrow's C structures, in the capsules that the protocol names.

use std::ffi::CStr;

use arrow_array::RecordBatchReader;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_schema::Schema;
use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::imported::Imported;
use super::to_python;

const SCHEMA: &CStr = c"arrow_schema";
const STREAM: &CStr = c"arrow_array_stream";

pub(super) type Capsule<'py> = Bound<'py, PyCapsule>;

pub(super) fn export_schema<'py>(py: Python<'py>, schema: &Schema) -> PyResult<Capsule<'py>> {
    let schema = FFI_ArrowSchema::try_from(schema).map_err(|error| to_python(error.into()))?;
    PyCapsule::new_with_value(py, schema, SCHEMA)
}

/// Dropping the capsule releases the stream, unless a consumer has moved it out.
pub(super) fn export_stream(
    py: Python<'_>,
    batches: impl RecordBatchReader + Send + 'static,
) -> PyResult<Capsule<'_>> {
    PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), STREAM)
}

pub(super) fn import_schema(owner: &Bound<'_, PyAny>) -> PyResult<Schema> {
    let capsule = capsule_of(owner, "__arrow_c_schema__")?;
    // SAFETY: by the protocol, a capsule of this name holds an `ArrowSchema` while it lives.
    let schema =
        unsafe { capsule.pointer_checked(Some(SCHEMA))?.cast::<FFI_ArrowSchema>().as_ref() };
    if schema.release().is_none() {
        return Err(PyTypeError::new_err("the Arrow schema has been released"));
    }
    Schema::try_from(schema).map_err(|error| to_python(error.into()))
}

pub(super) fn import_stream(owner: &Bound<'_, PyAny>) -> PyResult<Imported> {
    let capsule = capsule_of(owner, "__arrow_c_stream__")?;
    let stream = capsule.pointer_checked(Some(STREAM))?.cast().as_ptr();
    // SAFETY: by the protocol, a capsule of this name holds an `ArrowArrayStream` that is ours to
    // move out. A released one is left in its place.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream) };
    Imported::new(stream).map_err(|error| to_python(error.into()))
}

fn capsule_of<'py>(owner: &Bound<'py, PyAny>, method: &str) -> PyResult<Capsule<'py>> {
    let Some(export) = owner.getattr_opt(method)? else {
        let found = owner.get_type().name()?;
        return Err(PyTypeError::new_err(format!(
            "expected an object with `{method}`, not `{found}`"
        )));
    };
    Ok(export.call0()?.cast_into()?)
}
