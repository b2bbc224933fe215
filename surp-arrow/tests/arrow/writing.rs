//! Batches as files that Rust types read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use arrow_array::builder::{Int8Builder, MapBuilder, StringBuilder};
use arrow_array::types::{Int8Type, Int32Type, IntervalMonthDayNano};
use arrow_array::*;
use arrow_schema::Field;
use rust_decimal::Decimal;
use surp::file::{Compression, Config, Reader};
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Schema};
use surp_arrow::{Error, Writer};

use crate::support::Log;

fn batch<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    RecordBatch::try_from_iter(columns).unwrap()
}

fn write(batch: &RecordBatch) -> Log {
    let (log, schema) = (Log::new(), Writer::describe(&batch.schema()).unwrap());
    let mut writer = Writer::new(File::create(&log).unwrap(), &schema, Compression::Lz4).unwrap();
    writer.write(batch).and_then(|()| writer.finish()).unwrap();
    log
}

#[test]
fn a_rust_type_reads_a_slice_of_columns() {
    #[derive(Decode, Debug, PartialEq)]
    struct Sale {
        shop: String,
        note: Option<String>,
        at: SystemTime,
        price: Decimal,
        sizes: Option<Vec<i32>>,
    }

    let sizes = [Some(vec![Some(0)]), None, Some(vec![Some(1), Some(2)])];
    let prices = Decimal128Array::from(vec![0, 150, -5]).with_precision_and_scale(9, 2).unwrap();
    let log = write(
        &batch([
            ("shop", Arc::new(DictionaryArray::<Int8Type>::from_iter(["x", "a", "b"]))),
            ("note", Arc::new(StringViewArray::from(vec![None, Some("cash"), None]))),
            (
                "at",
                Arc::new(TimestampMillisecondArray::from(vec![0, -1, 1500]).with_timezone("UTC")),
            ),
            ("price", Arc::new(prices)),
            ("sizes", Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>(sizes))),
        ])
        .slice(1, 2),
    );

    let (epoch, ms) = (SystemTime::UNIX_EPOCH, Duration::from_millis);
    let sales = Reader::new(File::open(&log).unwrap(), Config::new()).decode::<Sale>();
    assert_eq!(
        sales.collect::<surp::Result<Vec<_>>>().unwrap(),
        [
            Sale {
                shop: "a".into(),
                note: Some("cash".into()),
                at: epoch - ms(1),
                price: Decimal::new(150, 2),
                sizes: None
            },
            Sale {
                shop: "b".into(),
                note: None,
                at: epoch + ms(1500),
                price: Decimal::new(-5, 2),
                sizes: Some(vec![1, 2])
            },
        ]
    );
}

#[test]
fn a_large_batch_is_cut_into_blocks() {
    let texts = (0..3000).map(|row| "x".repeat(if row < 2000 { 1 } else { 2000 }));
    let batch = batch([("text", Arc::new(StringArray::from_iter_values(texts)))]);
    let log = write(&batch);
    assert_eq!(log.read(), batch);

    let mut reader = Reader::new(File::open(&log).unwrap(), Config::new());
    while let Some(block) = reader.next_block().unwrap() {
        assert!(block.message().len() <= 512 << 10);
    }
}

#[test]
fn a_rust_field_takes_the_column_whose_name_it_cannot_spell() {
    let schema = "root A; struct A { unit_price: i8 }".parse().unwrap();
    let write = |batch| Writer::new(Vec::new(), &schema, Compression::None)?.write(&batch);
    let column = |name| (name, Arc::new(Int8Array::from(vec![1])) as ArrayRef);
    write(batch(["unit price"].map(column))).unwrap();
    let error = write(batch(["unit price", "unit.price"].map(column))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DuplicateKey);
}

#[test]
fn a_lone_column_named_0_keeps_its_name() {
    let batch = batch([("0", Arc::new(Int8Array::from(vec![1])))]);
    assert_eq!(write(&batch).read(), batch);
}

#[test]
fn a_float_is_rounded_to_its_field_but_never_to_infinity() {
    let floats = Float64Array::from(vec![0.1, f64::NAN, f64::INFINITY, 1e300]);
    let batch = batch([("value", Arc::new(floats))]);
    let mut writer = Writer::new(Vec::new(), &Schema::of::<f32>(), Compression::None).unwrap();
    let error = writer.write(&batch).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::OutOfRange, "[3]"));
}

#[test]
fn what_a_given_schema_cannot_hold_is_an_error() {
    #[derive(Encode)]
    struct Visit {
        count: u8,
    }

    let refusal = |batch: RecordBatch| -> Error {
        let mut writer =
            Writer::new(Vec::new(), &Schema::of::<Visit>(), Compression::None).unwrap();
        writer.write(&batch).unwrap_err()
    };
    let ints = |values: &[Option<i64>]| Arc::new(Int64Array::from(values.to_vec())) as ArrayRef;
    for (batch, kind, path) in [
        (batch([("count", ints(&[Some(1), None]))]), ErrorKind::TypeMismatch, "[1].count"),
        (batch([("count", ints(&[Some(256)]))]), ErrorKind::InvalidValue, "count"),
        (
            batch([("count", Arc::new(Float64Array::from(vec![1.5])))]),
            ErrorKind::TypeMismatch,
            "[0].count",
        ),
        (batch([("other", ints(&[Some(1)]))]), ErrorKind::MissingField, "count"),
        (batch([("count", ints(&[Some(1)])), ("x", ints(&[None]))]), ErrorKind::UnknownField, "x"),
    ] {
        let error = refusal(batch);
        assert_eq!((error.kind(), error.path()), (kind, path));
    }
}

