//! Variant columns: which variant each row is, then a record for each variant that occurs.

mod read;
mod write;

pub use self::read::{Payload, Payloads, Variants, begin_variant, reuse_variant};
pub use self::write::{UNIT_VARIANTS, other_variant};
use super::describe::Label;
use crate::{Error, ErrorKind, Result};

/// An enum's variants. A variant's position is its index here.
pub struct Cases {
    /// In order of id.
    pub labels: &'static [Label],
    /// Which have no stored fields.
    pub is_unit: &'static [bool],
    /// The position of the `#[surp(other)]` variant.
    pub other: Option<usize>,
}

impl Cases {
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
