//! Writes values as the records of a schema-mode file, under a schema known only at run time.

use core::fmt;
use core::ops::Range;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::append;
use super::schema_sink::SchemaSink;
use super::sink::Sink;
use crate::dynamic::rows::write_rows;
use crate::dynamic::values::write::row_of;
use crate::file::config::Config;
use crate::{Result, Schema, Value};

/// Writes [`Value`]s as the records of a schema-mode file, as [`Schema::encode`] takes them.
///
/// It is a [`SchemaWriter`](crate::file::SchemaWriter) with no Rust type, and flushes, finishes, fails and is dropped as that
/// is.
///
/// ```
/// use surp::file::{Config, Reader, ValueWriter};
///
/// let schema = "root Reading; struct Reading { celsius: i16 }".parse()?;
/// let mut writer = ValueWriter::new(Vec::new(), &schema, Config::new())?;
/// writer.write(&surp::text::parse("{celsius: 21}")?)?;
/// let file = writer.finish()?;
///
/// #[derive(surp::Decode)]
/// struct Reading {
///     celsius: i16,
/// }
///
/// let mut readings = Reader::new(&file[..], Config::new()).decode::<Reading>();
/// assert_eq!(readings.next().unwrap()?.celsius, 21);
/// # Ok::<(), surp::Error>(())
/// ```
pub struct ValueWriter<W: Write> {
    blocks: SchemaSink<W>,
    schema: Schema,
    config: Config,
}

impl<W: Write> ValueWriter<W> {
    /// Starts a file on `writer`, which needs no buffering. `schema` describes one record.
    pub fn new(writer: W, schema: &Schema, config: Config) -> Result<Self> {
        Self::open(schema, config, |_| Sink::new(writer))
    }

    fn open(
        schema: &Schema,
        config: Config,
        open_sink: impl FnOnce(&str) -> Result<Sink<W>>,
    ) -> Result<Self> {
        let blocks = SchemaSink::open(schema, config, open_sink)?;
        Ok(Self { blocks, schema: schema.clone(), config })
    }

    /// Adds a record. One that does not fit the schema is left out, and the writer can go on.
    pub fn write(&mut self, record: &Value) -> Result<()> {
        let (row, memory) = row_of(record, &self.schema, &self.config.options, 1)?;
        self.blocks.add(|column, holder| {
            holder.writer.charge(memory);
            holder.encoded(column, |writer| write_rows(&[&row], writer))
        })
    }

    /// As [`Writer::file_len`](crate::file::Writer::file_len).
    pub fn file_len(&self) -> u64 {
        self.blocks.sink.file_len()
    }

    /// As [`Writer::flush`](crate::file::Writer::flush).
    pub fn flush(&mut self) -> Result<()> {
        self.blocks.flush()
    }

    /// As [`Writer::finish`](crate::file::Writer::finish).
    pub fn finish(mut self) -> Result<W> {
        self.blocks.finish()
    }
}

impl ValueWriter<File> {
    /// As [`SchemaWriter::append`](crate::file::SchemaWriter::append).
    ///
    /// ```
    /// # use surp::file::{Config, ValueWriter};
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("counts.surp");
    /// let mut counts = ValueWriter::append(&path, &"root u32;".parse()?, Config::new())?;
    /// counts.write(&7.into())?;
    /// counts.sync()?;
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn append(path: impl AsRef<Path>, schema: &Schema, config: Config) -> Result<Self> {
        Self::open(schema, config, |text| append::open(path.as_ref(), Some(text), &config))
    }

    /// As [`Writer::replace`](crate::file::Writer::replace).
    pub fn replace(path: impl AsRef<Path>, schema: &Schema, config: Config) -> Result<Self> {
        Self::open(schema, config, |_| Sink::replacing(path.as_ref()))
    }

    /// As [`Writer::torn_tail`](crate::file::Writer::torn_tail).
    #[inline]
    pub fn torn_tail(&self) -> Option<Range<u64>> {
        self.blocks.sink.removed.bytes.clone()
    }

    /// As [`Writer::side_file`](crate::file::Writer::side_file).
    #[inline]
    pub fn side_file(&self) -> Option<&Path> {
        self.blocks.sink.removed.side_file.as_deref()
    }

    /// As [`Writer::sync`](crate::file::Writer::sync).
    #[inline]
    pub fn sync(&mut self) -> Result<()> {
        self.flush().and(self.blocks.sink.sync())
    }
}

impl<W: Write> fmt::Debug for ValueWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blocks.debug("ValueWriter", f)
    }
}
