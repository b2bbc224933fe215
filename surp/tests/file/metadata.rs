//! The block that describes a file's records.

use std::fs;
use std::io::Cursor;

use surp::file::{Compression, Config, Encoder, Reader, SchemaWriter};
use surp::{ErrorKind, Schema};

use crate::support::*;

/// A file of so many blocks of one `u32`.
fn file_with(metadata: &[u8], blocks: u32) -> Vec<u8> {
    let schema = Schema::of::<u32>();
    let mut encoder = Encoder::with_metadata(Some(&schema), metadata, Config::new()).unwrap();
    let mut file = Vec::new();
    for record in 0..blocks {
        file.extend(encoder.block(&surp::encode(&[record][..]).unwrap(), 1).unwrap().concat());
    }
    [file, encoder.finish()].concat()
}

fn metadata_of(file: &[u8]) -> surp::Result<Option<Vec<u8>>> {
    Reader::metadata(Cursor::new(file), Config::new())
}

fn salvaged(file: &[u8]) -> Vec<u8> {
    let mut copy = Vec::new();
    reader(file).salvage().copy_to(&mut copy).unwrap();
    copy
}

#[test]
fn any_bytes_come_back_and_are_copied() {
    let holds_marks = file_of(2, Compression::None);
    for metadata in [&b""[..], b"unit: metres", &holds_marks] {
        let self_describing = Encoder::with_metadata(None, metadata, Config::new()).unwrap();
        for file in [file_with(metadata, 0), file_with(metadata, 3), self_describing.finish()] {
            assert_eq!(metadata_of(&file).unwrap().unwrap(), metadata);
            assert_eq!(salvaged(&file), file);
        }
        assert!(reader(&file_with(metadata, 3)).decode::<u32>().map(Result::unwrap).eq(0..3));
    }
    assert_eq!(metadata_of(&holds_marks).unwrap(), None);
}

#[test]
fn it_outlives_salvage_repair_and_an_append_under_another_schema() {
    let (_directory, path) = scratch();
    let mut damaged = file_with(b"kept", 3);
    let first_block = blocks(&damaged)[0].clone();
    damaged[first_block.start] ^= 1;
    assert_eq!(metadata_of(&salvaged(&damaged)).unwrap().unwrap(), b"kept");

    for file in [damaged, file_with(b"kept", 0)] {
        fs::write(&path, file).unwrap();
        let mut writer = SchemaWriter::append(&path, Config::new().repair(true)).unwrap();
        writer.write(7u64).and_then(|()| writer.finish()).unwrap();
        let file = fs::read(&path).unwrap();
        for file in [salvaged(&file), file] {
            assert_eq!(metadata_of(&file).unwrap().unwrap(), b"kept");
            assert_eq!(Reader::schemas(Cursor::new(file), Config::new()).unwrap().len(), 2);
        }
    }
}

#[test]
fn damaged_metadata_is_an_error_and_a_cut_file_has_none() {
    let mut file = file_with(b"kept", 1);
    let end = blocks(&file)[0].start;
    for len in FILE_HEADER_LEN..file.len() {
        assert_eq!(metadata_of(&file[..len]).unwrap().is_some(), len >= end);
    }
    file[end - 1] ^= 1;
    assert_eq!(metadata_of(&file).unwrap_err().kind(), ErrorKind::Corrupt);
}
