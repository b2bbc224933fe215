//! Reads a file block by block.

use core::fmt;
use core::ops::Range;
use core::time::Duration;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread;
use std::vec::Vec;

use super::rotation::Rotation;
use super::seek::{block_before, read_at};
use super::sink::Sink;
use crate::file::block::Block;
use crate::file::config::Config;
use crate::file::damage::Damage;
use crate::file::decoder::Decoder;
use crate::file::header::{self, FILE_HEADER_LEN, Frame, HEADER_LEN};
use crate::file::position::Position;
use crate::{ErrorKind, Result};

/// A follower looks again after as long as it has waited so far, within these bounds.
const SHORTEST_NAP: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(100);

/// Reads a file of either mode, and hands out only what has passed its checksums.
///
/// [`deserialize`](Self::deserialize) and [`decode`](Self::decode) iterate over owned records.
/// [`next_block`](Self::next_block) lets records borrow. The [module's page](crate::file) says how
/// reading can end.
pub struct Reader<R> {
    source: R,
    /// Where `source` is in the file.
    position: u64,
    seek: Seeker<R>,
    pub(super) decoder: Decoder,
    /// How long to wait at the end, if the file is followed.
    patience: Option<Duration>,
    by_name: Option<ByName<R>>,
}

/// What a reader needs to follow a name from file to file.
struct ByName<R> {
    rotation: Rotation,
    /// Only a reader of a `File` has this, so it changes nothing.
    as_source: fn(File) -> R,
}

impl<R> Reader<R> {
    fn on(source: R, position: u64, seek: Seeker<R>, decoder: Decoder) -> Self {
        Self { source, position, seek, decoder, patience: None, by_name: None }
    }
}

type Seeker<R> = fn(&mut R, SeekFrom) -> io::Result<u64>;

impl<R: Read> Reader<R> {
    /// A reader for the file that `reader` is at the start of. Nothing is read yet.
    pub fn new(reader: R, config: Config) -> Self {
        let seek = |_: &mut R, _| unreachable!("only a decoder of a range skips");
        Self::on(reader, 0, seek, Decoder::new(config))
    }

    /// Makes the reader resume at the next sound block after damage, and list what it passed over
    /// in [`damage`](Self::damage).
    ///
    /// An I/O error, a limit, a missing codec or a later format is still an error, because the
    /// records behind it are not lost.
    ///
    /// ```
    /// use surp::file::{Config, Reader, Writer};
    ///
    /// let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// for record in [10, 20, 30] {
    ///     writer.write(&record)?;
    ///     writer.flush()?;
    /// }
    /// let mut file = writer.finish()?;
    /// file[120] ^= 1;
    ///
    /// let mut records = Reader::new(&file[..], Config::new()).salvage().deserialize::<u8>();
    /// assert_eq!(records.by_ref().collect::<surp::Result<Vec<_>>>()?, [10, 30]);
    /// assert_eq!(records.damage()[0].record_range(), Some(1..2));
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[must_use]
    pub fn salvage(self) -> Self {
        Self { decoder: self.decoder.salvage(), ..self }
    }

