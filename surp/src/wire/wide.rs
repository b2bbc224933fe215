//! Integers of any Rust type, for the paths where speed matters less than range.

use core::fmt;

use crate::{Error, Result};

/// An integer from `i128::MIN` to `u128::MAX`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wide {
    Int(i128),
    /// Above `i128::MAX`.
    Big(u128),
}

impl From<i128> for Wide {
    fn from(value: i128) -> Self {
        Self::Int(value)
    }
}

impl From<u128> for Wide {
    fn from(value: u128) -> Self {
        i128::try_from(value).map_or(Self::Big(value), Self::Int)
    }
}

impl fmt::Display for Wide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(f),
            Self::Big(value) => value.fmt(f),
        }
    }
}

impl Wide {
    /// The sign and the width of a type such as `u32`. Any whole number of bytes is one.
    pub(crate) fn type_named(name: &str) -> Option<(bool, u8)> {
        let bits: u8 = name.strip_prefix(['u', 'i'])?.parse().ok()?;
        (bits.is_multiple_of(8) && (8..=128).contains(&bits)).then(|| (name.starts_with('i'), bits))
    }

    /// This value as the type that errors call `name`.
    #[inline]
    pub(crate) fn narrow<T: TryFrom<i128> + TryFrom<u128>>(self, name: &str) -> Result<T> {
        self.to().ok_or_else(|| Error::out_of_range(self, name))
    }

    /// This value, if an integer type with that sign and width holds it.
    pub(crate) fn fit(self, signed: bool, bits: u8) -> Result<Self> {
        let spare = 128 - bits;
        let fits = match self {
            Self::Int(value) if signed => value << spare >> spare == value,
            Self::Int(value) => value >= 0 && value.leading_zeros() >= spare.into(),
            Self::Big(_) => !signed && spare == 0,
        };
        let sign = if signed { 'i' } else { 'u' };
        if fits { Ok(self) } else { Err(Error::out_of_range(self, format_args!("{sign}{bits}"))) }
    }

    #[inline]
    pub(crate) fn to<T: TryFrom<i128> + TryFrom<u128>>(self) -> Option<T> {
        match self {
            Self::Int(value) => T::try_from(value).ok(),
            Self::Big(value) => T::try_from(value).ok(),
        }
    }
}
