//! Finds a file's sound blocks: checks their checksums and their order, and passes over damage.

use core::ops::Range;

use super::lookback::Lookback;
use super::window::{Halt, Window};
use crate::file::config::Config;
use crate::file::damage::{Salvage, is_damage};
use crate::file::header::{self, END, FILE_HEADER_LEN, Frame, HEADER_LEN, Header, Link, error_at};
use crate::file::mark::MARK;
use crate::{Error, ErrorKind, Mode};

/// How much of a payload [`starts_like_payload`] looks at.
const PAYLOAD_SAMPLE: usize = 16;

pub(super) struct Frames {
    pub(super) window: Window,
    pub(super) salvage: Option<Salvage>,
    /// Blocks that start here or later belong to another reader.
    limit: u64,
    place: Place,
    /// What the next block must link to, if that is known.
    link: Option<Link>,
    /// The number after that of the last record so far.
    next_record: u64,
    can_seek: bool,
    /// The last place that was read twice.
    reread_at: Option<u64>,
    /// Whether the file's end is only where its writer has got to.
    follows: bool,
    /// Where to go on, and with which link, once the schema is found.
    resume_at: Option<(u64, Link)>,
}

#[derive(Clone, Copy)]
enum Place {
    FileStart,
    BeforeRange(Lookback),
    /// At the start of a range, whose first block is due at this offset.
    RangeStart(u64),
    BlockStart,
    AfterEndMark,
    InDamage,
    Done,
}

impl Frames {
    pub(super) fn new() -> Self {
        Self {
            window: Window::default(),
            salvage: None,
            limit: u64::MAX,
            place: Place::FileStart,
            link: Some(Link::first()),
            next_record: 0,
            can_seek: false,
            reread_at: None,
            follows: false,
            resume_at: None,
        }
    }

    pub(super) fn in_range(range: Range<u64>) -> Self {
        let mut frames = Self { limit: range.end, can_seek: true, ..Self::new() };
        if range.is_empty() {
            frames.stop();
        } else if range.start > 0 {
            frames.place = Place::BeforeRange(Lookback::start(range.start, &mut frames.window));
        }
        frames
    }

    /// Starts at the record `number`, which is in `block` or after it.
    pub(super) fn at_record(number: u64, block: Frame) -> Self {
        let after = block.header.next_link();
        let place = if number < after.records {
            (block.start, block.header.link)
        } else {
            (block.end(), after)
        };
        Self { resume_at: Some(place), ..Self::in_range(block.start + 1..u64::MAX) }
    }

    pub(super) fn follow(&mut self) {
        (self.follows, self.can_seek) = (true, true);
    }

    /// Forgets what was read from `offset` on, since an append may replace it.
    fn wait_at(&mut self, offset: u64) -> Halt {
        self.window.jump(offset);
        self.reread_at = None;
        Halt::CaughtUp
    }

    /// The payload of the frame that was found last.
    pub(super) fn payload(&self, frame: Frame) -> &[u8] {
        self.window.behind(frame.header.stored_len as usize)
    }

    pub(super) fn stop(&mut self) {
        self.place = Place::Done;
    }