    /// The next block of records. `None` at a clean end, and after an error.
    ///
    /// The exception is a source that fails with `WouldBlock` or `TimedOut`, and a
    /// [follower](Self::follow) that has waited in vain. No byte is lost then, and the next call
    /// goes on.
    ///
    /// ```
    /// use surp::file::{Config, Reader, Writer};
    ///
    /// let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// writer.write("borrowed")?;
    /// let file = writer.finish()?;
    ///
    /// let mut reader = Reader::new(&file[..], Config::new());
    /// while let Some(block) = reader.next_block()? {
    ///     assert_eq!(block.deserialize::<&str>()?, ["borrowed"]);
    /// }
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn next_block(&mut self) -> Result<Option<Block<'_>>> {
        self.wait_for_block()?;
        Ok(self.decoder.take_block())
    }

    /// Reads until a block is ready, or no more will come.
    pub(super) fn wait_for_block(&mut self) -> Result<()> {
        let mut waited = Duration::ZERO;
        while let Err(error) = self.fill_through_rotations() {
            let Some(patience) = self.patience.filter(|_| error.kind() == ErrorKind::Unfinished)
            else {
                return Err(error);
            };
            if waited >= patience {
                return Err(error);
            }
            let nap = waited.clamp(SHORTEST_NAP, LONGEST_NAP).min(patience - waited);
            thread::sleep(nap);
            waited += nap;
        }
        Ok(())
    }

    /// Like [`fill`](Self::fill), and goes on to the next file of a name that is followed.
    fn fill_through_rotations(&mut self) -> Result<()> {
        loop {
            let Some(by_name) = &mut self.by_name else { return self.fill_afresh() };
            // Asked before reading, so that no block can arrive in between.
            let is_over = by_name.rotation.is_over()?;
            match self.fill_afresh() {
                Err(error) if error.kind() == ErrorKind::Unfinished && is_over => {
                    self.next_file()?
                }
                Err(error) if error.kind() == ErrorKind::WrongFile => {
                    return self.start_again().and(Err(error));
                }
                filled => return filled,
            }
        }
    }

    /// Like [`fill`](Self::fill), but a follower reports only an end that it finds during this call.
    /// The first may be one that it read ahead to in an earlier call, before more was written.
    fn fill_afresh(&mut self) -> Result<()> {
        match self.fill() {
            Err(error) if error.kind() == ErrorKind::Unfinished && self.patience.is_some() => {
                self.fill()
            }
            filled => filled,
        }
    }

    /// Moves on, and reports a torn or damaged end of the old file, which no append will now mend.
    fn next_file(&mut self) -> Result<()> {
        let Some(ByName { rotation, .. }) = &mut self.by_name else { return Ok(()) };
        let (old, position) = (rotation.current().try_clone()?, self.decoder.position);
        rotation.advance();
        self.start_again()?;
        if old.metadata()?.len() == 0 {
            return Ok(());
        }
        match Reader::resume(old, position, self.decoder.config)?.fill() {
            Err(error) if error.kind() == ErrorKind::Unfinished => Ok(()),
            ended => ended,
        }
    }

    /// Goes to the start of the current file of a name that is followed.
    fn start_again(&mut self) -> Result<()> {
        let Some(ByName { rotation, as_source }) = &self.by_name else { return Ok(()) };
        let mut file = rotation.current().try_clone()?;
        file.rewind()?;
        (self.source, self.position) = (as_source(file), 0);
        self.decoder.follow_another();
        Ok(())
    }

    /// Gives the decoder all that it wants.
    fn fill(&mut self) -> Result<()> {
        use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
        while let Some((offset, room)) = self.decoder.wanted()? {
            let moved = if offset == self.position {
                Ok(offset)
            } else {
                (self.seek)(&mut self.source, SeekFrom::Start(offset))
            };
            match moved.map(|_| self.position = offset).and_then(|()| self.source.read(room)) {
                Ok(len) => {
                    self.position += len as u64;
                    self.decoder.received(len);
                }
                Err(error) if error.kind() == Interrupted => {}
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut) => {
                    return Err(error.into());
                }
                Err(error) => {
                    self.decoder.stop();
                    return Err(error.into());
                }
            }
        }
        Ok(())
    }

    /// Writes the records that are left as a new, finished file, and returns how many there were.
    ///
    /// Blocks keep their mode, schema and compression, and the file its metadata. With
    /// [`salvage`](Self::salvage) this repairs a file, and needs none of its types.
    ///
    /// ```
    /// # use surp::file::{Config, Reader, Writer};
    /// let mut unfinished = Vec::new();
    /// Writer::new(&mut unfinished, Config::new())?.write("kept")?;
    ///
    /// let mut whole = Vec::new();
    /// assert_eq!(Reader::new(&unfinished[..], Config::new()).salvage().copy_to(&mut whole)?, 1);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn copy_to(&mut self, writer: impl Write) -> Result<u64> {
        let mut sink = Sink::new(writer)?;
        self.decoder.wants_metadata = true;
        self.wait_for_block()?;
        self.decoder.wants_metadata = false;
        if let Some(metadata) = self.decoder.metadata.take() {
            sink.write_metadata(&metadata)?;
        }
        while let Some(block) = self.next_block()? {
            sink.use_schema(block.frame.header.schema, block.schema_text())?;
            let config = Config::new().options(block.options).compression(block.compression);
            sink.write_records(block.frame.header.count as usize, block.message, &config)?;
        }
        if let (0, Some(text)) = (sink.records(), self.schema_text()) {
            sink.use_schema(header::schema_id(text.as_bytes()), Some(text))?;
        }
        sink.finish()?;
        Ok(sink.records())
    }
}

