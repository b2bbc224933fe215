//! The mapping of types. What is read must also write back to the same Rust values.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, SystemTime};

use arrow_schema::{DataType, TimeUnit};
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, TimeDelta};
use rust_decimal::Decimal;
use surp::file::{Compression, Config, Reader};
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Schema};
use surp_arrow::{Options, Table, Writer};
use uuid::Uuid;

use crate::support::{Log, failure, names, shown, whole};

#[derive(Encode, Decode, Debug, PartialEq, Clone)]
struct Row<T> {
    v: T,
}

/// Checks `values` as a column, and then as one whose first and last rows are `None`.
#[track_caller]
fn check<T: Encode + DecodeOwned + Debug + PartialEq + Clone>(
    values: &[T],
    expected: &str,
) -> DataType {
    let some = values.iter().cloned().map(Some);
    round_trip(
        Vec::from_iter([None].into_iter().chain(some).chain([None])),
        &format!("-|{expected}|-"),
    );
    round_trip(values.into(), expected)
}

#[track_caller]
fn round_trip<T: Encode + DecodeOwned + Debug + PartialEq>(
    values: Vec<T>,
    expected: &str,
) -> DataType {
    let rows = Vec::from_iter(values.into_iter().map(|v| Row { v }));
    let batch = Log::of(&rows).read();
    assert_eq!(shown(&batch, "v"), expected);

    let mut writer = Writer::new(Vec::new(), &Schema::of::<Row<T>>(), Compression::None).unwrap();
    writer.write(&batch).unwrap();
    let file = writer.finish().unwrap();
    let again = Reader::new(&file[..], Config::new()).decode::<Row<T>>();
    assert_eq!(again.collect::<surp::Result<Vec<_>>>().unwrap(), rows);
    batch["v"].data_type().clone()
}

#[test]
fn numbers_and_text() {
    assert_eq!(check(&[true, false], "true|false"), DataType::Boolean);
    assert_eq!(check(&[i8::MIN, 1], "-128|1"), DataType::Int8);
    assert_eq!(check(&[u64::MAX], "18446744073709551615"), DataType::UInt64);
    assert_eq!(check(&[u128::MAX], &u128::MAX.to_string()), DataType::Utf8);
    assert_eq!(check(&[i128::MIN], &i128::MIN.to_string()), DataType::Utf8);
    assert_eq!(check(&[0.5f32], "0.5"), DataType::Float32);
    assert_eq!(check(&[half::f16::from_f32(1.5)], "1.5"), DataType::Float32);
    assert_eq!(check(&[half::bf16::from_f32(-2.0)], "-2.0"), DataType::Float32);
    assert_eq!(check(&['é', 'x'], "é|x"), DataType::Utf8);
    assert_eq!(check(&["naïve".to_owned(), String::new()], "naïve|"), DataType::Utf8);
}

#[test]
fn containers() {
    assert_eq!(check(&[vec![1u8, 255], vec![]], "01ff|"), DataType::Binary);
    assert_eq!(check(&[[1u8, 2]], "0102"), DataType::FixedSizeBinary(2));
    assert!(matches!(check(&[[1.5f32, 2.0]], "[1.5, 2.0]"), DataType::FixedSizeList(_, 2)));
    check(&[vec![Some(1u8), None], vec![]], "[1, -]|[]");
    check(&[Vec::<String>::new()], "[]");
    check(&[vec![vec![1i32], vec![]]], "[[1], []]");
    check(&[(1u8, "a".to_owned())], "{0: 1, 1: a}");
    let maps = [BTreeMap::from([(7u8, true)]), BTreeMap::new()];
    assert!(matches!(check(&maps, "{7: true}|{}"), DataType::Map(..)));
    check(&[BTreeMap::<String, u8>::new()], "{}");
    check(&[BTreeMap::from([(None::<u8>, 1u8)])], "[{0: -, 1: 1}]");
    assert_eq!(round_trip(vec![()], "-"), DataType::Null);
}

#[test]
fn structs() {
    #[derive(Encode, Decode, Debug, PartialEq, Clone)]
    struct UserId(u64);
    #[derive(Encode, Decode, Debug, PartialEq, Clone, Copy)]
    #[surp(packed)]
    struct Point {
        x: f32,
        y: [i16; 2],
    }

    assert_eq!(check(&[UserId(7)], "7"), DataType::UInt64);
    check(&[Point { x: 0.5, y: [1, -1] }], "{x: 0.5, y: [1, -1]}");
    check(&[Row { v: Row { v: 3u8 } }], "{v: {v: 3}}");
}

#[test]
fn enums() {
    #[derive(Encode, Decode, Debug, PartialEq, Clone)]
    enum Level {
        Info,
        Warn,
    }
    #[derive(Encode, Decode, Debug, PartialEq, Clone)]
    enum Event {
        Move { dx: i8 },
        Quit,
        Say(String),
    }

    assert!(matches!(check(&[Level::Warn, Level::Info], "Warn|Info"), DataType::Dictionary(..)));
    check(&[Event::Quit], "{tag: Quit, Move: -, Say: -}");
    check(
        &[Event::Move { dx: 1 }, Event::Say("hi".into()), Event::Move { dx: 2 }],
        "{tag: Move, Move: {dx: 1}, Say: -}|{tag: Say, Move: -, Say: {0: hi}}|\
         {tag: Move, Move: {dx: 2}, Say: -}",
    );
    assert_eq!(names(&Log::of(&[Event::Quit]).read()), ["tag", "Move", "Say"]);
}

