//! Checks numbers, booleans and text against their types.

use crate::columns::{Wide, widen};
use crate::dynamic::rows::Row;
use crate::schema::{Kind, Type};
use crate::wire::stack::own_frame;
use crate::{Error, Result, Value};

/// Up to here every integer is a float, so a whole float cannot be one that was rounded.
const EXACT_F64: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

#[inline]
pub(super) fn scalar<'v>(value: &'v Value, ty: Type<'_>) -> Result<Row<'v>> {
    own_frame(move || match (ty.kind()?, value) {
        (Kind::Bool, &Value::Bool(value)) => Ok(Row::Bool(value)),
        (Kind::Text, Value::String(text)) => Ok(Row::Text(text.into())),
        (Kind::Char, Value::String(text)) => match text.parse::<char>() {
            Ok(c) => Ok(Row::Int(Wide::Int(u32::from(c).into()))),
            Err(_) => Err(Error::wrong_length("one character", text.chars().count())),
        },
        (Kind::Int { signed, bits }, _) => integer(value, signed, bits).map(Row::Int),
        (Kind::F32, _) => float32(value).map(Row::F32),
        (Kind::F64, _) => float64(value, "f64").map(Row::F64),
        _ => Err(Error::mismatch(ty.brief(), value.kind_name())),
    })
}

#[inline]
pub(super) fn integer(value: &Value, signed: bool, bits: u8) -> Result<Wide> {
    let whole = || {
        let float = value.as_f64().filter(|float| float.abs() < EXACT_F64)?;
        (float as i64 as f64 == float).then_some(Wide::Int(float as i128))
    };
    let Some(integer) = Wide::of(value).or_else(whole) else {
        let name = format_args!("{}{bits}", if signed { 'i' } else { 'u' });
        return Err(Error::mismatch(name, value.kind_name()));
    };
    integer.fit(signed, bits)
}

/// The strings are those that stand in JSON for what it lacks.
#[inline]
pub(super) fn float64(value: &Value, name: &str) -> Result<f64> {
    match (value, value.as_str()) {
        (&Value::F32(float), _) => Ok(widen(float)),
        (_, Some("NaN")) => Ok(f64::NAN),
        (_, Some("Infinity")) => Ok(f64::INFINITY),
        (_, Some("-Infinity")) => Ok(f64::NEG_INFINITY),
        _ => value.as_f64().ok_or_else(|| Error::mismatch(name, value.kind_name())),
    }
}

/// The nearest `f32` to the number as it was written.
#[inline]
pub(super) fn float32(value: &Value) -> Result<f32> {
    const DROPPED: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    let wide = match *value {
        Value::F32(float) => return Ok(float),
        Value::Int(integer) => return Ok(integer as f32),
        _ => float64(value, "f32")?,
    };
    let narrow = if wide.is_nan() {
        if wide.is_sign_negative() { -f32::NAN } else { f32::NAN }
    } else if wide.to_bits().trailing_zeros() == DROPPED - 1 {
        // The first rounding may have led to this tie, so the digits decide it.
        alloc::format!("{wide:e}").parse().unwrap_or(wide as f32)
    } else {
        wide as f32
    };
    if narrow.is_infinite() && wide.is_finite() {
        return Err(Error::out_of_range(format_args!("{wide:?}"), "f32"));
    }
    Ok(narrow)
}
