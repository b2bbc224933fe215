//! Finds a file's sound blocks: checks their checksums and their order, and passes over damage.
//!
//! An append replaces all that follows a file's last sound block, and may do so between any two
//! reads. So what is read there can be part old and part new. A reader that can seek keeps one rule:
//! only a block that the next header links to is believed at once. For anything else it goes back to
//! its [`Checkpoint`], and believes what it finds twice in a row. A follower also goes back after
//! each wait.

use core::ops::Range;
use core::panic::AssertUnwindSafe;

use super::guess::{PAYLOAD_SAMPLE, explain_missing_header, starts_like_payload};
use super::lookback::Lookback;
use super::window::{Halt, Window};
use crate::file::config::Config;
use crate::file::damage::{Salvage, is_damage};
use crate::file::header::{self, END, FILE_HEADER_LEN, Frame, HEADER_LEN, Header, Link, error_at};
use crate::file::mark::{self, MARK};
use crate::{Error, ErrorKind};

/// A reader that may go back looks at this much of a block first, and then at twice as much.
const FIRST_LOOK: usize = 4 << 10;

pub(super) struct Frames {
    pub(super) window: Window,
    pub(super) salvage: Option<Salvage>,
    /// Blocks that start outside it belong to another reader.
    range: Range<u64>,
    /// Where to go on, and with which link, once the schema before the range is found.
    resume_at: Option<(u64, Link)>,
    can_seek: bool,
    /// Whether the file's end is only where its writer has got to.
    follows: bool,
    place: Place,
    /// What the next block must link to, if that is known.
    link: Option<Link>,
    /// The number after that of the last record so far.
    next_record: u64,
    checkpoint: Checkpoint,
    /// The first fault since the checkpoint, if the reader has gone on past it. Nothing changes
    /// it in place, so a panic cannot leave it half done.
    fault: AssertUnwindSafe<Option<Error>>,
    /// What made the reader go back the last time, unless it has moved on since.
    doubt: Option<Finding>,
}

/// The last place that is known to be right. No append changes the file before it.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    /// The block before that place. `None` stands for the start of the range.
    block: Option<Frame>,
    next_record: u64,
}

/// What a read from the checkpoint led to.
#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Block { start: u64, checksum: u64 },
    Fault { offset: u64 },
    EndAfterFault { len: u64 },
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
    /// A follower has reached the end of the file.
    Waiting,
    /// At the header of the checkpoint's block, to see that it is still there.
    CheckpointHeader(Frame),
    /// At the last byte of that block.
    CheckpointEnd(Frame),
    Done,
}

impl Frames {
    #[inline]
    pub(super) fn new() -> Self {
        Self {
            window: Window::default(),
            salvage: None,
            range: 0..u64::MAX,
            resume_at: None,
            can_seek: false,
            follows: false,
            place: Place::FileStart,
            link: Some(Link::first()),
            next_record: 0,
            checkpoint: Checkpoint::default(),
            fault: AssertUnwindSafe(None),
            doubt: None,
        }
    }

    #[inline]
    pub(super) fn in_range(range: Range<u64>) -> Self {
        let mut frames = Self { range, can_seek: true, ..Self::new() };
        frames.go_back();
        frames
    }

    /// Starts at the record `number`, which is in `block` or after it.
    #[inline]
    pub(super) fn at_record(number: u64, block: Frame) -> Self {
        let (mut frames, after) =
            (Self::in_range(block.start + 1..u64::MAX), block.header.next_link());
        if number < after.records {
            frames.resume_at = Some((block.start, block.header.link));
        } else {
            frames.resume_at = Some((block.end(), after));
            frames.checkpoint = Checkpoint { block: Some(block), next_record: after.records };
        }
        frames
    }

    #[inline]
    pub(super) fn follow(&mut self) {
        (self.follows, self.can_seek) = (true, true);
    }

    /// Where the blocks end that have been handed out.
    #[inline]
    pub(super) fn checked_len(&self) -> u64 {
        self.checkpoint.block.map_or(self.range.start, Frame::end)
    }

    /// Forgets all that was read since the checkpoint.
    #[inline]
    fn go_back(&mut self) {
        self.salvage.iter_mut().for_each(Salvage::go_back);
        (*self.fault, self.next_record) = (None, self.checkpoint.next_record);
        self.place = match self.checkpoint.block {
            Some(block) => {
                self.window.jump(block.start);
                Place::CheckpointHeader(block)
            }
            None if self.range.is_empty() => Place::Done,
            None if self.range.start > 0 => {
                Place::BeforeRange(Lookback::start(self.range.start, &mut self.window))
            }
            None => {
                self.window.jump(0);
                self.link = Some(Link::first());
                Place::FileStart
            }
        };
    }

