//! Non-zero integers, times and ranges.

use core::num::NonZero;
use core::ops::{Bound, Range, RangeBounds, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use core::time::Duration;

use crate::typed::convert::refused;
use crate::{Decode, Encode, Result};

macro_rules! non_zero {
    ($($type:ty),*) => {$(
        stored_as!(NonZero<$type>, "NonZero", $type, |value| value.get(), |value| Self::new(value));
    )*};
}

non_zero!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

const NANOS_PER_SECOND: u32 = 1_000_000_000;

stored_as!(
    Duration,
    "Duration",
    (u64, u32),
    |duration| (duration.as_secs(), duration.subsec_nanos()),
    |(seconds, nanos)| (nanos < NANOS_PER_SECOND).then(|| Self::new(seconds, nanos))
);

#[cfg(feature = "std")]
mod system_time {
    use std::time::{Duration, SystemTime, UNIX_EPOCH};

    use super::NANOS_PER_SECOND;

    stored_as!(SystemTime, "Timestamp", (i64, u32), |time| split(time), |(seconds, nanos)| join(
        seconds, nanos
    ));

    /// Whole seconds since 1970, rounded down, and the nanoseconds after that.
    #[inline]
    fn split(time: &SystemTime) -> (i64, u32) {
        let nanos = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        let unit = i128::from(NANOS_PER_SECOND);
        (nanos.div_euclid(unit) as i64, nanos.rem_euclid(unit) as u32)
    }

    #[inline]
    fn join(seconds: i64, nanos: u32) -> Option<SystemTime> {
        let whole = Duration::from_secs(seconds.unsigned_abs());
        let time =
            if seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
        time.filter(|_| nanos < NANOS_PER_SECOND)?.checked_add(Duration::from_nanos(nanos.into()))
    }
}

/// A range is a record of its ends. The kind of range is in the schema, not in the bytes.
macro_rules! ranges {
    ($($type:ident: |$range:ident| ($($end:ident: $get:expr),*) => $make:expr;)*) => {$(
        encode_by! {
            mapped [T: Encode] $type<T>, ($(ranges!(@each $end, &T),)*),
            crate::typed::describe::Layout::Checked(stringify!($type), <($(ranges!(@each $end, T),)*)>::column_layout),
            |$range, _| Ok(($($get,)*))
        }
        decode_from!([T: Decode<'de>] $type<T> as stringify!($type), ($(ranges!(@each $end, T),)*), |($($end,)*), _| Ok($make));
    )*};
    (@each $end:ident, $type:ty) => { $type };
}

/// A range that has been iterated to its end is empty, but has the ends of a range of one item.
fn included_end<T>(range: &RangeInclusive<T>) -> Result<&T> {
    match range.end_bound() {
        Bound::Included(end) => Ok(end),
        _ => Err(refused("the `RangeInclusive` is exhausted, which its two ends cannot show")),
    }
}

ranges! {
    Range: |range| (start: &range.start, end: &range.end) => start..end;
    RangeInclusive: |range| (start: range.start(), end: included_end(range)?) => start..=end;
    RangeFrom: |range| (start: &range.start) => start..;
    RangeTo: |range| (end: &range.end) => ..end;
    RangeToInclusive: |range| (end: &range.end) => ..=end;
}