#[test]
fn times() {
    let before_1970 = SystemTime::UNIX_EPOCH - Duration::from_nanos(1);
    let utc = DataType::Timestamp(TimeUnit::Nanosecond, Some("UTC".into()));
    assert_eq!(check(&[before_1970], "1969-12-31T23:59:59.999999999"), utc);
    let noon = DateTime::from_timestamp(43_200, 5).unwrap();
    assert_eq!(check(&[noon.fixed_offset()], "1970-01-01T12:00:00.000000005"), utc);
    check(&[noon.naive_utc()], "1970-01-01T12:00:00.000000005");
    check(&[NaiveDate::from_ymd_opt(9999, 12, 31).unwrap()], "9999-12-31");
    check(&[NaiveTime::from_hms_opt(23, 59, 58).unwrap()], "23:59:58");
    check(&[Duration::from_millis(1500)], "PT1.5S");
    check(&[TimeDelta::milliseconds(-1500)], "-PT1.5S");
}

#[test]
fn a_far_time_needs_a_longer_unit() {
    let log = Log::of(&[0, 253_402_214_400].map(|s| Row { v: DateTime::from_timestamp(s, 0) }));
    let error = failure(&Table::open(&log).unwrap());
    assert_eq!((error.kind(), error.path()), (ErrorKind::OutOfRange, "[1].v"));

    let table = Options::new().time_unit(TimeUnit::Microsecond).open([&log]).unwrap();
    assert_eq!(shown(&whole(&table), "v"), "1970-01-01T00:00:00|9999-12-31T00:00:00");
}

#[test]
fn ids_and_addresses_are_text() {
    check(&[Uuid::from_u128(255)], "00000000-0000-0000-0000-0000000000ff");
    check::<IpAddr>(&["10.0.0.1", "::1"].map(|it| it.parse().unwrap()), "10.0.0.1|::1");
    let sockets = ["[::1]:80", "10.0.0.1:443"].map(|it| it.parse::<SocketAddr>().unwrap());
    check(&sockets, "[::1]:80|10.0.0.1:443");
}

#[test]
fn decimals_are_numbers_of_a_scale_that_holds_them_all() {
    let decimals = [Decimal::new(-5, 3), Decimal::new(150, 2), Decimal::new(7, 0)];
    assert_eq!(check(&decimals, "-0.005|1.500|7.000"), DataType::Decimal128(38, 3));

    let log = Log::of(&[Decimal::MAX, Decimal::new(1, 28)]);
    assert_eq!(failure(&Table::open(&log).unwrap()).kind(), ErrorKind::OutOfRange);
}

#[test]
fn an_offset_is_written_back_or_the_writing_is_refused() {
    let copy = |texts: &[&str]| {
        let times = texts.iter().map(|text| Row { v: DateTime::parse_from_rfc3339(text).unwrap() });
        let schema = Schema::of::<Row<DateTime<FixedOffset>>>();
        let mut writer = Writer::new(Vec::new(), &schema, Compression::None)?;
        writer.write(&Log::of(&Vec::from_iter(times)).read()).and_then(|()| writer.finish())
    };
    let (india, utc) = ("2031-01-01T00:00:00+05:30", "2031-01-01T00:00:00Z");
    let file = copy(&[india]).unwrap();
    let mut rows = Reader::new(&file[..], Config::new()).decode::<Row<DateTime<FixedOffset>>>();
    assert_eq!(rows.next().unwrap().unwrap().v.to_rfc3339(), india);
    assert_eq!(copy(&[india, utc]).unwrap_err().path(), "v");
}

#[test]
fn a_serde_field_is_json() {
    #[derive(Encode, Decode, Debug, PartialEq, Clone)]
    struct Note {
        #[surp(serde)]
        extra: (u8, String),
    }

    check(&[Note { extra: (1, "a".into()) }], r#"{extra: [1,"a"]}"#);
}

#[test]
fn a_recursive_type_is_unrolled_and_then_json() {
    #[derive(Encode)]
    struct Chain {
        n: u8,
        next: Option<Box<Chain>>,
    }

    let chain = (1..=5).rev().fold(None, |next, n| Some(Box::new(Chain { n, next })));
    assert_eq!(
        shown(&Log::of(&[*chain.unwrap()]).read(), "next"),
        r#"{n: 2, next: {n: 3, next: {"n":4,"next":{"n":5,"next":null}}}}"#
    );
}

#[test]
fn records_that_are_no_structs_are_one_column() {
    assert_eq!(shown(&Log::of(&[1u8, 2]).read(), "value"), "1|2");
    assert_eq!(shown(&Log::of(&[None, Some(Row { v: 1u8 })]).read(), "value"), "-|{v: 1}");
}
