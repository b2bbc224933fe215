//! `surp tail`

use std::fs;

use surp::file::Compression;

use crate::support::*;

#[test]
fn the_last_records_of_any_input_are_printed() {
    let directory = tempfile::tempdir().unwrap();
    let lines =
        |numbers: std::ops::Range<u32>| String::from_iter(numbers.map(|it| format!("{it}\n")));
    let inputs = [
        from_json(lines(0..30)).bytes(),
        file_of(&Vec::from_iter(0..30), Compression::Zstd),
        surp("from-json - -o - --bare", lines(0..30)).bytes(),
    ];
    for input in inputs {
        fs::write(directory.path().join("in"), &input).unwrap();
        for (flags, first) in [("tail", 20), ("tail -n 0", 30), ("tail -n3", 27), ("tail -n 99", 0)]
        {
            assert_eq!(surp_in(&directory, &format!("{flags} in")).text(), lines(first..30));
            assert_eq!(surp(&format!("{flags} -"), &input).text(), lines(first..30));
        }
    }
    surp_in(&directory, "tail -f in").fails(2, "-f needs a file of blocks");

    let file = file_of(&[1, 2, 3], Compression::None);
    fs::write(directory.path().join("cut"), &file[..file.len() - 66]).unwrap();
    let run = surp_in(&directory, "tail -n 1 cut");
    assert_eq!(run.stdout, b"2\n");
    run.fails(1, "cut short");
}

#[cfg(unix)]
#[test]
fn a_followed_file_gives_each_record_once() {
    use std::io::{BufRead, BufReader};

    use surp::file::{Config, Writer};

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    let append = |record: u32| {
        let mut writer = Writer::append(&path, Config::new()).unwrap();
        writer.write(&record).and_then(|()| writer.finish()).unwrap();
    };
    (0..3).for_each(append);
    let mut child = command("tail -f -n 1 log").current_dir(&directory).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let seen = Vec::from_iter((3..6).map(|next| (lines.next().unwrap().unwrap(), append(next)).0));
    // This ends the command.
    fs::write(&path, b"").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(seen, ["2", "3", "4"]);
}

#[cfg(unix)]
#[test]
fn files_that_are_followed_by_name_may_come_late_and_rotate() {
    use std::io::{BufRead, BufReader};

    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let put = |name, record: u32| {
        fs::write(path("draft"), file_of(&[record], Compression::None)).unwrap();
        fs::rename(path("draft"), path(name)).unwrap();
    };
    put("log", 0);
    let mut child = command("tail -F late log").current_dir(&directory).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let steps = [("log", 1), ("late", 2), ("log", 3), ("late", 4)];
    let seen = steps.map(|(name, next)| (lines.next().unwrap().unwrap(), put(name, next)).0);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(seen, ["0", "1", "2", "3"]);
}
