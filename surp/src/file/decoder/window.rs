//! The bytes of a file that are being looked at, and where in the file they are.

use core::ops::Range;
use std::vec::Vec;

use crate::file::header::{HEADER_LEN, Header};
use crate::file::mark::{self, MARK, SEARCH_STEP};
use crate::{Error, Result};

/// Past this, the buffer grows with the bytes received, not the bytes claimed.
const MAX_RESERVE: usize = 1 << 20;

/// Why a step stopped. It has then changed nothing that a second try would change again.
pub(super) enum Halt {
    Needs(usize),
    /// A file that is followed has no more for now.
    CaughtUp,
    Failed(Error),
}

impl From<Error> for Halt {
    #[inline]
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Default)]
pub(super) struct Window {
    buffer: Vec<u8>,
    /// The part of `buffer` that was received and not yet passed.
    held: Range<usize>,
    /// Where that part is in the file.
    pub(super) offset: u64,
    /// How many bytes may follow that part.
    room: usize,
    is_at_end: bool,
    /// Where the last read ended that did not fill its room.
    pub(super) last_pause: u64,
}

impl Window {
    /// Makes room for some or all of the `missing` bytes.
    #[inline]
    pub(super) fn make_room(&mut self, missing: usize) -> Result<()> {
        let held_len = self.held.len();
        // Moving no more bytes than were passed keeps the total linear.
        if held_len <= self.held.start {
            self.buffer.copy_within(self.held.clone(), 0);
            self.held = 0..held_len;
        }
        let end = self.held.end + missing.min(held_len.max(MAX_RESERVE));
        if end > self.buffer.len() {
            self.buffer.try_reserve(end - self.buffer.len()).map_err(Error::out_of_memory)?;
            self.buffer.resize(end, 0);
        }
        self.room = end - self.held.end;
        Ok(())
    }

    /// The offset in the file of the first byte that is not held, and the room for it.
    #[inline]
    pub(super) fn room(&mut self) -> (u64, &mut [u8]) {
        (self.offset + self.held.len() as u64, &mut self.buffer[self.held.end..][..self.room])
    }

    #[inline]
    pub(super) fn receive(&mut self, len: usize) {
        assert!(len <= self.room, "received more bytes than were wanted");
        self.held.end += len;
        self.is_at_end = len == 0;
        if len < core::mem::take(&mut self.room) {
            self.last_pause = self.offset + self.held.len() as u64;
        }
    }

    /// The next `len` bytes, or all that are left. No more is asked for, so a pipe does not block.
    #[inline]
    pub(super) fn peek(&self, len: usize) -> Result<&[u8], Halt> {
        let held = &self.buffer[self.held.clone()];
        match held.get(..len) {
            None if !self.is_at_end => Err(Halt::Needs(len - held.len())),
            ahead => Ok(ahead.unwrap_or(held)),
        }
    }

    /// Moves past `len` bytes that were peeked at.
    #[inline]
    pub(super) fn advance(&mut self, len: usize) {
        self.held.start += len;
        self.offset += len as u64;
    }

    /// The `len` bytes just moved past. They stay until room is made.
    #[inline]
    pub(super) fn behind(&self, len: usize) -> &[u8] {
        &self.buffer[self.held.start - len..self.held.start]
    }

    /// Forgets what is held, and goes on from `offset`.
    #[inline]
    pub(super) fn jump(&mut self, offset: u64) {
        (self.held, self.offset, self.is_at_end) = (0..0, offset, false);
    }

    /// Moves to the next sound header, or else to `limit` or the end of the file.
    #[inline]
    pub(super) fn advance_to_header(&mut self, limit: u64) -> Result<Option<Header>, Halt> {
        while self.offset < limit && !(self.is_at_end && self.held.is_empty()) {
            let held = &self.buffer[self.held.clone()];
            let passed = match mark::find(held) {
                Some(0) => match Header::parse(self.peek(HEADER_LEN)?) {
                    None => MARK.len(),
                    header => return Ok(header),
                },
                Some(found) => found,
                None if self.is_at_end => held.len(),
                None if held.len() < MARK.len() => return Err(Halt::Needs(SEARCH_STEP)),
                None => held.len() - (MARK.len() - 1),
            };
            self.advance((passed as u64).min(limit - self.offset) as usize);
        }
        Ok(None)
    }
}
