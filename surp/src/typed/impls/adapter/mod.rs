//! `#[surp(as = ...)]`: types that say how another type is stored.

mod containers;

use core::fmt::Display;
use core::marker::PhantomData;

use crate::columns::{Source, Writer};
use crate::typed::convert::refused;
use crate::{Encode, Result};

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
    type Error = core::convert::Infallible;

    #[inline]
    fn to_stored(flags: &T) -> T::Bits {
        flags.bits()
    }

    #[inline]
    fn from_stored(bits: T::Bits) -> Result<T, Self::Error> {
        Ok(T::from_bits_retain(bits))
    }
}

/// The writing half of an `as` attribute. It can borrow, so that no `_` is cloned.
#[diagnostic::on_unimplemented(message = "this `as` attribute does not have the shape of `{T}`")]
pub trait WriteAs<T> {
    /// What is written.
    type Written<'a>: Encode
    where
        T: 'a;

    /// Converts a value. Without the bound, Rust 1.89 cannot pass this function to `map`.
    fn written<'a>(value: &'a T) -> Self::Written<'a>
    where
        T: 'a;
}

/// The reading half of an `as` attribute.
#[diagnostic::on_unimplemented(message = "this `as` attribute does not have the shape of `{T}`")]
pub trait ReadAs<T> {
    /// What is read.
    type Read;

    /// Converts a value.
    fn read(stored: Self::Read, source: &mut Source<'_>) -> Result<T>;
}

/// [`WriteAs::written`], as [`Writer::converted`] takes it.
#[inline]
pub fn adapted<'a, A: WriteAs<T>, T: 'a>(value: &'a T, _: &Writer) -> Result<A::Written<'a>> {
    Ok(A::written(value))
}

/// Stands for `_`.
pub struct AsIs;

impl<T: Encode> WriteAs<T> for AsIs {
    type Written<'a>
        = &'a T
    where
        T: 'a;

    #[inline]
    fn written<'a>(value: &'a T) -> &'a T
    where
        T: 'a,
    {
        value
    }
}

impl<T> ReadAs<T> for AsIs {
    type Read = T;

    #[inline]
    fn read(stored: T, _: &mut Source<'_>) -> Result<T> {
        Ok(stored)
    }
}

/// Stands for the adapter `A`.
pub struct Through<A>(PhantomData<A>);

impl<T, A: Adapter<T, Stored: Encode>> WriteAs<T> for Through<A> {
    type Written<'a>
        = A::Stored
    where
        T: 'a;

    #[inline]
    fn written<'a>(value: &'a T) -> A::Stored
    where
        T: 'a,
    {
        A::to_stored(value)
    }
}

impl<T, A: Adapter<T>> ReadAs<T> for Through<A> {
    type Read = A::Stored;

    #[inline]
    fn read(stored: A::Stored, _: &mut Source<'_>) -> Result<T> {
        A::from_stored(stored).map_err(refused)
    }
}
