//! Finds a file's sound blocks: checks their checksums and their order, and passes over damage.

use core::ops::Range;
use std::collections::HashSet;
use std::io::{Read, Seek};
use std::string::ToString;
use std::vec::Vec;

use super::header::{self, END, FILE_HEADER_LEN, HEADER_LEN, Header, Link};
use super::mark::MARK;
use super::window::Window;
use super::{Config, Damage, error_at, placed_at};
use crate::{Error, ErrorKind, Result};

/// A block that passed its checks.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) start: u64,
    pub(super) header: Header,
}

pub(super) struct Frames<R> {
    window: Window<R>,
    /// Blocks that start here or later belong to another reader.
    limit: u64,
    place: Place,
    /// What the next block must link to, if that is known.
    link: Option<Link>,
    /// The number after that of the last record so far.
    next_record: u64,
    salvage: Option<Salvage>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    FileStart,
    /// Anywhere in a file, at the start of a range.
    Adrift,
    BlockStart,
    AfterEndMark,
    Done,
}

#[derive(Default)]
struct Salvage {
    damage: Vec<Damage>,
    /// Whether the last damage runs on until the next sound block.
    is_in_damage: bool,
    /// The header checksums of the blocks so far, so that a repeated one is read once.
    seen: HashSet<u64>,
}

impl<R> Frames<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            window: Window::new(reader),
            limit: u64::MAX,
            place: Place::FileStart,
            link: Some(Link::first()),
            next_record: 0,
            salvage: None,
        }
    }

    pub(super) fn start_salvaging(&mut self) {
        self.salvage.get_or_insert_default();
    }

    pub(super) fn damage(&self) -> &[Damage] {
        self.salvage.as_ref().map_or(&[], |salvage| &salvage.damage)
    }

    pub(super) fn offset(&self) -> u64 {
        self.window.offset()
    }

    /// The payload of the frame that was found last.
    pub(super) fn payload(&self, frame: Frame) -> &[u8] {
        self.window.behind(frame.header.stored_len as usize)
    }

    pub(super) fn stop(&mut self) {
        self.place = Place::Done;
    }
}

impl<R: Read + Seek> Frames<R> {
    pub(super) fn in_range(reader: R, range: Range<u64>) -> Result<Self> {
        let mut frames = Self { limit: range.end, ..Self::new(reader) };
        frames.window.seek(0)?;
        if range.is_empty() {
            frames.stop();
        } else if range.start > 0 {
            // Damage to the file's header is for the first range to report.
            match header::check_file_header(frames.window.peek(FILE_HEADER_LEN)?) {
                Err(error) if !is_damage(&error) || error.kind() == ErrorKind::NotSurp => {
                    return Err(error);
                }
                _ => frames.window.seek(range.start)?,
            }
            (frames.place, frames.link) = (Place::Adrift, None);
        }
        Ok(frames)
    }
}

impl<R: Read> Frames<R> {
    pub(super) fn next(&mut self, config: &Config) -> Result<Option<Frame>> {
        while self.place != Place::Done {
            let start = self.window.offset();
            match self.step(config) {
                Ok(None) => {}
                Err(error) if self.salvage.is_some() && is_damage(&error) => {
                    self.pass_over(start, &error)?
                }
                found => return found,
            }
        }
        Ok(None)
    }

    /// Moves on by one part of the file. After an error, nothing has moved.
    fn step(&mut self, config: &Config) -> Result<Option<Frame>> {
        match self.place {
            Place::FileStart => {
                header::check_file_header(self.window.peek(FILE_HEADER_LEN)?)?;
                self.window.advance(FILE_HEADER_LEN);
                self.place = Place::BlockStart;
            }
            Place::Adrift => {
                let first = self.find_header(self.limit)?;
                self.next_record = first.map_or(0, |header| header.link.records);
            }
            Place::BlockStart => return self.read_block(config),
            Place::AfterEndMark if !self.window.peek(1)?.is_empty() => {
                let message = "the file goes on after its end mark";
                return Err(error_at(self.offset(), ErrorKind::TrailingBytes, message));
            }
            Place::AfterEndMark | Place::Done => self.stop(),
        }
        Ok(None)
    }

