//! Records: a count of entries, then a column for each field and a gap for each run of unused ids.

use super::heads::{self};
use crate::wire::input::Input;
use crate::{Error, Result};

/// Walks a record's entries in order of id.
#[derive(Clone, Copy)]
pub struct Entries {
    pub(super) left: usize,
    /// The id of the next entry. Ids have 32 bits, so a sum of gaps fits.
    pub(super) next_id: u64,
    pub(super) rows: usize,
    pub(super) field_start: usize,
    pub(super) has_skipped: bool,
}

impl Entries {
    #[inline(always)]
    pub(super) fn new(count: usize, rows: usize) -> Self {
        Self { left: count, next_id: 0, rows, field_start: 0, has_skipped: false }
    }

    /// `head` is a record's. Also gives the checks of the names of its first fields.
    #[inline(always)]
    pub(crate) fn parse<'de>(
        input: &mut Input<'de>,
        head: u8,
        rows: usize,
    ) -> Result<(Self, &'de [u8])> {
        let in_head = usize::from(head & heads::COUNT_IN_HEAD);
        let (count, checks) = match head {
            ..=heads::RECORD_LAST => (in_head, &[][..]),
            heads::CHECKED_RECORD..=heads::CHECKED_RECORD_LAST => (in_head, input.take(in_head)?),
            _ => {
                // Only a copy escapes, so that the common path keeps `input` in registers.
                let mut copy = *input;
                let parsed = parse_counts(&mut copy, head)?;
                input.pos = copy.pos;
                parsed
            }
        };
        Ok((Self::new(count, rows), checks))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.left == 0
    }

    /// The id and head of the next field. The caller then passes over its column.
    #[inline]
    pub(crate) fn next(&mut self, input: &mut Input<'_>) -> Result<Option<(u32, u8)>> {
        while self.left > 0 {
            let at = input.pos;
            let head = input.byte()?;
            let id = u32::try_from(self.next_id)
                .map_err(|_| Error::malformed("a field's id has more than 32 bits", at))?;
            self.left -= 1;
            if head != heads::ABSENT {
                self.next_id += 1;
                return Ok(Some((id, head)));
            }
            self.next_id = self.next_id.saturating_add(input.varint_64()?);
        }
        Ok(None)
    }
}

/// The count of entries and the name checks, for the heads that hold no count.
#[inline(never)]
fn parse_counts<'de>(input: &mut Input<'de>, head: u8) -> Result<(usize, &'de [u8])> {
    let count = input.varint()?;
    let checks = input.take(if head == heads::LONG_RECORD { 0 } else { count })?;
    Ok((if head == heads::PARTLY_CHECKED_RECORD { input.varint()? } else { count }, checks))
}
