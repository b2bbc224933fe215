//! The bytes of a reader that are being looked at, and where in the file they are.

use std::io::{self, Read, Seek, SeekFrom};
use std::vec::Vec;

use super::mark::{self, MARK};

/// How many bytes a search for a mark reads at a time.
const SEARCH_STEP: usize = 16 << 10;
/// Past this, the buffer grows with the bytes received, not the bytes claimed.
const MAX_RESERVE: usize = 1 << 20;

pub(super) struct Window<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    /// Where `buffer[start]` is in the file.
    offset: u64,
}

impl<R> Window<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new(), start: 0, offset: 0 }
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// Moves past `len` bytes that were peeked at.
    pub(super) fn advance(&mut self, len: usize) {
        self.start += len;
        self.offset += len as u64;
    }

    /// The `len` bytes just moved past. They stay until the next peek.
    pub(super) fn behind(&self, len: usize) -> &[u8] {
        &self.buffer[self.start - len..self.start]
    }
}

impl<R: Read> Window<R> {
    /// The next `len` bytes, or all that are left. No more is read, so a pipe does not block.
    pub(super) fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        let held = self.buffer.len() - self.start;
        if held < len {
            // Moving no more bytes than were passed keeps the total linear.
            if held <= self.start {
                self.buffer.drain(..self.start);
                self.start = 0;
            }
            self.buffer.reserve((len - held).min(MAX_RESERVE));
            self.reader.by_ref().take((len - held) as u64).read_to_end(&mut self.buffer)?;
        }
        let ahead = &self.buffer[self.start..];
        Ok(&ahead[..len.min(ahead.len())])
    }

    /// Moves to the next mark, and says whether there is one before `limit`.
    pub(super) fn advance_to_mark(&mut self, limit: u64) -> io::Result<bool> {
        while self.offset < limit {
            let ahead = self.peek(SEARCH_STEP)?;
            match (mark::find(ahead), ahead.len()) {
                (Some(found), _) => {
                    self.advance(found);
                    return Ok(self.offset < limit);
                }
                (None, SEARCH_STEP) => self.advance(SEARCH_STEP - (MARK.len() - 1)),
                (None, rest) => {
                    self.advance(rest);
                    break;
                }
            }
        }
        Ok(false)
    }
}

impl<R: Seek> Window<R> {
    pub(super) fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.reader.seek(SeekFrom::Start(offset))?;
        self.buffer.clear();
        (self.start, self.offset) = (0, offset);
        Ok(())
    }
}