impl<R: Read + Seek> Reader<R> {
    /// A reader for the blocks that start within `bytes` of the file.
    ///
    /// Split a file's length at any places, and each record goes to exactly one range, and each
    /// fault is reported by every range that it takes records from. So threads or machines can
    /// share a file with no index. The reader looks back from the range for the block before it
    /// and for its schema.
    ///
    /// `0..u64::MAX` is the best way to read a file that may be growing: this reader can read
    /// again what an append replaced.
    ///
    /// ```
    /// use std::io::Cursor;
    /// use surp::file::{Config, Reader, Writer};
    ///
    /// let mut writer = Writer::new(Vec::new(), Config::new().block_size(100))?;
    /// (0..1000).try_for_each(|record| writer.write(&record))?;
    /// let file = writer.finish()?;
    ///
    /// let mut count = 0;
    /// for half in [0..2000, 2000..file.len() as u64] {
    ///     count += Reader::range(Cursor::new(&file), half, Config::new())?.deserialize::<u32>().count();
    /// }
    /// assert_eq!(count, 1000);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn range(reader: R, bytes: Range<u64>, config: Config) -> Result<Self> {
        let (mut source, mut start) = (reader, Vec::new());
        source.rewind()?;
        if bytes.start > 0 {
            source.by_ref().take(FILE_HEADER_LEN as u64).read_to_end(&mut start)?;
        }
        let decoder = Decoder::range(&start, bytes, config)?;
        Ok(Self::on(source, start.len() as u64, R::seek, decoder))
    }

    /// A reader that starts at the record `number`, counted from 0. It finds that with a binary
    /// search, and neither checks nor decodes the blocks before it.
    ///
    /// [`next_block`](Self::next_block) gives whole blocks, so its first may start earlier.
    ///
    /// ```
    /// use std::io::Cursor;
    /// use surp::file::{Config, Reader, Writer};
    ///
    /// let mut writer = Writer::new(Vec::new(), Config::new())?;
    /// (0..1000).try_for_each(|record| writer.write(&record))?;
    /// let file = Cursor::new(writer.finish()?);
    ///
    /// let mut records = Reader::at_record(file, 700, Config::new())?.deserialize::<u32>();
    /// assert_eq!(records.next().transpose()?, Some(700));
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn at_record(mut reader: R, number: u64, config: Config) -> Result<Self> {
        let block = block_before(&mut reader, number)?;
        Self::starting(reader, number, block, config)
    }

    /// Like [`at_record`](Self::at_record), for the last `count` records that the file has now.
    pub fn last(mut reader: R, count: u64, config: Config) -> Result<Self> {
        let total =
            block_before(&mut reader, u64::MAX)?.map_or(0, |it| it.header.next_link().records);
        Self::at_record(reader, total.saturating_sub(count), config)
    }

    /// Like [`at_record`](Self::at_record), for the place that an earlier reader of this file had
    /// got to. A position from another file is a [`WrongFile`](ErrorKind::WrongFile) error.
    pub fn resume(mut reader: R, position: Position, config: Config) -> Result<Self> {
        let is_in_file = position.block < reader.seek(SeekFrom::End(0))?;
        let header =
            if is_in_file { read_at(&mut reader, position.block, HEADER_LEN)? } else { Vec::new() };
        Self::starting(reader, position.record(), position.check(&header)?, config)
    }

    fn starting(mut source: R, number: u64, block: Option<Frame>, config: Config) -> Result<Self> {
        let start = read_at(&mut source, 0, FILE_HEADER_LEN)?;
        if block.is_some() {
            header::check_file_kind(&start)?;
        }
        let decoder = Decoder::at_record(number, block, config);
        Ok(Self::on(source, start.len() as u64, R::seek, decoder))
    }

    /// Makes the reader wait at the end of the file for more, as `tail -f` does, through any number
    /// of writers that finish or crash. It waits at a torn or damaged end too, which the next append
    /// replaces. A file that no longer has the last block that was read is a
    /// [`WrongFile`](ErrorKind::WrongFile) error.
    ///
    /// After `patience` with nothing new it gives an [`Unfinished`](ErrorKind::Unfinished) error,
    /// and the next call goes on. `Duration::MAX` waits for good, and `Duration::ZERO` never sleeps.
    ///
    /// ```
    /// use std::{fs::File, time::Duration};
    /// use surp::file::{Config, Reader, Writer};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("events.surp");
    /// let mut log = Writer::append(&path, Config::new())?;
    /// let reader = Reader::new(File::open(&path)?, Config::new());
    /// let mut events = reader.follow(Duration::ZERO).deserialize::<String>();
    /// assert_eq!(events.next().unwrap().unwrap_err().kind(), surp::ErrorKind::Unfinished);
    ///
    /// log.write("login")?;
    /// log.flush()?;
    /// assert_eq!(events.next().unwrap()?, "login");
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[must_use]
    pub fn follow(mut self, patience: Duration) -> Self {
        self.decoder.follow();
        Self { seek: R::seek, patience: Some(patience), ..self }
    }
}

