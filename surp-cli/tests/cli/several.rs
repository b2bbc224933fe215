//! The reading verbs, given several files.

use std::fs;

use serde_json::json;
use surp::file::Compression;

use crate::support::*;

#[test]
fn files_are_read_in_the_order_given() {
    let directory = tempfile::tempdir().unwrap();
    let put = |name, bytes: &[u8]| fs::write(directory.path().join(name), bytes).unwrap();
    put("old", &file_of(&[json!({"a": 1}), json!({"a": 2})], Compression::None));
    put("new", &surp::to_vec(&json!({"b": 3})).unwrap());
    put("bad", b"text");

    for (arguments, text) in [
        ("to-json old new", "{\"a\":1}\n{\"a\":2}\n{\"b\":3}\n"),
        ("to-csv new old", "b,a\n3,\n,1\n,2\n"),
        ("decode --indent 0 old new", "{a: 1}\n{a: 2}\n{b: 3}\n"),
        ("tail -n 1 old new", "{\"a\":2}\n{\"b\":3}\n"),
        ("get old new b", "3\n"),
        ("get new old a --record 2", "2\n"),
        ("validate old old", "old: valid: 2 records\nold: valid: 2 records\n"),
    ] {
        assert_eq!(surp_in(&directory, arguments).text(), text, "{arguments}");
    }
    let report = surp_in(&directory, "inspect old new").text();
    assert!(report.starts_with("file:     old\n") && report.contains("\n\nfile:     new\n"));

    let run = surp_in(&directory, "validate bad old");
    assert_eq!(run.stdout, b"old: valid: 2 records\n");
    run.fails(1, "1 of 2 files failed");
    surp_in(&directory, "get old new a --record 3").fails(1, "the input has 3 records");
    surp_in(&directory, "to-json old new -o new").fails(2, "both input and output");
    surp_in(&directory, "to-json old bad -o out").fails(1, "bad: ");
    assert!(!directory.path().join("out").exists());
}
