//! Passes over values without decoding them. Structure and depth are checked; text is not.

use core::hint::select_unpredictable;

use super::decoder::{Decoder, MapHead};
use super::run::Run;
use crate::self_describing::heads::*;
use crate::wire::input;
use crate::{Error, Result};

/// For each head, the whole length of its value where the head alone tells, else zero.
static FIXED_LEN: [u8; 256] = {
    let mut lens = [0; 256];
    let mut head = 0;
    while head < COUNTED {
        lens[head as usize] = match head {
            ..SMALL_LIMIT | TEXT..=TEXT_LAST | NULL | FALSE | TRUE => 1,
            STRING..=STRING_LAST => 1 + (head - STRING),
            UNSIGNED..=UNSIGNED_LAST => 2 + (head - UNSIGNED),
            NEGATIVE..=NEGATIVE_LAST => 2 + (head - NEGATIVE),
            F32 => 5,
            F64 => 9,
            UNSIGNED_128 | NEGATIVE_128 => 17,
            _ => 0,
        };
        head += 1;
    }
    lens
};

/// The whole length of the value that starts with `head`, if the head alone tells.
#[inline]
pub(crate) fn fixed_len(head: u8) -> Option<usize> {
    Some(FIXED_LEN[usize::from(head)].into()).filter(|&len| len > 0)
}

#[inline]
fn is_integer(head: u8) -> bool {
    // One bit for each sixteen heads, so that mixed widths do not branch.
    const ROWS: u32 = ((1 << (SMALL_LIMIT / 16)) - 1) | 1 << (UNSIGNED / 16);
    ROWS >> (head / 16) & 1 == 1
}

impl Decoder<'_> {
    #[inline(never)]
    pub(super) fn skip_or_poison(&mut self, count: usize) -> Result<()> {
        self.or_poison(|this| this.skip_values(count))
    }

    pub(crate) fn skip_values(&mut self, count: usize) -> Result<()> {
        self.input.pos = self.after_values(self.input.pos, count)?;
        self.check_skipped()
    }

    /// Lengths in heads are added unchecked, so the last one may have led out of the message.
    #[inline]
    fn check_skipped(&self) -> Result<()> {
        let len = self.input.data.len();
        if self.input.pos > len { Err(input::overrun(len)) } else { Ok(()) }
    }

    /// The position is passed in and out, so that it stays in a register.
    fn after_values(&mut self, mut pos: usize, count: usize) -> Result<usize> {
        let data = self.input.data;
        for _ in 0..count {
            let head = *data.get(pos).ok_or_else(|| input::overrun(pos.min(data.len())))?;
            if let Some(len) = STRINGS.inline_number(head) {
                pos += 1 + len;
            } else if is_integer(head) {
                // Working the length out is quicker than waiting for a second load.
                pos += select_unpredictable(head < SMALL_LIMIT, 1, 2 + usize::from(head & 7));
            } else if let Some(number) = RECORDS.inline_number(head) {
                let count = self.table.shape(number, pos)?.len();
                self.nesting.enter().map_err(|error| error.at(pos))?;
                pos = self.after_values(pos + 1, count)?;
                self.nesting.leave();
            } else if let len @ 1.. = FIXED_LEN[usize::from(head)] {
                pos += usize::from(len);
            } else {
                self.input.pos = pos;
                self.skip_uncommon().map_err(|error| error.at(pos))?;
                pos = self.input.pos;
            }
        }
        Ok(pos)
    }

    #[inline(never)]
    fn skip_uncommon(&mut self) -> Result<()> {
        let at = self.input.pos;
        match self.input.byte()? {
            SOME => {
                while self.input.peek() == Some(SOME) {
                    self.input.pos += 1;
                }
                self.skip_values(1)
            }
            LONG_STRING | BYTES => {
                let len = self.input.varint()?;
                self.input.take(len).map(drop)
            }
            LONG_TEXT => self.input.varint().map(drop),
            head @ (LIST..=LIST_LAST | LONG_LIST) => {
                let count = LISTS.inline_number(head).map_or_else(|| self.input.varint(), Ok)?;
                self.nested(|this| this.skip_items(count, count).map(drop))
            }
            PAIRS => self.nested(|this| {
                this.skip_map(MapHead { shape: Default::default(), has_pairs: true })
            }),
            head @ (LONG_RECORD | RECORD_AND_PAIRS) => {
                let shape = self.table.shape(self.input.varint()?, at)?;
                self.nested(|this| {
                    this.skip_map(MapHead { shape, has_pairs: head == RECORD_AND_PAIRS })
                })
            }
            head => Err(Error::unassigned_head(head, at)),
        }
    }

    #[inline]
    pub(crate) fn nested(&mut self, skip: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.nesting.enter()?;
        skip(self)?;
        self.nesting.leave();
        Ok(())
    }

    pub(super) fn skip_map(&mut self, head: MapHead) -> Result<()> {
        self.skip_values(head.shape.len())?;
        if head.has_pairs {
            let pairs = self.pair_count()?;
            self.skip_values(2 * pairs)?;
        }
        Ok(())
    }

    pub(crate) fn pair_count(&mut self) -> Result<usize> {
        let count = self.input.varint()?;
        self.input.check_count(count.saturating_mul(16)).map(|_| count)
    }

    /// Skips `count` of a list's last `left` items. If the next item is in a run, returns that
    /// run, which has been passed whole, and the item's index in it.
    pub(crate) fn skip_items(
        &mut self,
        mut count: usize,
        mut left: usize,
    ) -> Result<Option<(Run, usize)>> {
        while left > 0 {
            let skipped = if Run::is_next(&self.input) {
                let run = Run::read(&mut self.input, left)?;
                if count < run.count {
                    return Ok(Some((run, count)));
                }
                run.count
            } else if count > 0 {
                self.input.pos = self.after_values(self.input.pos, 1)?;
                1
            } else {
                break;
            };
            (count, left) = (count - skipped, left - skipped);
        }
        self.check_skipped().map(|()| None)
    }
}
