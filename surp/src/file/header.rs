//! The fixed headers of a file and of its blocks. `docs/format.md` is the authority.

use core::fmt::Display;
use core::ops::Range;

use twox_hash::XxHash3_64;

use super::compression::Compression;
use super::mark::{self, MARK};
use crate::wire::header::FILE_START;
use crate::{Error, ErrorKind, Mode, Result};

/// The bytes that every Surp file starts with, in every version.
pub const MAGIC: [u8; 6] = [FILE_START, b'S', b'U', b'R', b'P', b'\n'];
const VERSION: u16 = 1;
pub(super) const FILE_HEADER_LEN: usize = 16;
pub(super) const HEADER_LEN: usize = 64;

/// The kinds of block.
pub(super) const RECORDS: u8 = 1;
pub(super) const SCHEMA: u8 = 2;
pub(super) const END: u8 = 3;
/// Earlier releases skip this kind.
pub(super) const METADATA: u8 = 0x81;
/// Later kinds from here on are skipped by a reader that does not know them.
const FIRST_OPTIONAL: u8 = 0x80;

/// The one flag: the payload held a sync mark, and is escaped.
pub(super) const ESCAPED: u16 = 1;

/// The schema id in a self-describing file.
pub(super) const NO_SCHEMA: u64 = 0;

#[inline]
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

#[inline]
pub(super) fn schema_id(text: &[u8]) -> u64 {
    checksum(text) | 1
}

/// Ends `header` with the checksum of the rest of it.
fn seal<const N: usize>(mut header: [u8; N]) -> [u8; N] {
    let (fields, sum) = header.split_at_mut(N - 8);
    sum.copy_from_slice(&checksum(fields).to_le_bytes());
    header
}

fn field<const N: usize>(header: &[u8], at: usize) -> [u8; N] {
    core::array::from_fn(|index| header[at + index])
}

#[inline]
pub(super) fn file_header() -> [u8; FILE_HEADER_LEN] {
    let mut header = [0; FILE_HEADER_LEN];
    header[..6].copy_from_slice(&MAGIC);
    header[6..8].copy_from_slice(&VERSION.to_le_bytes());
    seal(header)
}

/// Checks `start`, which is a file's first [`FILE_HEADER_LEN`] bytes or all that it has.
#[inline]
pub(super) fn check_file_header(start: &[u8]) -> Result<()> {
    let expected = file_header();
    let wrong_bytes = start.iter().zip(expected).filter(|&(&found, byte)| found != byte).count();
    let (kind, message) = match start.first_chunk::<FILE_HEADER_LEN>() {
        Some(_) if wrong_bytes == 0 => return Ok(()),
        None if start.is_empty() => (ErrorKind::Truncated, "the file is empty"),
        None if wrong_bytes == 0 => (ErrorKind::Truncated, "the file is cut short in its header"),
        Some(&header) if header.starts_with(&MAGIC) && seal(header) == header => {
            let message = format_args!(
                "this is file version {}, and this release of Surp reads version {VERSION}",
                u16::from_le_bytes(field(&header, 6))
            );
            return Err(error_at(0, ErrorKind::UnsupportedVersion, message));
        }
        Some(header) if header.starts_with(&MAGIC) || wrong_bytes <= FILE_HEADER_LEN / 2 => {
            (ErrorKind::Corrupt, "the file's header is damaged")
        }
        _ if Mode::of(start).is_ok() => {
            (ErrorKind::NotSurp, "this looks like a bare message, not a Surp file")
        }
        _ => (ErrorKind::NotSurp, "this is not a Surp file"),
    };
    Err(error_at(0, kind, message))
}

/// Like [`check_file_header`], but leaves damage for a reader that starts there to report.
#[inline]
pub(super) fn check_file_kind(start: &[u8]) -> Result<()> {
    check_file_header(start).or_else(|error| match error.kind() {
        ErrorKind::NotSurp | ErrorKind::UnsupportedVersion => Err(error),
        _ => Ok(()),
    })
}

/// What a block says of the blocks before it, so that none can go missing or move unseen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Link {
    /// How many records they hold.
    pub(super) records: u64,
    /// The checksum of the last one's header.
    pub(super) checksum: u64,
}

impl Link {
    /// The link of the first block.
    #[inline]
    pub(super) fn first() -> Self {
        Self { records: 0, checksum: u64::from_le_bytes(field(&file_header(), 8)) }
    }
}

/// A block's header, and where in the file it is.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) start: u64,
    pub(super) header: Header,
}

impl Frame {
    #[inline]
    pub(super) fn end(self) -> u64 {
        self.start + self.header.block_len()
    }

    #[inline]
    pub(super) fn payload(self) -> Range<u64> {
        self.start + HEADER_LEN as u64..self.end()
    }
}

/// The sound headers in `chunk`, which is at `offset` in its file.
#[inline]
pub(super) fn frames(chunk: &[u8], offset: u64) -> impl Iterator<Item = Frame> {
    mark::find_all(chunk).filter_map(move |at| frame_at(chunk, offset, at))
}

