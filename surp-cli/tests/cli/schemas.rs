//! Schema-mode input, and the `schema` verb.

use std::fs;

use surp::file::{Config, SchemaWriter, ValueWriter};
use surp::{Encode, Schema};

use crate::support::*;

#[derive(Encode)]
struct Order {
    id: u32,
    skus: Vec<String>,
}

#[derive(Encode)]
struct WithNote {
    id: u32,
    skus: Vec<String>,
    note: Option<String>,
}

#[derive(Encode)]
struct WithTextId {
    id: String,
    skus: Vec<String>,
}

fn order(id: u32) -> Order {
    Order { id, skus: vec!["nut".into()] }
}

fn orders_file() -> Vec<u8> {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    writer.write_slice(&[order(1), order(2)]).unwrap();
    writer.finish().unwrap()
}

#[test]
fn a_file_prints_with_its_names() {
    let file = orders_file();
    assert_eq!(to_json(&file), "{\"id\":1,\"skus\":[\"nut\"]}\n{\"id\":2,\"skus\":[\"nut\"]}\n");
    assert_eq!(surp("get - skus[0] --record 1", &file).text(), "\"nut\"\n");
    assert_eq!(surp("validate -", &file).text(), "valid: 2 records\n");
    assert_eq!(surp("salvage - -o -", &file).bytes(), file);

    let report = surp("inspect -", &file).text();
    for part in ["mode:     schema", "\nschema:\n", "  skus[]\n"] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn records_may_be_plain_numbers() {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    writer.write_slice(&[1u8, 2]).unwrap();
    let mut file = writer.finish().unwrap();
    assert_eq!(to_json(&file), "1\n2\n");

    // With its schema block damaged, the file has only ids and kinds to go by.
    file[20] ^= 1;
    assert_eq!(to_json(surp("salvage - -o -", file).bytes()), "1\n2\n");
}

#[test]
fn a_bare_message_prints_ids_unless_it_is_given_a_schema() {
    let directory = tempfile::tempdir().unwrap();
    let text = format!("\u{feff}{}", Schema::of::<Order>()).replace('\n', "\r\n");
    fs::write(directory.path().join("order.bin"), surp::encode(&order(7)).unwrap()).unwrap();
    fs::write(directory.path().join("schema.txt"), text).unwrap();
    fs::write(directory.path().join("orders.surp"), orders_file()).unwrap();

    assert_eq!(surp_in(&directory, "to-json order.bin").text(), "{\"0\":7,\"1\":[\"nut\"]}\n");
    for schema in ["schema.txt", "orders.surp"] {
        let json = surp_in(&directory, &format!("to-json order.bin --schema {schema}")).text();
        assert_eq!(json, "{\"id\":7,\"skus\":[\"nut\"]}\n");
    }
    surp_in(&directory, "schema show order.bin").fails(1, "a bare message has no schema");
}

#[test]
fn show_prints_the_text_form() {
    let shown = surp("schema show -", orders_file()).text();
    assert_eq!(shown.trim_end(), Schema::of::<Order>().to_string().trim_end());
    surp("schema show -", from_json("1").bytes()).fails(1, "this file has no schema");
}

#[test]
fn diff_fails_only_on_a_breaking_change() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("old.surp"), orders_file()).unwrap();
    let diff_with = |new: Schema| {
        fs::write(directory.path().join("new.txt"), new.to_string()).unwrap();
        surp_in(&directory, "schema diff old.surp new.txt")
    };

    assert!(diff_with(Schema::of::<WithNote>()).text().contains("note"));
    diff_with(Schema::of::<WithTextId>()).fails(1, "the change is breaking");
}

#[test]
fn the_limit_on_memory_can_be_set() {
    let message = surp::encode(&vec![true; 100_000]).unwrap();
    surp("validate - --max-alloc-mib 1", &message).fails(1, "hint: --max-alloc-mib");
    surp("validate - --max-alloc-mib 64", &message).bytes();
}

