//! Reads or changes part of a schema-mode message without decoding the rest.
//!
//! `#[derive(surp::View)]` on `Log` makes a type `LogView` with one method for each field. Start
//! from [`view`](crate::view()) to read, or from [`edit`](crate::edit) to change.
//!
//! | Field | Its method gives |
//! |---|---|
//! | a number, `bool`, `char`, a packed struct or an enum with no fields | the value |
//! | text | `&str` |
//! | a struct or an enum that derives `View` | its view; a tuple struct's methods are `_0()`, `_1()` |
//! | `Option<T>`, `Box<T>`, a tuple or a transparent struct | the same, around the views inside |
//! | a vector, an array or a slice | a [`ListView`]; `&[u8]` gives itself |
//! | anything else, and a field with `as`, `with`, `try_from` or `serde` | the value, decoded whole |
//!
//! # What is checked
//!
//! No read goes outside the message or panics, whatever the bytes. But a view can succeed on a
//! message that [`decode`](crate::decode) refuses:
//!
//! | Part of the message | What is checked |
//! |---|---|
//! | the header | the mode, the version, and that the length is the input's |
//! | the value that you read | its kind, range, UTF-8 and conversion, as in `decode` |
//! | columns and blocks before it | only the heads and lengths needed to pass them |
//! | other rows of its column | for a number, nothing; for text or a list, the lengths of earlier rows; for a variant, which variant each row is; for text from a dictionary, the whole dictionary |
//! | everything after it, and padding | nothing |
//! | fields that you do not read | nothing, not even that they are there |
//!
//! An error's path starts at the view that you called. The limits in [`Options`] apply to each
//! read, or to each [`column`](ListView::column) as a whole.
//!
//! # Defaults
//!
//! Views follow the evolution rules. To view a missing field's `#[surp(default)]` as text, a list
//! or a struct, that default is made once and kept for the life of the process. Edits fill in
//! missing fields from the same copy. So a default should not depend on the time or on chance.

mod bookmarks;
pub(crate) mod cell;
mod column;
mod cursor;
mod defaults;
mod edit;
mod impls;
mod list;
pub(crate) mod path;
mod traits;
mod whole;

use alloc::vec::Vec;

use self::cell::Cell;
pub use self::column::Column;
pub use self::edit::Editor;
pub use self::list::{Iter, ListView};
pub use self::path::{FieldPath, ListPath, OptionPath, Path};
pub use self::traits::View;
#[cfg(feature = "serde")]
pub use crate::typed::impls::through_serde::Serde;
use crate::wire::header::{self, Mode};
use crate::{Options, Result};

/// Opens a schema-mode message for reading parts of it. See the [module](mod@crate::view) for
/// what each kind of field gives, and for what is checked.
///
/// ```
/// #[derive(surp::Encode, surp::Decode, surp::View)]
/// struct User {
///     name: String,
///     scores: Vec<u32>,
/// }
///
/// let bytes = surp::encode(&User { name: "Ada".into(), scores: vec![7, 9] })?;
/// let user = surp::view::<User>(&bytes)?;
///
/// assert_eq!(user.name()?, "Ada");
/// assert_eq!(user.scores()?.get(1)?, 9);
/// # Ok::<(), surp::Error>(())
/// ```
#[inline]
pub fn view<'a, T: View<'a>>(bytes: &'a [u8]) -> Result<T::Ref> {
    Options::new().view::<T>(bytes)
}

/// Opens a schema-mode message for changing parts of it.
///
/// Fields that `T` does not know survive, so an old program can edit a new program's data.
///
/// ```
/// #[derive(surp::Encode, surp::Decode, surp::View)]
/// struct Item {
///     name: String,
///     stock: u32,
/// }
///
/// let items = vec![Item { name: "bolt".into(), stock: 5 }, Item { name: "nut".into(), stock: 8 }];
/// let mut bytes = surp::encode(&items)?;
///
/// let mut editor = surp::edit::<Vec<Item>>(&mut bytes);
/// editor.set(|items| items.at(1).name(), "washer")?;
/// editor.update_each(|items| items, |item| item.stock(), |stock| stock * 100)?;
///
/// let items: Vec<Item> = surp::decode(&bytes)?;
/// assert_eq!((items[1].name.as_str(), items[1].stock), ("washer", 800));
/// # Ok::<(), surp::Error>(())
/// ```
#[inline]
pub fn edit<T: View<'static>>(bytes: &mut Vec<u8>) -> Editor<'_, T> {
    Options::new().edit(bytes)
}

impl Options {
    /// Like [`view`](crate::view()), with these limits for each read.
    #[inline]
    pub fn view<'a, T: View<'a>>(&self, bytes: &'a [u8]) -> Result<T::Ref> {
        Cell::root(header::open_whole(bytes, Mode::Schema)?, self)?.view::<T>()
    }

    /// Like [`edit`](crate::edit), with these options.
    #[inline]
    pub fn edit<'a, T: View<'static>>(&self, bytes: &'a mut Vec<u8>) -> Editor<'a, T> {
        Editor::new(bytes, *self)
    }
}
