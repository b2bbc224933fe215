//! Bytes in, checked blocks out, with no I/O.

mod frames;
mod guess;
mod lookback;
mod unpacker;
mod window;

use core::fmt;
use core::ops::Range;

use self::frames::Frames;
use self::unpacker::Unpacker;
use self::window::Halt;
use super::block::Block;
use super::compression::Compression;
use super::config::Config;
use super::damage::Damage;
use super::header::{
    self, ESCAPED, FILE_HEADER_LEN, Frame, Header, METADATA, RECORDS, SCHEMA, error_at,
};
use super::metadata::Metadata;
use super::position::Position;
use super::stored_schema::StoredSchema;
use crate::wire::limits::with_capacity;
use crate::{Error, ErrorKind, Result};

/// Turns a file's bytes into checked blocks, and leaves the reading to you.
///
/// It is the core of a [`Reader`](super::Reader), for async code and other sources that are no
/// `Read`. Fill what is [`wanted`](Self::wanted) until nothing is, then
/// [`take_block`](Self::take_block).
///
/// ```
/// use std::io::Read;
/// use surp::file::{Config, Decoder, Writer};
///
/// let mut writer = Writer::new(Vec::new(), Config::new())?;
/// writer.write("hello")?;
/// let mut source = &writer.finish()?[..];
///
/// let mut decoder = Decoder::new(Config::new());
/// loop {
///     while let Some((_offset, room)) = decoder.wanted()? {
///         let len = source.read(room)?; // Async code awaits here.
///         decoder.received(len);
///     }
///     let Some(block) = decoder.take_block() else { break };
///     assert_eq!(block.deserialize::<&str>()?, ["hello"]);
/// }
/// # Ok::<(), surp::Error>(())
/// ```
pub struct Decoder {
    frames: Frames,
    pub(super) config: Config,
    /// That of the last schema block.
    schema: Option<StoredSchema>,
    unpacker: Unpacker,
    /// A block that was found, and not yet taken.
    ready: Option<(Frame, Compression)>,
    /// The block that was taken, until its bytes make room for more.
    taken: Option<(Frame, Compression)>,
    /// After the block that was taken last, or else where reading starts.
    pub(super) position: Position,
    /// Blocks that end before this record are passed over, until one is taken.
    pub(super) first_record: u64,
    /// Whether to keep a metadata block that comes before any records. Others pass over it.
    pub(super) wants_metadata: bool,
    pub(super) metadata: Option<Metadata>,
}

impl Decoder {
    /// A decoder for a whole file. It wants each byte once, in order.
    #[inline]
    pub fn new(config: Config) -> Self {
        Self::on(Frames::new(), config)
    }

    /// A decoder for the blocks that start within `bytes`, as [`Reader::range`](super::Reader::range)
    /// reads them. It may want bytes at any offset.
    ///
    /// `file_start` is the first 16 bytes of the file, or all that it has. A range that starts at 0
    /// reads those itself, and ignores it.
    ///
    /// ```
    /// # use surp::file::{Config, Decoder, Writer};
    /// # let file = Writer::new(Vec::new(), Config::new())?.finish()?;
    /// let mut decoder = Decoder::range(&file[..16], 1 << 20..2 << 20, Config::new())?;
    /// let (offset, _room) = decoder.wanted()?.unwrap();
    /// assert!(offset < 1 << 20, "it starts by looking back");
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn range(file_start: &[u8], bytes: Range<u64>, config: Config) -> Result<Self> {
        let file_start = &file_start[..file_start.len().min(FILE_HEADER_LEN)];
        if bytes.start > 0 && !bytes.is_empty() {
            header::check_file_kind(file_start)?;
        }
        Ok(Self::on(Frames::in_range(bytes), config))
    }

    #[inline]
    fn on(frames: Frames, config: Config) -> Self {
        let (unpacker, position) = (Unpacker::default(), Position::default());
        Self {
            frames,
            config,
            schema: None,
            unpacker,
            ready: None,
            taken: None,
            position,
            first_record: 0,
            wants_metadata: false,
            metadata: None,
        }
    }

    /// Starts at the record `number`. `block` is one that does not start after it.
    #[inline]
    pub(super) fn at_record(number: u64, block: Option<Frame>, config: Config) -> Self {
        let frames =
            block.map_or_else(|| Frames::in_range(0..u64::MAX), |it| Frames::at_record(number, it));
        Self {
            position: Position::new(number, block),
            first_record: number,
            ..Self::on(frames, config)
        }
    }

    /// Makes the end of the file an `Unfinished` error that is not final.
    #[inline]
    pub(super) fn follow(&mut self) {
        self.frames.follow();
    }

    /// Forgets this file, and follows another from its start.
    #[inline]
    pub(super) fn follow_another(&mut self) {
        let salvage = self.frames.salvage.is_some().then(Default::default);
        *self = Self::at_record(0, None, self.config);
        self.frames.salvage = salvage;
        self.follow();
    }