    pub(super) fn next(&mut self, config: &Config) -> Result<Option<Frame>, Halt> {
        while !matches!(self.place, Place::Done) {
            match self.step(config) {
                Ok(None) => {}
                Err(Halt::Failed(error))
                    if self.follows
                        && matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::Truncated) =>
                {
                    return Err(self.wait_at(self.window.offset));
                }
                Err(Halt::Failed(error)) if self.salvage.is_some() && is_damage(&error) => {
                    self.pass_over(&error)?;
                }
                Err(Halt::Failed(error)) if error.kind() == ErrorKind::Corrupt && self.reread() => {
                }
                found => return found,
            }
        }
        Ok(None)
    }

    /// Moves on by one part of the file. After an error, nothing has moved.
    fn step(&mut self, config: &Config) -> Result<Option<Frame>, Halt> {
        match &mut self.place {
            Place::FileStart => {
                header::check_file_header(self.window.peek(FILE_HEADER_LEN)?)?;
                self.window.advance(FILE_HEADER_LEN);
                self.place = Place::BlockStart;
            }
            Place::BeforeRange(lookback) => match (lookback.run(&mut self.window)?, *lookback) {
                (true, lookback) => return self.enter_range(lookback, config),
                (false, _) => self.stop(),
            },
            &mut Place::RangeStart(due) => self.find_first_block(due)?,
            Place::BlockStart => return self.read_block(config),
            Place::AfterEndMark if !self.window.peek(1)?.is_empty() => {
                let end = self.window.offset;
                self.check_not_replaced(end - HEADER_LEN as u64)?;
                let message = "the file goes on after its end mark";
                return Err(error_at(end, ErrorKind::TrailingBytes, message).into());
            }
            Place::InDamage => {
                let found = self.window.advance_to_header(u64::MAX)?;
                self.salvage.iter_mut().for_each(|it| it.extend_damage(self.window.offset));
                if self.follows && found.is_none() {
                    // The last bytes may be the start of a header.
                    return Err(
                        self.wait_at(self.window.offset.saturating_sub(HEADER_LEN as u64 - 1))
                    );
                }
                self.place = found.map_or(Place::Done, |_| Place::BlockStart);
            }
            Place::AfterEndMark | Place::Done => self.stop(),
        }
        Ok(None)
    }

    /// Gives the schema block before the range, if that is sound, and then moves to the range.
    fn enter_range(&mut self, mut found: Lookback, config: &Config) -> Result<Option<Frame>, Halt> {
        if let Some(frame) = found.schema.take()
            && frame.header.is_consistent()
            && frame.header.check_known().is_ok()
            && config.check_block_size(frame.header.content_len as usize).is_ok()
        {
            let start = frame.payload().start;
            if self.window.offset != start {
                self.window.jump(start);
            }
            let payload = self.window.peek(frame.header.stored_len as usize)?;
            if payload.len() == frame.header.stored_len as usize && frame.header.matches(payload) {
                self.window.advance(payload.len());
                self.place = Place::BeforeRange(found);
                return Ok(Some(frame));
            }
        }
        if let Some((start, link)) = self.resume_at {
            self.window.jump(start);
            (self.link, self.next_record, self.place) =
                (Some(link), link.records, Place::BlockStart);
            return Ok(None);
        }
        let (due, link) = match found.previous {
            Some(previous) => (previous.end(), previous.header.next_link()),
            None => (FILE_HEADER_LEN as u64, Link::first()),
        };
        self.window.jump(found.range_start);
        (self.link, self.next_record) = ((due >= found.range_start).then_some(link), link.records);
        self.place = Place::RangeStart(due);
        Ok(None)
    }

    /// Anything but a block at the place where one is `due` is then reported as usual.
    fn find_first_block(&mut self, due: u64) -> Result<(), Halt> {
        if self.window.advance_to_header(due.min(self.limit))?.is_some() {
            // The block before the range has lost bytes, which is for its own range to report.
            self.link = None;
        }
        let is_over =
            self.window.offset >= self.limit || self.window.peek(1)?.is_empty() && !self.follows;
        self.place = if is_over { Place::Done } else { Place::BlockStart };
        Ok(())
    }

    fn read_block(&mut self, config: &Config) -> Result<Option<Frame>, Halt> {
        let start = self.window.offset;
        let fault = |kind, message| Err(error_at(start, kind, message).into());
        let bytes = self.window.peek(HEADER_LEN)?;
        let Some(header) = Header::parse(bytes).filter(|header| header.is_consistent()) else {
            if header::starts_like_end_mark(bytes) && self.window.last_pause > start {
                self.check_not_replaced(start)?;
            }
            return Err(explain_missing_header(start, bytes).into());
        };
        // The link is checked before the limit, so no fault hides between two readers' ranges.
        if self.link.is_some_and(|link| link != header.link) {
            return fault(ErrorKind::Corrupt, "a block is missing, repeated or out of order");
        }
        if start >= self.limit {
            self.salvage.iter_mut().for_each(|it| it.end_damage(self.next_record, header));
            self.stop();
            return Ok(None);
        }
        header
            .check_known()
            .and_then(|()| config.check_block_size(header.content_len as usize))
            .map_err(|error| error.in_file_at(start))?;

        let len = header.block_len() as usize;
        if header.kind == END {
            let is_last = self.window.peek(len + 1)?.len() <= len;
            if is_last && self.follows {
                return Err(self.wait_at(start));
            } else if !is_last && self.reread() {
                return Ok(None);
            }
        }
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
        let link = *self.link.insert(frame.header.next_link());
        if frame.header.kind == END {
            self.place = Place::AfterEndMark;
        }
        if self.salvage.as_mut().is_some_and(|it| !it.is_new(frame, self.next_record)) {
            return None;
        }
        self.next_record = self.next_record.max(link.records);
        Some(frame)
    }

    /// An append replaces the end of a file, so what looks like damage may be part old and part
    /// new. Goes back to read it once more, and says whether it can. Salvage never does, since
    /// that could take quadratic time.
    fn reread(&mut self) -> bool {
        let here = self.window.offset;
        if !self.can_seek || self.salvage.is_some() || self.reread_at.replace(here) == Some(here) {
            return false;
        }
        self.window.jump(here);
        true
    }

    /// Where it cannot read again: fails if an append seems to have replaced the end mark at
    /// `start` while it was read.
    fn check_not_replaced(&self, start: u64) -> Result<(), Halt> {
        if self.can_seek || self.salvage.is_some() {
            return Ok(());
        }
        let unread = (start + HEADER_LEN as u64 - self.window.offset) as usize;
        if self.window.peek(unread + PAYLOAD_SAMPLE)?.get(unread..).is_some_and(starts_like_payload)
        {
            let message = "a block follows the end mark: the file seems to be growing";
            return Err(error_at(start, ErrorKind::Unfinished, message).into());
        }
        Ok(())
    }

    /// Lists the fault that is here, and starts the search for the next block that may be sound.
    fn pass_over(&mut self, error: &Error) -> Result<(), Halt> {
        let (start, bytes) = (self.window.offset, self.window.peek(HEADER_LEN)?);
        let salvage = self.salvage.get_or_insert_default();
        if bytes.starts_with(&header::file_header()) {
            salvage.start_another_file();
            self.next_record = 0;
        }
        salvage.note_damage(start, error);
        // A block that was expected to link elsewhere gets a second try, on its own merits.
        let header = Header::parse(bytes);
        let is_misplaced = self.link.take().zip(header).is_some_and(|(link, it)| link != it.link);
        if matches!(self.place, Place::BlockStart) && header.is_some() && !is_misplaced {
            self.window.advance(MARK.len());
        }
        self.place = Place::InDamage;
        Ok(())
    }
}