    /// Goes back to read once more, unless that has just led to the same `finding` or cannot be
    /// done. Says whether it went back.
    #[inline]
    fn reads_again(&mut self, finding: Finding) -> bool {
        let is_new = self.can_seek && self.doubt.replace(finding) != Some(finding);
        if is_new {
            self.go_back();
        }
        is_new
    }

    /// The payload of the frame that was found last.
    #[inline]
    pub(super) fn payload(&self, frame: Frame) -> &[u8] {
        self.window.behind(frame.header.stored_len as usize)
    }

    #[inline]
    pub(super) fn stop(&mut self) {
        self.place = Place::Done;
    }

    #[inline]
    pub(super) fn next(&mut self, config: &Config) -> Result<Option<Frame>, Halt> {
        while !matches!(self.place, Place::Done) {
            match self.step(config) {
                Ok(None) => {}
                Err(Halt::Failed(error)) if is_damage(&error) => self.meet(error)?,
                found => return found,
            }
        }
        Ok(None)
    }

    /// Decides what to do about a fault.
    #[inline]
    fn meet(&mut self, fault: Error) -> Result<(), Halt> {
        let may_be_torn = match self.place {
            // It is the fault that `believes` has found to be real.
            Place::Done => return Err(fault.into()),
            Place::FileStart => fault.kind() == ErrorKind::Truncated,
            _ => true,
        };
        // A follower looks for a sound block after the fault, as an appender does. With none, the
        // fault is a torn end that the next append will replace.
        if self.salvage.is_some() || self.follows && may_be_torn {
            return self.pass_over(fault);
        }
        let may_be_spliced = matches!(fault.kind(), ErrorKind::Corrupt | ErrorKind::TrailingBytes);
        if may_be_spliced && self.reads_again(Finding::Fault { offset: self.window.offset }) {
            return Ok(());
        }
        Err(fault.into())
    }

