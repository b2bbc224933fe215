//! Files as Arrow streams.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::{SchemaRef, TimeUnit};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use surp_arrow::{Options, Part, Table};

use super::capsule::{Capsule, export_schema, export_stream, import_schema};
use super::groups::{Exported, Groups};
use super::to_python;

/// How often a long opening takes the GIL to look for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A [`Part`] as a tuple, which can be pickled.
type PlainPart = (PathBuf, u64, u64, Option<Vec<String>>);

#[pyfunction]
pub(super) fn open_parts(
    py: Python<'_>,
    parts: Vec<PlainPart>,
    schema: Option<&Bound<'_, PyAny>>,
    threads: Option<usize>,
    time_unit: Option<&str>,
    allow_unfinished: bool,
) -> PyResult<ArrowStream> {
    let mut options = Options::new().allow_unfinished(allow_unfinished);
    if let Some(name) = time_unit {
        options = options.time_unit(unit(name)?);
    }
    if let Some(schema) = schema {
        options = options.schema(import_schema(schema)?.into());
    }
    if let Some(threads) = threads {
        options = options.threads(threads);
    }
    let parts = parts.into_iter().map(|(path, start, end, schemas)| Part {
        path,
        bytes: start..end,
        schemas,
    });
    let mut last_look = Instant::now();
    let go_on = || {
        if last_look.elapsed() > SIGNAL_INTERVAL {
            Python::attach(|py| py.check_signals())?;
            last_look = Instant::now();
        }
        Ok(())
    };
    let table = py.detach(|| options.open_parts(parts, go_on)).map_err(to_python)?;
    Ok(ArrowStream { table, limit: usize::MAX })
}

fn unit(name: &str) -> PyResult<TimeUnit> {
    match name {
        "s" => Ok(TimeUnit::Second),
        "ms" => Ok(TimeUnit::Millisecond),
        "us" => Ok(TimeUnit::Microsecond),
        "ns" => Ok(TimeUnit::Nanosecond),
        _ => Err(PyValueError::new_err(format!(
            "time_unit must be \"s\", \"ms\", \"us\" or \"ns\", not {name:?}"
        ))),
    }
}

/// The records of some files, which are read anew each time that they are asked for.
///
/// pyarrow, Polars, DuckDB and pandas take it directly. Iterating gives an `ArrowTable` for every
/// few megabytes.
#[pyclass(module = "surp", frozen)]
pub(super) struct ArrowStream {
    table: Table,
    limit: usize,
}

#[pymethods]
impl ArrowStream {
    /// The names of the columns.
    #[getter]
    fn column_names(&self) -> Vec<String> {
        self.table.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    /// The stream of only these columns, in this order.
    fn select(&self, columns: Vec<String>) -> PyResult<Self> {
        Ok(Self { table: self.table.select(columns).map_err(to_python)?, limit: self.limit })
    }

    /// The stream of only the first `rows` records.
    fn head(&self, rows: usize) -> Self {
        Self { table: self.table.clone(), limit: self.limit.min(rows) }
    }

    /// Reads every record into memory, and raises `surp.Error` for bad data.
    fn read_all(&self, py: Python<'_>) -> PyResult<ArrowTable> {
        let (tables, mut batches) = (self.__iter__(), Vec::new());
        while let Some(table) = tables.__next__(py)? {
            batches.extend(table.batches);
        }
        Ok(ArrowTable { schema: self.table.schema(), batches })
    }

    fn _parts(&self, max_bytes: u64) -> Vec<PlainPart> {
        let plain = |Part { path, bytes, schemas }| (path, bytes.start, bytes.end, schemas);
        self.table.parts(max_bytes).into_iter().map(plain).collect()
    }

    fn __iter__(&self) -> ArrowTables {
        let groups = Groups::new(self.table.clone(), self.limit).into();
        ArrowTables { schema: self.table.schema(), groups }
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        export_schema(py, &self.table.schema())
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Capsule<'py>> {
        // The protocol lets a producer keep its own schema, and the consumer then casts.
        _ = requested_schema;
        let batches = Exported::new(Groups::new(self.table.clone(), self.limit));
        export_stream(py, RecordBatchIterator::new(batches, self.table.schema()))
    }

    fn __repr__(&self) -> String {
        format!("<surp.ArrowStream of {:?}>", self.column_names())
    }
}

#[pyclass(module = "surp", frozen)]
struct ArrowTables {
    schema: SchemaRef,
    groups: Mutex<Groups>,
}

#[pymethods]
impl ArrowTables {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<ArrowTable>> {
        py.check_signals()?;
        let next = || self.groups.lock().unwrap_or_else(PoisonError::into_inner).next();
        let batches = py.detach(next).map_err(to_python)?;
        Ok((!batches.is_empty()).then(|| ArrowTable { schema: self.schema.clone(), batches }))
    }
}

/// Records in memory, which pyarrow, Polars, DuckDB and pandas take directly.
#[pyclass(module = "surp", frozen)]
pub(super) struct ArrowTable {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

#[pymethods]
impl ArrowTable {
    /// How many records there are.
    #[getter]
    fn num_rows(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        export_schema(py, &self.schema)
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Capsule<'py>> {
        _ = requested_schema;
        let batches = self.batches.clone().into_iter().map(Ok);
        export_stream(py, RecordBatchIterator::new(batches, self.schema.clone()))
    }

    fn __repr__(&self) -> String {
        format!("<surp.ArrowTable of {} rows>", self.num_rows())
    }
}
