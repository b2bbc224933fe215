//! What a salvaging reader passed over.

use core::fmt::{self, Display};
use core::ops::Range;

use crate::ErrorKind;

/// One damaged place in a file, as listed by [`Reader::damage`](super::Reader::damage).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    pub(super) kind: ErrorKind,
    pub(super) cause: std::string::String,
    pub(super) bytes: Range<u64>,
    pub(super) records: Option<Range<u64>>,
}

impl Damage {
    /// The kind of error that a reader gives here when it does not salvage.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The bytes that were passed over. Empty where the fault is that something is not there.
    pub fn byte_range(&self) -> Range<u64> {
        self.bytes.clone()
    }

    /// The numbers of the records that should be here, counted from 0.
    ///
    /// `None` if no sound block follows to tell how many there were. Records that only moved are
    /// still read where they now are.
    pub fn record_range(&self) -> Option<Range<u64>> {
        self.records.clone()
    }
}

impl Display for Damage {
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
