//! Writes values of one type as the records of a schema-mode file.

use core::fmt;
use core::mem::take;
use core::ops::Range;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::string::{String, ToString};
use std::vec::Vec;

use super::append;
use super::sink::Sink;
use crate::dynamic::waiting::Snapshots;
use crate::file::config::Config;
use crate::file::header;
use crate::wire::limits::{BASE_BUDGET, default_budget};
use crate::{Encode, Error, Result, Schema};

/// A record can be as small as a bit, and a block's header counts them in 32 bits.
const MAX_RECORDS_PER_BLOCK: usize = 1 << 24;
/// The least of a reader's default memory budget that a block leaves for each of its records.
const LEAST_MEMORY: usize = 4096;
/// Each byte of a lone record can be a field, which takes at most about this much as a `Value`.
const MEMORY_PER_BYTE: usize = 256;
/// So few records fit the budget unless each takes 256 KiB, which is not worth measuring for.
const FEW_RECORDS: usize = 256;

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
    sink: Sink<W>,
    config: Config,
    schema: String,
    schema_id: u64,
    /// Records wait for their block as they are, until one turns out to have code of its own.
    held: Vec<T>,
    held_size: usize,
    /// From then on they wait here.
    snapshots: Option<Snapshots>,
    message: Vec<u8>,
}

impl<W: Write, T: Encode> SchemaWriter<W, T> {
    /// Starts a file on `writer`, which needs no buffering.
    pub fn new(writer: W, config: Config) -> Result<Self> {
        Self::open(&Schema::of::<T>(), config, |_| Sink::new(writer))
    }

    pub(super) fn open(
        schema: &Schema,
        config: Config,
        open_sink: impl FnOnce(&str) -> Result<Sink<W>>,
    ) -> Result<Self> {
        let schema = schema.to_string();
        let schema_id = header::schema_id(schema.as_bytes());
        config.compression.codec()?;
        config.check_block_size(schema.len())?;
        let mut sink = open_sink(&schema)?;
        sink.use_schema(schema_id, Some(&schema))?;
        let (held, message) = (Vec::new(), Vec::new());
        Ok(Self { sink, config, schema, schema_id, held, held_size: 0, snapshots: None, message })
    }

    /// Adds a record. One that fails to encode is left out, and the writer can go on.
    ///
    /// The record is stored as it is now, and its `with`, `into` and `serde` code runs once. It is
    /// encoded alone to find its size and any error, and then put into columns with its block.
    /// [`write_slice`](Self::write_slice) saves that work for records with no such code.
    pub fn write(&mut self, record: T) -> Result<()> {
        self.sink.check_open()?;
        let Some(size) = self.measure(&record) else { return self.write_snapshot(&record) };
        let size = size?;
        self.held.try_reserve(1).map_err(Error::out_of_memory)?;
        self.held.push(record);
        self.held_size += size;
        let is_large = self.held.len().saturating_mul(size_of::<T>()) >= BASE_BUDGET / 2;
        if is_large || self.held_size >= self.config.target_size() {
            self.end_block()
        } else {
            Ok(())
        }
    }

    /// Adds all of `records` without copying them, and ends the block.
    ///
    /// Records that fail to encode are left out and all others are written. The error is that of
    /// the first, and its path starts with that record's index.
    pub fn write_slice(&mut self, records: &[T]) -> Result<()> {
        self.sink.check_open()?;
        let earlier = self.end_block();
        let typical_size = records.first().and_then(|first| self.measure(first)?.ok());
        let first_try = typical_size.map_or(1, |size| self.config.target_size() / size);
        earlier.and(self.write_blocks(records, first_try))
    }

    /// As [`Writer::flush`](crate::file::Writer::flush).
    pub fn flush(&mut self) -> Result<()> {
        self.end_block().and(self.sink.flush())
    }

    /// As [`Writer::finish`](crate::file::Writer::finish).
    pub fn finish(mut self) -> Result<W> {
        self.end_block()?;
        self.sink.finish()
    }

    /// The size of `record` alone, which is seldom less than its share of a block. `None` if it
    /// must be written as a snapshot.
    fn measure(&mut self, record: &T) -> Option<Result<usize>> {
        // A block's list will take one level.
        self.encode(record, 1)
    }

    fn encode<V: Encode + ?Sized>(&mut self, value: &V, depth: usize) -> Option<Result<usize>> {
        let options = self.snapshots.is_none().then_some(self.config.options)?;
        let encoded = options.encode_data(value, depth, &mut self.message)?;
        let size = self.message.len();
        let fits = self
            .config
            .check_block_size(size)
            .map_err(|it| if depth == 0 { it.in_item(0) } else { it });
        Some(encoded.and(fits).map(|()| size))
    }

    fn write_snapshot(&mut self, record: &T) -> Result<()> {
        self.add(&Snapshots::of(record, &self.config.options)?)
    }

