//! Messages in, linked and checksummed blocks out, with no I/O.

use core::fmt;
use std::string::{String, ToString};
use std::vec::Vec;

use super::compression::Compression;
use super::config::Config;
use super::header::{
    self, END, ESCAPED, HEADER_LEN, Header, Link, METADATA, NO_SCHEMA, RECORDS, SCHEMA,
};
use super::{footprint, mark};
use crate::wire::header::open_whole;
use crate::wire::limits::reserve;
use crate::{Error, ErrorKind, Mode, Result, Schema};

/// A schema recurs after this many times its own size, so that damage to one copy does not cost
/// the names for the rest of a long file.
const SCHEMA_SPACING: u64 = 1000;

/// Turns lists of records into a file's bytes, and leaves the writing to you.
///
/// It is the core of both writers, for async code and other destinations that are no `Write`.
///
/// ```
/// use surp::Schema;
/// use surp::file::{Config, Encoder, Reader};
///
/// let mut encoder = Encoder::new(Some(&Schema::of::<u32>()), Config::new())?;
/// let mut file = Vec::new();
/// for records in [[1u32, 2], [3, 4]] {
///     for bytes in encoder.block(&surp::encode(&records)?, records.len())? {
///         file.extend(bytes); // Async code awaits here.
///     }
/// }
/// file.extend(encoder.finish());
///
/// let records = Reader::new(&file[..], Config::new()).decode::<u32>();
/// assert_eq!(records.collect::<surp::Result<Vec<_>>>()?, [1, 2, 3, 4]);
/// # Ok::<(), surp::Error>(())
/// ```
pub struct Encoder {
    chain: Chain,
    config: Config,
    /// The id and text of the records' schema.
    schema: Option<(u64, String)>,
}

impl Encoder {
    /// Starts a file. `schema` describes one record in schema mode, and `None` makes the file
    /// self-describing.
    #[inline]
    pub fn new(schema: Option<&Schema>, config: Config) -> Result<Self> {
        let schema = schema.map(Schema::to_string).map(|it| (header::schema_id(it.as_bytes()), it));
        config.compression.codec()?;
        let mut chain = Chain::new();
        if let Some((id, text)) = &schema {
            config.check_block_size(text.len())?;
            chain.use_schema(*id, Some(text));
        }
        Ok(Self { chain, config, schema })
    }

    /// Like [`new`](Self::new), and stores `metadata` before the records, for
    /// [`Reader::metadata`](super::Reader::metadata). Surp gives these bytes no meaning, so start
    /// them with something by which your program knows its own.
    #[inline]
    pub fn with_metadata(schema: Option<&Schema>, metadata: &[u8], config: Config) -> Result<Self> {
        config.check_block_size(metadata.len())?;
        let mut encoder = Self::new(schema, config)?;
        encoder.chain.metadata(metadata)?;
        Ok(encoder)
    }

    /// Makes a block of `message`, a list of `count` records, and gives the next bytes of the file
    /// in two parts. After an error the encoder can go on.
    ///
    /// The message's mode and length are checked. Its content is not: readers refuse a block whose
    /// count is wrong.
    #[inline]
    pub fn block<'a>(&'a mut self, message: &'a [u8], count: usize) -> Result<[&'a [u8]; 2]> {
        let mode = if self.schema.is_some() { Mode::Schema } else { Mode::SelfDescribing };
        open_whole(message, mode)?;
        self.config.check_block_size(message.len())?;
        if u32::try_from(count).is_err() {
            return Err(Error::new(ErrorKind::InvalidLength, "a block's count must fit 32 bits"));
        }
        if let Some((id, text)) = &self.schema {
            self.chain.use_schema(*id, Some(text));
        }
        self.chain.records(count, message, &self.config)
    }

    /// The last bytes of the file, with its end mark.
    #[inline]
    #[must_use]
    pub fn finish(mut self) -> Vec<u8> {
        self.chain.end().into()
    }
}

impl fmt::Debug for Encoder {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("records", &self.chain.link.records).finish_non_exhaustive()
    }
}

/// The blocks of one file, each linked to the one before.
pub(super) struct Chain {
    pub(super) link: Link,
    pub(super) schema: u64,
    pub(super) bytes_since_schema: u64,
    /// Headers and schemas, of which the first `handed_out` bytes are done with.
    queue: Vec<u8>,
    handed_out: usize,
    /// The last payload, unless it was stored as it is.
    packed: Vec<u8>,
}

