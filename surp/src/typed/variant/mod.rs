//! Variant columns: which variant each row is, then a record for each variant that occurs.

mod read;
mod write;

pub use self::read::{Payload, Payloads, Variants, begin_variant, reuse_variant};
pub use self::write::other_variant;
pub(crate) use self::write::sort_rows;
use super::describe::Label;
use crate::columns::{Named, Source, Tag};
use crate::{Error, ErrorKind, Result};

/// An enum's variants. A variant's position is its index here.
pub struct Cases {
    /// In order of id.
    pub labels: &'static [Label],
    /// Which have no stored fields.
    pub is_unit: &'static [bool],
    /// The position of the `#[surp(other)]` variant.
    pub other: Option<usize>,
    /// The check of each name, unless the enum goes by ids alone.
    pub checks: &'static [u8],
}

impl Named for Cases {
    #[inline]
    fn checks(&self) -> &[u8] {
        self.checks
    }

    fn name(&self, position: usize) -> &str {
        self.labels[position].name
    }
}

impl Cases {
    /// The position of the variant that `stored` reads as, unless it has another name.
    #[inline]
    pub(crate) fn find(&self, stored: Tag, source: &Source<'_>) -> Result<usize> {
        #[inline(never)]
        fn verified(cases: &Cases, stored: Tag, source: &Source<'_>) -> Result<usize> {
            source.verify_variant(cases, stored).and_then(|()| cases.position(stored.id))
        }
        match stored.check {
            None => self.position(stored.id),
            Some(_) if self.tag(stored.id) == stored => Ok(stored.id as usize),
            Some(_) => verified(self, stored, source),
        }
    }

    #[inline]
    pub(crate) fn position(&self, id: u32) -> Result<usize> {
        if self.labels.get(id as usize).is_some_and(|label| label.id == id) {
            return Ok(id as usize);
        }
        self.search(id)
    }

    #[inline(never)]
    fn search(&self, id: u32) -> Result<usize> {
        let found = self.labels.binary_search_by_key(&id, |label| label.id).ok().or(self.other);
        found.ok_or_else(|| {
            Error::new(ErrorKind::UnknownVariant, format_args!("unknown variant with id {id}"))
        })
    }

    /// Adds the variant at `position` to an error's path.
    #[cold]
    pub fn in_variant(&self, position: usize, error: Error) -> Error {
        error.in_field(self.labels[position].name)
    }
}
