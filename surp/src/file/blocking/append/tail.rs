//! Finds the sound blocks at the end of a file. It searches backwards, so that opening a long file
//! is quick and damage cannot hide the blocks after it.

use core::mem::replace;
use core::ops::Range;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::vec::Vec;

use crate::Result;
use crate::file::config::Config;
use crate::file::header::{self, END, FILE_HEADER_LEN, Frame, HEADER_LEN, Link};
use crate::file::mark::SEARCH_STEP;
use crate::wire::limits::with_capacity;

/// The check goes back this many blocks from the last, or until it has covered this many bytes.
const CHECKED_BLOCKS: usize = 256;
const CHECKED_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Tail {
    /// The blocks that follow each other as they should, in the order of the file.
    pub(super) linked: Vec<Frame>,
    /// The sound blocks after the first fault, up to the last one that is not an end mark.
    pub(super) stranded: Vec<Frame>,
    /// The last sound block, which may be an end mark.
    pub(super) last: Option<Frame>,
}

impl Tail {
    #[inline]
    pub(super) fn read(file: &File, len: u64, config: &Config) -> Result<Self> {
        let (mut tail, mut room_end) = (Self::default(), len);
        for step in (0..len.div_ceil(SEARCH_STEP as u64)).rev() {
            let offset = step * SEARCH_STEP as u64;
            let chunk = read(file, offset..offset + (SEARCH_STEP + HEADER_LEN - 1) as u64)?;
            for frame @ Frame { start, header } in header::frames_backwards(&chunk, offset) {
                if frame.end() > replace(&mut room_end, start) || !header.is_consistent() {
                    continue;
                }
                let in_chunk = (start - offset) as usize + HEADER_LEN..;
                let payload = chunk[in_chunk].get(..header.stored_len as usize);
                let is_sound = match (config.check_block_size(header.content_len as usize), payload)
                {
                    (Err(error), _) if tail.last.is_none() => return Err(error),
                    // It was written with a higher limit, and what follows shows that it was whole.
                    (Err(_), _) => true,
                    (_, Some(payload)) => header.matches(payload),
                    (_, None) => header.matches(&read(file, frame.payload())?),
                };
                if is_sound && tail.add_earlier(frame) {
                    return Ok(tail.split(start, header.link));
                }
            }
        }
        Ok(tail.split(FILE_HEADER_LEN as u64, Link::first()))
    }

    /// Where the linked blocks end.
    #[inline]
    pub(super) fn linked_end(&self) -> u64 {
        self.linked.last().map_or(FILE_HEADER_LEN as u64, |last| last.end())
    }

    /// The last sound block, if it is an end mark that follows the linked blocks as it should.
    #[inline]
    pub(super) fn end_mark(&self) -> Option<Frame> {
        let link = self.linked.last().map_or(Link::first(), |last| last.header.next_link());
        self.last.filter(|last| last.start == self.linked_end() && last.header.link == link)
    }

    /// Whether a sound block follows a fault, which is then no torn end. An end mark counts, since
    /// it shows that the blocks before it were written whole.
    #[inline]
    pub(super) fn has_inner_damage(&self) -> bool {
        let is_cut_off = |last: Frame| last.end() > self.linked_end() && self.end_mark().is_none();
        !self.stranded.is_empty() || self.last.is_some_and(is_cut_off)
    }

    /// Says whether the check has now gone far enough.
    #[inline]
    fn add_earlier(&mut self, frame: Frame) -> bool {
        self.last.get_or_insert(frame);
        if frame.header.kind != END || !self.linked.is_empty() {
            self.linked.push(frame);
        }
        let covered = self.linked.first().map_or(0, |last| last.end() - frame.start);
        frame.header.kind != END && (self.linked.len() > CHECKED_BLOCKS || covered >= CHECKED_BYTES)
    }

    /// Parts the blocks at the first fault, given where the first should be and how it should link.
    #[inline]
    fn split(mut self, start: u64, link: Link) -> Self {
        self.linked.reverse();
        let mut due = (start, link);
        let fault = self.linked.iter().position(|frame| {
            let next = (frame.end(), frame.header.next_link());
            replace(&mut due, next) != (frame.start, frame.header.link) || frame.header.kind == END
        });
        self.stranded = self.linked.split_off(fault.unwrap_or(self.linked.len()));
        self
    }
}

/// As much of `range` as the file has.
#[inline]
pub(super) fn read(mut file: &File, range: Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = with_capacity((range.end - range.start) as usize)?;
    file.seek(SeekFrom::Start(range.start))?;
    file.take(range.end - range.start).read_to_end(&mut bytes)?;
    Ok(bytes)
}