    /// As [`Reader::salvage`](super::Reader::salvage).
    #[inline]
    #[must_use]
    pub fn salvage(mut self) -> Self {
        self.frames.salvage.get_or_insert_default();
        self
    }

    /// The offset in the file of the bytes that are needed next, and room for them. `None` when a
    /// block is ready, at a clean end, and after an error.
    ///
    /// Asking again changes nothing, so a read that was cancelled loses no bytes.
    #[inline]
    pub fn wanted(&mut self) -> Result<Option<(u64, &mut [u8])>> {
        self.taken = None;
        let error = match self.find_records() {
            Ok(()) => return Ok(None),
            Err(Halt::Failed(error)) => error,
            Err(Halt::CaughtUp) => {
                let message = "the file has no more records yet";
                return Err(error_at(self.frames.checked_len(), ErrorKind::Unfinished, message));
            }
            Err(Halt::Needs(missing)) => match self.frames.window.make_room(missing) {
                Ok(()) => return Ok(Some(self.frames.window.room())),
                Err(error) => error,
            },
        };
        self.stop();
        Err(error)
    }

    /// Takes the first `len` bytes of the room that was wanted. 0 says that the file ends there.
    ///
    /// # Panics
    ///
    /// If `len` is more than was wanted.
    #[inline]
    pub fn received(&mut self, len: usize) {
        self.frames.window.receive(len);
    }

    /// The block that is ready once nothing is wanted. `None` then means that no more will come.
    #[inline]
    pub fn take_block(&mut self) -> Option<Block<'_>> {
        let (frame, _) = *self.taken.insert(self.ready.take()?);
        self.position = Position::new(frame.header.next_link().records, Some(frame));
        self.first_record = 0;
        self.last_block()
    }

    #[inline]
    pub(super) fn last_block(&self) -> Option<Block<'_>> {
        let (frame, compression) = self.taken?;
        let message = self.unpacker.content(frame, self.frames.payload(frame));
        let schema = self.schema.as_ref().filter(|schema| schema.id == frame.header.schema);
        let options = self.config.options_for(frame.header.stored_len as usize, message.len());
        Some(Block {
            frame,
            compression,
            message,
            schema,
            check_ids: self.config.check_ids,
            options,
        })
    }

    /// As [`Reader::damage`](super::Reader::damage).
    #[inline]
    pub fn damage(&self) -> &[Damage] {
        self.frames.salvage.as_ref().map_or(&[], |salvage| &salvage.damage)
    }

    /// As [`Reader::schema_text`](super::Reader::schema_text).
    #[inline]
    pub fn schema_text(&self) -> Option<&str> {
        self.schema.as_ref().map(|schema| schema.text.as_str())
    }

    #[inline]
    pub(super) fn stop(&mut self) {
        self.frames.stop();
    }

    #[inline]
    fn find_records(&mut self) -> Result<(), Halt> {
        while self.ready.is_none()
            && let Some(frame) = self.frames.next(&self.config)?
        {
            let Header { kind, link, count, .. } = frame.header;
            let is_wanted = link.records.saturating_add(count.max(1).into()) > self.first_record;
            if kind == SCHEMA || kind == RECORDS && is_wanted {
                self.open(frame).map_err(|error| error.in_file_at(frame.start))?;
            } else if kind == METADATA && link.records == 0 && self.wants_metadata {
                self.keep_metadata(frame).map_err(|error| error.in_file_at(frame.start))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn keep_metadata(&mut self, frame: Frame) -> Result<()> {
        self.wants_metadata = false;
        // A reader must pass over this kind of block whatever its flags and compression are.
        if frame.header.flags & !ESCAPED != 0 || frame.header.codec != Compression::None as u8 {
            return Ok(());
        }
        let payload = self.frames.payload(frame);
        self.unpacker.unpack(frame, payload)?;
        let mut content = with_capacity(frame.header.content_len as usize)?;
        content.extend_from_slice(self.unpacker.content(frame, payload));
        let schema = frame.header.schema;
        let schema_text =
            self.schema.as_ref().filter(|it| it.id == schema).map(|it| it.text.clone());
        self.metadata = Some(Metadata { content, schema, schema_text });
        Ok(())
    }

    #[inline]
    fn open(&mut self, frame: Frame) -> Result<()> {
        let payload = self.frames.payload(frame);
        let compression = self.unpacker.unpack(frame, payload)?;
        if frame.header.kind == RECORDS {
            self.ready = Some((frame, compression));
            return Ok(());
        }
        let text = str::from_utf8(self.unpacker.content(frame, payload))
            .ok()
            .filter(|text| header::schema_id(text.as_bytes()) == frame.header.schema)
            .ok_or_else(|| Error::new(ErrorKind::Malformed, "a schema block is not valid"))?;
        self.schema.get_or_insert_default().set(frame.header.schema, text)
    }
}

impl fmt::Debug for Decoder {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder")
            .field("offset", &self.frames.window.offset)
            .finish_non_exhaustive()
    }
}
