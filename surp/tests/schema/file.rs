//! The check of a type against a committed file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use surp::Schema;

/// A path in a folder that does not exist yet.
fn fresh_path(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    _ = fs::remove_dir_all(&folder);
    folder.join("u32.schema")
}

/// Checks `u32` against `path` in a process of its own, since tests share their environment.
fn check(path: &Path, update: &str) -> Result<(), String> {
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", "file::child_process", "--ignored"])
        .envs([("SURP_UPDATE_SCHEMAS", update), ("SCHEMA_PATH", path.to_str().unwrap())])
        .output()
        .unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stdout).unwrap()) }
}

#[test]
#[ignore = "the other tests of this file run it"]
fn child_process() {
    if let Some(path) = env::var_os("SCHEMA_PATH") {
        Schema::of::<u32>().assert_matches_file(path);
    }
}

#[test]
fn a_missing_file_fails_until_it_is_created() {
    let path = fresh_path("missing");
    let message = check(&path, "").unwrap_err();
    assert!(
        message.contains("To create it, run this test with SURP_UPDATE_SCHEMAS=1"),
        "{message}"
    );
    assert!(!path.exists());

    check(&path, "1").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "root u32;\n");
    check(&path, "").unwrap();
}

#[test]
fn only_changes_that_do_not_break_are_recorded() {
    let path = fresh_path("changed");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    for (old, problem, after_update) in [
        ("root u8;", "root: changed from u8 to u32", "root u32;\n"),
        ("root String;", "the type has a breaking change", "root String;"),
        ("root", "line 1 of the schema", "root"),
    ] {
        fs::write(&path, old).unwrap();
        let message = check(&path, "").unwrap_err();
        assert!(message.contains(problem), "{message}");
        assert_eq!(check(&path, "1").is_ok(), after_update != old);
        assert_eq!(fs::read_to_string(&path).unwrap(), after_update);
    }
}
