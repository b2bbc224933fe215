//! Writes the records of a file.

use std::fs::File;
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use surp::file::{self, Compression, Config, ValueWriter};
use surp::{ErrorKind, Options};

use super::MAX_BLOCK_SIZE;
use super::exclusive::Exclusive;
use crate::dumps::{self, Style};
use crate::error::about_file;
use crate::limits::{self, MAX_DEPTH};
use crate::schema::Schema;

/// Writes records to a file of checksummed blocks: in schema mode if it is given the `schema` of
/// one record, and otherwise self-describing.
///
/// Unless `append` is set, an old file is replaced at the first `flush`, `sync` or `close`, and stays
/// if none comes. The file is locked until `close`.
#[pyclass(frozen, module = "surp")]
pub(crate) struct Writer {
    path: PathBuf,
    options: Options,
    style: Style,
    appends: bool,
    sink: Exclusive<Option<Sink>>,
    /// Where the torn or damaged end that `append` found has been put, if there was one.
    #[pyo3(get)]
    side_file: Option<PathBuf>,
}

enum Sink {
    SelfDescribing(Box<file::Writer<File>>),
    Schema(Box<ValueWriter<File>>, Py<Schema>),
}

/// Both writers have the same methods, and no trait.
macro_rules! either {
    ($sink:expr, $writer:ident => $call:expr) => {
        match $sink {
            Sink::SelfDescribing($writer) => $call,
            Sink::Schema($writer, _) => $call,
        }
    };
}

#[pymethods]
impl Writer {
    #[new]
    #[pyo3(signature = (
        path, schema = None, *, append = false, compression = None, dedup = false,
        sort_keys = false, default = None, block_size = None, repair = false,
        max_depth = MAX_DEPTH, max_block_size = MAX_BLOCK_SIZE,
    ))]
    #[expect(clippy::too_many_arguments, reason = "Python passes them by keyword")]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        schema: Option<Py<Schema>>,
        append: bool,
        compression: Option<&str>,
        dedup: bool,
        sort_keys: bool,
        default: Option<Py<PyAny>>,
        block_size: Option<usize>,
        repair: bool,
        max_depth: usize,
        max_block_size: usize,
    ) -> PyResult<Self> {
        let options = limits::options(max_depth, None).dedup(dedup);
        let config = Config::new().options(options).compression(codec(compression)?);
        let config = config.repair(repair).max_block_size(max_block_size);
        let config = block_size.map_or(config, |bytes| config.block_size(bytes));
        let open = || match schema {
            None => {
                let open = if append { file::Writer::append } else { file::Writer::replace };
                open(&path, config).map(|it| Sink::SelfDescribing(it.into()))
            }
            Some(schema) => {
                let open = if append { ValueWriter::append } else { ValueWriter::replace };
                open(&path, &schema.get().inner, config).map(|it| Sink::Schema(it.into(), schema))
            }
        };
        let sink = py.detach(open).map_err(|error| about_file(error, &path))?;
        let side_file = either!(&sink, writer => writer.side_file()).map(Path::to_owned);
        let (style, sink) = (Style { sort_keys, default }, Exclusive::new(Some(sink)));
        Ok(Self { path, options, style, appends: append, sink, side_file })
    }

    /// Adds a record. One that is refused is left out, and the writer can go on.
    fn write(&self, record: &Bound<'_, PyAny>) -> PyResult<()> {
        self.sink.with(record.py(), |sink| {
            let written = match sink.as_mut().ok_or_else(closed)? {
                // Only a fault of the record is for `dumps` to explain.
                Sink::SelfDescribing(writer) => {
                    dumps::write(record, &self.style, |object| match writer.write(object) {
                        Err(error) if error.kind() != ErrorKind::Io => Err(error),
                        written => Ok(written),
                    })?
                }
                Sink::Schema(writer, schema) => {
                    writer.write(&schema.get().tree(record, &self.style, &self.options)?)
                }
            };
            written.map_err(|error| about_file(error, &self.path))
        })
    }

    /// How many bytes the file has. Records that wait for their block count after a `flush`.
    #[getter]
    fn file_len(&self, py: Python<'_>) -> PyResult<u64> {
        self.sink
            .with(py, |sink| Ok(either!(sink.as_ref().ok_or_else(closed)?, it => it.file_len())))
    }

    /// Hands the records so far to the system, so that they outlive this process.
    fn flush(&self, py: Python<'_>) -> PyResult<()> {
        self.detached(py, |sink| either!(sink, writer => writer.flush()))
    }

    /// Flushes, and waits until the disk has the records, so that they outlive a power cut.
    fn sync(&self, py: Python<'_>) -> PyResult<()> {
        self.detached(py, |sink| either!(sink, writer => writer.sync()))
    }

    /// Flushes and marks the end of the file. Without this, readers find it unfinished.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.sink.with(py, |sink| {
            let Some(sink) = sink.take() else { return Ok(()) };
            let finished = py.detach(|| either!(sink, writer => writer.finish()));
            finished.map(drop).map_err(|error| about_file(error, &self.path))
        })
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    /// A log is whole after any record. A file that an exception cut short is not, so it gets no
    /// end mark and replaces nothing.
    #[pyo3(signature = (*exception))]
    fn __exit__(&self, py: Python<'_>, exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        if self.appends || exception.iter().all(|part| part.is_none()) {
            return self.close(py);
        }
        let sink = self.sink.with(py, |sink| Ok(sink.take()))?;
        py.detach(|| drop(sink));
        Ok(())
    }
}

impl Writer {
    fn detached(&self, py: Python<'_>, work: fn(&mut Sink) -> surp::Result<()>) -> PyResult<()> {
        self.sink.with(py, |sink| {
            let sink = sink.as_mut().ok_or_else(closed)?;
            py.detach(|| work(sink)).map_err(|error| about_file(error, &self.path))
        })
    }
}

fn closed() -> PyErr {
    PyValueError::new_err("the writer is closed")
}

pub(crate) fn codec(name: Option<&str>) -> PyResult<Compression> {
    match name {
        None | Some("none") => Ok(Compression::None),
        Some("lz4") => Ok(Compression::Lz4),
        Some("zstd") => Ok(Compression::Zstd),
        Some(name) => Err(PyValueError::new_err(format!(
            "compression must be \"lz4\", \"zstd\" or None, not {name:?}"
        ))),
    }
}
