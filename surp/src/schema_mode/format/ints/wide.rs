//! Integers of any Rust type, for the paths where speed matters less than range.

use alloc::vec::Vec;
use core::fmt;

use super::write::write_ints;
use crate::schema_mode::format::heads;
use crate::schema_mode::format::writer::gather_leaf;
use crate::{Error, Result, Value};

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

impl From<Wide> for Value {
    fn from(value: Wide) -> Self {
        match value {
            Wide::Int(value) => Self::Int(value),
            Wide::Big(value) => Self::BigUint(value),
        }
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
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(value) => Some(value.into()),
            Value::BigUint(value) => Some(value.into()),
            _ => None,
        }
    }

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

    /// Writes a block's column. Fails if no one type holds all its rows.
    pub(crate) fn write_column(values: &[Self], out: &mut Vec<u8>) -> Result<()> {
        fn all<T: TryFrom<i128> + TryFrom<u128>>(values: &[Wide]) -> Option<Vec<T>> {
            values.iter().map(|value| value.to()).collect()
        }
        if let Some(values) = all::<u64>(values) {
            write_ints(&values[..], values.len(), false, out);
        } else if let Some(values) = all::<i64>(values) {
            write_ints(&values[..], values.len(), false, out);
        } else if let Some(values) = all::<i128>(values) {
            out.push(heads::SIGNED_LAST);
            out.extend(values.into_iter().flat_map(i128::to_le_bytes));
        } else {
            out.push(heads::UNSIGNED_LAST);
            for value in values {
                out.extend(
                    value
                        .narrow::<u128>("a column that also holds integers above i128::MAX")?
                        .to_le_bytes(),
                );
            }
        }
        Ok(())
    }

    pub(crate) fn write_block<T: Copy + Into<Self>>(rows: &[&T], out: &mut Vec<u8>) -> Result<()> {
        gather_leaf(rows, |&&row| row.into(), |values| Self::write_column(values, out))
    }
}
