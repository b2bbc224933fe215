//! What a comparison gives.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display, Formatter};

/// The changes between two schemas, from [`Schema::compare`](crate::Schema::compare).
/// It prints one to a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Comparison {
    pub(super) changes: Vec<Change>,
}

impl Comparison {
    /// Whether any change is [`Breaking`](Verdict::Breaking), in either direction.
    #[inline]
    pub fn is_breaking(&self) -> bool {
        self.changes
            .iter()
            .any(|change| change.new_reading_old.max(change.old_reading_new) == Verdict::Breaking)
    }

    /// The changes, from the outermost type inwards.
    #[inline]
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

/// One difference between two schemas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(super) path: String,
    pub(super) description: String,
    pub(super) new_reading_old: Verdict,
    pub(super) old_reading_new: Verdict,
}

impl Change {
    /// Where it is, from the nearest named type or `root`: `Order.lines[]`, `Shape::Circle.radius`.
    #[inline]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What changed, for people to read. The wording may differ between releases.
    #[inline]
    pub fn description(&self) -> &str {
        &self.description
    }

    /// What happens when the new type reads what the old one wrote.
    #[inline]
    pub fn new_reading_old(&self) -> Verdict {
        self.new_reading_old
    }

    /// What happens when the old type reads what the new one wrote.
    #[inline]
    pub fn old_reading_new(&self) -> Verdict {
        self.old_reading_new
    }
}

/// What a change does to reading, in one direction. A worse verdict is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Every value is read. Unknown fields are skipped, and missing ones get their default.
    Safe,
    /// Some values are an error, or become the `#[surp(other)]` variant. The rest are read.
    Lossy,
    /// No value is read, or one can be taken for something else.
    Breaking,
}

impl Display for Comparison {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.changes.split_first() else {
            return f.write_str("no change to what is stored");
        };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|change| write!(f, "\n{change}"))
    }
}

impl Display for Change {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { path, description, new_reading_old, old_reading_new } = self;
        write!(
            f,
            "{path}: {description} (new reading old: {new_reading_old}; old reading new: {old_reading_new})"
        )
    }
}

impl Display for Verdict {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Safe => "safe",
            Self::Lossy => "lossy",
            Self::Breaking => "breaking",
        })
    }
}