impl Reader<File> {
    /// Like [`follow`](Self::follow), and goes on with each new file that takes the name `path`, as
    /// `tail -F` does.
    ///
    /// The old file is finished first: the reader stays on it until it has no writer and no more
    /// records. [`position`](Self::position), record numbers and damage are then the new file's.
    /// The name is checked before each block, so a file that has it only between two calls is missed.
    ///
    /// Two errors report records that may be lost, and the next call goes on after each:
    ///
    /// | Error | Cause | Reading goes on |
    /// |---|---|---|
    /// | [`Truncated`](ErrorKind::Truncated), [`Corrupt`](ErrorKind::Corrupt) | the old file has a torn end | in the new file |
    /// | [`WrongFile`](ErrorKind::WrongFile) | the file was cut, as by `copytruncate` | at its start |
    ///
    /// ```
    /// use std::{fs, time::Duration};
    /// use surp::file::{Config, Reader, Writer};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("events.surp");
    /// Writer::append(&path, Config::new())?.write("old")?;
    /// let reader = Reader::new(fs::File::open(&path)?, Config::new());
    /// let mut events = reader.follow_by_name(&path, Duration::MAX)?.deserialize::<String>();
    ///
    /// fs::rename(&path, path.with_extension("1"))?;
    /// Writer::append(&path, Config::new())?.write("new")?;
    /// assert_eq!([events.next().unwrap()?, events.next().unwrap()?], ["old", "new"]);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn follow_by_name(self, path: impl AsRef<Path>, patience: Duration) -> Result<Self> {
        let rotation = Rotation::new(path.as_ref(), &self.source)?;
        let by_name = Some(ByName { rotation, as_source: core::convert::identity });
        Ok(Self { by_name, ..self.follow(patience) })
    }
}

impl<R> Reader<R> {
    /// The place after the last block that was handed out, or else where the reader starts. For a
    /// [`range`](Self::range) that has given no block, it is the start of the file.
    pub fn position(&self) -> Position {
        self.decoder.position
    }

    /// What [`salvage`](Self::salvage) has passed over so far, in the order of the file.
    pub fn damage(&self) -> &[Damage] {
        self.decoder.damage()
    }

    /// The text of the last schema read. [`Block::schema_text`] gives the one for certain records.
    pub fn schema_text(&self) -> Option<&str> {
        self.decoder.schema_text()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("offset", &self.position).finish_non_exhaustive()
    }
}
