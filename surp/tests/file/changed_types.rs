//! An append leaves a file that the new type or the old one reads whole.

use std::fs;
use std::path::Path;

use surp::ErrorKind;
use surp::file::{Config, SchemaWriter, ValueWriter};

use crate::support::*;

/// Appends `record`, so many `times` and a block each, as a struct with these `fields`.
fn append(path: &Path, fields: &str, record: &str, times: usize) -> surp::Result<()> {
    let schema = format!("root Login; struct Login {{ {fields} }}").parse()?;
    let mut writer = ValueWriter::append(path, &schema, Config::new().block_size(1))?;
    (0..times).try_for_each(|_| writer.write(&surp::text::parse(record)?))?;
    writer.finish().map(drop)
}

#[test]
fn a_type_that_splits_the_file_is_refused_unless_the_check_is_off() {
    let (_directory, path) = scratch();
    surp::file::encode_to_path(&path, &7u64).unwrap();
    let before = fs::read(&path).unwrap();

    let error = SchemaWriter::<_, String>::append(&path, Config::new()).unwrap_err();
    assert_eq!((error.kind(), fs::read(&path).unwrap()), (ErrorKind::TypeMismatch, before));
    assert!(error.message().contains("u64 to String"), "{error}");

    SchemaWriter::append(&path, Config::new().check_ids(false)).unwrap().write("text").unwrap();
    // The choice was made once, and is not asked for at each restart.
    SchemaWriter::append(&path, Config::new()).unwrap().write("more").unwrap();
}

#[test]
fn one_type_that_reads_everything_is_enough() {
    let (_directory, path) = scratch();
    append(&path, "at @0: u8", "{at: 1}", 1).unwrap();
    append(&path, "at @0: u64", "{at: 1}", 1).unwrap();
    // Only the older types read the records that lack the new field.
    append(&path, "at @0: u64, user @1: u8", "{at: 1; user: 2}", 1).unwrap();
    let error = append(&path, "host @2: u8", "{host: 3}", 1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TypeMismatch);
}

#[test]
fn every_schema_counts_however_far_back_and_behind_damage() {
    let (_directory, path) = scratch();
    append(&path, "at @0: u8", "{at: 1}", 1).unwrap();
    append(&path, "at @0: u8, user @1: Option<u8>", "{at: 1; user: 2}", 1).unwrap();
    append(&path, "at @0: u16", "{at: 1}", 300).unwrap();
    let mut file = fs::read(&path).unwrap();
    let first = blocks(&file)[0].start;
    file[first] ^= 1;
    fs::write(&path, file).unwrap();

    let error = append(&path, "user @0: Option<u16>, at @1: u16", "", 0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MovedId);
    let error = append(&path, "user @1: Option<String>", "", 0).unwrap_err();
    assert!(error.message().starts_with("Login.user"), "{error}");
}

#[test]
fn a_schema_without_records_splits_nothing() {
    let (_directory, path) = scratch();
    append(&path, "at @0: u8", "", 0).unwrap();
    append(&path, "at @0: String", r#"{at: "noon"}"#, 1).unwrap();
}