#[test]
fn a_given_schema_whose_ids_have_moved_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name, content: &str| fs::write(directory.path().join(name), content).unwrap();
    write("old", "root Pay; struct Pay { from: u8, to: u8 }");
    write("swapped", "root Pay; struct Pay { to: u8, from: u8 }");
    write("renamed", "root Pay; struct Pay { payer @0: u8, to @1: u8 }");
    write("without-ids", "root Pay; struct Pay { payer: u8, to: u8 }");
    write("in", "{from: 1; to: 2}");
    let run = |arguments: &str| surp_in(&directory, arguments);
    run("encode in -o pay --schema old").bytes();

    for verb in ["to-json pay", "to-csv pay", "decode pay", "tail pay", "get pay to"] {
        run(&format!("{verb} --schema swapped")).fails(1, "--no-check-ids");
    }
    assert_eq!(run("get pay to --schema swapped --no-check-ids").text(), "1\n");
    assert_eq!(run("get pay payer --schema renamed").text(), "1\n");
    run("to-csv pay --schema without-ids").fails(1, "another field in the place of `payer`");

    run("encode in -o bare --schema old --bare").bytes();
    run("to-json bare --schema swapped").fails(1, "hint: a schema text gives an id");
}

#[test]
fn what_the_schema_lacks_is_shown_by_its_id() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name, content: &str| fs::write(directory.path().join(name), content).unwrap();
    write(
        "old",
        "root T; struct T { a: u8, pet: Pet, in: In } enum Pet { Cat } struct In { b: u8 }",
    );
    write("in", r#"{a: 1; pet: 7; in: {b: 2; 1: true}; 5: "kept"}"#);
    let run = |arguments: &str| surp_in(&directory, arguments).text();
    surp_in(&directory, "encode in -o log --schema old").bytes();

    let json = "{\"a\":1,\"pet\":7,\"in\":{\"b\":2,\"1\":true},\"5\":\"kept\"}\n";
    assert_eq!([run("tail log"), run("to-json log"), run("to-json log --readable")], [json; 3]);
    assert!(run("to-csv log").starts_with("a,pet,in,5\n1,7,"));
    assert_eq!(run("to-csv log --fields 5,in.1"), "5,in.1\nkept,true\n");
    assert_eq!(run("tail log --fields in"), "{\"in\":{\"b\":2,\"1\":true}}\n");
}

#[test]
fn a_renamed_field_is_one_column() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    for (name, tip) in [("tip", 1), ("gratuity", 2)] {
        let schema = format!("root Ride; struct Ride {{ {name} @0: u8 }}").parse().unwrap();
        let mut log = ValueWriter::append(&path, &schema, Config::new()).unwrap();
        log.write(&surp::text::parse(&format!("{{{name}: {tip}}}")).unwrap()).unwrap();
        log.finish().unwrap();
    }
    for arguments in ["to-csv log", "to-csv log --fields gratuity"] {
        assert_eq!(surp_in(&directory, arguments).text(), "gratuity\n1\n2\n");
    }
    assert_eq!(surp_in(&directory, "get log gratuity").text(), "1\n2\n");
    assert_eq!(surp("to-csv -", fs::read(&path).unwrap()).text(), "tip\n1\n2\n");
}

#[test]
fn inspect_gives_constant_fields_next_to_nothing() {
    #[derive(Encode)]
    enum Method {
        Get,
    }
    #[derive(Encode)]
    struct Request {
        method: Method,
        is_ok: bool,
        sign: char,
        tags: Vec<u16>,
        limit: u64,
        path: String,
    }
    let request = |number| {
        let (method, path) = (Method::Get, format!("/item/{number}"));
        Request { method, is_ok: true, sign: 'é', tags: Vec::new(), limit: u64::MAX, path }
    };
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    writer.write_slice(&Vec::from_iter((0..2000).map(request))).unwrap();

    let report = surp("inspect -", writer.finish().unwrap()).text();
    let line = report.lines().find(|line| line.ends_with("  path")).unwrap();
    assert!(line.split('%').next().unwrap().trim().parse::<f64>().unwrap() > 90.0, "{report}");
}

#[test]
fn json_of_a_field_that_the_schema_lacks_is_not_written_back() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("old"), "root Save; struct Save { gold: u8 }").unwrap();
    fs::write(directory.path().join("in"), r#"{"gold": 1, "1": "aGk="}"#).unwrap();
    surp_in(&directory, "from-json in -o - --schema old").fails(1, "the schema lacks the id 1");
}
