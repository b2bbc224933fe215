//! Exit statuses, output files and pipes.

use std::fs;
use std::io::Write;

use crate::support::*;

#[test]
fn bad_usage_exits_with_2() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in.json"), "1").unwrap();
    let cases = [
        ("frobnicate", "unrecognized subcommand"),
        ("from-json in.json", "--output"),
        ("from-json in.json -o out --bare --compression lz4", "cannot be used with"),
        ("from-json in.json -o ./in.json", "both input and output"),
        ("from-json in.json -o missing/out", "cannot write to missing/out"),
        ("to-json missing.surp", "missing.surp: cannot open"),
        ("inspect .", "directory"),
    ];
    for (arguments, message) in cases {
        surp_in(&directory, arguments).fails(2, message);
    }
}

#[test]
fn an_output_file_appears_whole_or_not_at_all() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    fs::write(path("good.json"), "[1]\n").unwrap();
    fs::write(path("bad.json"), "\"a long line of text\"\n".repeat(20_000) + "oops").unwrap();

    surp_in(&directory, "from-json bad.json -o out.surp").fails(1, "bad.json: line 20001");
    assert!(!path("out.surp").exists());

    surp_in(&directory, "from-json good.json -o out.surp").bytes();
    surp_in(&directory, "from-json bad.json -o out.surp").fails(1, "line 20001");
    surp_in(&directory, "to-json out.surp -o back.json").bytes();
    assert_eq!(fs::read(path("back.json")).unwrap(), b"[1]\n");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 4);
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    fs::write(path("in.json"), "1\n").unwrap();
    fs::write(path("private"), "old").unwrap();
    fs::set_permissions(path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", path("link")).unwrap();

    surp_in(&directory, "from-json in.json -o link").bytes();
    assert_eq!(to_json(fs::read(path("private")).unwrap()), "1\n");
    assert_eq!(fs::metadata(path("private")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let message = surp::to_vec("hello").unwrap();
    for (arguments, input) in [("to-json -", &message[..]), ("from-json - -o -", b"1")] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut child = command(arguments).stdout(closed).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();

        assert!(output.status.success());
        assert!(!String::from_utf8_lossy(&output.stderr).contains("surp:"));
    }
}

#[test]
fn packed_input_is_named_by_every_verb() {
    let verbs = ["from-json - -o -", "to-json -", "get - a", "inspect -", "validate -"];
    for verb in verbs.into_iter().chain(["salvage - -o -", "schema show -"]) {
        surp(verb, b"\x1F\x8B\x08\0\0\0\0\0\0\x03").fails(1, "gzip data; unpack it first");
        surp(verb, b"\x28\xB5\x2F\xFD\x04\x58\x11\0\0").fails(1, "`zstd -dc FILE |");
    }
}
