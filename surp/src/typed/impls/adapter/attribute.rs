//! What the type in `#[surp(as = ...)]` becomes: a tree of containers, with adapters as its leaves.

use core::marker::PhantomData;

use super::traits::{DecodeAs, EncodeAs};
use crate::columns::{Source, Writer};
use crate::typed::convert::refused;
use crate::{Encode, Result};

/// The writing half of an `as` attribute. It can borrow, so that no `_` is cloned.
#[diagnostic::on_unimplemented(message = "this `as` attribute does not have the shape of `{T}`")]
pub trait WriteAs<T> {
    /// What is written.
    type Written<'a>: Encode
    where
        T: 'a;

    /// Converts a value. Without the bound, Rust 1.89 cannot pass this function to `map`.
    fn written<'a>(value: &'a T) -> Result<Self::Written<'a>>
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
    A::written(value)
}

/// Stands for `_`.
pub struct AsIs;

impl<T: Encode> WriteAs<T> for AsIs {
    type Written<'a>
        = &'a T
    where
        T: 'a;

    #[inline]
    fn written<'a>(value: &'a T) -> Result<&'a T>
    where
        T: 'a,
    {
        Ok(value)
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

impl<T, A: EncodeAs<T>> WriteAs<T> for Through<A> {
    type Written<'a>
        = A::Stored<'a>
    where
        T: 'a;

    #[inline]
    fn written<'a>(value: &'a T) -> Result<A::Stored<'a>>
    where
        T: 'a,
    {
        A::encode_as(value).map_err(refused)
    }
}

impl<T, A: DecodeAs<T>> ReadAs<T> for Through<A> {
    type Read = A::Stored;

    #[inline]
    fn read(stored: A::Stored, _: &mut Source<'_>) -> Result<T> {
        A::decode_as(stored).map_err(refused)
    }
}
