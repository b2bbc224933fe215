//! Decimals and 16-bit floats: the number that was written, or an error.

use std::collections::HashSet;

use half::{bf16, f16};
use serde::de::Error as _;
use surp::schema::Known;
use surp::{Error, Result, Value};

use super::Notation;

/// What `rust_decimal` can hold.
const MAX_SCALE: u32 = 28;
const MANTISSA_BITS: u32 = 96;

/// `None` unless `value` is a spelling of a decimal. If it is a float, it is the one with this number.
pub fn decimal(
    value: &Value,
    notation: Notation<'_>,
    float_number: usize,
) -> Option<Result<Value>> {
    let digits = match (value, notation) {
        (Value::String(text), _) => text.clone(),
        (Value::Int(_) | Value::BigUint(_), _) => value.to_string(),
        (Value::F64(_), Notation::Json(record)) => record.digits(float_number)?.into(),
        (&Value::F64(float), Notation::Text { text, long_floats }) => {
            if long_floats.get_or_init(|| long_floats_in(text)).contains(&float.abs().to_bits()) {
                let message = "a float cannot hold this Decimal's digits; put it in quotes";
                return Some(Err(Error::custom(message)));
            }
            float.to_string()
        }
        _ => return None,
    };
    let fits = |&(mantissa, scale): &(i128, u32)| {
        mantissa.unsigned_abs() >> MANTISSA_BITS == 0 && scale <= MAX_SCALE
    };
    Some(match parse_decimal(&digits).filter(fits) {
        Some(parts) => surp::to_value(&parts),
        None => Err(Error::custom(format_args!(
            "expected a Decimal of up to {MAX_SCALE} digits, such as \"-0.050\", found {digits:.80?}"
        ))),
    })
}

/// A mantissa, and how many of its digits follow the point.
pub fn parse_decimal(text: &str) -> Option<(i128, u32)> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let places = fraction.bytes().all(|it| it.is_ascii_digit()).then_some(fraction.len())?;
    let mantissa: i128 = [whole, fraction].concat().parse().ok()?;
    let scale = i32::try_from(places).ok()?.checked_sub(exponent.parse().ok()?)?;
    match u32::try_from(scale) {
        Ok(scale) => Some((mantissa, scale)),
        Err(_) => Some((mantissa.checked_mul(10i128.checked_pow(scale.unsigned_abs())?)?, 0)),
    }
}

/// Every other float prints as the number that was written. This also looks in strings and
/// comments, which at worst makes the user quote a number.
fn long_floats_in(text: &str) -> HashSet<u64> {
    let is_long = |word: &&str| {
        let digits = word.split(['e', 'E']).next().unwrap_or_default();
        let significant = digits.trim_matches(['+', '-', '0', '.']).bytes();
        significant.filter(u8::is_ascii_digit).count() > f64::DIGITS as usize
    };
    let words = text.split(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c));
    words
        .filter(is_long)
        .filter_map(|word| Some(word.parse::<f64>().ok()?.abs().to_bits()))
        .collect()
}

/// The bits of the nearest 16-bit float. In the text notation an integer is those bits already.
pub fn half_float(known: Known, value: &Value, notation: Notation<'_>) -> Option<Result<Value>> {
    let is_integer = matches!(value, Value::Int(_) | Value::BigUint(_));
    if is_integer && matches!(notation, Notation::Text { .. }) {
        return None;
    }
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    let (bits, nearest) = match (known, f16::from_f64(number), bf16::from_f64(number)) {
        (Known::F16, nearest, _) => (nearest.to_bits(), nearest.to_f64()),
        (_, _, nearest) => (nearest.to_bits(), nearest.to_f64()),
    };
    let name = known.name();
    Some(if number.is_finite() && !nearest.is_finite() {
        Err(Error::custom(format_args!("{number:?} is out of range for {name}")))
    } else if is_integer && nearest != number {
        Err(Error::custom(format_args!("{name} cannot hold {value}; write {value}.0 to round it")))
    } else {
        Ok(bits.into())
    })
}
