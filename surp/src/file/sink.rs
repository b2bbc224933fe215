//! Turns messages into linked, checksummed blocks on a writer.

use std::fs::File;
use std::io::{self, Write};
use std::vec::Vec;

use super::header::{self, END, ESCAPED, Header, Link, NO_SCHEMA, RECORDS, SCHEMA};
use super::lock::Lock;
use super::{Compression, mark};
use crate::{Error, ErrorKind, Result};

/// A schema recurs after this many times its own size, so that damage to one copy does not cost
/// the names for the rest of a long file.
const SCHEMA_SPACING: u64 = 1000;

pub(super) struct Sink<W> {
    /// `None` once finished, or after a failure: nothing may follow a block that is torn.
    out: Option<(W, Option<Lock>)>,
    link: Link,
    schema: u64,
    bytes_since_schema: u64,
    packed: Vec<u8>,
}

impl<W: Write> Sink<W> {
    /// Starts a file.
    pub(super) fn new(mut out: W) -> Result<Self> {
        out.write_all(&header::file_header())?;
        Ok(Self::resume(out, None, Link::first(), NO_SCHEMA))
    }

    /// Continues a file whose last block leads to `link`.
    pub(super) fn resume(out: W, lock: Option<Lock>, link: Link, schema: u64) -> Self {
        Self { out: Some((out, lock)), link, schema, bytes_since_schema: 0, packed: Vec::new() }
    }

    /// How many records the blocks so far hold.
    pub(super) fn records(&self) -> u64 {
        self.link.records
    }

    /// Labels the blocks that follow with the schema `id`, and writes its `text` if that is due.
    pub(super) fn use_schema(&mut self, id: u64, text: Option<&str>) -> Result<()> {
        let is_new = core::mem::replace(&mut self.schema, id) != id;
        let Some(text) = text else { return Ok(()) };
        let block_len = (header::HEADER_LEN + text.len()) as u64;
        if is_new || self.bytes_since_schema > SCHEMA_SPACING * block_len {
            self.write_block(SCHEMA, 0, text.as_bytes(), Compression::None)?;
            self.bytes_since_schema = 0;
        }
        Ok(())
    }

    pub(super) fn write_records(
        &mut self,
        count: usize,
        message: &[u8],
        compression: Compression,
    ) -> Result<()> {
        self.write_block(RECORDS, count, message, compression)
    }

    fn write_block(
        &mut self,
        kind: u8,
        count: usize,
        content: &[u8],
        compression: Compression,
    ) -> Result<()> {
        let shrinks = compression.codec()?.is_some_and(|codec| {
            (codec.compress)(content, &mut self.packed).is_some()
                && self.packed.len() < content.len()
        });
        let (compression, payload) =
            if shrinks { (compression, &*self.packed) } else { (Compression::None, content) };
        let escaped = mark::find(payload).map(|_| mark::escape(payload));
        let payload = escaped.as_deref().unwrap_or(payload);

        // `Config::max_block_size` keeps these numbers within 32 bits.
        let header = Header {
            kind,
            codec: compression.number(),
            flags: if escaped.is_some() { ESCAPED } else { 0 },
            stored_len: payload.len() as u32,
            content_len: content.len() as u32,
            count: count as u32,
            schema: self.schema,
            link: self.link,
            payload_checksum: header::checksum(payload),
        };
        attempt(&mut self.out, |out| {
            out.write_all(&header.to_bytes())?;
            out.write_all(payload)
        })?;
        self.link = header.next_link();
        self.bytes_since_schema += header.block_len();
        Ok(())
    }

    #[inline]
    pub(super) fn check_open(&self) -> Result<()> {
        if self.out.is_some() { Ok(()) } else { Err(closed()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        attempt(&mut self.out, W::flush)
    }

    /// Writes the end mark, and gives the writer back.
    pub(super) fn finish(&mut self) -> Result<W> {
        self.write_block(END, 0, &[], Compression::None)?;
        self.flush()?;
        self.out.take().map(|(out, _lock)| out).ok_or_else(closed)
    }
}

impl Sink<File> {
    /// A failed sync may have dropped data that a later one would not report, so it is final too.
    pub(super) fn sync(&mut self) -> Result<()> {
        attempt(&mut self.out, |file| file.sync_data())
    }
}

/// Runs `step` on the writer in `slot`, and leaves the slot empty if it fails or panics.
fn attempt<W>(
    slot: &mut Option<(W, Option<Lock>)>,
    step: impl FnOnce(&mut W) -> io::Result<()>,
) -> Result<()> {
    let (mut out, lock) = slot.take().ok_or_else(closed)?;
    step(&mut out)?;
    *slot = Some((out, lock));
    Ok(())
}

#[cold]
fn closed() -> Error {
    let message = "an earlier write to this file failed; open it again with `append` to go on";
    Error::new(ErrorKind::Io, message)
}
