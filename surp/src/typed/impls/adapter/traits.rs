//! The traits that users implement for an adapter.

use core::convert::Infallible;
use core::fmt::Display;

use crate::Encode;

/// Says how to store a `T` that has no [`Encode`] or [`Decode`](crate::Decode) of its own, such as
/// another crate's type.
///
/// Name the adapter in `#[surp(as = ...)]`, in the place that `T` has in the field's type. `_`
/// stands for a part that is stored as it is.
///
/// ```
/// use std::cmp::Ordering;
/// use std::collections::BTreeMap;
///
/// struct Sign;
///
/// impl surp::Adapter<Ordering> for Sign {
///     type Stored = i8;
///     type Error = &'static str;
///
///     fn to_stored(order: &Ordering) -> i8 {
///         *order as i8
///     }
///
///     fn from_stored(sign: i8) -> Result<Ordering, Self::Error> {
///         (-1..=1).contains(&sign).then(|| sign.cmp(&0)).ok_or("not a sign")
///     }
/// }
///
/// #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
/// struct Poll {
///     #[surp(as = Vec<Option<Sign>>)]
///     votes: Vec<Option<Ordering>>,
///     #[surp(as = BTreeMap<Sign, _>)]
///     labels: BTreeMap<Ordering, String>,
/// }
///
/// let poll = Poll { votes: vec![None, Some(Ordering::Less)], labels: [(Ordering::Less, "no".into())].into() };
///
/// assert_eq!(surp::decode::<Poll>(&surp::encode(&poll)?)?, poll);
/// # Ok::<(), surp::Error>(())
/// ```
///
/// Adapters nest in tuples, arrays, `Option`, `Result`, `Box`, `Rc`, `Arc`, and the lists, sets and
/// maps that schema mode supports. The derive knows these by name, so the attribute must spell them
/// out, although the field's type may be an alias.
///
/// On a type of your own, `#[surp(as = ...)]` stands in for writing the two traits by hand.
/// To borrow from the value, or to fail while writing, implement [`EncodeAs`] and [`DecodeAs`] instead.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an adapter for `{T}`",
    note = "`#[surp(as = ...)]` repeats the field's type, with an adapter or `_` for each part"
)]
pub trait Adapter<T> {
    /// What is stored. Schemas, views and other programs see only this type.
    type Stored;

    /// Why a stored value is refused. It becomes an [`InvalidValue`](crate::ErrorKind::InvalidValue).
    type Error: Display;

    /// Converts a value that is being written.
    fn to_stored(value: &T) -> Self::Stored;

    /// Converts a value that has been read.
    fn from_stored(stored: Self::Stored) -> Result<T, Self::Error>;
}

/// The writing half of an adapter, which can borrow from the value and can fail. Every [`Adapter`]
/// has it.
///
/// Borrowing matters for a container in a recursive type, which would otherwise be cloned at every
/// level.
///
/// ```
/// # mod other_crate {
/// #     #[derive(Debug, PartialEq)]
/// #     pub struct NonEmpty<T> { pub first: T, pub rest: Vec<T> }
/// # }
/// use other_crate::NonEmpty;
///
/// struct AsList;
///
/// impl<T: surp::Encode> surp::EncodeAs<NonEmpty<T>> for AsList {
///     type Stored<'a> = Vec<&'a T> where T: 'a;
///     type Error = std::convert::Infallible;
///
///     fn encode_as(list: &NonEmpty<T>) -> Result<Vec<&T>, Self::Error> {
///         Ok(std::iter::once(&list.first).chain(&list.rest).collect())
///     }
/// }
///
/// impl<T> surp::DecodeAs<NonEmpty<T>> for AsList {
///     type Stored = Vec<T>;
///     type Error = &'static str;
///
///     fn decode_as(items: Vec<T>) -> Result<NonEmpty<T>, Self::Error> {
///         let mut items = items.into_iter();
///         Ok(NonEmpty { first: items.next().ok_or("the list is empty")?, rest: items.collect() })
///     }
/// }
///
/// #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
/// enum Tree {
///     Leaf(u8),
///     Branch(#[surp(as = Box<AsList>)] Box<NonEmpty<Tree>>),
/// }
///
/// let tree = Tree::Branch(Box::new(NonEmpty { first: Tree::Leaf(1), rest: vec![Tree::Leaf(2)] }));
/// assert_eq!(surp::decode::<Tree>(&surp::encode(&tree)?)?, tree);
/// # Ok::<(), surp::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an adapter for `{T}`",
    note = "`#[surp(as = ...)]` repeats the field's type, with an adapter or `_` for each part"
)]
pub trait EncodeAs<T> {
    /// What is stored. Schemas, views and other programs see only this type.
    type Stored<'a>: Encode
    where
        T: 'a;

    /// Why a value is refused. It becomes an [`InvalidValue`](crate::ErrorKind::InvalidValue).
    type Error: Display;

    /// Converts a value that is being written.
    fn encode_as(value: &T) -> Result<Self::Stored<'_>, Self::Error>;
}

/// The reading half of an adapter, for one that implements [`EncodeAs`]. Every [`Adapter`] has it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an adapter for `{T}`",
    note = "`#[surp(as = ...)]` repeats the field's type, with an adapter or `_` for each part"
)]
pub trait DecodeAs<T> {
    /// What is read.
    type Stored;

    /// Why a stored value is refused. It becomes an [`InvalidValue`](crate::ErrorKind::InvalidValue).
    type Error: Display;

    /// Converts a value that has been read.
    fn decode_as(stored: Self::Stored) -> Result<T, Self::Error>;
}

impl<T, A: Adapter<T, Stored: Encode>> EncodeAs<T> for A {
    type Stored<'a>
        = A::Stored
    where
        T: 'a;
    type Error = Infallible;

    #[inline]
    fn encode_as(value: &T) -> Result<A::Stored, Infallible> {
        Ok(A::to_stored(value))
    }
}

impl<T, A: Adapter<T>> DecodeAs<T> for A {
    type Stored = A::Stored;
    type Error = A::Error;

    #[inline]
    fn decode_as(stored: A::Stored) -> Result<T, A::Error> {
        A::from_stored(stored)
    }
}

/// The [`Adapter`] that stores a type made by `bitflags!` as its integer. Bits that the type does
/// not name are kept.
///
/// ```
/// bitflags::bitflags! {
///     #[derive(surp::Encode, surp::Decode, Debug, PartialEq)]
///     #[surp(as = surp::FlagBits)]
///     struct Access: u8 {
///         const READ = 1;
///         const WRITE = 2;
///     }
/// }
///
/// assert_eq!(surp::encode(&Access::all())?, surp::encode(&3u8)?);
/// # Ok::<(), surp::Error>(())
/// ```
#[cfg(feature = "bitflags")]
#[derive(Debug)]
pub enum FlagBits {}

#[cfg(feature = "bitflags")]
impl<T: bitflags::Flags> Adapter<T> for FlagBits {
    type Stored = T::Bits;
    type Error = Infallible;

    #[inline]
    fn to_stored(flags: &T) -> T::Bits {
        flags.bits()
    }

    #[inline]
    fn from_stored(bits: T::Bits) -> Result<T, Self::Error> {
        Ok(T::from_bits_retain(bits))
    }
}