/// Like [`frames`], from the last to the first.
#[inline]
pub(super) fn frames_backwards(chunk: &[u8], offset: u64) -> impl Iterator<Item = Frame> {
    mark::find_backwards(chunk).filter_map(move |at| frame_at(chunk, offset, at))
}

#[inline]
fn frame_at(chunk: &[u8], offset: u64, at: usize) -> Option<Frame> {
    Header::parse(&chunk[at..]).map(|header| Frame { start: offset + at as u64, header })
}

#[inline]
pub(super) fn starts_like_end_mark(bytes: &[u8]) -> bool {
    bytes.strip_prefix(&MARK).is_some_and(|rest| rest.starts_with(&[END]))
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) kind: u8,
    pub(super) codec: u8,
    pub(super) flags: u16,
    /// The payload's length in the file.
    pub(super) stored_len: u32,
    /// Its length once unescaped and decompressed.
    pub(super) content_len: u32,
    pub(super) count: u32,
    pub(super) schema: u64,
    pub(super) link: Link,
    pub(super) payload_checksum: u64,
}

impl Header {
    #[inline]
    pub(super) fn to_bytes(self) -> [u8; HEADER_LEN] {
        let mut bytes = [0; HEADER_LEN];
        bytes[..8].copy_from_slice(&MARK);
        (bytes[8], bytes[9]) = (self.kind, self.codec);
        bytes[10..12].copy_from_slice(&self.flags.to_le_bytes());
        bytes[12..16].copy_from_slice(&self.stored_len.to_le_bytes());
        bytes[16..20].copy_from_slice(&self.content_len.to_le_bytes());
        bytes[20..24].copy_from_slice(&self.count.to_le_bytes());
        bytes[24..32].copy_from_slice(&self.schema.to_le_bytes());
        bytes[32..40].copy_from_slice(&self.link.records.to_le_bytes());
        bytes[40..48].copy_from_slice(&self.link.checksum.to_le_bytes());
        bytes[48..56].copy_from_slice(&self.payload_checksum.to_le_bytes());
        seal(bytes)
    }

    /// The header that `bytes` start with, if it is all there and passes its checksum.
    #[inline]
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes: &[u8; HEADER_LEN] = bytes.first_chunk()?;
        let (short, long) =
            (|at| u32::from_le_bytes(field(bytes, at)), |at| u64::from_le_bytes(field(bytes, at)));
        (bytes.starts_with(&MARK) && seal(*bytes) == *bytes).then(|| Self {
            kind: bytes[8],
            codec: bytes[9],
            flags: u16::from_le_bytes(field(bytes, 10)),
            stored_len: short(12),
            content_len: short(16),
            count: short(20),
            schema: long(24),
            link: Link { records: long(32), checksum: long(40) },
            payload_checksum: long(48),
        })
    }

    /// The link that the next block must have.
    #[inline]
    pub(super) fn next_link(self) -> Link {
        Link {
            records: self.link.records.saturating_add(self.count.into()),
            checksum: u64::from_le_bytes(field(&self.to_bytes(), 56)),
        }
    }

    /// The length of the whole block in the file.
    #[inline]
    pub(super) fn block_len(self) -> u64 {
        HEADER_LEN as u64 + u64::from(self.stored_len)
    }

    #[inline]
    pub(super) fn mode(self) -> Mode {
        if self.schema == NO_SCHEMA { Mode::SelfDescribing } else { Mode::Schema }
    }

    #[inline]
    pub(super) fn compression(self) -> Result<Compression> {
        let known = Compression::BY_NUMBER.get(usize::from(self.codec));
        known.copied().ok_or_else(|| unknown("compression", self.codec.into()))
    }

    /// Refuses a sound header that needs a later release.
    #[inline]
    pub(super) fn check_known(self) -> Result<()> {
        match self.kind {
            RECORDS | SCHEMA | END if self.flags & !ESCAPED != 0 => {
                Err(unknown("flags", self.flags))
            }
            RECORDS | SCHEMA | END => self.compression().map(drop),
            FIRST_OPTIONAL.. => Ok(()),
            kind => Err(unknown("kind", kind.into())),
        }
    }

    /// Whether the numbers are ones that a writer could have given.
    #[inline]
    pub(super) fn is_consistent(self) -> bool {
        u64::from(self.stored_len) <= mark::escaped_bound(self.content_len)
            && (self.kind == RECORDS || self.count == 0)
            && (self.kind != END || self.content_len == 0)
            && self.link.records.checked_add(self.count.into()).is_some()
    }

    #[inline]
    pub(super) fn matches(self, payload: &[u8]) -> bool {
        // Looking for a mark first keeps salvage linear when damaged blocks claim to overlap.
        mark::find(payload).is_none() && checksum(payload) == self.payload_checksum
    }
}

#[cold]
pub(super) fn error_at(offset: u64, kind: ErrorKind, message: impl Display) -> Error {
    Error::new(kind, message).in_file_at(offset)
}

#[cold]
fn unknown(what: &str, number: u16) -> Error {
    let message =
        format_args!("this release of Surp does not know blocks with {what} {number:#04x}");
    Error::new(ErrorKind::UnsupportedVersion, message)
}
