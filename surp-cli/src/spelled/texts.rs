//! Times, ids and addresses that are written as text.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use serde::de::Error as _;
use surp::schema::Known;
use surp::{Encode, Error, Result, Schema, Value};
use uuid::Uuid;

use super::numbers::parse_decimal;

const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// `None` for text that may still be the stored form: base64, or the name of a variant.
pub fn stored_form(known: Known, text: &str) -> Option<Result<Value>> {
    let instant = |time: NaiveDateTime| (time.and_utc().timestamp(), time.nanosecond());
    let zoned = || text.parse::<DateTime<FixedOffset>>().ok();
    let (stored, example) = match known {
        Known::Timestamp => {
            (zoned().map(|it| surp::to_value(&instant(it.naive_utc()))), "2031-04-05T06:07:08Z")
        }
        Known::OffsetTimestamp => {
            let parts = zoned().map(|it| (instant(it.naive_utc()), it.offset().local_minus_utc()));
            let flat = parts.map(|((seconds, nanos), offset)| (seconds, nanos, offset));
            (flat.map(|it| surp::to_value(&it)), "2031-04-05T06:07:08+01:00")
        }
        Known::NaiveDateTime => {
            (text.parse().ok().map(|it| surp::to_value(&instant(it))), "2031-04-05T06:07:08")
        }
        Known::NaiveDate => {
            let days = |date: NaiveDate| (date - DateTime::UNIX_EPOCH.date_naive()).num_days();
            (text.parse().ok().map(|it| surp::to_value(&days(it))), "2031-04-05")
        }
        Known::NaiveTime => {
            let parts = |time: NaiveTime| (time.num_seconds_from_midnight(), time.nanosecond());
            (text.parse().ok().map(|it| surp::to_value(&parts(it))), "06:07:08")
        }
        Known::Duration | Known::TimeDelta => {
            (duration(text).map(|it| surp::to_value(&it)), "1.5s")
        }
        Known::SocketAddrV4 => (text.parse::<SocketAddrV4>().ok().map(as_stored), "10.0.0.1:80"),
        Known::SocketAddrV6 => (text.parse::<SocketAddrV6>().ok().map(as_stored), "[::1]:80"),
        Known::Uuid => return Uuid::try_parse(text).ok().map(|it| as_stored(it.into_bytes())),
        Known::Ipv4Addr => return text.parse::<Ipv4Addr>().ok().map(as_stored),
        Known::Ipv6Addr => return text.parse::<Ipv6Addr>().ok().map(as_stored),
        Known::IpAddr => return text.parse::<IpAddr>().ok().map(as_stored),
        Known::SocketAddr => return text.parse::<SocketAddr>().ok().map(as_stored),
        _ => return None,
    };
    let name = known.name();
    let refusal = || format!("expected a {name} such as \"{example}\", found {text:.80?}");
    Some(stored.unwrap_or_else(|| Err(Error::custom(refusal()))))
}

/// The tree of what the Rust type's own encoder writes.
fn as_stored<T: Encode>(value: T) -> Result<Value> {
    Schema::of::<T>().decode(&surp::encode(&value)?)
}

/// Seconds, rounded down, and nanoseconds.
fn duration(text: &str) -> Option<(i128, i128)> {
    let (mantissa, scale) = parse_decimal(text.strip_suffix('s')?)?;
    let nanos = mantissa.checked_mul(10i128.pow(9u32.checked_sub(scale)?))?;
    Some((nanos.div_euclid(NANOS_PER_SECOND), nanos.rem_euclid(NANOS_PER_SECOND)))
}
