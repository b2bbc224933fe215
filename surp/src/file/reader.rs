//! Reads a file block by block.

use core::fmt;
use core::ops::Range;
use std::io::{Read, Seek, Write};
use std::string::String;

use serde::de::DeserializeOwned;

use super::frames::{Frame, Frames};
use super::header::{self, RECORDS, SCHEMA};
use super::sink::Sink;
use super::unpacker::Unpacker;
use super::{Block, Compression, Config, Damage, Records, error_at, placed_at};
use crate::{DecodeOwned, ErrorKind, Result};

/// Reads a file of either mode, and hands out only what has passed its checksums.
///
/// [`deserialize`](Self::deserialize) and [`decode`](Self::decode) iterate over owned records.
/// [`next_block`](Self::next_block) lets records borrow. The [module's page](super) says how
/// reading can end.
pub struct Reader<R> {
    frames: Frames<R>,
    config: Config,
    /// The id and text of the last schema block.
    schema: Option<(u64, String)>,
    unpacker: Unpacker,
}

impl<R: Read> Reader<R> {
    /// A reader for the file that `reader` is at the start of. Nothing is read yet.
    pub fn new(reader: R, config: Config) -> Self {
        Self::on(Frames::new(reader), config)
    }

    fn on(frames: Frames<R>, config: Config) -> Self {
        Self { frames, config, schema: None, unpacker: Unpacker::default() }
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
    pub fn salvage(mut self) -> Self {
        self.frames.start_salvaging();
        self
    }

    /// Iterates over the records of a self-describing file.
    pub fn deserialize<T: DeserializeOwned>(self) -> Records<R, T> {
        Records::new(self, |block| block.deserialize())
    }

    /// Iterates over the records of a schema-mode file.
    pub fn decode<T: DecodeOwned>(self) -> Records<R, T> {
        Records::new(self, |block| block.decode())
    }

    /// The next block of records. `None` at a clean end, and after any error.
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
        let found = self.next_records().inspect_err(|_| self.frames.stop())?;
        Ok(found.map(|(frame, compression)| Block {
            frame,
            compression,
            message: self.unpacker.content(frame, self.frames.payload(frame)),
            schema: (self.schema.as_ref())
                .filter(|(id, _)| *id == frame.header.schema)
                .map(|(_, text)| text.as_str()),
            options: self.config.options,
        }))
    }

    /// Writes the records that are left as a new, finished file, and returns how many there were.
    ///
    /// Blocks keep their mode, schema and compression. With [`salvage`](Self::salvage) this
    /// repairs a file, and needs none of its types.
    pub fn copy_to(&mut self, writer: impl Write) -> Result<u64> {
        let mut sink = Sink::new(writer)?;
        while let Some(block) = self.next_block()? {
            sink.use_schema(block.frame.header.schema, block.schema)?;
            sink.write_records(
                block.frame.header.count as usize,
                block.message,
                block.compression,
            )?;
        }
        if let (0, Some((id, text))) = (sink.records(), &self.schema) {
            sink.use_schema(*id, Some(text))?;
        }
        sink.finish()?;
        Ok(sink.records())
    }

    fn next_records(&mut self) -> Result<Option<(Frame, Compression)>> {
        while let Some(frame) = self.frames.next(&self.config)? {
            if !matches!(frame.header.kind, RECORDS | SCHEMA) {
                continue;
            }
            let payload = self.frames.payload(frame);
            let compression =
                self.unpacker.unpack(frame, payload).map_err(|it| placed_at(frame.start, it))?;
            if frame.header.kind == RECORDS {
                return Ok(Some((frame, compression)));
            }
            let text = str::from_utf8(self.unpacker.content(frame, payload))
                .ok()
                .filter(|text| header::schema_id(text.as_bytes()) == frame.header.schema)
                .ok_or_else(|| {
                    error_at(frame.start, ErrorKind::Malformed, "a schema block is not valid")
                })?;
            self.schema = Some((frame.header.schema, text.into()));
        }
        Ok(None)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// A reader for the blocks that start within `bytes` of the file.
    ///
    /// Split a file's length at any places, and each record goes to exactly one range, and each
    /// fault is reported by at least one. So threads or machines can share a file with no index.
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
        Ok(Self::on(Frames::in_range(reader, bytes)?, config))
    }
}

impl<R> Reader<R> {
    /// What [`salvage`](Self::salvage) has passed over so far, in the order of the file.
    pub fn damage(&self) -> &[Damage] {
        self.frames.damage()
    }

    /// The text of the last schema read. [`Block::schema_text`] gives the one for certain records.
    pub fn schema_text(&self) -> Option<&str> {
        self.schema.as_ref().map(|(_, text)| text.as_str())
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("offset", &self.frames.offset()).finish_non_exhaustive()
    }
}
