//! Describes what a type stores in schema mode, to catch a breaking change or to read a message
//! without its type.
//!
//! ```
//! use surp::Schema;
//!
//! #[derive(surp::Encode)]
//! struct User {
//!     name: String,
//!     age: u16,
//! }
//!
//! let released: Schema = "root User; struct User { name: String }".parse()?;
//! let comparison = released.compare(&Schema::of::<User>());
//!
//! // Stored users have no age, and the field has no default.
//! assert!(comparison.is_breaking());
//! assert_eq!(comparison.changes()[0].path(), "User.age");
//! # Ok::<(), surp::Error>(())
//! ```

mod canonical;
mod compare;
mod decode;
#[cfg(feature = "std")]
mod file_check;
mod from_layout;
mod model;
mod text;

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

pub use self::compare::{Change, Comparison, Verdict};
use self::model::{Definition, Type};
use crate::Encode;

/// The names, ids and kinds that a type stores in schema mode.
///
/// It prints as stable text, which [`parse`](str::parse) reads back. Two schemas are equal when
/// they print the same. Text from an untrusted source is safe to parse, compare and decode with.
///
/// ```
/// #[derive(surp::Encode)]
/// struct Tree {
///     label: Box<str>,
///     children: Vec<Tree>,
/// }
///
/// let schema = surp::Schema::of::<Tree>();
/// let text = "\
/// root Tree;
///
/// struct Tree {
///     label: String,
///     children: Vec<Tree>,
/// }
/// ";
///
/// assert_eq!(schema.to_string(), text);
/// assert_eq!(text.parse::<surp::Schema>()?, schema);
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Schema {
    root: Type,
    /// In order of first mention. Types refer to them by index, so recursion costs no stack.
    definitions: Vec<Definition>,
}

impl Schema {
    /// Describes `T`.
    ///
    /// It records that a field has a default, but not the value: that is code, and need not give
    /// the same twice.
    pub fn of<T: Encode + ?Sized>() -> Self {
        from_layout::build(T::column_layout)
    }

    /// The 64-bit FNV-1a hash of the text form, the same on every platform and in every release.
    ///
    /// A safe change, such as a new name, changes it too. It tells schemas apart, but is no
    /// defence against one that was made to collide.
    ///
    /// ```
    /// use surp::Schema;
    ///
    /// assert_eq!(Schema::of::<[&str]>().fingerprint(), Schema::of::<Vec<String>>().fingerprint());
    /// assert_ne!(Schema::of::<u32>().fingerprint(), Schema::of::<u64>().fingerprint());
    /// ```
    pub fn fingerprint(&self) -> u64 {
        const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        const PRIME: u64 = 0x0100_0000_01b3;
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        self.to_string().bytes().fold(OFFSET_BASIS, mix)
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
