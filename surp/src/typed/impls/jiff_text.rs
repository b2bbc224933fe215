//! jiff's zoned times and spans. No other crate has a twin of them, so they are stored as text.

use alloc::format;
use alloc::string::{String, ToString};

use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::OffsetConflict;
use jiff::{Span, ZonedDateTime};

use crate::Result;
use crate::typed::convert::refused;
use crate::typed::describe::Layout;

macro_rules! as_text {
    ($type:ident, $print:ident, $parse:ident) => {
        encode_by! {
            mapped [] $type, String, Layout::Checked(stringify!($type), str::column_layout),
            |value, _| $print(value)
        }
        decode_from!([] $type, &'de str, |text, _| $parse(text));
    };
}

as_text!(ZonedDateTime, print_zoned, parse_zoned);
as_text!(Span, print_span, parse_span);

#[inline]
fn print_zoned(time: &ZonedDateTime) -> Result<String> {
    let offset = time.offset();
    let seconds = offset.seconds().abs();
    let usual = time.to_string();
    // This fails for a zone whose name is not in the time zone database.
    if parse_zoned(&usual)? == *time && seconds % 60 == 0 {
        return Ok(usual);
    }
    // jiff's text has the offset to the nearest minute, so that it may name another instant.
    let zone = time.time_zone().iana_name().ok_or_else(|| {
        refused(format_args!("a time zone without a name needs whole minutes, not {offset}"))
    })?;
    let sign = if offset.is_negative() { '-' } else { '+' };
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    Ok(format!("{}{sign}{hours:02}:{minutes:02}:{seconds:02}[{zone}]", time.datetime()))
}

/// If the zone's rules have changed since `text` was written, the instant stays and the local time
/// follows the new rules.
#[inline]
fn parse_zoned(text: &str) -> Result<ZonedDateTime> {
    const KEEP_INSTANT: DateTimeParser =
        DateTimeParser::new().offset_conflict(OffsetConflict::AlwaysOffset);
    // The strict parser goes first, because it also finds the seconds of an offset that was rounded.
    text.parse().or_else(|error| {
        let time = KEEP_INSTANT.parse_zoned_datetime(text).ok();
        time.filter(|time| time.time_zone().iana_name().is_some()).ok_or_else(|| refused(error))
    })
}

/// ISO 8601 has no unit below a second, so it would turn 1,500 milliseconds into one second and 500.
/// Such a span is written in jiff's other notation, which keeps every unit.
#[inline]
fn print_span(span: &Span) -> Result<String> {
    let iso = span.to_string();
    let is_exact = iso.parse::<Span>().is_ok_and(|read| read.fieldwise() == span.fieldwise());
    Ok(if is_exact { iso } else { format!("{span:#}") })
}

#[inline]
fn parse_span(text: &str) -> Result<Span> {
    text.parse().map_err(refused)
}
