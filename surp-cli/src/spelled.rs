//! Takes ids, addresses, times and decimals as people write them: the inverse of `--readable`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use half::{bf16, f16};
use serde::de::Error as _;
use surp::schema::{Fields, Kind, Type};
use surp::{Encode, Error, Result, Schema, Value};
use uuid::Uuid;

use crate::records::has_names;

/// A type can be a newtype of itself.
const MAX_WRAPPERS: usize = 64;
const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// Gives each such value within `value` its stored form. The rest is left for the schema to check.
pub fn store(value: &mut Value, mut ty: Type<'_>) -> Result<()> {
    for _ in 0..MAX_WRAPPERS {
        let kind = ty.kind()?;
        if let Some(stored) = stored_form(value, ty, kind) {
            return stored.map(|stored| *value = stored);
        }
        ty = match (kind, &mut *value) {
            (Kind::Option(inner), Value::Some(value)) => return store(value, inner),
            (Kind::Option(inner), _) => inner,
            (Kind::Struct(fields), _) => match newtype(fields) {
                Some(inner) => inner,
                None => return store_parts(value, kind),
            },
            _ => return store_parts(value, kind),
        };
    }
    Ok(())
}

fn store_parts(value: &mut Value, kind: Kind<'_>) -> Result<()> {
    match (kind, value) {
        (Kind::Struct(fields) | Kind::Tuple(fields), Value::List(items)) => {
            items.iter_mut().zip(fields.iter()).try_for_each(|(it, field)| store(it, field.ty()))
        }
        (Kind::Struct(fields) | Kind::Tuple(fields), Value::Map(entries)) => {
            entries.iter_mut().enumerate().try_for_each(|(index, (key, value))| {
                let mut likely_first = fields.iter().skip(index).chain(fields.iter());
                let field = likely_first.find(|it| key.as_str() == Some(it.name()));
                field.map_or(Ok(()), |field| store(value, field.ty()))
            })
        }
        (Kind::Enum(variants), Value::Map(entries)) => {
            let [(key, payload)] = &mut entries[..] else { return Ok(()) };
            let variant = variants.iter().find(|it| key.as_str() == Some(it.name()));
            variant.map_or(Ok(()), |variant| match newtype(variant.fields()) {
                Some(only) => store(payload, only),
                None => store_parts(payload, Kind::Struct(variant.fields())),
            })
        }
        (Kind::Map(pair), Value::Map(entries)) => {
            let Kind::Tuple(pair) = pair.kind()? else { return Ok(()) };
            let Some((keys, values)) = pair.get(0).zip(pair.get(1)) else { return Ok(()) };
            entries.iter_mut().try_for_each(|(key, value)| {
                // JSON has the stored form of a key in a string too.
                _ = store(key, keys.ty());
                store(value, values.ty())
            })
        }
        (_, Value::List(items)) => {
            kind.item().map_or(Ok(()), |item| items.iter_mut().try_for_each(|it| store(it, item)))
        }
        _ => Ok(()),
    }
}

