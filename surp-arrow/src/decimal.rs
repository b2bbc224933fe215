//! Decimals of any width, moved between text, Arrow's arrays and scales without rounding.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray};
use arrow_buffer::{NullBuffer, i256};
use arrow_schema::DataType;
use surp::ErrorKind;

use crate::types::is_valid;
use crate::{Error, Result};

const TEN: i256 = i256::from_i128(10);

/// Rust's `Decimal` holds any number of this many digits, and no more of them after the point.
pub(crate) const RUST_DIGITS: u8 = 28;

/// Its digits are an integer of this many bits, and a sign.
const RUST_BITS: u32 = 96;

/// `digits` times ten to the power of `-scale`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decimal {
    pub(crate) digits: i256,
    pub(crate) scale: i32,
}

impl Decimal {
    pub(crate) fn new(digits: impl Into<i128>, scale: impl Into<i32>) -> Self {
        Self { digits: i256::from_i128(digits.into()), scale: scale.into() }
    }

    /// The digits of the same number at another scale, unless some would be lost.
    pub(crate) fn digits_at(self, scale: i32) -> Option<i256> {
        if scale == self.scale || self.digits == i256::ZERO {
            return Some(self.digits);
        }
        let factor = TEN.checked_pow(scale.abs_diff(self.scale))?;
        if scale > self.scale {
            self.digits.checked_mul(factor)
        } else {
            (self.digits % factor == i256::ZERO).then(|| self.digits / factor)
        }
    }

    /// The digits and the scale that are stored, at the nearest scale that is not negative.
    pub(crate) fn stored(self) -> Option<(i128, u8)> {
        self.stored_at(self.scale.max(0).try_into().ok()?)
    }

    /// The same, without as many zeros at the end as it takes to fit Rust's `Decimal`.
    pub(crate) fn stored_for_rust(self) -> Option<(i128, u8)> {
        let scales = (0..=self.scale.clamp(0, RUST_DIGITS.into()) as u8).rev();
        let mut forms = scales.filter_map(|scale| self.stored_at(scale));
        forms.find(|(digits, _)| digits.unsigned_abs() >> RUST_BITS == 0)
    }

    fn stored_at(self, scale: u8) -> Option<(i128, u8)> {
        Some((self.digits_at(scale.into())?.to_i128()?, scale))
    }
}

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The text of a narrow integer takes far less time to make.
        let text =
            self.digits.to_i128().map_or_else(|| self.digits.to_string(), |it| it.to_string());
        let (sign, digits) = text.strip_prefix('-').map_or(("", &*text), |digits| ("-", digits));
        match usize::try_from(self.scale) {
            Err(_) => write!(f, "{text}e{}", self.scale.unsigned_abs()),
            Ok(0) => f.write_str(&text),
            Ok(scale) => {
                let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
                write!(f, "{sign}{whole:0>1}.{fraction:0>scale$}")
            }
        }
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            let places =
                fraction.bytes().all(|it| it.is_ascii_digit()).then_some(fraction.len())?;
            let scale = i16::try_from(places).ok()?.checked_sub(exponent.parse().ok()?)?;
            Some(Self { digits: [whole, fraction].concat().parse().ok()?, scale: scale.into() })
        };
        parse().ok_or_else(|| {
            Error::new(ErrorKind::InvalidValue, format_args!("{text:.80?} is not a decimal"))
        })
    }
}

pub(crate) fn precision_and_scale(data_type: &DataType) -> Option<(u8, i8)> {
    match *data_type {
        DataType::Decimal32(precision, scale)
        | DataType::Decimal64(precision, scale)
        | DataType::Decimal128(precision, scale)
        | DataType::Decimal256(precision, scale) => Some((precision, scale)),
        _ => None,
    }
}

/// What a type of decimals can hold.
struct Range<'t> {
    data_type: &'t DataType,
    scale: i32,
    /// The least number of digits that is too long.
    limit: i256,
}

impl<'t> Range<'t> {
    fn of(data_type: &'t DataType) -> Result<Self> {
        let (precision, scale) = precision_and_scale(data_type)
            .ok_or_else(|| Error::mismatch("a decimal", data_type))?;
        let limit = TEN.checked_pow(precision.into()).unwrap_or(i256::MAX);
        Ok(Self { data_type, scale: scale.into(), limit })
    }

    fn digits_of(&self, decimal: Decimal) -> Result<i256> {
        let digits =
            decimal.digits_at(self.scale).filter(|&it| -self.limit < it && it < self.limit);
        digits.ok_or_else(|| self.refusal(decimal))
    }

    fn refusal(&self, decimal: Decimal) -> Error {
        let message = format_args!("{decimal} does not fit in {}", self.data_type);
        Error::new(ErrorKind::OutOfRange, message)
    }
}

/// The values of an array of decimals, with zero for the rows in `nulls`. Arrow does not check that
/// they are within their type's precision, so this does.
pub(crate) fn read_decimals(array: &dyn Array, nulls: Option<&NullBuffer>) -> Result<Vec<Decimal>> {
    let range = Range::of(array.data_type())?;
    let digits = |row| match array.data_type() {
        DataType::Decimal32(..) => array.as_primitive::<Decimal32Type>().value(row).into(),
        DataType::Decimal64(..) => array.as_primitive::<Decimal64Type>().value(row).into(),
        DataType::Decimal128(..) => {
            i256::from_i128(array.as_primitive::<Decimal128Type>().value(row))
        }
        _ => array.as_primitive::<Decimal256Type>().value(row),
    };
    let read = |row| {
        let digits = if is_valid(nulls, row) { digits(row) } else { i256::ZERO };
        let decimal = Decimal { digits, scale: range.scale };
        range.digits_of(decimal).map(|_| decimal).map_err(|error| error.in_row(row))
    };
    (0..array.len()).map(read).collect()
}

/// An array of `data_type`, with the `value` of each row that is not null.
pub(crate) fn build_decimals(
    data_type: &DataType,
    len: usize,
    nulls: Option<NullBuffer>,
    value: impl Fn(usize) -> Result<Decimal>,
) -> Result<ArrayRef> {
    fn narrow<T: TryFrom<i128>>(digits: i256) -> Option<T> {
        digits.to_i128()?.try_into().ok()
    }
    let range = Range::of(data_type)?;
    match data_type {
        DataType::Decimal32(..) => build::<Decimal32Type>(&range, len, nulls, value, narrow),
        DataType::Decimal64(..) => build::<Decimal64Type>(&range, len, nulls, value, narrow),
        DataType::Decimal128(..) => build::<Decimal128Type>(&range, len, nulls, value, narrow),
        _ => build::<Decimal256Type>(&range, len, nulls, value, Some),
    }
}

fn build<T: ArrowPrimitiveType>(
    range: &Range<'_>,
    len: usize,
    nulls: Option<NullBuffer>,
    value: impl Fn(usize) -> Result<Decimal>,
    narrow: impl Fn(i256) -> Option<T::Native>,
) -> Result<ArrayRef> {
    let native = |row| {
        let decimal = if is_valid(nulls.as_ref(), row) { value(row)? } else { Decimal::default() };
        narrow(range.digits_of(decimal)?).ok_or_else(|| range.refusal(decimal))
    };
    let values = (0..len).map(|row| native(row).map_err(|error| error.in_row(row)));
    let array = PrimitiveArray::<T>::new(values.collect::<Result<Vec<_>>>()?.into(), nulls);
    Ok(Arc::new(array.with_data_type(range.data_type.clone())))
}
