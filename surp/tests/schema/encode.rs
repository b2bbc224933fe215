//! Encoding a `Value` under a schema.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use surp::file::{Config, Reader, SchemaWriter, ValueWriter};
use surp::text::{parse, print};
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Options, Schema, Value};

use crate::support::{Child, LENGTHS, Level, Point, Row, Shape, encoded, failure, row, rows};

fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

#[track_caller]
fn load<T: Encode + DecodeOwned>(text: &str) -> T {
    surp::decode(&Schema::of::<T>().encode(&parse(text).unwrap()).unwrap()).unwrap()
}

/// Passes `value` through text, under a schema that may know less than its type.
#[track_caller]
fn assert_survives<T: Encode + DecodeOwned + PartialEq + Debug>(value: &T, schema: &Schema) {
    let tree = Options::new().tag_unknown(true).decode_with_schema(schema, &encoded(value));
    let text = print(&tree.unwrap(), 2);
    let bytes = schema.encode(&parse(&text).unwrap()).unwrap_or_else(|it| panic!("{it}\n{text}"));
    assert_eq!(&surp::decode::<T>(&bytes).unwrap(), value, "{text}");
}

#[test]
fn what_was_decoded_encodes_to_the_same_value() {
    let schema = Schema::of::<Vec<Row>>();
    for len in LENGTHS {
        let (rows, options) = (rows(len), Options::new().dedup(len % 2 == 1));
        let original = options.encode(&rows).unwrap();
        let bytes =
            options.encode_with_schema(&schema, &schema.decode(&original).unwrap()).unwrap();
        assert_eq!(surp::decode::<Vec<Row>>(&bytes).unwrap(), rows);
        assert!(bytes.len() <= original.len() * 21 / 20 + 16, "{len} rows are in columns");
    }
}

#[test]
fn unknown_fields_of_every_kind_survive() {
    for len in [1, 9, 257] {
        assert_survives(&rows(len), &schema("root Vec<A>; struct A { small: u8 }"));
    }
    let known = "root Vec<A>; struct A { shape @18: Shape } enum Shape { Dot, Circle {} }";
    assert_survives(&rows(9), &schema(known));
    let options =
        vec![(0u8, None), (1, Some(None)), (2, Some(Some(None))), (3, Some(Some(Some(()))))];
    assert_survives(&options, &Schema::of::<Vec<(u8,)>>());
}

#[test]
fn a_newtype_that_gained_a_field_keeps_it_apart_from_its_neighbours() {
    let nested = schema("root A; struct A { 0: B } struct B { 0: u8 }");
    assert_survives(&((5u8, true),), &nested);
    assert_survives(&((5u8,), true), &nested);
    assert_survives(&((5u8, 6u8), true), &nested);

    let around_map = schema("root A; struct A { 0: Map<String, u8> }");
    let map = BTreeMap::from([("0".to_string(), 1u8)]);
    assert_survives(&(map.clone(),), &around_map);
    assert_survives(&(map, true), &around_map);
    assert_survives(
        &Level::High,
        &schema("root A; enum A { Low, High { 0: Option<Map<u8, u8>> } }"),
    );
}

#[test]
fn units_newtypes_and_nested_options_keep_their_shape() {
    #[derive(Encode, Decode, Debug, PartialEq)]
    struct Unit;
    #[derive(Encode, Decode, Debug, PartialEq)]
    struct Maybe(Option<u8>);
    #[derive(Encode, Decode, Debug, PartialEq)]
    #[surp(packed)]
    struct Wide(i128, [Point; 2], f64);
    type All = (Vec<Option<Option<Unit>>>, Vec<Option<Maybe>>, (u8,), BTreeSet<u8>, Wide);

    let point = Point { x: -0.0, tag: [1, 2] };
    let all: All = (
        vec![None, Some(None), Some(Some(Unit))],
        vec![None, Some(Maybe(None)), Some(Maybe(Some(1)))],
        (4,),
        [3, 200].into(),
        Wide(i128::MIN, [point; 2], 0.1),
    );
    assert_survives(&all, &Schema::of::<All>());
    assert_survives(&(all,), &Schema::of::<()>());
}