    /// Adds a record that is already encoded.
    pub(super) fn add(&mut self, snapshot: &Snapshots) -> Result<()> {
        self.sink.check_open()?;
        self.config.check_block_size(snapshot.size())?;
        let (target_size, waiting) = (self.config.target_size(), self.snapshots.as_ref());
        if !waiting.is_some_and(|waiting| waiting.has_room(snapshot, target_size)) {
            self.end_block()?;
        }
        self.snapshots.get_or_insert_default().append(snapshot);
        Ok(())
    }

    /// Makes a block of the message, which lists `count` records.
    fn write_message(&mut self, count: usize) -> Result<()> {
        self.sink.use_schema(self.schema_id, Some(&self.schema))?;
        self.sink.write_records(count, &self.message, &self.config)
    }

    #[cfg(feature = "tokio")]
    pub(in crate::file) fn output(&mut self) -> Result<&mut W> {
        self.sink.output()
    }

    fn end_block(&mut self) -> Result<()> {
        if let Some(snapshots) = self.snapshots.as_mut().map(take).filter(|it| it.count() > 0) {
            snapshots.write(&self.config.options, &mut self.message);
            return self.write_message(snapshots.count());
        }
        // Taken out first, so that a panic cannot lead `drop` to write a record twice.
        let mut held = take(&mut self.held);
        self.held_size = 0;
        let written = self.write_blocks(&held, held.len());
        held.clear();
        self.held = held;
        written
    }

    /// Tries `count` records for the first block, and learns from each block for the next. Halving
    /// finds both a count that fits and a record that fails.
    fn write_blocks(&mut self, records: &[T], mut count: usize) -> Result<()> {
        let target_size = self.config.target_size();
        let (mut done, mut outcome) = (0, Ok(()));
        while done < records.len() {
            count = count.clamp(1, MAX_RECORDS_PER_BLOCK.min(records.len() - done));
            let block = &records[done..][..count];
            let memory = self.memory_per_record(block);
            let readable = |size| default_budget(size) / memory;
            let Some(encoded) = self.encode(block, 0) else {
                for (index, record) in records.iter().enumerate().skip(done) {
                    outcome =
                        outcome.and(self.write_snapshot(record).map_err(|it| it.in_item(index)));
                    if self.sink.check_open().is_err() {
                        return outcome;
                    }
                }
                return outcome.and(self.end_block());
            };
            match encoded {
                Ok(size) if (size <= 2 * target_size && count <= readable(size)) || count == 1 => {
                    self.write_message(count)?;
                    done += count;
                    count = (count.saturating_mul(target_size) / size).min(4 * count);
                    count = count.min(readable(size).max(FEW_RECORDS));
                }
                Err(error) if count == 1 => {
                    outcome = outcome.and(Err(error.after_items(done as u64)));
                    done += 1;
                }
                _ => count /= 2,
            }
        }
        outcome
    }

    /// A guess from the first record. Constant columns take no room, so a block's size says little
    /// of what it decodes to, and a full block of such records would be refused by default.
    fn memory_per_record(&mut self, block: &[T]) -> usize {
        let size = (block.len() > FEW_RECORDS).then(|| self.measure(&block[0])?.ok()).flatten();
        size.unwrap_or(0).saturating_mul(MEMORY_PER_BYTE).max(LEAST_MEMORY).max(size_of::<T>())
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
        Self::open(&Schema::of::<T>(), config, |schema| {
            append::open(path.as_ref(), Some(schema), &config)
        })
    }

    /// As [`Writer::replace`](crate::file::Writer::replace).
    pub fn replace(path: impl AsRef<Path>, config: Config) -> Result<Self> {
        Self::open(&Schema::of::<T>(), config, |_| Sink::replacing(path.as_ref()))
    }

    /// As [`Writer::torn_tail`](crate::file::Writer::torn_tail).
    pub fn torn_tail(&self) -> Option<Range<u64>> {
        self.sink.removed.bytes.clone()
    }

    /// As [`Writer::side_file`](crate::file::Writer::side_file).
    pub fn side_file(&self) -> Option<&Path> {
        self.sink.removed.side_file.as_deref()
    }

    /// As [`Writer::sync`](crate::file::Writer::sync).
    pub fn sync(&mut self) -> Result<()> {
        self.flush().and(self.sink.sync())
    }
}

impl<W: Write, T: Encode> Drop for SchemaWriter<W, T> {
    fn drop(&mut self) {
        if self.sink.flushes_on_drop() {
            _ = self.flush();
        }
    }
}

impl<W: Write, T: Encode> fmt::Debug for SchemaWriter<W, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SchemaWriter")
            .field("written", &self.sink.records())
            .field("held", &self.snapshots.as_ref().map_or(self.held.len(), Snapshots::count))
            .finish_non_exhaustive()
    }
}