    /// Moves on by one part of the file. After an error, nothing has moved.
    #[inline]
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
            Place::AfterEndMark if self.window.peek(1)?.is_empty() => self.reach_end()?,
            Place::AfterEndMark => {
                let end = self.window.offset;
                self.check_not_replaced(end - HEADER_LEN as u64)?;
                let message = "the file goes on after its end mark";
                return Err(error_at(end, ErrorKind::TrailingBytes, message).into());
            }
            Place::InDamage => {
                let found = self.window.advance_to_header(u64::MAX)?;
                self.salvage.iter_mut().for_each(|it| it.extend_damage(self.window.offset));
                match found {
                    Some(_) => self.place = Place::BlockStart,
                    None => self.reach_end()?,
                }
            }
            Place::Waiting => self.go_back(),
            &mut Place::CheckpointHeader(block) => {
                if self.window.peek(HEADER_LEN)? != block.header.to_bytes() {
                    return Err(rewritten(block));
                }
                self.window.jump(block.end() - 1);
                self.place = Place::CheckpointEnd(block);
            }
            &mut Place::CheckpointEnd(block) => {
                if self.window.peek(1)?.is_empty() {
                    return Err(rewritten(block));
                }
                self.window.advance(1);
                (self.link, self.place) = (Some(block.header.next_link()), Place::BlockStart);
            }
            Place::Done => {}
        }
        Ok(None)
    }

    #[inline]
    fn reach_end(&mut self) -> Result<(), Halt> {
        let len = self.window.offset;
        let has_passed_bytes = self.fault.as_ref().is_some_and(|it| it.offset() < Some(len));
        if has_passed_bytes && self.reads_again(Finding::EndAfterFault { len }) {
            return Ok(());
        } else if !self.follows {
            self.stop();
            return Ok(());
        }
        self.salvage.iter_mut().for_each(Salvage::forget_torn_end);
        (self.place, self.doubt) = (Place::Waiting, None);
        Err(Halt::CaughtUp)
    }

    /// Gives the schema block before the range, if that is sound, and then moves to the range.
    #[inline]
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
    #[inline]
    fn find_first_block(&mut self, due: u64) -> Result<(), Halt> {
        if self.window.advance_to_header(due.min(self.range.end))?.is_some() {
            // The block before the range has lost bytes, which is for its own range to report.
            self.link = None;
        }
        let is_over = self.window.offset >= self.range.end
            || self.window.peek(1)?.is_empty() && !self.follows;
        self.place = if is_over { Place::Done } else { Place::BlockStart };
        Ok(())
    }

    #[inline]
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
        let frame = Frame { start, header };
        if start >= self.range.end {
            if self.fault.is_some() && !self.believes(frame)? {
                return Ok(None);
            }
            self.salvage.iter_mut().for_each(|it| it.end_damage(self.next_record, header));
            self.stop();
            return Ok(None);
        }
        header
            .check_known()
            .and_then(|()| config.check_block_size(header.content_len as usize))
            .map_err(|error| error.in_file_at(start))?;

        let len = header.block_len() as usize;
        if self.can_seek && self.salvage.is_some() && self.holds_mark_early(len)? {
            return fault(ErrorKind::Corrupt, "a block fails its checksum");
        }
        let block = self.window.peek(len)?;
        if block.len() < len {
            return fault(ErrorKind::Truncated, "the file is cut short inside a block");
        }
        if !header.matches(&block[HEADER_LEN..]) {
            return fault(ErrorKind::Corrupt, "a block fails its checksum");
        }
        self.accept(frame)
    }

    /// Looks for a mark in the next `len` bytes in growing steps, short of the last step. Going back
    /// drops what was read, so to read all that each damaged header claims could take quadratic time.
    #[inline]
    fn holds_mark_early(&self, len: usize) -> Result<bool, Halt> {
        let mut looked_at = FIRST_LOOK;
        while looked_at < len {
            if mark::find(&self.window.peek(looked_at)?[HEADER_LEN..]).is_some() {
                return Ok(true);
            }
            looked_at = looked_at.saturating_mul(2);
        }
        Ok(false)
    }

    /// Moves past a sound block, and gives it unless it is a repeat or must be read again.
    #[inline]
    fn accept(&mut self, frame: Frame) -> Result<Option<Frame>, Halt> {
        let (len, link) = (frame.header.block_len() as usize, frame.header.next_link());
        // An append replaces an end mark, so none is a checkpoint.
        let is_checkpoint =
            frame.header.kind != END && !self.salvage.as_ref().is_some_and(|it| it.has_seen(frame));
        let needs_second_read = match *self.fault {
            Some(_) => is_checkpoint || self.salvage.is_none(),
            None => is_checkpoint && self.can_seek && !self.next_header_has(link, len)?,
        };
        if needs_second_read && !self.believes(frame)? {
            return Ok(None);
        }

        self.window.advance(len);
        self.link = Some(link);
        if frame.header.kind == END {
            self.place = Place::AfterEndMark;
        }
        if let Some(salvage) = &mut self.salvage
            && !salvage.is_new(frame, self.next_record)?
        {
            return Ok(None);
        }
        self.next_record = self.next_record.max(link.records);
        if is_checkpoint {
            self.salvage.iter_mut().for_each(Salvage::settle);
            self.checkpoint = Checkpoint { block: Some(frame), next_record: self.next_record };
            (*self.fault, self.doubt) = (None, None);
        }
        Ok(Some(frame))
    }

    /// Whether a sound header with this `link` starts `distance` bytes ahead.
    #[inline]
    fn next_header_has(&self, link: Link, distance: usize) -> Result<bool, Halt> {
        let ahead = &self.window.peek(distance + HEADER_LEN)?[distance..];
        Ok(Header::parse(ahead).is_some_and(|next| next.link == link))
    }

    /// Whether `frame` was found twice in a row. A fault before it is then real, since an appender
    /// writes in order, and it ends a reader that does not salvage.
    #[inline]
    fn believes(&mut self, frame: Frame) -> Result<bool, Halt> {
        let checksum = frame.header.next_link().checksum;
        if self.reads_again(Finding::Block { start: frame.start, checksum }) {
            return Ok(false);
        }
        if let Some(fault) = self.fault.take_if(|_| self.salvage.is_none()) {
            self.stop();
            return Err(fault.into());
        }
        Ok(true)
    }

    /// Where it cannot read again: fails if an append seems to have replaced the end mark at
    /// `start` while it was read.
    #[inline]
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

    /// Notes the fault that is here, and starts the search for the next block that may be sound.
    #[inline]
    fn pass_over(&mut self, fault: Error) -> Result<(), Halt> {
        let (start, bytes) = (self.window.offset, self.window.peek(HEADER_LEN)?);
        if let Some(salvage) = &mut self.salvage {
            if bytes.starts_with(&header::file_header()) {
                salvage.start_another_file();
                self.next_record = 0;
            }
            salvage.note_damage(start, &fault)?;
        }
        self.fault.get_or_insert(fault);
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

#[cold]
fn rewritten(block: Frame) -> Halt {
    let message = "the file was cut or rewritten while it was read";
    error_at(block.start, ErrorKind::WrongFile, message).into()
}
