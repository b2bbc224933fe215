//! `-o` replaces no link and no log.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

/// A directory with the message `in`, and a `log` of one line.
fn directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("in"), surp::to_vec(&7).unwrap()).unwrap();
    fs::write(directory.path().join("log"), "earlier\n").unwrap();
    directory
}

#[test]
fn a_log_that_the_shell_opened_is_added_to() {
    for rest in ["three 3>>log", "log 3>>log", "one >>log", "log >>log"] {
        let directory = directory();
        symlink("/dev/fd/1", directory.path().join("one")).unwrap();
        symlink("/dev/fd/3", directory.path().join("three")).unwrap();
        let script = format!("\"$0\" to-json in -o {rest}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_surp")]).current_dir(&directory);
        assert!(shell.status().unwrap().success());
        assert_eq!(fs::read(directory.path().join("log")).unwrap(), b"earlier\n7\n", "{rest}");
    }
}

#[test]
fn links_stay_and_their_target_is_written() {
    let directory = directory();
    let path = |name| directory.path().join(name);
    fs::create_dir(path("inner")).unwrap();
    symlink("inner/next", path("dangling")).unwrap();
    symlink("../later", path("inner/next")).unwrap();
    fs::hard_link(path("log"), path("hard")).unwrap();

    for (link, target) in [("dangling", "later"), ("hard", "log")] {
        surp_in(&directory, &format!("to-json in -o {link}")).bytes();
        assert_eq!(fs::read(path(target)).unwrap(), b"7\n");
    }
    assert!(path("dangling").is_symlink() && path("inner/next").is_symlink());

    symlink("loop", path("loop")).unwrap();
    surp_in(&directory, "to-json in -o loop").fails(2, "a loop of links");
    fs::hard_link(path("in"), path("same")).unwrap();
    surp_in(&directory, "to-json in -o same").fails(2, "both input and output");
}
