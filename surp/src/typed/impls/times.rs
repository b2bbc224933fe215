//! The dates and times of chrono, jiff and time. Twins share a name and a form, so each crate reads
//! what the others wrote.

#[cfg(feature = "chrono")]
mod chrono_types {
    use chrono::{
        DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike,
        Utc,
    };

    use crate::Result;
    use crate::typed::convert::refused;
    use crate::typed::describe::Layout;

    /// Days from the start of year 1, which is day 1, to the start of 1970.
    const EPOCH_DAY: i32 = 719_163;

    #[inline]
    fn split(time: NaiveDateTime) -> (i64, u32) {
        (time.and_utc().timestamp(), time.nanosecond())
    }

    /// chrono holds a leap second as extra nanoseconds, and allows one in any second.
    #[inline]
    fn join(seconds: i64, nanos: u32) -> Option<DateTime<Utc>> {
        // Only a naive time takes a leap second on the last day that chrono has.
        Some(DateTime::from_timestamp(seconds, 0)?.naive_utc().with_nanosecond(nanos)?.and_utc())
    }

    stored_as!(DateTime<Utc>, "Timestamp", (i64, u32), |time| split(time.naive_utc()), |(
        seconds,
        nanos,
    )| join(
        seconds, nanos
    ));
    stored_as!(
        DateTime<FixedOffset>,
        "OffsetTimestamp",
        (i64, u32, i32),
        |time| (time.timestamp(), time.nanosecond(), time.offset().local_minus_utc()),
        |(seconds, nanos, offset)| {
            join(seconds, nanos)
                .zip(FixedOffset::east_opt(offset))
                .map(|(time, offset)| time.with_timezone(&offset))
        }
    );
    stored_as!(NaiveDateTime, "NaiveDateTime", (i64, u32), |time| split(*time), |(
        seconds,
        nanos,
    )| join(
        seconds, nanos
    )
    .map(|time| time.naive_utc()));
    stored_as!(NaiveDate, "NaiveDate", i32, |date| date.num_days_from_ce() - EPOCH_DAY, |days| {
        days.checked_add(EPOCH_DAY).and_then(Self::from_num_days_from_ce_opt)
    });
    stored_as!(
        NaiveTime,
        "NaiveTime",
        (u32, u32),
        |time| (time.num_seconds_from_midnight(), time.nanosecond()),
        |(seconds, nanos)| Self::from_num_seconds_from_midnight_opt(seconds, 0)
            .and_then(|time| time.with_nanosecond(nanos))
    );

    /// chrono's multiplication can give a duration that its constructors refuse.
    #[inline]
    fn split_delta(delta: &TimeDelta) -> Result<(i64, u32)> {
        let is_negative = delta.subsec_nanos() < 0;
        let seconds = delta.num_seconds() - i64::from(is_negative);
        let nanos = delta.subsec_nanos().rem_euclid(1_000_000_000) as u32;
        join_delta(seconds, nanos).map(|_| (seconds, nanos))
    }

    #[inline]
    fn join_delta(seconds: i64, nanos: u32) -> Result<TimeDelta> {
        TimeDelta::new(seconds, nanos).ok_or_else(|| refused("the value is not a valid TimeDelta"))
    }

    encode_by! {
        mapped [] TimeDelta, (i64, u32), Layout::Checked("TimeDelta", <(i64, u32)>::column_layout),
        |delta, _| split_delta(delta)
    }
    decode_from!([] TimeDelta as "TimeDelta", (i64, u32), |(seconds, nanos), _| join_delta(seconds, nanos));
}

/// Rounds seconds down, given nanoseconds of the same sign. The least duration has more than `i64`
/// holds.
#[cfg(any(feature = "jiff", feature = "time"))]
#[inline]
fn floored(seconds: i64, nanos: i32) -> (i128, u32) {
    (i128::from(seconds) - i128::from(nanos < 0), nanos.rem_euclid(1_000_000_000) as u32)
}

/// The inverse of [`floored`]. It refuses chrono's leap seconds, which these crates cannot hold.
#[cfg(any(feature = "jiff", feature = "time"))]
#[inline]
fn truncated(seconds: i128, nanos: u32) -> Option<(i64, i32)> {
    let nanos = i32::try_from(nanos).ok().filter(|&nanos| nanos < 1_000_000_000)?;
    let borrow = i32::from(seconds < 0 && nanos > 0);
    Some(((seconds + i128::from(borrow)).try_into().ok()?, nanos - borrow * 1_000_000_000))
}

