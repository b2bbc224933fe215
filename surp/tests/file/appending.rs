//! Opening a file again.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use surp::ErrorKind;
use surp::file::{Compression, Config, Writer};
use tempfile::TempDir;

use crate::support::*;

fn scratch() -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("events.surp");
    (directory, path)
}

/// Appends the events and finishes, and returns the torn tail.
fn append(path: &Path, ids: Range<u64>) -> Option<Range<u64>> {
    let mut writer = Writer::append(path, Config::new()).unwrap();
    events(ids).iter().for_each(|event| writer.write(event).unwrap());
    let torn_tail = writer.torn_tail();
    writer.finish().unwrap();
    torn_tail
}

#[test]
fn appending_gives_the_same_file_as_writing_at_once() {
    let (_directory, path) = scratch();
    for ids in [0..0, 0..4, 4..4, 4..8] {
        assert_eq!(append(&path, ids), None);
    }
    assert_eq!(fs::read(path).unwrap(), file_of(2, Compression::None));
}

#[test]
fn every_torn_tail_is_reported_and_replaced() {
    let (_directory, path) = scratch();
    let file = file_of(2, Compression::None);
    let ends: Vec<_> = blocks(&file).iter().map(|block| block.end).collect();
    for len in 0..file.len() {
        fs::write(&path, &file[..len]).unwrap();
        let whole_blocks = ends.iter().filter(|&&end| end <= len).count() as u64;
        let kept = ends.iter().chain(&[0, FILE_HEADER_LEN]).filter(|&&end| end <= len).max();
        let tail = *kept.unwrap() as u64..len as u64;

        assert_eq!(append(&path, 4 * whole_blocks..20), Some(tail).filter(|it| !it.is_empty()));
        assert_eq!(read_whole::<Event>(&fs::read(&path).unwrap()), events(0..20));
    }
}

#[test]
fn a_long_tail_of_zeros_is_removed() {
    let (_directory, path) = scratch();
    let file = file_of(1, Compression::None);
    let block = blocks(&file)[0].clone();
    // The lengths put the block's mark across each place where the search takes a step.
    for zeros in (0..12).map(|more| (16 << 10) - block.len() + more).chain([100_000]) {
        fs::write(&path, [&file[..block.end], &vec![0; zeros]].concat()).unwrap();
        assert_eq!(append(&path, 4..8), Some(block.end as u64..(block.end + zeros) as u64));
        assert_eq!(fs::read(&path).unwrap(), file_of(2, Compression::None));
    }
}

#[test]
fn whole_blocks_after_damage_are_kept() {
    let (_directory, path) = scratch();
    let mut file = file_of(3, Compression::None);
    let second = blocks(&file)[1].start;
    file[second + 13] ^= 1;
    fs::write(&path, &file[..file.len() - 1]).unwrap();

    assert!(append(&path, 12..16).is_some());
    assert_eq!(salvage(&fs::read(path).unwrap()).0, events((0..4).chain(8..16)));
}

#[test]
fn a_torn_record_that_holds_a_file_is_not_resumed() {
    let (_directory, path) = scratch();
    let mut writer = Writer::new(Vec::new(), Config::new()).unwrap();
    writer.write(&file_of(3, Compression::None)).unwrap();
    let file = writer.finish().unwrap();
    fs::write(&path, &file[..file.len() - 2 * BLOCK_HEADER_LEN]).unwrap();

    assert_eq!(append(&path, 0..4).unwrap().start, FILE_HEADER_LEN as u64);
    assert_eq!(fs::read(path).unwrap(), file_of(1, Compression::None));
}

#[test]
fn a_second_appender_is_refused_until_the_first_ends() {
    let (_directory, path) = scratch();
    let first = Writer::append(&path, Config::new()).unwrap();
    assert_eq!(Writer::append(&path, Config::new()).unwrap_err().kind(), ErrorKind::Locked);

    let _still_open = first.finish().unwrap();
    assert_eq!(append(&path, 0..4), None);
}

#[test]
fn a_file_that_is_refused_is_left_as_it_is() {
    let (_directory, path) = scratch();
    let file = file_of(1, Compression::None);
    let cases = [
        (&b"notes\n"[..], ErrorKind::NotSurp),
        (&[&[0], &file[1..]].concat(), ErrorKind::Corrupt),
        (&file[..file.len() - 1], ErrorKind::MemoryLimit),
    ];
    for (bytes, kind) in cases {
        fs::write(&path, bytes).unwrap();
        let error = Writer::append(&path, Config::new().max_block_size(50)).unwrap_err();
        assert_eq!((error.kind(), &fs::read(&path).unwrap()[..]), (kind, bytes));
    }
}