#[test]
fn what_json_makes_of_a_value_is_taken() {
    assert_eq!(
        load::<[f32; 4]>(r#"[1, 0.1, "-Infinity", 7.038531e-26]"#),
        [1.0, 0.1, f32::NEG_INFINITY, 7.038531e-26]
    );
    assert!(load::<f64>(r#""NaN""#).is_nan());
    assert_eq!(load::<[i8; 2]>("[-0.0, 1e2]"), [0, 100]);
    assert_eq!(load::<(Vec<u8>, Vec<u8>)>(r#"["aGk=", [104, 105]]"#), (b"hi".into(), b"hi".into()));
    assert_eq!(load::<BTreeMap<i8, u8>>(r#"{"-7": 1}"#), [(-7, 1)].into());
    assert_eq!(load::<BTreeMap<String, u8>>(r#"{"7": 1}"#), [("7".into(), 1)].into());
    assert_eq!(load::<BTreeMap<[u8; 3], u8>>(r#"{"1234": 1}"#), [([215, 109, 248], 1)].into());
    assert_eq!(
        load::<BTreeMap<Option<bool>, u8>>(r#"{"null": 1, "true": 2}"#),
        [(None, 1), (Some(true), 2)].into()
    );
    let pairs = load::<BTreeMap<(Vec<u8>, Result<String, u8>), u8>>(
        r#"{"[b\"\\xff\", {\"Ok\": \"a\"}]": 1}"#,
    );
    assert_eq!(pairs, [((vec![255], Ok("a".into())), 1)].into());

    assert_eq!(load::<(u8, bool)>(r#"{"1": true, "0": 4}"#), (4, true));
}

#[test]
fn an_id_that_the_schema_lacks_is_an_integer_since_json_has_lost_its_type() {
    let encode = |id| {
        let text = format!(r#"{{{id}: true, "label": "a", "count": 1}}"#);
        Schema::of::<Child>().encode(&parse(&text).unwrap())
    };
    assert_eq!(surp::decode::<(u8, &str, bool)>(&encode("2").unwrap()).unwrap(), (1, "a", true));
    assert_eq!(encode(r#""2""#).unwrap_err().kind(), ErrorKind::UnknownField);
}

#[test]
fn options_and_fields_with_defaults_may_be_left_out() {
    #[derive(Encode, Decode, Debug, PartialEq)]
    struct Sparse {
        twice: Option<Option<u8>>,
        #[surp(default)]
        count: u8,
    }
    let expected = [Sparse { twice: None, count: 1 }, Sparse { twice: Some(None), count: 0 }];
    assert_eq!(load::<[Sparse; 2]>("[{count: 1}, {twice: Some(null)}]"), expected);
}

#[test]
fn a_misfit_is_named_with_its_path_and_place() {
    fn refusal<T: Encode>(text: &str) -> String {
        let mut documents = surp::text::documents(text);
        let error = Schema::of::<T>().encode(&documents.next().unwrap().unwrap()).unwrap_err();
        format!("{:?}\n", documents.locate(error))
    }
    let refusals = [
        refusal::<Vec<Child>>("[\n  {count: 1; label: \"\"},\n  {count: -1; label: \"\"},\n]"),
        refusal::<Child>(r#"{count: 1.5; label: ""}"#),
        refusal::<Child>(r#"{cuont: 1; label: ""}"#),
        refusal::<Child>(r#"{count: 1; text: ""}"#),
        refusal::<Child>(r#"{count: 1; label: ""; count: 2}"#),
        refusal::<Child>(r#"{count: 1; label: ""; 2: {name: 1}}"#),
        refusal::<(u8, Option<Child>)>("[1, Some({count: 1})]"),
        refusal::<Child>("[1, 2]"),
        refusal::<Vec<Level>>(r#"["Low", "high"]"#),
        refusal::<Shape>("{Cirlce: {radius: 1}}"),
        refusal::<Shape>(r#""Circle""#),
        refusal::<Shape>(r#"{Path: ["", [{x: 1e39; tag: [1, 2]}]]}"#),
        refusal::<Point>("{x: 1; tag: b64#AQID}"),
        refusal::<Point>("{x: 1; tag: [1, 2]; 2: 0}"),
        refusal::<(u8, char)>(r#"[1, "ab"]"#),
        refusal::<(u8, char)>("[1]"),
        refusal::<Vec<u8>>(r#""not base64""#),
        refusal::<BTreeSet<u16>>("[1, 2, 1]"),
        refusal::<BTreeMap<u8, u8>>("{1: 1; 2: 2; 1: 3}"),
        refusal::<BTreeMap<(u8, u8), bool>>("{[1, 2]: true; [3, 4]: null}"),
        refusal::<BTreeMap<(u8, u8), bool>>("{[1, 2]: true; [3, 400]: true}"),
    ];
    insta::assert_snapshot!(refusals.concat());
}

#[test]
fn a_wide_struct_finds_its_fields_in_any_order() {
    let names = || (0..2000).map(|id| format!("f{id}"));
    let wide = schema(&format!(
        "root A; struct A {{ {} }}",
        names().map(|it| it + ": String,").collect::<String>()
    ));
    let entry = |name: String| (Value::from(&*name), name.into());
    let bytes = wide.encode(&Value::Map(names().rev().map(entry).collect())).unwrap();
    assert_eq!(wide.decode(&bytes).unwrap(), Value::Map(names().map(entry).collect()));
}

#[test]
fn depth_is_limited_as_it_is_for_reading() {
    let nested = |depth| (1..depth).fold(Value::List(Vec::new().into()), |it, _| vec![it].into());
    let lists = schema("root A; transparent A = Vec<A>;");
    assert_eq!(lists.decode(&lists.encode(&nested(256)).unwrap()).unwrap(), nested(256));
    assert_eq!(failure(lists.encode(&nested(100_000)).map(drop)).0, ErrorKind::DepthLimit);

    let unknown = Value::Map(vec![(0.into(), nested(100_000))].into());
    assert_eq!(failure(Schema::of::<()>().encode(&unknown)).0, ErrorKind::DepthLimit);
    for endless in ["transparent A = Option<A>;", "struct A { 0: A }", "packed A { 0: A }"] {
        let error = failure(schema(&format!("root A; {endless}")).encode(&1.into()));
        assert_eq!(error.0, ErrorKind::DepthLimit);
    }
}

#[test]
fn long_constant_columns_read_back_within_the_default_budget() {
    let name = "n".repeat(1000);
    let schema = schema(&format!("root Vec<A>; struct A {{ {name}: bool }}"));
    let value = Value::from(vec![Value::Map(vec![(name.into(), true.into())].into()); 130_000]);
    assert!(schema.decode(&schema.encode(&value).unwrap()).unwrap() == value);
}

#[test]
fn a_file_of_values_is_one_that_the_type_reads_and_appends_to() {
    let directory = tempfile::tempdir().unwrap();
    let (path, schema) = (directory.path().join("rows.surp"), Schema::of::<Row>());
    let config = Config::new().block_size(20_000);
    SchemaWriter::append(&path, config).unwrap().write(row(0)).unwrap();

    let mut writer = ValueWriter::append(&path, &schema, config).unwrap();
    for row in &rows(600)[1..] {
        writer.write(&schema.decode(&encoded(row)).unwrap()).unwrap();
        assert_eq!(failure(writer.write(&1.into())).0, ErrorKind::TypeMismatch);
    }
    writer.sync().unwrap();
    writer.finish().unwrap();

    let records = Reader::new(std::fs::File::open(&path).unwrap(), config).decode::<Row>();
    assert_eq!(records.collect::<surp::Result<Vec<_>>>().unwrap(), rows(600));
    let moved = self::schema("root Row; struct Row { signed: i64, small: u8 }");
    assert_eq!(failure(ValueWriter::append(&path, &moved, config)).0, ErrorKind::MovedId);
}
