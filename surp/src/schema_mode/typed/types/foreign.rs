//! Other crates' types, each behind the feature of that name. indexmap's are with the collections.

#[cfg(feature = "uuid")]
stored_as!(uuid::Uuid, "Uuid", [u8; 16], |uuid| uuid.into_bytes(), |bytes| Some(Self::from_bytes(
    bytes
)));

#[cfg(feature = "bytes")]
mod byte_buffers {
    use alloc::vec::Vec;

    use bytes::{Bytes, BytesMut};

    encode_as!([] Bytes, &[u8], <[u8]>::column_layout(), |bytes| &bytes[..]);
    encode_as!([] BytesMut, &[u8], <[u8]>::column_layout(), |bytes| &bytes[..]);
    decode_from!([] Bytes, Vec<u8>, |bytes, _| Ok(bytes.into()));
    decode_from!([] BytesMut, Vec<u8>, |bytes, _| Ok(Bytes::from(bytes).into()));
    view_whole!([] Bytes);
    view_whole!([] BytesMut);
}

#[cfg(feature = "chrono")]
mod times {
    use chrono::{
        DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike,
        Utc,
    };

    /// Days from the start of year 1, which is day 1, to the start of 1970.
    const EPOCH_DAY: i32 = 719_163;

    fn split(time: NaiveDateTime) -> (i64, u32) {
        (time.and_utc().timestamp(), time.nanosecond())
    }

    /// chrono holds a leap second as extra nanoseconds, and allows one in any second.
    fn join(seconds: i64, nanos: u32) -> Option<DateTime<Utc>> {
        DateTime::from_timestamp(seconds, 0)?.with_nanosecond(nanos)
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
    stored_as!(
        TimeDelta,
        "TimeDelta",
        (i64, u32),
        |delta| {
            let is_negative = delta.subsec_nanos() < 0;
            (
                delta.num_seconds() - i64::from(is_negative),
                delta.subsec_nanos().rem_euclid(1_000_000_000) as u32,
            )
        },
        |(seconds, nanos)| Self::new(seconds, nanos)
    );
}