/// What Rust reads of a column that was written under its own schema.
fn written_as<T: Encode + DecodeOwned>(column: impl Array + 'static) -> Result<Vec<T>, Error> {
    let mut writer = Writer::new(Vec::new(), &Schema::of::<(T,)>(), Compression::None)?;
    writer.write(&batch([("0", Arc::new(column))]))?;
    let file = writer.finish()?;
    Ok(Reader::new(&file[..], Config::new()).decode::<(T,)>().map(|it| it.unwrap().0).collect())
}

#[test]
fn a_float_is_an_integer_unless_it_may_have_been_rounded() {
    let floats = Float64Array::from(vec![Some(7.0), None]);
    assert_eq!(written_as::<Option<u32>>(floats).unwrap(), [Some(7), None]);
    for float in [f64::NAN, f64::INFINITY, 2f64.powi(53)] {
        assert!(written_as::<u64>(Float64Array::from(vec![float])).is_err());
    }
    assert!(written_as::<u64>(Float32Array::from(vec![16_777_216.0])).is_err());
}

#[test]
fn an_interval_without_months_is_a_duration() {
    let span =
        |months| IntervalMonthDayNanoArray::from(vec![IntervalMonthDayNano::new(months, 1, -5)]);
    assert_eq!(written_as::<Duration>(span(0)).unwrap(), [Duration::new(86_399, 999_999_995)]);
    assert_eq!(written_as::<Duration>(span(1)).unwrap_err().kind(), ErrorKind::InvalidValue);
}

#[test]
fn a_key_may_repeat_between_rows_but_not_within_one() {
    let sets = |last| {
        let rows = [[1, 2, 3], [2, 1, last]].map(|row| Some(row.map(Some)));
        written_as::<BTreeSet<i32>>(ListArray::from_iter_primitive::<Int32Type, _, _>(rows))
    };
    assert_eq!(sets(0).unwrap(), [[1, 2, 3].into(), [0, 1, 2].into()]);
    let error = sets(2).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::DuplicateKey, "[1].0[2]"));

    let mut maps = MapBuilder::new(None, StringBuilder::new(), Int8Builder::new());
    maps.keys().extend([Some("a"); 2]);
    maps.values().append_slice(&[1, 2]);
    maps.append(true).unwrap();
    let error = written_as::<BTreeMap<String, i8>>(maps.finish()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DuplicateKey);
}

#[test]
fn a_list_of_keys_and_values_is_a_map() {
    let keys = Arc::new(StringArray::from(vec!["a", "b"]));
    let entries = batch([("key", keys), ("value", Arc::new(Int8Array::from(vec![1, 2])))]);
    let entries = Arc::new(StructArray::from(entries));
    let item = Arc::new(Field::new_list_field(entries.data_type().clone(), false));
    let maps = written_as::<BTreeMap<String, i8>>(FixedSizeListArray::new(item, 2, entries, None));
    assert_eq!(maps.unwrap(), [[("a".into(), 1), ("b".into(), 2)].into()]);
}

#[test]
fn a_decimal_is_stored_so_that_rust_reads_it_or_is_refused() {
    let wide =
        |digits| Decimal128Array::from(vec![digits]).with_precision_and_scale(38, 18).unwrap();
    assert_eq!(
        written_as::<Decimal>(wide(10i128.pow(29))).unwrap(),
        [Decimal::from(10u64.pow(11))]
    );
    assert_eq!(
        written_as::<Decimal>(wide(10i128.pow(29) + 1)).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );

    let log = write(&batch([("0", Arc::new(wide(10i128.pow(29))))]));
    let mut prices = Reader::new(File::open(&log).unwrap(), Config::new()).decode::<(Decimal,)>();
    assert_eq!(prices.next().unwrap().unwrap().0, Decimal::from(10u64.pow(11)));
}

#[test]
fn a_time_keeps_its_zone_and_its_offset_or_is_refused() {
    use chrono::{DateTime, FixedOffset, NaiveDateTime};
    let time = |zone: Option<&str>| TimestampSecondArray::from(vec![0]).with_timezone_opt(zone);
    let [tokyo] = written_as::<DateTime<FixedOffset>>(time(Some("+09:00"))).unwrap()[..] else {
        panic!()
    };
    assert_eq!(tokyo.to_rfc3339(), "1970-01-01T09:00:00+09:00");
    assert!(written_as::<DateTime<FixedOffset>>(time(Some("Asia/Tokyo"))).is_err());
    assert!(written_as::<NaiveDateTime>(time(Some("UTC"))).is_err());
    assert!(written_as::<SystemTime>(time(None)).is_err());
}