fn newtype(fields: Fields<'_>) -> Option<Type<'_>> {
    fields
        .iter()
        .next()
        .filter(|_| fields.iter().len() == 1 && !has_names(fields))
        .map(|it| it.ty())
}

/// `None` unless `value` is a spelling for this type. A user's type may share a name, and no kind.
fn stored_form(value: &Value, ty: Type<'_>, kind: Kind<'_>) -> Option<Result<Value>> {
    let name = ty.checks().last().or_else(|| ty.name())?;
    match (name, kind, value) {
        ("f16" | "bf16", Kind::Int { .. }, Value::F32(_) | Value::F64(_) | Value::String(_)) => {
            let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
            Some(half_bits(name, number))
        }
        ("Decimal", Kind::Tuple(_), Value::Int(whole)) => Some(surp::to_value(&(whole, 0))),
        ("Decimal", Kind::Tuple(_), Value::F64(number)) => from_text(name, &number.to_string()),
        (_, Kind::Tuple(_) | Kind::Int { .. }, Value::String(text)) => from_text(name, text),
        // Text that is none of these may still be base64, or the name of a variant.
        (_, Kind::Array(..) | Kind::Enum(_), Value::String(text)) => Some(match name {
            "Uuid" => as_stored(Uuid::try_parse(text).ok()?.into_bytes()),
            "Ipv4Addr" => as_stored(text.parse::<Ipv4Addr>().ok()?),
            "Ipv6Addr" => as_stored(text.parse::<Ipv6Addr>().ok()?),
            "IpAddr" => as_stored(text.parse::<IpAddr>().ok()?),
            "SocketAddr" => as_stored(text.parse::<SocketAddr>().ok()?),
            _ => return None,
        }),
        _ => None,
    }
}

fn from_text(name: &str, text: &str) -> Option<Result<Value>> {
    let instant = |time: NaiveDateTime| (time.and_utc().timestamp(), time.nanosecond());
    let zoned = || text.parse::<DateTime<FixedOffset>>().ok();
    let (stored, example) = match name {
        "Timestamp" => {
            (zoned().map(|it| surp::to_value(&instant(it.naive_utc()))), "2031-04-05T06:07:08Z")
        }
        "OffsetTimestamp" => {
            let parts = zoned().map(|it| (instant(it.naive_utc()), it.offset().local_minus_utc()));
            let flat = parts.map(|((seconds, nanos), offset)| (seconds, nanos, offset));
            (flat.map(|it| surp::to_value(&it)), "2031-04-05T06:07:08+01:00")
        }
        "NaiveDateTime" => {
            (text.parse().ok().map(|it| surp::to_value(&instant(it))), "2031-04-05T06:07:08")
        }
        "NaiveDate" => {
            let days = |date: NaiveDate| (date - DateTime::UNIX_EPOCH.date_naive()).num_days();
            (text.parse().ok().map(|it| surp::to_value(&days(it))), "2031-04-05")
        }
        "NaiveTime" => {
            let parts = |time: NaiveTime| (time.num_seconds_from_midnight(), time.nanosecond());
            (text.parse().ok().map(|it| surp::to_value(&parts(it))), "06:07:08")
        }
        "Duration" | "TimeDelta" => (duration(text).map(|it| surp::to_value(&it)), "1.5s"),
        "Decimal" => (decimal(text).map(|it| surp::to_value(&it)), "-0.050"),
        "SocketAddrV4" => (text.parse::<SocketAddrV4>().ok().map(as_stored), "10.0.0.1:80"),
        "SocketAddrV6" => (text.parse::<SocketAddrV6>().ok().map(as_stored), "[::1]:80"),
        _ => return None,
    };
    let refusal = || format!("expected a {name} such as \"{example}\", found {text:.80?}");
    Some(stored.unwrap_or_else(|| Err(Error::custom(refusal()))))
}

/// The tree of what the Rust type's own encoder writes.
fn as_stored<T: Encode>(value: T) -> Result<Value> {
    Schema::of::<T>().decode(&surp::encode(&value)?)
}

/// A mantissa and a scale.
fn decimal(text: &str) -> Option<(i128, u8)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let scale = fraction.bytes().all(|it| it.is_ascii_digit()).then_some(fraction.len())?;
    Some(([whole, fraction].concat().parse().ok()?, scale.try_into().ok()?))
}

/// Seconds, rounded down, and nanoseconds.
fn duration(text: &str) -> Option<(i128, i128)> {
    let (mantissa, scale) = decimal(text.strip_suffix('s')?)?;
    let nanos = mantissa.checked_mul(10i128.pow(9u32.checked_sub(scale.into())?))?;
    Some((nanos.div_euclid(NANOS_PER_SECOND), nanos.rem_euclid(NANOS_PER_SECOND)))
}

fn half_bits(name: &str, number: f64) -> Result<Value> {
    let (bits, is_finite) = match (name, f16::from_f64(number), bf16::from_f64(number)) {
        ("f16", near, _) => (near.to_bits(), near.is_finite()),
        (_, _, near) => (near.to_bits(), near.is_finite()),
    };
    if number.is_finite() && !is_finite {
        return Err(Error::custom(format_args!("{number:?} is out of range for {name}")));
    }
    Ok(bits.into())
}
