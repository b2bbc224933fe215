//! `--fields`, `--readable`, and records that are read as columns.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, UNIX_EPOCH};

use surp::file::{Compression, Config, Encoder, SchemaWriter, Writer};
use surp::{Encode, Options};

use crate::support::*;

#[derive(Encode, serde::Serialize, Clone)]
struct Line {
    sku: String,
    count: u8,
}

#[derive(Encode, serde::Serialize, Clone)]
enum State {
    Open,
    Held(Line),
    Sent { day: u8, by: char },
}

#[derive(Encode, serde::Serialize, Clone)]
struct Order {
    id: u32,
    gift: Option<Line>,
    lines: Vec<Line>,
    state: State,
}

fn orders() -> [Order; 3] {
    let line = Line { sku: "pen".into(), count: 2 };
    [
        Order { id: 1, gift: None, lines: vec![], state: State::Open },
        Order {
            id: 2,
            gift: Some(line.clone()),
            lines: vec![line.clone()],
            state: State::Held(line),
        },
        Order { id: 3, gift: None, lines: vec![], state: State::Sent { day: 9, by: 'é' } },
    ]
}

fn schema_file<T: Encode>(records: &[T]) -> Vec<u8> {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    writer.write_slice(records).and_then(|()| writer.finish()).unwrap()
}

