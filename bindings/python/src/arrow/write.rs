//! Arrow streams as files.

use std::fs::File;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use surp_arrow::Writer;

use super::capsule::import_stream;
use super::to_python;
use crate::error::{self, about_file};
use crate::file::{codec, locked};

/// How many rows are written between looks for Ctrl-C.
const ROWS_AT_ONCE: usize = 1 << 16;

/// Writes `table` to `draft`, which is to replace `target`.
#[pyfunction]
pub(super) fn write_table(
    draft: PathBuf,
    target: PathBuf,
    table: &Bound<'_, PyAny>,
    schema: Option<&str>,
    compression: Option<&str>,
    dedup: bool,
) -> PyResult<()> {
    let (py, compression) = (table.py(), codec(compression)?);
    refuse_appender(&target)?;
    let mut batches = import_stream(table)?;
    let schema = match schema {
        Some(text) => text.parse().map_err(error::to_python)?,
        None => Writer::describe(&batches.schema).map_err(to_python)?,
    };
    let file = File::create(&draft).map_err(|error| about_file(error, &target))?;
    let mut writer = Writer::new(file, &schema, compression).map_err(to_python)?.dedup(dedup);
    while let Some(batch) = py.detach(|| batches.next_batch().transpose()) {
        py.check_signals()?;
        let batch = batch.map_err(|error| to_python(error.into()))?;
        for start in (0..batch.num_rows()).step_by(ROWS_AT_ONCE) {
            let rows = batch.slice(start, ROWS_AT_ONCE.min(batch.num_rows() - start));
            py.detach(|| writer.write(&rows)).map_err(to_python)?;
            py.check_signals()?;
        }
    }
    py.detach(|| Ok(writer.finish()?.sync_all()?)).map_err(to_python)?;
    // One may have started meanwhile.
    refuse_appender(&target)
}

/// An appender would go on writing to the file that was replaced.
fn refuse_appender(path: &Path) -> PyResult<()> {
    let is_locked = File::open(path).is_ok_and(|file| surp::file::is_locked(&file));
    if is_locked { Err(locked()) } else { Ok(()) }
}
