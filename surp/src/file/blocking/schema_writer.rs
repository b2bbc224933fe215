//! Writes values of one type as the records of a schema-mode file.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::append;
use super::schema_sink::SchemaSink;
use super::sink::Sink;
use crate::file::config::Config;
use crate::{Encode, Error, Result, Schema};

/// Writes values of type `T` as the records of a file, in schema mode, with their schema.
///
/// It flushes, finishes, fails and is dropped as a [`Writer`](crate::file::Writer) is.
///
/// ```
/// use surp::file::{Config, Reader, SchemaWriter};
///
/// #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
/// struct Reading {
///     celsius: i16,
/// }
///
/// let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
/// writer.write(Reading { celsius: 21 })?;
/// let file = writer.finish()?;
///
/// let mut readings = Reader::new(&file[..], Config::new()).decode::<Reading>();
/// assert_eq!(readings.next().transpose()?, Some(Reading { celsius: 21 }));
/// # Ok::<(), surp::Error>(())
/// ```
pub struct SchemaWriter<W: Write, T: Encode> {
    blocks: SchemaSink<W>,
    record: PhantomData<fn(T) -> T>,
}

impl<W: Write, T: Encode> SchemaWriter<W, T> {
    /// Starts a file on `writer`, which needs no buffering.
    pub fn new(writer: W, config: Config) -> Result<Self> {
        Self::open(config, |_| Sink::new(writer))
    }

    fn open(config: Config, open_sink: impl FnOnce(&str) -> Result<Sink<W>>) -> Result<Self> {
        let blocks = SchemaSink::open(&Schema::of::<T>(), config, open_sink)?;
        Ok(Self { blocks, record: PhantomData })
    }

    /// Adds a record. One that fails to encode is left out, and the writer can go on.
    ///
    /// The record is copied as it is now, and its `as`, `with`, `into` and `serde` code runs once.
    pub fn write(&mut self, record: T) -> Result<()> {
        self.blocks.add_record(&record)
    }

    /// Like [`write`](Self::write), for a record that need not live as long as the writer.
    ///
    /// `R` must be `T` with other lifetimes. Rust cannot state that, so any other type is a
    /// [`TypeMismatch`](crate::ErrorKind::TypeMismatch) error.
    ///
    /// ```
    /// use surp::file::{Config, SchemaWriter};
    ///
    /// #[derive(surp::Encode)]
    /// struct Reading<'a> {
    ///     sensor: &'a str,
    /// }
    ///
    /// let mut log = SchemaWriter::<_, Reading<'static>>::new(Vec::new(), Config::new())?;
    /// for floor in 0..3 {
    ///     let request = format!("floor {floor}");
    ///     log.write_borrowed(&Reading { sensor: &request })?;
    /// }
    /// log.finish()?;
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn write_borrowed<R: Encode>(&mut self, record: &R) -> Result<()> {
        if typeid::of::<R>() != typeid::of::<T>() {
            return Err(Error::mismatch(core::any::type_name::<T>(), core::any::type_name::<R>()));
        }
        self.blocks.add_record(record)
    }

    /// Adds all of `records`, and ends the block. This is the fastest way, since it copies nothing.
    ///
    /// Records that fail to encode are left out and all others are written. The error is that of
    /// the first, and its path starts with that record's index.
    pub fn write_slice(&mut self, records: &[T]) -> Result<()> {
        self.blocks.add_slice(records)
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

    #[cfg(feature = "tokio")]
    pub(in crate::file) fn output(&mut self) -> Result<&mut W> {
        self.blocks.sink.output()
    }
}

impl<T: Encode> SchemaWriter<File, T> {
    /// As [`Writer::append`](crate::file::Writer::append).
    ///
    /// `T` may differ from the type of the earlier records, and its schema is then added. Unless
    /// [`Config::check_ids`] is off, it is refused if a name has moved to another id, and with
    /// [`TypeMismatch`](crate::ErrorKind::TypeMismatch) if neither it nor the old type could then
    /// read the whole file. [`Schema::compare`] calls such a change breaking.
    ///
    /// ```
    /// # use surp::file::{Config, SchemaWriter};
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("counts.surp");
    /// SchemaWriter::append(&path, Config::new())?.write(7u16)?;
    /// SchemaWriter::append(&path, Config::new())?.write(70_000u32)?;
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn append(path: impl AsRef<Path>, config: Config) -> Result<Self> {
        Self::open(config, |schema| append::open(path.as_ref(), Some(schema), &config))
    }

    /// As [`Writer::replace`](crate::file::Writer::replace).
    pub fn replace(path: impl AsRef<Path>, config: Config) -> Result<Self> {
        Self::open(config, |_| Sink::replacing(path.as_ref()))
    }

    /// As [`Writer::torn_tail`](crate::file::Writer::torn_tail).
    pub fn torn_tail(&self) -> Option<Range<u64>> {
        self.blocks.sink.removed.bytes.clone()
    }

    /// As [`Writer::side_file`](crate::file::Writer::side_file).
    pub fn side_file(&self) -> Option<&Path> {
        self.blocks.sink.removed.side_file.as_deref()
    }

    /// As [`Writer::sync`](crate::file::Writer::sync).
    pub fn sync(&mut self) -> Result<()> {
        self.flush().and(self.blocks.sink.sync())
    }
}

impl<W: Write, T: Encode> fmt::Debug for SchemaWriter<W, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blocks.debug("SchemaWriter", f)
    }
}