impl Chain {
    /// Starts a file.
    #[inline]
    pub(super) fn new() -> Self {
        Self { queue: header::file_header().into(), ..Self::after(None) }
    }

    /// Continues a file after its `last` block, or else after its header.
    #[inline]
    pub(super) fn after(last: Option<Header>) -> Self {
        Self {
            link: last.map_or(Link::first(), Header::next_link),
            schema: last.map_or(NO_SCHEMA, |last| last.schema),
            bytes_since_schema: u64::MAX,
            queue: Vec::new(),
            handed_out: 0,
            packed: Vec::new(),
        }
    }

    /// Labels the blocks that follow with the schema `id`, and queues its `text` if that is due.
    #[inline]
    pub(super) fn use_schema(&mut self, id: u64, text: Option<&str>) {
        if core::mem::replace(&mut self.schema, id) != id {
            self.bytes_since_schema = u64::MAX;
        }
        if let Some(text) = text.map(str::as_bytes)
            && self.bytes_since_schema > SCHEMA_SPACING * (HEADER_LEN + text.len()) as u64
        {
            // Text is UTF-8, so it cannot hold a mark.
            self.push(self.header(SCHEMA, text));
            self.queue.extend_from_slice(text);
        }
    }

    /// Queues a block of metadata.
    #[inline]
    pub(super) fn metadata(&mut self, content: &[u8]) -> Result<()> {
        let escaped = mark::find(content).map(|_| mark::escape(content)).transpose()?;
        let payload = escaped.as_deref().unwrap_or(content);
        reserve(&mut self.queue, HEADER_LEN + payload.len())?;
        self.push(Header {
            flags: if escaped.is_some() { ESCAPED } else { 0 },
            content_len: content.len() as u32,
            ..self.header(METADATA, payload)
        });
        self.queue.extend_from_slice(payload);
        Ok(())
    }

    /// What is queued, and then a block of `count` records.
    #[inline]
    pub(super) fn records<'a>(
        &'a mut self,
        count: usize,
        message: &'a [u8],
        config: &Config,
    ) -> Result<[&'a [u8]; 2]> {
        let compression = config.compression;
        let shrinks = compression.codec()?.is_some_and(|codec| {
            (codec.compress)(message, &mut self.packed).is_some()
                && self.packed.len() < message.len()
                && footprint::fits(message, self.packed.len(), config)
        });
        let unescaped = if shrinks { &self.packed } else { message };
        let needs_escape = mark::find(unescaped).is_some();
        if needs_escape {
            self.packed = mark::escape(unescaped)?;
        }
        let is_packed = shrinks || needs_escape;
        self.push(Header {
            codec: if shrinks { compression } else { Compression::None } as u8,
            flags: if needs_escape { ESCAPED } else { 0 },
            content_len: message.len() as u32,
            count: count as u32,
            ..self.header(RECORDS, if is_packed { &self.packed } else { message })
        });
        self.handed_out = self.queue.len();
        Ok([&self.queue, if is_packed { &self.packed } else { message }])
    }

    /// What is queued, and then the end mark.
    #[inline]
    pub(super) fn end(&mut self) -> &[u8] {
        self.push(self.header(END, &[]));
        self.take_queue()
    }

    #[inline]
    pub(super) fn take_queue(&mut self) -> &[u8] {
        let start = core::mem::replace(&mut self.handed_out, self.queue.len());
        &self.queue[start..]
    }

    /// Queues `header` as the next block's, with the link that it needs there.
    #[inline]
    pub(super) fn push(&mut self, header: Header) {
        let header = Header { link: self.link, ..header };
        self.queue.drain(..core::mem::take(&mut self.handed_out));
        self.queue.extend(header.to_bytes());
        self.use_schema(header.schema, None);
        self.link = header.next_link();
        self.bytes_since_schema = match header.kind {
            SCHEMA => 0,
            _ => self.bytes_since_schema.saturating_add(header.block_len()),
        };
    }

    /// For a plain payload. `Config::max_block_size` keeps its length within 32 bits.
    #[inline]
    fn header(&self, kind: u8, payload: &[u8]) -> Header {
        Header {
            kind,
            codec: Compression::None as u8,
            flags: 0,
            stored_len: payload.len() as u32,
            content_len: payload.len() as u32,
            count: 0,
            schema: self.schema,
            link: self.link,
            payload_checksum: header::checksum(payload),
        }
    }
}
