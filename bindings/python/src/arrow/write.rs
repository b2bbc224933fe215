//! Arrow streams as files.

use std::path::PathBuf;

use arrow_array::RecordBatch;
use pyo3::prelude::*;
use surp::file::Replacement;
use surp_arrow::Writer;

use super::capsule::import_stream;
use super::to_python;
use crate::error::{self, about_file};
use crate::file::codec;

/// How many rows are written between looks for Ctrl-C.
const ROWS_AT_ONCE: usize = 1 << 16;

#[pyfunction]
pub(super) fn write_table(
    path: PathBuf,
    table: &Bound<'_, PyAny>,
    schema: Option<&str>,
    compression: Option<&str>,
    dedup: bool,
) -> PyResult<()> {
    let (py, compression) = (table.py(), codec(compression)?);
    let file = Replacement::new(&path).map_err(|error| about_file(error, &path))?;
    let mut batches = import_stream(table)?;
    let schema = match schema {
        Some(text) => text.parse().map_err(error::to_python)?,
        None => Writer::describe(&batches.schema).map_err(to_python)?,
    };
    let mut writer = Writer::new(file, &schema, compression).map_err(to_python)?.dedup(dedup);
    // A table with no batches has its Arrow schema too.
    writer.write(&RecordBatch::new_empty(batches.schema.clone())).map_err(to_python)?;
    while let Some(batch) = py.detach(|| batches.next_batch().transpose()) {
        py.check_signals()?;
        let batch = batch.map_err(|error| to_python(error.into()))?;
        for start in (0..batch.num_rows().max(1)).step_by(ROWS_AT_ONCE) {
            let rows = batch.slice(start, ROWS_AT_ONCE.min(batch.num_rows() - start));
            py.detach(|| writer.write(&rows)).map_err(to_python)?;
            py.check_signals()?;
        }
    }
    let file = py.detach(|| writer.finish()).map_err(to_python)?;
    py.detach(|| file.commit()).map_err(|error| about_file(error, &path))
}
