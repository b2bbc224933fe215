//! jiff's and time's types have the forms of chrono's.

#![cfg(all(feature = "chrono", feature = "jiff", feature = "time"))]

use jiff::{SignedDuration, civil};
use surp::ErrorKind::InvalidValue;

use crate::support::{refuses, stored_as};

fn parsed<T: std::str::FromStr<Err: std::fmt::Debug>>(texts: [&str; 2]) -> [T; 2] {
    texts.map(|text| text.parse().unwrap())
}

fn date(year: i32, month: u8, day: u8) -> time::Date {
    time::Date::from_calendar_date(year, month.try_into().unwrap(), day).unwrap()
}

#[test]
fn moments() {
    let times = [
        date(1969, 12, 31).with_hms_milli(23, 59, 58, 250).unwrap(),
        date(2024, 2, 29).with_hms(12, 0, 1).unwrap(),
    ];
    let texts = ["1969-12-31T23:59:58.25Z", "2024-02-29T12:00:01Z"];
    let twins = parsed::<chrono::DateTime<chrono::Utc>>(texts);
    stored_as(&parsed::<jiff::Timestamp>(texts), &twins);
    stored_as(&times.map(|time| time.as_utc()), &twins);
    stored_as(&parsed::<civil::DateTime>(texts.map(|text| text.trim_end_matches('Z'))), &twins);
    stored_as(&times, &twins);

    let offset = time::UtcOffset::from_hms(-3, -30, 0).unwrap();
    let texts = ["1969-12-31T23:59:58.25-03:30", "2024-02-29T12:00:01-03:30"];
    let twins = parsed::<chrono::DateTime<chrono::FixedOffset>>(texts);
    stored_as(&times.map(|time| time.assume_offset(offset)), &twins);

    for bad in [(i64::MAX, 0), (i64::MIN, 1), (59, 1_000_000_000), (0, u32::MAX)] {
        refuses::<jiff::Timestamp, (i64, u32)>((0, 0), bad, InvalidValue);
        refuses::<civil::DateTime, (i64, u32)>((0, 0), bad, InvalidValue);
        refuses::<time::UtcDateTime, (i64, u32)>((0, 0), bad, InvalidValue);
    }
}

#[test]
fn dates_and_times_of_day() {
    let texts = ["0001-01-01", "2024-02-29"];
    stored_as(&parsed::<civil::Date>(texts), &parsed::<chrono::NaiveDate>(texts));
    stored_as(&[date(1, 1, 1), date(2024, 2, 29)], &parsed::<chrono::NaiveDate>(texts));
    let texts = ["00:00:00", "23:59:59.999999999"];
    stored_as(&parsed::<civil::Time>(texts), &parsed::<chrono::NaiveTime>(texts));
    stored_as(&[time::Time::MIDNIGHT, time::Time::MAX], &parsed::<chrono::NaiveTime>(texts));

    refuses::<civil::Date, _>(0, i32::MAX, InvalidValue);
    refuses::<time::Date, _>(0, i32::MIN, InvalidValue);
    refuses::<civil::Time, (u32, u32)>((0, 0), (86_400, 0), InvalidValue);
    refuses::<time::Time, (u32, u32)>((0, 0), (86_400, 0), InvalidValue);
}

#[test]
fn durations() {
    let millis = [-1500, -1, 0, 2250];
    let twins = millis.map(chrono::TimeDelta::milliseconds);
    stored_as(&millis.map(SignedDuration::from_millis), &twins);
    stored_as(&millis.map(time::Duration::milliseconds), &twins);
}

#[test]
fn the_ends_of_each_range_read_back() {
    fn check<T: surp::Encode + surp::DecodeOwned + PartialEq + std::fmt::Debug>(ends: [T; 2]) {
        for end in ends {
            assert_eq!(surp::decode::<T>(&surp::encode(&end).unwrap()).unwrap(), end);
        }
    }
    check([jiff::Timestamp::MIN, jiff::Timestamp::MAX]);
    check([civil::DateTime::MIN, civil::DateTime::MAX]);
    check([civil::Date::MIN, civil::Date::MAX]);
    check([SignedDuration::MIN, SignedDuration::MAX]);
    check([time::Duration::MIN, time::Duration::MAX]);
    let offset = |hours| time::UtcOffset::from_hms(hours, 0, 0).unwrap();
    let (first, last) = (time::PrimitiveDateTime::MIN, time::PrimitiveDateTime::MAX);
    check([first.assume_offset(offset(5)), last.assume_offset(offset(-5))]);
}

#[test]
fn zoned_times_and_spans_are_text() {
    let texts = ["2024-02-29T12:00:01+01:00[+01:00]", "1969-12-31T23:59:58.25-03:30[-03:30]"];
    stored_as(&parsed::<jiff::ZonedDateTime>(texts), &texts);
    stored_as(&parsed::<jiff::Span>(["P1Y2M", "-PT3H"]), &["P1Y2M", "-PT3H"]);
}
