//! Schema-mode input, and the `schema` verb.

use std::fs;

use surp::file::{Config, SchemaWriter};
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
    write("renamed", "root Pay; struct Pay { payer: u8, to: u8 }");
    write("in", "{from: 1; to: 2}");
    let run = |arguments: &str| surp_in(&directory, arguments);
    run("encode in -o pay --schema old").bytes();

    for verb in ["to-json pay", "to-csv pay", "decode pay", "tail pay", "get pay to"] {
        run(&format!("{verb} --schema swapped")).fails(1, "--no-check-ids");
    }
    assert_eq!(run("get pay to --schema swapped --no-check-ids").text(), "1\n");
    assert_eq!(run("get pay payer --schema renamed").text(), "1\n");
}

#[test]
fn json_of_a_field_that_the_schema_lacks_is_not_written_back() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("old"), "root Save; struct Save { gold: u8 }").unwrap();
    fs::write(directory.path().join("in"), r#"{"gold": 1, "1": "aGk="}"#).unwrap();
    surp_in(&directory, "from-json in -o - --schema old").fails(1, "the schema lacks the id 1");
}
