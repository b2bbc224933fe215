//! Writes serde values as the records of a self-describing file.

use core::fmt;
use core::ops::Range;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_core::Serialize;

use super::append;
use super::sink::Sink;
use crate::Result;
use crate::file::config::Config;
use crate::self_describing::ser::batch::Batch;
use crate::wire::limits::BASE_BUDGET;

/// Writes any serde values as the records of a file.
///
/// Call [`finish`](Self::finish) at the end. A writer that is only dropped still writes the
/// records that it holds, but cannot report a failure, so it leaves out the end mark and readers
/// report the file as [`Unfinished`](crate::ErrorKind::Unfinished).
///
/// An I/O error, such as a full disk, loses the block being written and closes the writer. Earlier
/// blocks stay readable, and [`append`](Self::append) goes on after them.
///
/// ```
/// use surp::file::{Config, Writer};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("events.surp");
/// let mut log = Writer::append(&path, Config::new())?;
/// log.write(&("login", "ada"))?;
/// log.sync()?; // From here on, no crash loses the record.
/// log.finish()?;
/// # Ok::<(), surp::Error>(())
/// ```
pub struct Writer<W: Write> {
    sink: Sink<W>,
    batch: Batch,
    config: Config,
}

impl<W: Write> Writer<W> {
    /// Starts a file on `writer`, which needs no buffering.
    ///
    /// ```
    /// # use surp::file::{Config, Writer};
    /// let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// writer.write(&("any", "serde", "value"))?;
    /// assert!(writer.finish()?.starts_with(&surp::file::MAGIC));
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn new(writer: W, config: Config) -> Result<Self> {
        config.compression.codec()?;
        Ok(Self::on(Sink::new(writer)?, config))
    }

    fn on(sink: Sink<W>, config: Config) -> Self {
        Self { sink, batch: Batch::new(config.options), config }
    }

    /// Adds a record. One that fails to serialize is left out, and the writer can go on.
    pub fn write<T: Serialize + ?Sized>(&mut self, record: &T) -> Result<()> {
        self.sink.check_open()?;
        // A large `None` takes a byte here, and all its size in a reader.
        let memory = self.batch.len().saturating_mul(size_of_val(record));
        if self.batch.is_full(self.config.target_size()) || memory >= BASE_BUDGET / 2 {
            self.end_block()?;
        }
        self.batch.push(record, |size| self.config.check_block_size(size))
    }

    /// How many bytes the file has, with those that it had before [`append`](Self::append). Use it
    /// to decide when to start the next file of a log.
    ///
    /// Records that wait for their block count once it ends, and [`finish`](Self::finish) adds 64 bytes.
    ///
    /// ```
    /// # use surp::file::{Config, Writer};
    /// let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// writer.write("counted after a flush")?;
    /// writer.flush()?;
    /// assert_eq!(writer.file_len() + 64, writer.finish()?.len() as u64);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn file_len(&self) -> u64 {
        self.sink.file_len()
    }

    /// Ends the block and flushes the underlying writer, so that the records so far outlive this
    /// process.
    pub fn flush(&mut self) -> Result<()> {
        self.end_block()?;
        self.sink.flush()
    }

    /// Flushes, marks the end of the file and gives back the underlying writer.
    ///
    /// This does not wait for the disk. For that, call [`sync_all`](crate::file::sync_all) on the result.
    pub fn finish(mut self) -> Result<W> {
        self.end_block()?;
        self.sink.finish()
    }

    #[cfg(feature = "tokio")]
    pub(in crate::file) fn output(&mut self) -> Result<&mut W> {
        self.sink.output()
    }

    fn end_block(&mut self) -> Result<()> {
        let written = match self.batch.len() {
            0 => Ok(()),
            count => self.sink.write_records(count, self.batch.seal()?, &self.config),
        };
        self.batch.clear();
        written
    }
}

impl Writer<File> {
    /// Opens the file at `path` to add records to it, or creates it.
    ///
    /// The file is locked until the writer ends, and a second appender gets
    /// [`Locked`](crate::ErrorKind::Locked). Before each block the writer checks that the file is
    /// as it left it. It fails with [`WrongFile`](crate::ErrorKind::WrongFile) if the file was cut
    /// or deleted, and with `Locked` if the file has grown or this process is a forked child. Where
    /// the file system has no locks, two writers can pass that check at once, so run only one there.
    ///
    /// The last 256 blocks are checked, or as many as cover 4 MiB. A torn or damaged end moves to
    /// a [`side_file`](Self::side_file). Damage before a sound block or end mark is a
    /// [`Corrupt`](crate::ErrorKind::Corrupt) error, unless you ask for [`Config::repair`]. Damage
    /// further back is neither noticed nor touched. If no side file can be made, this fails and
    /// changes nothing.
    ///
    /// ```
    /// # use surp::file::{Config, Writer};
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("events.surp");
    /// let log = Writer::append(&path, Config::new().repair(true))?;
    /// if let (Some(bytes), Some(copy)) = (log.torn_tail(), log.side_file()) {
    ///     eprintln!("bytes {bytes:?} were damaged, and are now in {}", copy.display());
    /// }
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn append(path: impl AsRef<Path>, config: Config) -> Result<Self> {
        config.compression.codec()?;
        Ok(Self::on(append::open(path.as_ref(), None, &config)?, config))
    }

    /// Starts a log that takes the place of the file at `path`, as a
    /// [`Replacement`](crate::file::Replacement) does, when it is first flushed, synced or finished.
    ///
    /// Until then the old file stays, locked, and a writer that is dropped leaves it there. From
    /// then on, or at once if there is no old file, the writer is as one from
    /// [`append`](Self::append).
    ///
    /// ```
    /// # use surp::file::{Config, Writer, from_path, to_path};
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("events.surp");
    /// to_path(&path, "old")?;
    /// let mut log = Writer::replace(&path, Config::new())?;
    /// log.write("new")?;
    /// assert_eq!(from_path::<String>(&path)?, "old");
    ///
    /// log.finish()?;
    /// assert_eq!(from_path::<String>(&path)?, "new");
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn replace(path: impl AsRef<Path>, config: Config) -> Result<Self> {
        config.compression.codec()?;
        Ok(Self::on(Sink::replacing(path.as_ref())?, config))
    }

    /// The bytes that [`append`](Self::append) removed because they were torn or damaged.
    #[inline]
    pub fn torn_tail(&self) -> Option<Range<u64>> {
        self.sink.removed.bytes.clone()
    }

    /// The file that holds those bytes now: `events.surp.torn-4096` beside `events.surp`, if they
    /// started at byte 4,096. Surp never deletes it.
    #[inline]
    pub fn side_file(&self) -> Option<&Path> {
        self.sink.removed.side_file.as_deref()
    }

    /// Flushes, and waits until the disk has the records so far, so that they outlive a power cut.
    ///
    /// [`append`](Self::append) syncs the directory of a file that it creates. If you created the
    /// file, that is up to you.
    #[inline]
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.sink.sync()
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        if self.sink.flushes_on_drop() {
            _ = self.flush();
        }
    }
}

impl<W: Write> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("written", &self.sink.records())
            .field("held", &self.batch.len())
            .finish_non_exhaustive()
    }
}
