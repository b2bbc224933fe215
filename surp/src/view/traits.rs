//! The `View` trait, and the steps that lead from one view to the next.

use super::cell::Cell;
use super::path::{FieldPath, ListPath, OptionPath, Step};
use crate::Result;
use crate::columns::{heads, in_field};
use crate::typed::decode::Decode;
use crate::typed::describe::{Field, Label};
use crate::typed::encode::Encode;

/// A type whose parts can be read or changed alone. Get it from `#[derive(surp::View)]`, beside
/// `Encode` and `Decode`.
///
/// Use this trait as a bound only: its functions are hidden, and change between releases. It
/// implies the other two, so `T: for<'a> View<'a>` needs no `DecodeOwned` beside it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no view",
    note = "add `#[derive(surp::View)]` to it"
)]
pub trait View<'a>: Encode + Decode<'a> {
    /// What reading a value of this type from a view gives.
    type Ref;

    /// What a [`Column`](super::Column) of this type yields: the value, or `&str` for text.
    type Item: Decode<'a>;

    /// What leads on from a value of this type to its parts.
    type Path: FieldPath;

    #[doc(hidden)]
    fn view_cell(cell: Cell<'a>) -> Result<Self::Ref>;

    /// The view of a default value, for the types that are their own view.
    #[doc(hidden)]
    #[inline]
    fn view_default(_default: fn() -> Self) -> Option<Self::Ref> {
        None
    }
}

impl<'a> Cell<'a> {
    /// Views this as a `T`.
    #[inline(always)]
    pub fn view<T: View<'a>>(self) -> Result<T::Ref> {
        let start = self.start();
        T::view_cell(self).map_err(|error| error.at(start))
    }

    /// Views a field of this record.
    #[inline(always)]
    pub fn field<T: View<'a>>(&self, label: Label) -> Result<T::Ref> {
        self.child(label.id)?.view::<T>().map_err(|error| in_field(error, label.name))
    }

    /// Views a field that has a default.
    #[inline]
    pub fn field_or<T: View<'a>>(&self, field: &Field, default: fn() -> T) -> Result<T::Ref> {
        let mut child = self.child(field.label.id)?;
        if child.head() == heads::ABSENT {
            match T::view_default(default) {
                Some(view) => return Ok(view),
                None => child = self.child_or_default(field)?,
            }
        }
        child.view::<T>().map_err(|error| in_field(error, field.label.name))
    }
}

impl<'a, L, T: View<'a>> ListPath<'a, L, T> {
    /// Leads on to one item.
    #[inline]
    pub fn at(self, index: usize) -> T::Path {
        self.0.then(Step::Item(index, T::column_layout))
    }
}

impl<'a, T: View<'a>> OptionPath<'a, T> {
    /// Leads on to the value inside. Using the path is an error where that is `None`.
    #[inline]
    pub fn some(self) -> T::Path {
        self.0
            .then(Step::Present { is_outer: <T as Encode>::IS_OPTIONAL, layout: T::column_layout })
    }
}
