//! jiff's and time's types have the forms of chrono's.

#![cfg(all(feature = "chrono", feature = "jiff", feature = "time"))]

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime, civil};
use surp::ErrorKind::InvalidValue;

use crate::support::{refuses, stored_as, unwritable};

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
    stored_as(&parsed::<Timestamp>(texts), &twins);
    stored_as(&times.map(|time| time.as_utc()), &twins);
    stored_as(&parsed::<civil::DateTime>(texts.map(|text| text.trim_end_matches('Z'))), &twins);
    stored_as(&times, &twins);

    let offset = time::UtcOffset::from_hms(-3, -30, 0).unwrap();
    let texts = ["1969-12-31T23:59:58.25-03:30", "2024-02-29T12:00:01-03:30"];
    let twins = parsed::<chrono::DateTime<chrono::FixedOffset>>(texts);
    stored_as(&times.map(|time| time.assume_offset(offset)), &twins);

    for bad in [(i64::MAX, 0), (i64::MIN, 1), (59, 1_000_000_000), (0, u32::MAX)] {
        refuses::<Timestamp, (i64, u32)>((0, 0), bad, InvalidValue);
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
    unwritable(chrono::TimeDelta::MAX, chrono::TimeDelta::MAX.checked_mul(2).unwrap());
}

#[test]
fn the_ends_of_each_range_read_back() {
    fn check<T: surp::Encode + surp::DecodeOwned + PartialEq + std::fmt::Debug>(ends: [T; 2]) {
        for end in ends {
            assert_eq!(surp::decode::<T>(&surp::encode(&end).unwrap()).unwrap(), end);
        }
    }
    check([Timestamp::MIN, Timestamp::MAX]);
    check([civil::DateTime::MIN, civil::DateTime::MAX]);
    check([civil::Date::MIN, civil::Date::MAX]);
    check([SignedDuration::MIN, SignedDuration::MAX]);
    check([time::Duration::MIN, time::Duration::MAX]);
    check([chrono::TimeDelta::MIN, chrono::TimeDelta::MAX]);
    check([chrono::NaiveDate::MIN, chrono::NaiveDate::MAX]);
    let last_leap = chrono::NaiveDate::MAX.and_hms_nano_opt(23, 59, 59, 1_999_999_999).unwrap();
    let ends = [chrono::NaiveDateTime::MIN, last_leap];
    check(ends);
    check(ends.map(|end| end.and_utc()));
    for seconds in [-86_399, 86_399] {
        let offset = chrono::FixedOffset::east_opt(seconds).unwrap();
        check(ends.map(|end| end.and_utc().with_timezone(&offset)));
    }
    check([time::UtcDateTime::MIN, time::UtcDateTime::MAX]);
    check([time::Date::MIN, time::Date::MAX]);
    let zone = |hours| TimeZone::fixed(Offset::constant(hours));
    for zone in [zone(-25), zone(25), TimeZone::UTC, TimeZone::unknown()] {
        check([Timestamp::MIN, Timestamp::MAX].map(|end| ZonedDateTime::new(end, zone.clone())));
    }
    let offset = |hours| time::UtcOffset::from_hms(hours, 0, 0).unwrap();
    let (first, last) = (time::PrimitiveDateTime::MIN, time::PrimitiveDateTime::MAX);
    check([first.assume_offset(offset(5)), last.assume_offset(offset(-5))]);
}

#[test]
fn zoned_times_and_spans_are_text() {
    let texts = ["2024-02-29T12:00:01+01:00[+01:00]", "1969-12-31T23:59:58.25-03:30[-03:30]"];
    stored_as(&parsed::<ZonedDateTime>(texts), &texts);
    stored_as(&parsed::<Span>(["P1Y2M", "-PT3H"]), &["P1Y2M", "-PT3H"]);
}

#[test]
fn a_span_keeps_each_unit() {
    let largest = Span::new().seconds(631_107_417_600i64).nanoseconds(i64::MAX);
    let mixed = Span::new().days(-1).seconds(-2).microseconds(-3000);
    for span in [Span::new(), Span::new().milliseconds(1500), mixed, largest] {
        let read: Span = surp::decode(&surp::encode(&span).unwrap()).unwrap();
        assert_eq!(read.fieldwise(), span.fieldwise());
    }
    stored_as(&[Span::new().seconds(1).milliseconds(500)], &["PT1.5S"]);
}

#[test]
fn the_seconds_of_an_offset_are_never_rounded_away() {
    let at_offset = |seconds| {
        let zone = TimeZone::fixed(Offset::from_seconds(seconds).unwrap());
        ZonedDateTime::new(Timestamp::UNIX_EPOCH, zone)
    };
    unwritable(at_offset(60), at_offset(61));

    // The clocks went back by 20 seconds, so both offsets round to -11:20.
    let earlier: ZonedDateTime = "1952-10-15T23:59:50-11:19:40[Pacific/Niue]".parse().unwrap();
    let later = earlier.checked_add(SignedDuration::from_secs(20)).unwrap();
    assert_eq!(earlier.datetime(), later.datetime());
    for time in [earlier, later] {
        assert_eq!(surp::decode::<ZonedDateTime>(&surp::encode(&time).unwrap()).unwrap(), time);
    }

    let rounded = surp::encode("1970-01-01T00:00:00-00:45[Africa/Monrovia]").unwrap();
    assert_eq!(surp::decode::<ZonedDateTime>(&rounded).unwrap().timestamp().as_second(), 2670);
}

#[test]
fn a_zoned_time_keeps_its_instant_when_the_zones_rules_change() {
    let stored = surp::encode("2023-07-01T12:00:00-05:00[America/Mexico_City]").unwrap();
    let read: ZonedDateTime = surp::decode(&stored).unwrap();
    assert_eq!(read.to_string(), "2023-07-01T11:00:00-06:00[America/Mexico_City]");

    let good = "2023-07-01T12:00:00+01:00[+01:00]";
    for bad in ["2023-07-01T12:00:00+01:00[+02:00]", "2023-07-01T12:00:00+01:00[No/Where]"] {
        refuses::<ZonedDateTime, _>(good, bad, InvalidValue);
    }
}

#[test]
fn a_zone_that_is_not_in_the_database_is_not_written() {
    // The first version of TZif: no transitions, and one offset with an abbreviation of four bytes.
    let counts = [0u32, 0, 0, 0, 1, 4].map(u32::to_be_bytes);
    let rules = [b"TZif", &[0; 16][..], counts.as_flattened(), &[0; 6], b"OWN\0"].concat();
    let in_zone =
        |name| ZonedDateTime::new(Timestamp::UNIX_EPOCH, TimeZone::tzif(name, &rules).unwrap());
    unwritable(in_zone("Africa/Accra"), in_zone("Our/Own"));
}
