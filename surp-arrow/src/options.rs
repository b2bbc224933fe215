//! What a caller may choose when a table is opened.

use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;

use arrow_schema::{SchemaRef, TimeUnit};
use surp::file::Config;

/// More threads than this outrun any consumer, and each holds some megabytes.
const MAX_DEFAULT_THREADS: usize = 8;

/// The blocks that start within some bytes of a file.
///
/// It is plain data, so that [`Table::parts`](crate::Table::parts) can hand work to other machines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The file.
    pub path: PathBuf,
    /// The range, as [`Reader::range`](surp::file::Reader::range) takes it.
    pub bytes: Range<u64>,
    /// The texts of the file's schemas, oldest first, with the names that its table gives to fields
    /// that were renamed. `None` has them looked up.
    pub schemas: Option<Vec<String>>,
}

impl Part {
    /// A range of the file at `path`. `0..u64::MAX` is all of it.
    pub fn new(path: impl AsRef<Path>, bytes: Range<u64>) -> Self {
        Self { path: path.as_ref().into(), bytes, schemas: None }
    }
}

/// Settings for opening a [`Table`](crate::Table).
///
/// ```
/// # let directory = tempfile::tempdir()?;
/// # let [monday, tuesday] = ["monday", "tuesday"].map(|name| directory.path().join(name));
/// # for path in [&monday, &tuesday] { surp::file::encode_to_path(path, &7u8)?; }
/// let week = surp_arrow::Options::new().threads(2).open([monday, tuesday])?;
/// assert_eq!(week.batches().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) config: Config,
    pub(crate) threads: usize,
    pub(crate) allows_unfinished: bool,
    pub(crate) schema: Option<SchemaRef>,
    pub(crate) time_unit: Option<TimeUnit>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            config: Config::new(),
            threads: cores.min(MAX_DEFAULT_THREADS),
            allows_unfinished: false,
            schema: None,
            time_unit: None,
        }
    }

    /// Reads within these limits.
    pub fn config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// How many threads read blocks. The default is one for each core, up to 8. With 1, the caller's
    /// own thread reads, and nothing is read ahead.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Gives the table these columns, found by name and cast to these types. One that no file has
    /// is an error.
    ///
    /// Without it, some files are read twice: a self-describing one to infer its columns, and one
    /// with Rust's decimals or offsets to learn their scale or their offset.
    pub fn schema(self, schema: SchemaRef) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// The unit of times and durations, which are rounded down to it. By default a table keeps the
    /// units that it was written with. Rust's times get nanoseconds, which lose nothing but reach
    /// only from 1678 to 2261.
    pub fn time_unit(self, time_unit: TimeUnit) -> Self {
        Self { time_unit: Some(time_unit), ..self }
    }

    /// Reads the whole blocks of a file that its writer never finished, which is an error by
    /// default. A file that is still being appended to needs no such leave.
    pub fn allow_unfinished(self, allows_unfinished: bool) -> Self {
        Self { allows_unfinished, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