    fn read_block(&mut self, config: &Config) -> Result<Option<Frame>> {
        let start = self.window.offset();
        let fault = |kind, message| Err(error_at(start, kind, message));
        let bytes = self.window.peek(HEADER_LEN)?;
        let Some(header) = Header::parse(bytes).filter(|header| header.is_consistent()) else {
            return Err(explain_missing_header(start, bytes));
        };
        // The link is checked before the limit, so no fault hides between two readers' ranges.
        if self.link.is_some_and(|link| link != header.link) {
            return fault(ErrorKind::Corrupt, "a block is missing, repeated or out of order");
        }
        if start >= self.limit {
            self.end_damage(header);
            self.stop();
            return Ok(None);
        }
        header
            .check_known()
            .and_then(|()| config.check_block_size(header.content_len as usize))
            .map_err(|error| placed_at(start, error))?;

        let len = header.block_len() as usize;
        let block = self.window.peek(len)?;
        if block.len() < len {
            return fault(ErrorKind::Truncated, "the file is cut short inside a block");
        }
        if !header.matches(&block[HEADER_LEN..]) {
            return fault(ErrorKind::Corrupt, "a block fails its checksum");
        }
        self.window.advance(len);
        Ok(self.accept(Frame { start, header }))
    }

    fn accept(&mut self, frame: Frame) -> Option<Frame> {
        let next_link = frame.header.next_link();
        self.link = Some(next_link);
        if frame.header.kind == END {
            self.place = Place::AfterEndMark;
        }
        if let Some(salvage) = &mut self.salvage
            && !salvage.seen.insert(next_link.checksum)
        {
            let error = error_at(frame.start, ErrorKind::Corrupt, "a block is repeated");
            self.note_damage(frame.start, &error);
            return None;
        }
        self.end_damage(frame.header);
        self.next_record = self.next_record.max(next_link.records);
        Some(frame)
    }

    /// Moves to the next sound header before `limit`, or stops.
    fn find_header(&mut self, limit: u64) -> Result<Option<Header>> {
        while self.window.advance_to_mark(limit)? {
            if let Some(header) = Header::parse(self.window.peek(HEADER_LEN)?) {
                self.place = Place::BlockStart;
                return Ok(Some(header));
            }
            self.window.advance(MARK.len());
        }
        self.stop();
        Ok(None)
    }

    /// Moves from the fault at `start` to the next block that may be sound.
    fn pass_over(&mut self, start: u64, error: &Error) -> Result<()> {
        // A block that was expected to link elsewhere gets a second try, on its own merits.
        let header = Header::parse(self.window.peek(HEADER_LEN)?);
        let is_misplaced = self.link.take().zip(header).is_some_and(|(link, it)| link != it.link);
        if self.place == Place::BlockStart && header.is_some() && !is_misplaced {
            self.window.advance(MARK.len());
        }
        self.find_header(u64::MAX)?;
        self.note_damage(start, error);
        Ok(())
    }

    /// Lists the bytes from `start` to here as damaged.
    fn note_damage(&mut self, start: u64, error: &Error) {
        let Some(Salvage { damage, is_in_damage, .. }) = &mut self.salvage else { return };
        let end = self.window.offset();
        match damage.last_mut() {
            Some(last) if *is_in_damage => last.bytes.end = end,
            _ => damage.push(Damage {
                kind: error.kind(),
                cause: error.to_string(),
                bytes: start..end,
                records: None,
            }),
        }
        *is_in_damage = true;
    }

    /// Learns from the first sound block after damage how many records that cost.
    fn end_damage(&mut self, header: Header) {
        if let Some(salvage) = &mut self.salvage
            && core::mem::take(&mut salvage.is_in_damage)
            && let Some(last) = salvage.damage.last_mut()
        {
            last.records = Some(self.next_record..header.link.records.max(self.next_record));
        }
    }
}

/// Whether salvage may pass over the fault. Other errors would hide records that are intact.
fn is_damage(error: &Error) -> bool {
    use ErrorKind::{Corrupt, NotSurp, TrailingBytes, Truncated, Unfinished};
    matches!(error.kind(), Corrupt | NotSurp | TrailingBytes | Truncated | Unfinished)
}

#[cold]
fn explain_missing_header(start: u64, bytes: &[u8]) -> Error {
    let starts_like_mark = bytes.iter().zip(MARK).all(|(&found, byte)| found == byte);
    let (kind, message) = match bytes.len() {
        0 => (ErrorKind::Unfinished, "the file has no end mark: it was never finished"),
        1..HEADER_LEN if starts_like_mark => {
            (ErrorKind::Truncated, "the file is cut short inside a block's header")
        }
        _ => (ErrorKind::Corrupt, "a block's header is damaged"),
    };
    error_at(start, kind, message)
}