/// Whether `bytes` start as a schema, a zstd frame or a message does, plain or in lz4.
fn starts_like_payload(bytes: &[u8]) -> bool {
    let is_message = |bytes| Mode::of(bytes).is_ok();
    // An lz4 block starts with the length of its first literal bytes, and then has them.
    let is_lz4 = match bytes {
        [0x10..0xF0, literals @ ..] => is_message(literals),
        [0xF0..=0xFF, rest @ ..] => match rest.iter().position(|&byte| byte < 0xFF) {
            Some(last) => is_message(&rest[last + 1..]) || last + 2 == PAYLOAD_SAMPLE,
            None => bytes.len() == PAYLOAD_SAMPLE,
        },
        _ => false,
    };
    is_lz4 || is_message(bytes) || matches!(bytes.get(..4), Some(b"root" | b"\x28\xB5\x2F\xFD"))
}

#[cold]
fn explain_missing_header(start: u64, bytes: &[u8]) -> Error {
    let starts_like_mark = bytes.iter().zip(MARK).all(|(&found, byte)| found == byte);
    let (kind, message) = match bytes.len() {
        0 => (ErrorKind::Unfinished, "the file has no end mark: it was never finished"),
        1..HEADER_LEN if starts_like_mark => {
            (ErrorKind::Truncated, "the file is cut short inside a block's header")
        }
        _ if bytes.starts_with(&header::MAGIC) => (ErrorKind::Corrupt, "another file starts here"),
        _ => (ErrorKind::Corrupt, "a block's header is damaged"),
    };
    error_at(start, kind, message)
}
