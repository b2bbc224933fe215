//! Writes the records of a file.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use surp::file::{self, Compression, Config, Encoder, ValueWriter};
use surp::{ErrorKind, Options};

use super::MAX_BLOCK_SIZE;
use super::exclusive::Exclusive;
use crate::dumps;
use crate::error::{Fault, about_file};
use crate::limits::{self, MAX_DEPTH};
use crate::schema::Schema;

/// Writes records to a file of checksummed blocks: in schema mode if it is given the `schema` of
/// one record, and otherwise self-describing.
///
/// The file is replaced, unless `append` is set. It is locked until `close`.
#[pyclass(frozen, module = "surp")]
pub(crate) struct Writer {
    path: PathBuf,
    options: Options,
    sort_keys: bool,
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
        sort_keys = false, block_size = None, repair = false,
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
        block_size: Option<usize>,
        repair: bool,
        max_depth: usize,
        max_block_size: usize,
    ) -> PyResult<Self> {
        let options = limits::options(max_depth, None).dedup(dedup);
        let config = Config::new().options(options).compression(codec(compression)?);
        let config = config.repair(repair).max_block_size(max_block_size);
        let config = block_size.map_or(config, |bytes| config.block_size(bytes));
        let sink = py.detach(|| {
            if !append {
                // Settings that cannot work must be refused while the old records are still there.
                let schema = schema.as_ref().map(|it| &it.get().inner);
                Encoder::new(schema, config).map_err(|error| about_file(error, &path))?;
                empty(&path)?;
            }
            let sink = match schema {
                None => {
                    file::Writer::append(&path, config).map(|it| Sink::SelfDescribing(it.into()))
                }
                Some(schema) => ValueWriter::append(&path, &schema.get().inner, config)
                    .map(|it| Sink::Schema(it.into(), schema)),
            };
            sink.map_err(|error| about_file(error, &path))
        })?;
        let side_file = either!(&sink, writer => writer.side_file()).map(Path::to_owned);
        Ok(Self { path, options, sort_keys, sink: Exclusive::new(Some(sink)), side_file })
    }

    /// Adds a record. One that is refused is left out, and the writer can go on.
    fn write(&self, record: &Bound<'_, PyAny>) -> PyResult<()> {
        self.sink.with(record.py(), |sink| {
            let written = match sink.as_mut().ok_or_else(closed)? {
                // Only a fault of the record is for `dumps` to explain.
                Sink::SelfDescribing(writer) => {
                    dumps::write(record, self.sort_keys, |object| match writer.write(object) {
                        Err(error) if error.kind() != ErrorKind::Io => Err(error),
                        written => Ok(written),
                    })?
                }
                Sink::Schema(writer, schema) => {
                    writer.write(&schema.get().tree(record, self.sort_keys, &self.options)?)
                }
            };
            written.map_err(|error| about_file(error, &self.path))
        })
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

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        self.close(py)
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

pub(crate) fn locked() -> PyErr {
    Fault::new(ErrorKind::Locked, "another writer is appending to this file").into()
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

/// Empties the file, unless another writer is at work on it.
fn empty(path: &Path) -> PyResult<()> {
    let file = File::options().write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|error| about_file(error, path))?;
    // A reader that looks for a writer shares the lock for a moment.
    if let Err(TryLockError::WouldBlock) = file.try_lock().or_else(|_| file.try_lock_shared()) {
        return Err(locked());
    }
    let emptied = file.set_len(0);
    // Closing is not enough: a child that another thread is starting would keep the lock.
    _ = file.unlock();
    emptied.map_err(|error| about_file(error, path))
}
