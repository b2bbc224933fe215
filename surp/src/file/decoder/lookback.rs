//! Finds what lies before a range: the block that leads into it, and that block's schema.

use super::window::{Halt, Window};
use crate::file::header::{self, Frame, HEADER_LEN, NO_SCHEMA, SCHEMA};
use crate::file::mark::SEARCH_STEP;

#[derive(Clone, Copy)]
pub(super) struct Lookback {
    pub(super) range_start: u64,
    /// Headers that start here or later have been looked at.
    searched_from: u64,
    /// The last block with a sound header that starts before the range.
    pub(super) previous: Option<Frame>,
    pub(super) schema: Option<Frame>,
}

impl Lookback {
    #[inline]
    pub(super) fn start(range_start: u64, window: &mut Window) -> Self {
        window.jump(range_start.saturating_sub(SEARCH_STEP as u64));
        Self { range_start, searched_from: range_start, previous: None, schema: None }
    }

    /// Searches backwards, and says whether the file reaches the range.
    #[inline]
    pub(super) fn run(&mut self, window: &mut Window) -> Result<bool, Halt> {
        while self.searched_from > 0 {
            let len = (self.searched_from - window.offset) as usize;
            let chunk = window.peek(len + HEADER_LEN - 1)?;
            if chunk.len() <= len {
                return Ok(false);
            }
            for frame in header::frames_backwards(chunk, window.offset) {
                if frame.start >= self.searched_from {
                    continue;
                }
                let schema = self.previous.get_or_insert(frame).header.schema;
                let is_same = schema != NO_SCHEMA && schema == frame.header.schema;
                if !is_same || frame.header.kind == SCHEMA {
                    (self.searched_from, self.schema) = (0, is_same.then_some(frame));
                    return Ok(true);
                }
            }
            self.searched_from = window.offset;
            window.jump(window.offset.saturating_sub(SEARCH_STEP as u64));
        }
        Ok(true)
    }
}