#[cfg(feature = "jiff")]
mod jiff_types {
    use jiff::civil::{Date, DateTime, Time};
    use jiff::{SignedDuration, Timestamp};

    use super::{floored, truncated};

    const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

    #[inline]
    fn split(since: SignedDuration) -> (i64, u32) {
        let (seconds, nanos) = floored(since.as_secs(), since.subsec_nanos());
        (seconds as i64, nanos)
    }

    #[inline]
    fn join(seconds: impl Into<i128>, nanos: u32) -> Option<SignedDuration> {
        truncated(seconds.into(), nanos).map(|(seconds, nanos)| SignedDuration::new(seconds, nanos))
    }

    stored_as! {
        Timestamp, "Timestamp", (i64, u32), |time| split(time.as_duration()),
        |(seconds, nanos)| join(seconds, nanos).and_then(|since| Self::from_duration(since).ok())
    }
    stored_as! {
        DateTime, "NaiveDateTime", (i64, u32), |time| split(time.duration_since(EPOCH)),
        |(seconds, nanos)| join(seconds, nanos).and_then(|since| EPOCH.checked_add(since).ok())
    }
    stored_as! {
        Date, "NaiveDate", i32, |date| (date.duration_since(EPOCH.date()).as_hours() / 24) as i32,
        |days| EPOCH.date().checked_add(SignedDuration::from_hours(i64::from(days) * 24)).ok()
    }
    stored_as! {
        Time, "NaiveTime", (u32, u32),
        |time| (time.duration_since(Time::MIN).as_secs() as u32, time.subsec_nanosecond() as u32),
        |(seconds, nanos)| join(seconds, nanos).and_then(|since| Time::MIN.checked_add(since).ok())
    }
    stored_as! {
        SignedDuration, "TimeDelta", (i128, u32), |delta| floored(delta.as_secs(), delta.subsec_nanos()),
        |(seconds, nanos)| join(seconds, nanos)
    }
}

#[cfg(feature = "time")]
mod time_types {
    use time::{Date, Duration, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime, UtcOffset};

    use super::{floored, truncated};

    const EPOCH_JULIAN_DAY: i32 = 2_440_588;

    #[inline]
    fn join(seconds: i64, nanos: u32) -> Option<UtcDateTime> {
        UtcDateTime::from_unix_timestamp(seconds).ok()?.replace_nanosecond(nanos).ok()
    }

    #[inline]
    fn join_naive(seconds: i64, nanos: u32) -> Option<PrimitiveDateTime> {
        join(seconds, nanos).map(|time| PrimitiveDateTime::new(time.date(), time.time()))
    }

    /// By way of the local time, since the same moment in UTC may lie past the last year.
    #[inline]
    fn join_offset(seconds: i64, nanos: u32, offset: i32) -> Option<OffsetDateTime> {
        let local = join_naive(seconds.checked_add(offset.into())?, nanos)?;
        Some(local.assume_offset(UtcOffset::from_whole_seconds(offset).ok()?))
    }

    stored_as! {
        UtcDateTime, "Timestamp", (i64, u32), |time| (time.unix_timestamp(), time.nanosecond()),
        |(seconds, nanos)| join(seconds, nanos)
    }
    stored_as! {
        OffsetDateTime, "OffsetTimestamp", (i64, u32, i32),
        |time| (time.unix_timestamp(), time.nanosecond(), time.offset().whole_seconds()),
        |(seconds, nanos, offset)| join_offset(seconds, nanos, offset)
    }
    stored_as! {
        PrimitiveDateTime, "NaiveDateTime", (i64, u32),
        |time| (time.as_utc().unix_timestamp(), time.nanosecond()),
        |(seconds, nanos)| join_naive(seconds, nanos)
    }
    stored_as! {
        Date, "NaiveDate", i32, |date| date.to_julian_day() - EPOCH_JULIAN_DAY,
        |days| days.checked_add(EPOCH_JULIAN_DAY).and_then(|day| Self::from_julian_day(day).ok())
    }
    stored_as! {
        Time, "NaiveTime", (u32, u32),
        |time| ((*time - Time::MIDNIGHT).whole_seconds() as u32, time.nanosecond()),
        |(seconds, nanos)| join(seconds.into(), nanos).filter(|_| seconds < 86_400).map(UtcDateTime::time)
    }
    stored_as! {
        Duration, "TimeDelta", (i128, u32),
        |delta| floored(delta.whole_seconds(), delta.subsec_nanoseconds()),
        |(seconds, nanos)| truncated(seconds, nanos).map(|(seconds, nanos)| Self::new(seconds, nanos))
    }
}
