//! Reads a file block by block.

use core::fmt;
use core::ops::Range;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::vec::Vec;

use super::sink::Sink;
use crate::Result;
use crate::file::block::Block;
use crate::file::config::Config;
use crate::file::damage::Damage;
use crate::file::decoder::Decoder;
use crate::file::header::{self, FILE_HEADER_LEN};

/// Reads a file of either mode, and hands out only what has passed its checksums.
///
/// [`deserialize`](Self::deserialize) and [`decode`](Self::decode) iterate over owned records.
/// [`next_block`](Self::next_block) lets records borrow. The [module's page](crate::file) says how
/// reading can end.
pub struct Reader<R> {
    source: R,
    /// Where `source` is in the file.
    position: u64,
    seek: fn(&mut R, SeekFrom) -> io::Result<u64>,
    decoder: Decoder,
}

impl<R: Read> Reader<R> {
    /// A reader for the file that `reader` is at the start of. Nothing is read yet.
    pub fn new(reader: R, config: Config) -> Self {
        let seek = |_: &mut R, _| unreachable!("only a decoder of a range skips");
        Self { source: reader, position: 0, seek, decoder: Decoder::new(config) }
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
    /// The exception is a source that fails with `WouldBlock` or `TimedOut`. No byte is lost then,
    /// and the next call goes on.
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
        Ok(self.decoder.take_block())
    }

    /// Writes the records that are left as a new, finished file, and returns how many there were.
    ///
    /// Blocks keep their mode, schema and compression. With [`salvage`](Self::salvage) this
    /// repairs a file, and needs none of its types.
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
        Ok(Self { source, position: start.len() as u64, seek: R::seek, decoder })
    }
}

impl<R> Reader<R> {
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