#[test]
fn fields_are_chosen_alike_in_both_modes() {
    for file in [schema_file(&orders()), file_of(&orders(), Compression::None)] {
        let lines = |fields| surp(&format!("to-json - --fields {fields}"), &file);
        assert_eq!(lines("id").text(), "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
        let nested = lines("lines.count,gift.sku").text();
        assert!(nested.starts_with("{\"gift\":null,\"lines\":[]}\n{\"gift\":{\"sku\":\"pen\"},\"lines\":[{\"count\":2}]}\n"), "{nested}");
        assert_eq!(
            lines("state.Sent.day").text(),
            "{}\n{\"state\":{}}\n{\"state\":{\"Sent\":{\"day\":9}}}\n"
        );
        lines("id,nope").fails(2, "no record has the field `nope`");
        lines("gift.skew").fails(2, "`gift.skew`");
        lines("lines.cuont").fails(2, "`lines.cuont`");
        lines("id.deeper").fails(2, "`id.deeper`");
        lines("id,").fails(2, "a path is empty");
        assert_eq!(
            surp("to-csv - --fields gift.sku,id", &file).text(),
            "gift.sku,id\n,1\npen,2\n,3\n"
        );
    }
}

#[test]
fn a_null_where_a_path_leads_furthest_may_stand_for_the_rest() {
    let file = from_json(r#"{"a": {"x": 1}} {"a": {"b": null}}"#).bytes();
    assert_eq!(
        surp("to-json - --fields a.b.c", &file).text(),
        "{\"a\":{}}\n{\"a\":{\"b\":null}}\n"
    );
}

#[test]
fn columns_print_as_trees_do() {
    #[derive(Encode)]
    struct Meters(f32);
    #[derive(Encode)]
    #[surp(packed)]
    struct Point {
        x: f32,
        y: u8,
    }
    #[derive(Encode)]
    struct Embedded(#[surp(serde)] Line, ());

    let record = |order: Order| {
        let map = BTreeMap::from([((order.id, true), vec![1u8, 2]), ((0, false), vec![])]);
        let odd = (
            Meters(f32::NAN),
            Point { x: 0.5, y: 1 },
            (u128::MAX,),
            Some(None::<u8>),
            Vec::<u8>::new(),
        );
        (Embedded(Line { sku: "x".into(), count: 1 }, ()), map, odd, order)
    };
    let file = schema_file(&orders().map(record));
    assert_eq!(surp("to-json - --readable", &file).text(), to_json(&file));
}

#[test]
fn ids_addresses_times_and_decimals_read_as_people_write_them() {
    let time = UNIX_EPOCH + Duration::from_millis(1_700_000_000_250);
    let (ip, socket) =
        ("10.0.0.1".parse::<IpAddr>().unwrap(), "[::1]:80".parse::<SocketAddr>().unwrap());
    let file =
        schema_file(&[(Some(ip), socket, time, Duration::from_millis(1500), Duration::ZERO)]);
    let text = "[\"10.0.0.1\",\"[::1]:80\",\"2023-11-14T22:13:20.250Z\",\"1.5s\",\"0s\"]\n";
    assert_eq!(surp("to-json - --readable", &file).text(), text);
    assert_eq!(surp("tail -", &file).text(), text);
    assert_eq!(surp("get - [0] --readable", &file).text(), "\"10.0.0.1\"\n");
    assert!(to_json(&file).starts_with("[{\"V4\":\"CgAAAQ==\"}"));
    assert_eq!(surp("tail - --raw", &file).text(), to_json(&file));

    fn spelled(name: &str, form: &str, value: impl Encode) -> String {
        let schema = format!("root {name}; checked {name} = {form};").parse().unwrap();
        let mut encoder = Encoder::new(Some(&schema), Config::new()).unwrap();
        let block = encoder.block(&surp::encode(&[value]).unwrap(), 1).unwrap().concat();
        surp("to-csv -", [block, encoder.finish()].concat()).text()["value\n".len()..].trim().into()
    }
    assert_eq!(spelled("Uuid", "[u8; 16]", [0xABu8; 16]), "abababab-abab-abab-abab-abababababab");
    assert_eq!(spelled("Decimal", "(i128, u8)", (-50, 3)), "-0.050");
    assert_eq!(spelled("Decimal", "(i128, u8)", (1200, 0)), "1200");
    assert_eq!(spelled("NaiveDate", "i32", -1), "1969-12-31");
    assert_eq!(spelled("NaiveTime", "(u32, u32)", (3661, 0)), "01:01:01");
    assert_eq!(spelled("NaiveDateTime", "(i64, u32)", (60, 0)), "1970-01-01T00:01:00");
    assert_eq!(
        spelled("OffsetTimestamp", "(i64, u32, i32)", (0, 0, 3600)),
        "1970-01-01T01:00:00+01:00"
    );
    assert_eq!(spelled("TimeDelta", "(i64, u32)", (-1, 750_000_000)), "'-0.25s");
    assert_eq!(spelled("Timestamp", "(i64, u32)", (i64::MAX, 0)), "\"[9223372036854775807,0]\"");
}

#[test]
fn blocks_too_large_for_trees_are_read_in_parts() {
    // Each row of a tree repeats the name, so a long one makes few rows enough.
    let (name, count) = ("n".repeat(1000), 3000);
    let schema = format!("root Row; struct Row {{ {name}: u8, }}").parse().unwrap();
    let mut encoder = Encoder::new(Some(&schema), Config::new()).unwrap();
    let block =
        encoder.block(&surp::encode(&vec![(7u8,); count]).unwrap(), count).unwrap().concat();
    let file = [block, encoder.finish()].concat();
    assert_eq!(
        surp("get - --max-alloc-mib 1 --record 2999 ", &file).text(),
        format!("{{\"{name}\":7}}\n")
    );

    let (text, config) = ("t".repeat(30_000), Config::new().options(Options::new().dedup(true)));
    let mut writer = Writer::new(Vec::new(), config).unwrap();
    (0..12_000).for_each(|_| writer.write(&text).unwrap());
    assert_eq!(surp("validate -", writer.finish().unwrap()).text(), "valid: 12000 records\n");
}

#[test]
fn a_record_of_constant_columns_prints_with_no_tree() {
    let n = u64::MAX;
    let rows = vec![(n, n, n, n, n, n, n, n, n, n, n, n); 12_000];
    let file = schema_file(&[(rows, f32::NAN, BTreeMap::from([((1, 2), vec![3u8])]))]);
    surp("to-csv -", &file).fails(1, "too large for a row");
    assert!(surp("to-json - --readable", &file).text() == to_json(&file));
}
