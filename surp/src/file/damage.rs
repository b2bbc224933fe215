//! What a salvaging reader passed over.

use core::fmt::{self, Display};
use core::ops::Range;
use std::collections::HashSet;
use std::string::{String, ToString};
use std::vec::Vec;

use super::header::{Frame, Header, error_at};
use crate::{Error, ErrorKind, Result};

/// One damaged place in a file, as listed by [`Reader::damage`](super::Reader::damage).
///
/// ```
/// # use surp::file::{Config, Reader, Writer};
/// let file = Writer::new(Vec::new(), Config::new())?.finish()?;
/// let mut reader = Reader::new(&file[..50], Config::new()).salvage();
/// while reader.next_block()?.is_some() {}
///
/// let damage = &reader.damage()[0];
/// assert_eq!((damage.kind(), damage.byte_range()), (surp::ErrorKind::Truncated, 16..50));
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    kind: ErrorKind,
    cause: String,
    bytes: Range<u64>,
    records: Option<Range<u64>>,
}

impl Damage {
    /// The kind of error that a reader gives here when it does not salvage.
    #[inline]
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The bytes that were passed over. Empty where the fault is that something is not there.
    #[inline]
    pub fn byte_range(&self) -> Range<u64> {
        self.bytes.clone()
    }

    /// The numbers of the records that should be here, counted from 0.
    ///
    /// `None` if no sound block follows to tell how many there were. Records that only moved are
    /// still read where they now are.
    #[inline]
    pub fn record_range(&self) -> Option<Range<u64>> {
        self.records.clone()
    }
}

impl Display for Damage {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        if !self.bytes.is_empty() {
            write!(f, "; skipped bytes {:?}", self.bytes)?;
        }
        match &self.records {
            Some(records) if !records.is_empty() => {
                write!(f, "; records {records:?} are missing here")
            }
            _ => Ok(()),
        }
    }
}

/// Whether salvage may pass over the fault. Other errors would hide records that are intact.
#[inline]
pub(super) fn is_damage(error: &Error) -> bool {
    use ErrorKind::{Corrupt, NotSurp, TrailingBytes, Truncated, Unfinished};
    matches!(error.kind(), Corrupt | NotSurp | TrailingBytes | Truncated | Unfinished)
}

/// What a salvaging reader keeps track of.
#[derive(Default)]
pub(super) struct Salvage {
    pub(super) damage: Vec<Damage>,
    /// Whether the last damage runs on until the next sound block.
    is_in_damage: bool,
    /// The header checksums of the blocks so far, so that a repeated one is read once.
    seen: HashSet<u64>,
    /// How much of `damage` lies before the reader's checkpoint. The rest may be found anew.
    settled_len: usize,
    /// What was added to `seen` since that checkpoint.
    unsettled: Vec<u64>,
    /// What `seen` was, if another file has started since that checkpoint.
    seen_in_earlier_file: Option<HashSet<u64>>,
}

impl Salvage {
    /// Keeps what was found so far for good.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.settled_len = self.damage.len();
        self.unsettled.clear();
        self.seen_in_earlier_file = None;
    }

    /// Forgets what was found since [`settle`](Self::settle).
    #[inline]
    pub(super) fn go_back(&mut self) {
        self.damage.truncate(self.settled_len);
        self.is_in_damage = false;
        if let Some(seen) = self.seen_in_earlier_file.take() {
            self.seen = seen;
        }
        self.unsettled.drain(..).for_each(|checksum| _ = self.seen.remove(&checksum));
    }

    /// Forgets damage that no sound block follows, which may be a block on its way.
    #[inline]
    pub(super) fn forget_torn_end(&mut self) {
        if core::mem::take(&mut self.is_in_damage) {
            self.damage.pop();
        }
    }

    #[inline]
    pub(super) fn has_seen(&self, frame: Frame) -> bool {
        self.seen.contains(&frame.header.next_link().checksum)
    }

    /// Files that were joined may hold equal blocks, and those are not repeats.
    #[inline]
    pub(super) fn start_another_file(&mut self) {
        self.seen_in_earlier_file.get_or_insert(core::mem::take(&mut self.seen));
        self.is_in_damage = false;
    }

    /// Takes note of a sound block, which is damage if it was seen before.
    #[inline]
    pub(super) fn is_new(&mut self, frame: Frame, next_record: u64) -> Result<bool> {
        let checksum = frame.header.next_link().checksum;
        self.seen.try_reserve(1).map_err(Error::out_of_memory)?;
        let is_new = self.seen.insert(checksum);
        if is_new {
            self.unsettled.push(checksum);
            self.end_damage(next_record, frame.header);
        } else {
            let error = error_at(frame.start, ErrorKind::Corrupt, "a block is repeated");
            self.note_damage(frame.start, &error)?;
            self.extend_damage(frame.end());
        }
        Ok(is_new)
    }

    #[inline]
    pub(super) fn note_damage(&mut self, start: u64, error: &Error) -> Result<()> {
        self.damage.try_reserve(1).map_err(Error::out_of_memory)?;
        if !core::mem::replace(&mut self.is_in_damage, true) {
            let (kind, cause) = (error.kind(), error.to_string());
            self.damage.push(Damage { kind, cause, bytes: start..start, records: None });
        }
        Ok(())
    }

    #[inline]
    pub(super) fn extend_damage(&mut self, end: u64) {
        if let Some(last) = self.damage.last_mut() {
            last.bytes.end = end;
        }
    }

    /// Learns from the first sound block after damage how many records that cost.
    #[inline]
    pub(super) fn end_damage(&mut self, next_record: u64, header: Header) {
        if core::mem::take(&mut self.is_in_damage)
            && let Some(last) = self.damage.last_mut()
        {
            last.records = Some(next_record..header.link.records.max(next_record));
        }
    }
}
