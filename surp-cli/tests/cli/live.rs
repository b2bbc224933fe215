//! Input that has not ended: pipes that pause, and files that are still being written.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use surp::file::{Compression, Config, Writer};

use crate::support::*;

/// The first line that a pipeline of `verbs` prints, while its input stays open after `parts`.
fn first_line(verbs: &[&str], parts: &[&[u8]]) -> String {
    let mut children = vec![command(verbs[0]).spawn().unwrap()];
    let mut stdin = children[0].stdin.take().unwrap();
    let mut stdout = children[0].stdout.take().unwrap();
    for verb in &verbs[1..] {
        let mut child = command(verb).stdin(stdout).spawn().unwrap();
        stdout = child.stdout.take().unwrap();
        children.push(child);
    }
    for part in parts {
        stdin.write_all(part).unwrap();
        thread::sleep(Duration::from_millis(20));
    }
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || sender.send(BufReader::new(stdout).lines().next()));
    let line = lines.recv_timeout(Duration::from_secs(20));
    drop(stdin);
    children.iter_mut().for_each(|child| drop(child.wait()));
    line.expect("the record is held back").unwrap().unwrap()
}

#[test]
fn each_whole_record_is_passed_on_before_a_wait() {
    let (message, file) = (surp::to_vec(&[7]).unwrap(), file_of(&[[7]], Compression::None));
    for input in [&message[..], &file[..file.len() - 60]] {
        assert_eq!(first_line(&["to-json -"], &[input]), "[7]");
        assert_eq!(first_line(&["get - [0]"], &[input]), "7");
    }
    assert_eq!(first_line(&["salvage - -o -", "to-json -"], &[&file]), "[7]");

    let long = format!("\"{}\"", "x".repeat(5000));
    let (most, rest) = long.as_bytes().split_at(4990);
    for from_json in ["from-json - -o -", "from-json - -o - --bare"] {
        let verbs = [from_json, "to-json -"];
        assert_eq!(first_line(&verbs, &[b"1\n"]), "1");
        assert_eq!(
            first_line(&verbs, &[b"[\"cut in the mid", b"dle\"]"]),
            "[\"cut in the middle\"]"
        );
        assert_eq!(first_line(&verbs, &[most, &[rest, b"\n"].concat()]), long);
    }
}

#[test]
fn a_file_that_is_still_being_written_gives_its_records_so_far() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let mut writer = Writer::append(path("live"), Config::new()).unwrap();
    writer.write(&[7]).and_then(|()| writer.flush()).unwrap();

    for part_of_a_block in [&b""[..], b"\xF7\xC1sync"] {
        let mut file = fs::File::options().append(true).open(path("live")).unwrap();
        file.write_all(part_of_a_block).unwrap();
        for (arguments, text) in [
            ("to-json live", "[7]\n"),
            ("get live [0]", "7\n"),
            ("inspect live", "records:  1"),
            ("to-json live -o out", ""),
        ] {
            let run = surp_in(&directory, arguments);
            assert!(run.stderr.contains("unfinished"), "{}", run.stderr);
            assert!(run.text().contains(text));
        }
        assert_eq!(fs::read(path("out")).unwrap(), b"[7]\n");
        surp_in(&directory, "validate live").fails(1, "live: the file");
    }
    surp_in(&directory, "from-json out -o live").fails(2, "locked");

    let just_created = fs::File::create(path("new")).unwrap();
    just_created.lock().unwrap();
    assert_eq!(surp_in(&directory, "to-json new").text(), "");

    drop(writer);
    surp_in(&directory, "to-json live").fails(1, "surp salvage");
}
