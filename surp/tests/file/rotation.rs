//! Logs that rotate: their length, and a follower that goes by name.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use surp::ErrorKind::{self, Truncated, Unfinished, WrongFile};
use surp::file::{Config, Reader, Records, SchemaWriter, Writer};

fn append(path: &Path, records: impl IntoIterator<Item = u32>) -> Writer<File> {
    let mut writer = Writer::append(path, Config::new()).unwrap();
    records.into_iter().for_each(|record| writer.write(&record).unwrap());
    writer.flush().map(|()| writer).unwrap()
}

fn follow(path: &Path, last: u64) -> Records<File, u32> {
    let reader = Reader::last(File::open(path).unwrap(), last, Config::new()).unwrap();
    reader.follow_by_name(path, Duration::ZERO).unwrap().deserialize()
}

/// The records up to the next error, and its kind.
fn so_far(follower: &mut Records<File, u32>) -> (Vec<u32>, ErrorKind) {
    let (records, error) = crate::support::collect(follower);
    (records, error.unwrap().kind())
}

#[test]
fn a_writer_knows_the_length_of_its_file() {
    let directory = tempfile::tempdir().unwrap();
    let (named, typed) = (directory.path().join("named"), directory.path().join("typed"));
    for _ in 0..2 {
        let writer = append(&named, 0..100);
        assert_eq!(writer.file_len(), fs::metadata(&named).unwrap().len());
        writer.finish().unwrap();

        let mut writer = SchemaWriter::append(&typed, Config::new().block_size(50)).unwrap();
        for record in 0..100u32 {
            writer.write(record).unwrap();
            assert_eq!(writer.file_len(), fs::metadata(&typed).unwrap().len());
        }
    }
}

#[test]
fn the_old_file_is_read_until_its_writer_has_left() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    let mut old = append(&path, 0..2);
    let mut follower = follow(&path, u64::MAX);

    fs::rename(&path, path.with_extension("1")).unwrap();
    assert_eq!(so_far(&mut follower), (vec![0, 1], Unfinished));
    append(&path, [3]).finish().unwrap();
    assert_eq!(so_far(&mut follower), (vec![], Unfinished));

    // The second file loses the name too, before the follower has got to it.
    fs::rename(&path, path.with_extension("2")).unwrap();
    File::create(&path).unwrap();
    old.write(&2).and_then(|()| old.finish()).unwrap();
    assert_eq!(so_far(&mut follower), (vec![2, 3], Unfinished));
    append(&path, [4]);
    assert_eq!(so_far(&mut follower), (vec![4], Unfinished));
}

#[test]
fn records_that_arrive_with_a_rotation_between_two_calls_are_kept() {
    for first_count in 1..4 {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("log");
        let mut old = append(&path, []);
        let mut follower = follow(&path, u64::MAX);
        for record in 0..first_count {
            old.write(&record).and_then(|()| old.flush()).unwrap();
            assert_eq!(follower.next().unwrap().unwrap(), record);
        }

        old.write(&10).and_then(|()| old.finish()).unwrap();
        fs::rename(&path, path.with_extension("1")).unwrap();
        append(&path, [11]);
        assert_eq!(so_far(&mut follower), (vec![10, 11], Unfinished));
    }
}

#[test]
fn a_follower_that_started_at_the_end_gets_all_of_the_next_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    append(&path, 0..50);
    let mut follower = follow(&path, 0);
    fs::rename(&path, path.with_extension("1")).unwrap();
    append(&path, [50, 51]);
    assert_eq!(so_far(&mut follower), (vec![50, 51], Unfinished));
}

#[test]
fn a_torn_end_and_a_cut_are_each_reported_once() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    append(&path, [0]);
    File::options().append(true).open(&path).unwrap().write_all(b"\xF7\xC1sync").unwrap();
    let mut follower = follow(&path, u64::MAX);
    fs::rename(&path, path.with_extension("1")).unwrap();
    append(&path, [1]);
    assert_eq!(so_far(&mut follower), (vec![0], Truncated));
    assert_eq!(so_far(&mut follower), (vec![1], Unfinished));

    fs::write(&path, b"").unwrap();
    append(&path, [2, 3]);
    assert_eq!(so_far(&mut follower), (vec![], WrongFile));
    assert_eq!(so_far(&mut follower), (vec![2, 3], Unfinished));
}
