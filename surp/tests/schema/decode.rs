//! Decoding to a `Value` with names.

use std::collections::BTreeMap;

use serde::Serialize;
use surp::file::{Config, Reader, SchemaWriter};
use surp::{Encode, ErrorKind, Options, Schema, Value};

use crate::support::{Child, LENGTHS, Point, Row, child, encoded, failure, row, rows};

fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

#[test]
fn every_kind_of_field_is_named() {
    let value = Schema::of::<Row>().decode(&encoded(&row(3))).unwrap();
    insta::assert_snapshot!(format!("{value:#}"));
}

#[test]
fn values_look_as_serde_shows_them() {
    #[derive(Encode, Serialize)]
    struct Unit;
    #[derive(Encode, Serialize)]
    struct Newtype(char);
    #[derive(Encode, Serialize)]
    struct Pair(i8, f32);
    #[derive(Encode, Serialize)]
    enum Any {
        Unit,
        Newtype(Unit),
        Tuple(Newtype, Pair),
        Struct { options: Vec<Option<Option<()>>>, map: BTreeMap<u8, (bool,)> },
    }
    let values = [
        Any::Unit,
        Any::Newtype(Unit),
        Any::Tuple(Newtype('é'), Pair(-1, 0.5)),
        Any::Struct { options: vec![None, Some(None), Some(Some(()))], map: [(4, (true,))].into() },
    ];
    assert_eq!(
        Schema::of::<[Any]>().decode(&encoded(&values)).unwrap(),
        surp::to_value(&values).unwrap()
    );
}

fn from_file<T: Encode>(schema: &Schema, rows: &[T], options: Options) -> surp::Result<Vec<Value>> {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
    writer.write_slice(rows)?;
    let file = writer.finish()?;
    let (mut reader, mut values) =
        (Reader::new(&file[..], Config::new().options(options)), Vec::new());
    while let Some(block) = reader.next_block()? {
        values.extend(block.decode_with_schema(schema)?);
    }
    Ok(values)
}

#[test]
fn a_file_gives_what_its_items_give_alone() {
    let schema = Schema::of::<Row>();
    for len in LENGTHS {
        let rows = rows(len);
        let alone: Vec<Value> =
            rows.iter().map(|row| schema.decode(&encoded(row)).unwrap()).collect();
        assert_eq!(from_file(&schema, &rows, Options::new()).unwrap(), alone);
    }
}

#[test]
fn a_list_of_u8_is_bytes_unless_its_items_are_asked_for() {
    let bytes = encoded(&[7u8, 200]);
    assert_eq!(Schema::of::<[u8]>().decode(&bytes).unwrap(), Value::Bytes(vec![7, 200]));
    assert_eq!(Schema::of::<[u16]>().decode(&bytes).unwrap().to_string(), "[7, 200]");
    assert_eq!(
        from_file(&Schema::of::<u8>(), &[7u8, 200], Options::new()).unwrap(),
        [7.into(), 200.into()]
    );
}

#[test]
fn unknown_ids_stay_integers_and_missing_fields_are_left_out() {
    let shown = |text: &str, bytes: Vec<u8>| schema(text).decode(&bytes).unwrap().to_string();
    let record = "root A; struct A { b @1: bool, c @2: Option<u8> }";
    assert_eq!(shown(record, encoded(&(5, true))), r#"{0: 5, "b": true}"#);
    assert_eq!(shown("root (u8,);", encoded(&(5, true))), "{0: 5, 1: true}");
    assert_eq!(shown("root A; enum A { B }", encoded(&Err::<u8, u8>(9))), "{1: {0: 9}}");
}

#[test]
fn another_kind_is_an_error_with_a_path() {
    let other = schema("root A; struct A { count: String }");
    let error = from_file(&other, &[child(1)], Options::new()).unwrap_err();
    let at = error.offset().unwrap();
    assert_eq!(error.to_string(), format!("[0].count: expected String, found integer (byte {at})"));
    assert_eq!(failure(Schema::of::<[Child]>().decode(&encoded(&1))).0, ErrorKind::TypeMismatch);
    assert_eq!(failure(Schema::of::<char>().decode(&encoded(&0xD800))).0, ErrorKind::OutOfRange);

    let point = encoded(&Point { x: 1.0, tag: [2, 3] });
    for fields in ["x: f32", "x: [u8; 3]", "x: f32, tag: [u8; 3]"] {
        let other = schema(&format!("root P; packed P {{ {fields} }}"));
        assert_eq!(failure(other.decode(&point)).0, ErrorKind::TypeMismatch);
    }
}

#[test]
fn names_count_against_the_budget() {
    let (rows, options) = ([(true,); 1000], Options::new().max_alloc(500_000));
    let named = |len| schema(&format!("root A; struct A {{ {}: bool }}", "n".repeat(len)));
    assert_eq!(from_file(&named(1), &rows, options).unwrap().len(), 1000);
    assert_eq!(failure(from_file(&named(1000), &rows, options)).0, ErrorKind::MemoryLimit);
}

#[test]
fn types_without_end_meet_a_limit() {
    let (point, options) =
        (encoded(&Point { x: 1.0, tag: [2, 3] }), Options::new().max_alloc(1 << 20));
    let kind = |text| failure(options.decode_with_schema(&schema(text), &point)).0;
    assert_eq!(kind("root A; transparent A = A;"), ErrorKind::InvalidSchema);
    assert_eq!(kind("root A; transparent A = Option<A>;"), ErrorKind::DepthLimit);
    assert_eq!(kind("root A; packed A { a: A }"), ErrorKind::DepthLimit);
    assert_eq!(
        kind("root A; packed A { a: [[u8; 0]; 18446744073709551615] }"),
        ErrorKind::MemoryLimit
    );
}
