//! The `surp-bench` binary, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn run(directory: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_surp-bench"))
        .current_dir(directory)
        .args(arguments)
        .output()
        .unwrap()
}

fn assert_fails(output: &Output, code: i32, message: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{stderr}");
    assert!(stderr.contains(message), "{stderr}");
}

#[test]
fn an_unusable_baseline_is_an_error_before_anything_is_measured() {
    let no_samples = r#"{"version": "", "mode": "ci", "datasets": [{"name": "log",
        "fingerprint": {"sha256": "", "reference_size": 1},
        "groups": [{"operation": "encode", "measurements": []}]}]}"#;
    for (contents, message) in [
        (None, "cannot use old.json as a baseline"),
        (Some("{"), "EOF while parsing"),
        (Some(r#"{"version": "", "mode": "full", "datasets": []}"#), "measured in full mode"),
        (Some(no_samples), "samples are incomplete"),
    ] {
        let directory = tempfile::tempdir().unwrap();
        if let Some(contents) = contents {
            fs::write(directory.path().join("old.json"), contents).unwrap();
        }
        let arguments = ["--mode", "ci", "--output", "out", "--baseline", "old.json"];
        assert_fails(&run(directory.path(), &arguments), 1, message);
        assert!(!directory.path().join("out").exists());
    }
}

#[test]
fn mistakes_in_the_arguments_are_named() {
    let directory = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run(directory.path(), arguments);
    assert_fails(&run(&[]), 2, "Usage");
    assert_fails(&run(&["--mode", "ci"]), 2, "--output <DIR>");
    assert_fails(
        &run(&["--mode", "ci", "--output", "out", "--version", "a\nb"]),
        2,
        "control characters",
    );
    assert_fails(&run(&["figures", "nonesuch"]), 1, "no figure matches");
    assert_fails(&run(&["figures", "--json", "absent.json"]), 1, "cannot read absent.json");
}

#[test]
fn figures_measures_a_json_document() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("[a].json"), r#"{"list": [1, 2.5, "three"]}"#).unwrap();
    let output = run(directory.path(), &["figures", "json", "size", "--json", "[a].json"]);
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    assert!(table.contains(r"| json 1 (\[a\].json): surp size ÷ rmp-serde-named |"), "{table}");
    assert!(table.contains("÷ 23 bytes |"), "{table}");
}
