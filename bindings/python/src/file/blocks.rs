//! The part of reading a file that needs no GIL: input, checksums, decompression and columns.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use surp::file::{Compression, Config, Damage, Reader};
use surp::{ErrorKind, Mode, Options, Schema, Value};

use super::schemas::Schemas;

/// The length of a block's header.
const HEADER_LEN: u64 = 64;
/// How much may be read in search of one block before signals get their turn.
const BYTES_BETWEEN_PAUSES: usize = 16 << 20;

pub(super) struct Blocks {
    reader: Reader<Source>,
    /// A second handle to a regular file, and its length when it was opened.
    opened: Option<(File, u64)>,
    schemas: Schemas,
}

pub(super) struct Block {
    pub(super) content: Content,
    pub(super) numbers: Range<u64>,
    pub(super) options: Options,
    start: u64,
    is_plain: bool,
}

pub(super) enum Content {
    Message(Vec<u8>),
    /// The schema is missing only if it was lost to damage.
    Trees(Vec<Value>, Option<Arc<Schema>>),
}

pub(super) enum Next {
    Block(Block),
    /// Nothing yet: look at signals, and ask again.
    Pause,
    End,
}

impl Blocks {
    pub(super) fn open(path: &Path, config: Config, salvage: bool) -> surp::Result<Self> {
        let source = Source { file: File::open(path)?, since_pause: 0 };
        let metadata = source.file.metadata()?;
        // A range copes with a file that is being appended to, but a pipe cannot seek.
        let (opened, reader) = match metadata.is_file() {
            true => (
                Some((source.file.try_clone()?, metadata.len())),
                Reader::range(source, 0..u64::MAX, config)?,
            ),
            false => (None, Reader::new(source, config)),
        };
        let reader = if salvage { reader.salvage() } else { reader };
        Ok(Self { reader, opened, schemas: Schemas::new(config) })
    }

    /// A file that ends early has simply ended if that is allowed, or if it is still being written.
    pub(super) fn next(&mut self, allows_unfinished: bool) -> surp::Result<Next> {
        let block = match self.reader.next_block() {
            Ok(Some(block)) => block,
            Ok(None) => return Ok(Next::End),
            Err(error) if is_pause(&error) => return Ok(Next::Pause),
            Err(error) if is_early_end(&error) => {
                let is_end = allows_unfinished || self.is_being_written();
                return if is_end { Ok(Next::End) } else { Err(error) };
            }
            Err(error) => return Err(error),
        };
        let content = match (block.mode(), block.schema_text()) {
            (Mode::SelfDescribing, _) => Content::Message(block.message().to_vec()),
            (_, None) => Content::Trees(block.decode()?, None),
            (_, Some(text)) => {
                let schema = self.schemas.of(text, self.opened.as_ref().map(|opened| &opened.0))?;
                Content::Trees(block.decode_with_schema(&schema)?, Some(schema))
            }
        };
        let Range { start, end } = block.byte_range();
        let is_plain = block.compression() == Compression::None
            && end - start == HEADER_LEN + block.message().len() as u64;
        let (numbers, options) = (block.record_range(), block.options());
        Ok(Next::Block(Block { content, numbers, options, start, is_plain }))
    }

    /// Its writer holds the lock, or has added to it since it was opened.
    fn is_being_written(&self) -> bool {
        self.opened.as_ref().is_some_and(|(file, len)| {
            surp::file::is_locked(file) || file.metadata().is_ok_and(|now| now.len() > *len)
        })
    }

    pub(super) fn schema_text(&self) -> Option<&str> {
        self.reader.schema_text().map(|text| self.schemas.renamed(text))
    }

    pub(super) fn damage(&self) -> &[Damage] {
        self.reader.damage()
    }
}

impl Block {
    /// Where an offset in the block's message is in the file, or else where the block is.
    pub(super) fn locate(&self, offset: Option<u64>) -> u64 {
        match (offset, &self.content) {
            (Some(offset), Content::Message(_)) if self.is_plain => {
                self.start + HEADER_LEN + offset
            }
            _ => self.start,
        }
    }
}

pub(super) fn is_early_end(error: &surp::Error) -> bool {
    matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::Truncated)
}

/// A file that gives `WouldBlock` after a signal, and now and then. That is the one error after
/// which Surp's reader both returns and can go on.
struct Source {
    file: File,
    since_pause: usize,
}

fn is_pause(error: &surp::Error) -> bool {
    let source = std::error::Error::source(error).and_then(|it| it.downcast_ref::<io::Error>());
    source.is_some_and(|source| source.kind() == io::ErrorKind::WouldBlock)
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since_pause >= BYTES_BETWEEN_PAUSES {
            self.since_pause = 0;
            return Err(io::ErrorKind::WouldBlock.into());
        }
        match self.file.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                Err(io::ErrorKind::WouldBlock.into())
            }
            result => result.inspect(|len| self.since_pause += len),
        }
    }
}

impl Seek for Source {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
