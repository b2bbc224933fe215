//! The steps of a path, and how they print.

use alloc::borrow::Cow;
use core::fmt::{self, Display};

/// One step of a path, as [`Error::segments`](crate::Error::segments) gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Segment<'a> {
    /// A field, a variant or a map's string key.
    Key(Cow<'a, str>),
    /// A list's item, or a map's integer key.
    Index(i128),
    /// A map key that a path cannot spell, or one of more than 256 bytes.
    Opaque,
}

/// A longer key is printed as `[?]`. One key can recur at every level, so a small message could
/// otherwise make an error's path huge.
const MAX_PRINTED_KEY: usize = 256;

/// `segment` as an error keeps it.
pub(super) fn keep(segment: &Segment<'_>) -> Segment<'static> {
    match segment {
        Segment::Key(key) if key.len() <= MAX_PRINTED_KEY => {
            Segment::Key(Cow::Owned((**key).into()))
        }
        Segment::Index(index) => Segment::Index(*index),
        _ => Segment::Opaque,
    }
}

pub(crate) fn is_bare(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '$' | '@')
}

impl Display for Segment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) if !key.is_empty() && key.chars().all(is_bare) => f.write_str(key),
            Self::Key(key) => write!(f, "[{key:?}]"),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Opaque => f.write_str("[?]"),
        }
    }
}

/// Prints a path, or only its two ends if it would not fit a line of a log.
pub(super) struct Ends<'a>(pub(super) &'a str);

/// How many characters of each end are shown.
const END_LEN: usize = 80;

impl Display for Ends<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut offsets = self.0.char_indices().map(|(offset, _)| offset);
        match (offsets.nth(END_LEN), offsets.nth_back(END_LEN - 1)) {
            (Some(cut), Some(resumed)) => {
                write!(f, "{} ... {}", &self.0[..cut], &self.0[resumed..])
            }
            _ => f.write_str(self.0),
        }
    }
}
