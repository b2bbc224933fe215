//! Compares the name checks in a message with those of the type that reads it.
//!
//! A type without ids numbers its members by position, so an edit can give an old position to
//! another member. Its messages therefore carry one byte of a hash of each name: the name's check.

use alloc::format;
use alloc::string::String;

use super::source::Source;
use crate::{Error, ErrorKind, Result};

/// A member's check differs from those of this many members before it.
pub(crate) const CHECK_WINDOW: usize = 127;

/// Which variant a row is, as it is stored.
#[derive(Clone, Copy, PartialEq)]
pub struct Tag {
    /// The variant's id.
    pub id: u32,
    /// The check of its name, unless its enum has ids.
    pub check: Option<u8>,
}

/// The names of a record's fields, for the code that has no other description of them.
pub struct Names {
    /// The check of each name. A record with ids or with unnamed fields has none.
    pub checks: &'static [u8],
    /// The names that have checks, with a space between. Only an error needs them.
    pub spelled: &'static str,
}

impl Names {
    /// Those of a record that is read by ids alone.
    pub const NONE: &Self = &Self { checks: &[], spelled: "" };
}

/// The fields or the variants of a type that reads a message.
pub(crate) trait Named {
    /// The check of the member at each position, or none if the type goes by ids.
    fn checks(&self) -> &[u8];

    /// The name of a member that has a check.
    fn name(&self, position: usize) -> &str;

    /// The tag that this enum writes for the variant `id`.
    #[inline]
    fn tag(&self, id: u32) -> Tag {
        Tag { id, check: self.checks().get(id as usize).copied() }
    }

    /// Refuses a record whose `stored` checks differ in a position that both sides have.
    #[inline]
    fn verify_fields(&self, stored: &[u8]) -> Result<()>
    where
        Self: Sized,
    {
        match stored.iter().zip(self.checks()).position(|(stored, own)| stored != own) {
            Some(position) => Err(moved(self, "field", position, stored[position])),
            None => Ok(()),
        }
    }

    /// Refuses a variant that this enum would take for another.
    #[inline]
    fn verify_variant(&self, stored: Tag) -> Result<()>
    where
        Self: Sized,
    {
        let (position, Some(check)) = (stored.id as usize, stored.check) else { return Ok(()) };
        let is_moved = match self.checks().get(position) {
            Some(&own) => own != check,
            // An appended variant never has the check of one shortly before it. So this is one of
            // the enum's own, which must not pass for an unknown variant.
            None => near(self.checks(), position, check).is_some(),
        };
        if is_moved { Err(moved(self, "variant", position, check)) } else { Ok(()) }
    }
}

/// The member that has `check`, among those so near `position` that their checks differ.
fn near(checks: &[u8], position: usize, check: u8) -> Option<usize> {
    let end = checks.len().min(position.saturating_add(CHECK_WINDOW + 1));
    (position.saturating_sub(CHECK_WINDOW)..end).find(|&other| checks[other] == check)
}

#[cold]
#[inline(never)]
fn moved(members: &dyn Named, noun: &str, position: usize, stored: u8) -> Error {
    let likely = near(members.checks(), position, stored).map(|other| members.name(other));
    let problem = if position < members.checks().len() {
        let hint = likely.map_or_else(String::new, |name| format!(", probably `{name}`"));
        format!("the data has another {noun} in the place of `{}`{hint}", members.name(position))
    } else {
        format!("the data has the {noun} `{}` in another place", likely.unwrap_or_default())
    };
    let message = format_args!(
        "{problem}; if a {noun} was inserted, removed, moved or renamed, give the type ids with \
         `#[surp(id = ...)]`, each {noun} the position that it had"
    );
    Error::new(ErrorKind::MovedId, message)
}

/// The error for rows that cannot share a column, since they give one id to different names.
#[cold]
pub(crate) fn other_names() -> Error {
    let message = "the other rows of this column have another field or variant in the same place; \
        give the type ids with `#[surp(id = ...)]`, each member the position that it had";
    Error::new(ErrorKind::MovedId, message)
}

/// The checks that cover both, if the two agree wherever both have one.
pub(crate) fn longer_checks<'a>(one: &'a [u8], other: &'a [u8]) -> Option<&'a [u8]> {
    let (shorter, longer) = if one.len() < other.len() { (one, other) } else { (other, one) };
    longer.starts_with(shorter).then_some(longer)
}

impl Source<'_> {
    /// As [`Named::verify_fields`], unless this message is read by ids alone.
    #[inline]
    pub(crate) fn verify_fields(&self, own: &impl Named, stored: &[u8]) -> Result<()> {
        if self.ignores_names { Ok(()) } else { own.verify_fields(stored) }
    }

    /// As [`Named::verify_variant`], unless this message is read by ids alone.
    #[inline]
    pub(crate) fn verify_variant(&self, own: &impl Named, stored: Tag) -> Result<()> {
        if self.ignores_names { Ok(()) } else { own.verify_variant(stored) }
    }
}

impl Named for Names {
    #[inline]
    fn checks(&self) -> &[u8] {
        self.checks
    }

    fn name(&self, position: usize) -> &str {
        self.spelled.split(' ').nth(position).unwrap_or_default()
    }
}
