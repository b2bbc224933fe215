//! Files with no schema of their own.

use std::io;

use arrow_schema::{DataType, Field, Schema, TimeUnit};
use surp::ErrorKind;
use surp_arrow::{Options, Part, Table};

use crate::support::{Log, failure, names, shown, whole};

#[track_caller]
fn inferred(records: &[&str], expected: &str) -> DataType {
    let fields = Vec::from_iter(records.iter().map(|record| format!("{{v: {record}}}")));
    let batch = Log::of_text(&Vec::from_iter(fields.iter().map(String::as_str))).read();
    assert_eq!(shown(&batch, "v"), expected);
    batch["v"].data_type().clone()
}

fn given(log: &Log, name: &str, data_type: DataType) -> Table {
    let schema = Schema::new(vec![Field::new(name, data_type, true)]);
    Options::new().schema(schema.into()).open([log]).unwrap()
}

#[test]
fn inference_sees_every_record() {
    let batch = Log::of_text(&["{a: 1}", "{b: [true]; a: null}", "{c: {d: \"x\"}}"]).read();
    assert_eq!(names(&batch), ["a", "b", "c"]);
    assert_eq!(["a", "b", "c"].map(|it| shown(&batch, it)), ["1|-|-", "-|[true]|-", "-|-|{d: x}"]);
}

#[test]
fn inference_loses_no_value() {
    let (max, above) = (u64::MAX.to_string(), u128::MAX.to_string());
    assert_eq!(inferred(&["1", "0.5"], "1.0|0.5"), DataType::Float64);
    assert_eq!(inferred(&["0.5::f32"], "0.5"), DataType::Float32);
    assert_eq!(inferred(&[&max], &max), DataType::UInt64);
    assert_eq!(inferred(&[&max, "-1"], &format!("{max}|-1")), DataType::Decimal128(20, 0));
    assert_eq!(inferred(&[&above], &above), DataType::Utf8);
    assert_eq!(inferred(&[&max, "0.5"], &format!("{max}|0.5")), DataType::Utf8);
    assert_eq!(inferred(&["b64#aGk="], "6869"), DataType::Binary);
    assert_eq!(inferred(&["null"], "-"), DataType::Null);
    inferred(&["\"1\"", "1", "{On: 2}"], r#""1"|1|{"On":2}"#);
    inferred(&["{}", "{7: \"x\"}", "{}"], "{}|{7: x}|{}");
    inferred(&["{}"], "{}");
    inferred(&["[]", "[[1], null]"], "[]|[[1], -]");
}

#[test]
fn records_that_are_no_maps_are_one_column() {
    let log = Log::of_text(&["1", "2"]);
    assert_eq!(shown(&log.read(), "value"), "1|2");
    assert_eq!(shown(&whole(&given(&log, "value", DataType::Int8)), "value"), "1|2");
}

#[test]
fn a_given_schema_parses_what_serde_writes() {
    let log = Log::of_text(&[
        r#"{at: "2031-04-05T06:07:08+01:00"; wait: {secs: 1; nanos: 500000000}; price: "1.50"}"#,
    ]);
    let read = |name, data_type| shown(&whole(&given(&log, name, data_type)), name);
    assert_eq!(
        read("at", DataType::Timestamp(TimeUnit::Second, Some("UTC".into()))),
        "2031-04-05T05:07:08"
    );
    assert_eq!(read("wait", DataType::Duration(TimeUnit::Millisecond)), "PT1.5S");
    assert_eq!(read("price", DataType::Decimal128(5, 2)), "1.50");

    let naive = given(&log, "at", DataType::Timestamp(TimeUnit::Second, None));
    assert_eq!(failure(&naive).kind(), ErrorKind::TypeMismatch);
    let absent = Schema::new(vec![Field::new("absent", DataType::Int8, true)]);
    let error = Options::new().schema(absent.into()).open([&log]).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::MissingField, "absent"));
}

#[test]
fn a_value_that_does_not_fit_is_named() {
    let log = Log::of_text(&["{v: [1]}", "{v: [2, \"three\"]}"]);
    let error = failure(&given(&log, "v", DataType::new_list(DataType::Int8, true)));
    assert_eq!((error.kind(), error.path()), (ErrorKind::TypeMismatch, "[1].v[1]"));
}

#[test]
fn inference_can_be_stopped() {
    let (log, mut calls) = (Log::of_text(&["1", "2", "3"]), 0);
    let go_on = || {
        calls += 1;
        if calls < 3 { Ok(()) } else { Err(io::ErrorKind::TimedOut.into()) }
    };
    let error = Options::new().open_parts([Part::new(&log, 0..u64::MAX)], go_on).unwrap_err();
    assert_eq!(error.into_io().unwrap().kind(), io::ErrorKind::TimedOut);
}
