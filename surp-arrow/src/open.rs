//! Learns the columns of some files.

use std::fs::{self, File};
use std::io;
use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use arrow_schema::{Fields, Schema, SchemaRef, TimeUnit};
use surp::file::{Config, Reader};

use crate::scan::{Blocks, Identity, Source};
use crate::typed::Plan;
use crate::types::VALUE;
use crate::unify::merge_fields;
use crate::untyped::Shape;
use crate::{Result, Table};

/// More threads than this outrun any consumer, and each holds some megabytes.
const MAX_DEFAULT_THREADS: usize = 8;

/// The blocks that start within some bytes of a file.
///
/// It is plain data, so that [`Table::parts`] can hand work to other machines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The file.
    pub path: PathBuf,
    /// The range, as [`Reader::range`] takes it.
    pub bytes: Range<u64>,
    /// The file's schemas, as [`Reader::schemas`] gives them. `None` has them looked up.
    pub schemas: Option<Vec<String>>,
}

impl Part {
    /// A range of the file at `path`. `0..u64::MAX` is all of it.
    pub fn new(path: impl AsRef<Path>, bytes: Range<u64>) -> Self {
        Self { path: path.as_ref().into(), bytes, schemas: None }
    }
}

/// Settings for opening a [`Table`].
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
    schema: Option<SchemaRef>,
    time_unit: TimeUnit,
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
            time_unit: TimeUnit::Nanosecond,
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

    /// Gives the table these columns, found by name and cast to these types.
    ///
    /// Without it, a self-describing file is read twice: once to infer them from all its records.
    pub fn schema(self, schema: SchemaRef) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// The unit of times and durations, which are rounded down to it. The default is nanoseconds,
    /// which lose nothing but reach only from 1678 to 2261.
    pub fn time_unit(self, time_unit: TimeUnit) -> Self {
        Self { time_unit, ..self }
    }

    /// Reads the whole blocks of a file that its writer never finished, which is an error by
    /// default. A file that is still being appended to needs no such leave.
    pub fn allow_unfinished(self, allows_unfinished: bool) -> Self {
        Self { allows_unfinished, ..self }
    }

    /// Opens files as one table, in this order. Their columns match by name.
    pub fn open(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Table> {
        self.open_parts(paths.into_iter().map(|path| Part::new(path, 0..u64::MAX)), || Ok(()))
    }

    /// Opens parts of files as one table. A part has the columns of its whole file.
    ///
    /// `go_on` is called between steps, and its error ends a long inference.
    ///
    /// ```
    /// use surp_arrow::{Options, Part};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("log.surp");
    /// # surp::file::encode_to_path(&path, &7u8)?;
    /// let first_gigabyte = Options::new().open_parts([Part::new(&path, 0..1 << 30)], || Ok(()))?;
    /// # assert_eq!(first_gigabyte.batches().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_parts(
        &self,
        parts: impl IntoIterator<Item = Part>,
        mut go_on: impl FnMut() -> io::Result<()>,
    ) -> Result<Table> {
        let mut sources = Vec::new();
        for part in parts {
            go_on()?;
            let source = self.source(&part, sources.last());
            sources.push(source.map_err(|error| error.in_file(&part.path))?);
        }
        let (schema, is_one_value) = match &self.schema {
            Some(schema) => {
                let may_be_one = schema.fields().iter().map(|field| field.name()).eq([VALUE]);
                (schema.clone(), if may_be_one { None } else { Some(false) })
            }
            None => {
                let shape = self.infer(&sources, &mut go_on)?;
                let schema = Schema::new(common_fields(shape.as_ref(), &sources)?);
                (schema.into(), shape.map(|shape| !shape.is_record()))
            }
        };
        Ok(Table { sources: sources.into(), schema, is_one_value, options: self.clone() })
    }

    fn source(&self, part: &Part, previous: Option<&Source>) -> Result<Source> {
        // Opening a pipe could block, and no range of one can be read.
        let metadata = fs::metadata(&part.path)?;
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a plain file").into());
        }
        let (file_len, identity) = (metadata.len(), Identity::of(&metadata));
        let (path, bytes) =
            (part.path.as_path().into(), part.bytes.start..part.bytes.end.min(file_len));
        let source = Source { path, bytes, file_len, identity, plan: None };
        let texts = match &part.schemas {
            Some(texts) => texts.clone(),
            None => match Reader::schemas(File::open(&part.path)?, self.config) {
                Ok(texts) => texts,
                // Its writer may not have come as far as the header.
                Err(error) => {
                    source.excuse(error, self.allows_unfinished)?;
                    return Ok(Source { bytes: 0..0, file_len: 0, ..source });
                }
            },
        };
        let plan = match previous.and_then(|source| source.plan.as_ref()) {
            Some(plan) if plan.texts().eq(&texts) => Some(plan.clone()),
            _ if texts.is_empty() => None,
            _ => Some(Arc::new(Plan::new(texts, self.time_unit)?)),
        };
        Ok(Source { plan, ..source })
    }

    /// What all self-describing records look like, if there are any.
    fn infer(
        &self,
        sources: &[Source],
        go_on: &mut impl FnMut() -> io::Result<()>,
    ) -> Result<Option<Shape>> {
        let mut shape = None::<Shape>;
        for source in sources.iter().filter(|source| source.plan.is_none() && source.file_len > 0) {
            let mut blocks = Blocks::open(source, 0..source.file_len, self)?;
            while let Some(()) =
                blocks.next(|block| shape.get_or_insert_default().take_in(block))?
            {
                go_on()?;
            }
        }
        Ok(shape)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

fn common_fields(shape: Option<&Shape>, sources: &[Source]) -> Result<Fields> {
    let mut common = shape.map(Shape::columns);
    for source in sources {
        let Some(plan) = &source.plan else { continue };
        let merged = merge_fields(common.as_ref().unwrap_or(plan.columns()), plan.columns());
        common = Some(merged.map_err(|error| error.in_file(&source.path))?);
    }
    Ok(common.unwrap_or_default())
}
