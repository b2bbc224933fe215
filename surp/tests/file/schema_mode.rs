//! Files in schema mode.

use std::fs;
use std::io::Cursor;

use serde::ser::Error as _;
use surp::file::{Config, Reader, SchemaWriter, Writer};
use surp::{Decode, Encode, ErrorKind, Schema};

use crate::support::*;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct Old {
    id: u64,
    text: String,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct New {
    id: u64,
    text: String,
    level: Option<u8>,
}

fn rows(count: u64) -> Vec<Old> {
    events(0..count).into_iter().map(|Event { id, text }| Old { id, text }).collect()
}

fn file_with(records: &[Old], config: Config) -> Vec<u8> {
    let mut writer = SchemaWriter::new(Vec::new(), config).unwrap();
    writer.write_slice(records).unwrap();
    writer.finish().unwrap()
}

#[track_caller]
fn decode_whole<T: surp::DecodeOwned>(file: &[u8]) -> Vec<T> {
    reader(file).decode().collect::<Result<_, _>>().unwrap()
}

#[test]
fn single_records_and_slices_keep_their_order() {
    let records = rows(1000);
    for &compression in COMPRESSIONS {
        for block_size in [0, 3000, usize::MAX] {
            let config = Config::new().compression(compression).block_size(block_size);
            let mut writer = SchemaWriter::new(Vec::new(), config).unwrap();
            for chunk in records.chunks(400) {
                chunk[..150].iter().for_each(|record| writer.write(record.clone()).unwrap());
                writer.write_slice(&chunk[150..]).unwrap();
            }
            assert_eq!(decode_whole::<Old>(&writer.finish().unwrap()), records);
        }
    }
}

#[test]
fn blocks_stay_near_their_size_when_records_grow() {
    let mut records = rows(4000);
    records[2000..].iter_mut().for_each(|record| record.text = "x".repeat(500));
    let file = file_with(&records, Config::new().block_size(10_000));

    let blocks = blocks(&file);
    assert!(blocks.iter().all(|block| block.len() <= 20_000 + BLOCK_HEADER_LEN));
    assert!(file.len() / blocks.len() > 8000);
}

/// Such records take a bit each, however much memory they decode to.
#[test]
fn blocks_of_empty_records_stay_within_the_default_memory_limit() {
    fn most_in_a_block<T: Encode>(records: &[T]) -> u64 {
        let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
        writer.write_slice(records).unwrap();
        let file = writer.finish().unwrap();
        let (mut reader, mut most) = (reader(&file), 0);
        while let Some(block) = reader.next_block().unwrap() {
            most = most.max(block.record_range().end - block.record_range().start);
        }
        most
    }

    // Each may be read as an option of some kilobytes.
    let absent = most_in_a_block(&vec![None::<u8>; 100_000]);
    assert!((8000..20_000).contains(&absent), "{absent}");

    // Each takes about six kilobytes as a `Value`.
    let eight = (0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8);
    let wide = most_in_a_block(&vec![(eight, eight, eight, eight, eight, eight); 30_000]);
    assert!((2000..10_000).contains(&wide), "{wide}");
}

#[test]
fn no_flipped_bit_and_no_cut_passes() {
    let records = rows(9);
    for &compression in COMPRESSIONS {
        let file = file_with(&records, Config::new().compression(compression).block_size(150));
        assert!(blocks(&file).len() > 1);
        for bit in 0..8 * file.len() {
            let mut flipped = file.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            for damaged in [&flipped[..], &file[..bit / 8]] {
                let (read, error) = collect(reader(damaged).decode::<Old>());
                assert!(records.starts_with(&read) && error.is_some(), "bit {bit}");
            }
        }
    }
}

#[derive(Debug, PartialEq, serde::Deserialize)]
struct NotSeven(u32);

impl serde::Serialize for NotSeven {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 7 {
            Err(S::Error::custom("seven"))
        } else {
            self.0.serialize(serializer)
        }
    }
}

#[derive(Debug, PartialEq, Encode, Decode)]
struct Picky {
    #[surp(serde)]
    number: NotSeven,
}

#[test]
fn a_record_that_fails_does_not_lose_the_others() {
    let picky = |number| Picky { number: NotSeven(number) };
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    for number in 0..50 {
        assert_eq!(writer.write(picky(number)).is_err(), number == 7);
    }
    let error = writer.write_slice(&(50..1000).map(picky).collect::<Vec<_>>()).unwrap_err();
    assert_eq!(error.path(), "[57].number");

    let kept: Vec<_> = (0..1000).filter(|number| number % 100 != 7).map(picky).collect();
    assert_eq!(decode_whole::<Picky>(&writer.finish().unwrap()), kept);
}

#[test]
fn a_dropped_writer_keeps_its_records() {
    let mut file = Vec::new();
    SchemaWriter::new(&mut file, Config::new()).unwrap().write("kept").unwrap();

    let (records, error) = collect(reader(&file).decode::<String>());
    assert_eq!((records, error.unwrap().kind()), (vec!["kept".into()], ErrorKind::Unfinished));
}

/// The schema of each block that salvage finds.
fn schemas(file: &[u8]) -> Vec<Option<String>> {
    let mut reader = reader(file).salvage();
    std::iter::from_fn(|| reader.next_block().unwrap().map(|it| it.schema_text().map(String::from)))
        .collect()
}

#[test]
fn a_newer_program_can_append_and_no_block_gets_the_wrong_schema() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("events.surp");
    fs::write(&path, file_with(&rows(1), Config::new())).unwrap();
    let new = New { id: 1, text: "new".into(), level: Some(3) };
    for _ in 0..2 {
        let mut writer = SchemaWriter::append(&path, Config::new()).unwrap();
        writer.write(new.clone()).unwrap();
        writer.sync().unwrap();
        writer.finish().unwrap();
    }
    let mut file = fs::read(&path).unwrap();

    let levels: Vec<_> = decode_whole::<New>(&file).iter().map(|record| record.level).collect();
    assert_eq!((levels, decode_whole::<Old>(&file).len()), (vec![None, Some(3), Some(3)], 3));
    let [old, new] = [Schema::of::<Old>(), Schema::of::<New>()].map(|it| Some(it.to_string()));
    assert_eq!(schemas(&file), [old.clone(), new.clone(), new]);

    let in_second_schema = blocks(&file)[1].start - 1;
    file[in_second_schema] ^= 1;
    assert_eq!(schemas(&file), [old, None, None]);
}

#[test]
fn a_long_file_repeats_its_schema() {
    let mut file = file_with(&rows(10_000), Config::new().block_size(20_000));
    file[FILE_HEADER_LEN] ^= 1;
    let schemas = schemas(&file);
    assert!(schemas[0].is_none() && schemas[schemas.len() - 1].is_some());
}

#[test]
fn short_appends_repeat_the_schema() {
    let (_directory, path) = scratch();
    for record in rows(300) {
        let mut writer = SchemaWriter::append(&path, Config::new()).unwrap();
        writer.write(record).and_then(|()| writer.finish()).unwrap();
    }
    let mut file = fs::read(&path).unwrap();
    assert_eq!(file.windows(5).filter(|bytes| bytes == b"root ").count(), 2);
    file[85] ^= 1;
    assert_eq!(schemas(&file).pop(), Some(Some(Schema::of::<Old>().to_string())));
}

#[test]
fn a_range_finds_the_schema_before_it() {
    let file = file_with(&rows(3000), Config::new().block_size(5000));
    for block in blocks(&file) {
        let bytes = block.start as u64..block.end as u64;
        let mut reader = Reader::range(Cursor::new(&file), bytes, Config::new()).unwrap();
        let text = reader.next_block().unwrap().unwrap().schema_text();
        assert_eq!(text, Some(&*Schema::of::<Old>().to_string()));
    }
}

#[cfg(feature = "zstd")]
#[test]
fn compression_cannot_raise_the_memory_that_a_block_may_take() {
    let config = Config::new().compression(surp::file::Compression::Zstd);
    let unlimited = config.options(surp::Options::new().max_alloc(usize::MAX));
    let mut writer = SchemaWriter::new(Vec::new(), unlimited).unwrap();
    writer.write(vec![false; 60_000_000]).unwrap();
    let file = writer.finish().unwrap();
    assert!(file.len() < 1000);

    let error = reader(&file).decode::<surp::Value>().next().unwrap().unwrap_err();
    assert_eq!(error.limit(), Some(surp::Limit::Alloc));
    let record = decode_whole::<Vec<bool>>(&file).remove(0);

    let mut writer = SchemaWriter::new(Vec::new(), config).unwrap();
    let plain = writer.write(record).and_then(|()| writer.finish()).unwrap();
    assert!(plain.len() > 60_000_000 / 8, "a writer with the same limit leaves it plain");
}

#[test]
fn a_copy_keeps_the_schema_even_with_no_records() {
    for count in [0, 5] {
        let (file, mut copy) = (file_with(&rows(count), Config::new()), Vec::new());
        reader(&file).copy_to(&mut copy).unwrap();
        assert_eq!(copy, file);
    }
}

#[test]
fn the_other_mode_is_named() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("events.surp");
    let (in_schema_mode, self_describing) =
        (file_with(&rows(1), Config::new()), file_of(1, Default::default()));

    assert!(read(&in_schema_mode).1.unwrap().to_string().contains("`decode`"));
    let error = collect(reader(&self_describing).decode::<Old>()).1.unwrap();
    assert!(error.to_string().contains("`deserialize`"));

    fs::write(&path, &in_schema_mode).unwrap();
    assert_eq!(Writer::append(&path, Config::new()).unwrap_err().kind(), ErrorKind::WrongMode);
    fs::write(&path, &self_describing).unwrap();
    let error = SchemaWriter::<_, Old>::append(&path, Config::new()).unwrap_err();
    assert_eq!((error.kind(), fs::read(&path).unwrap()), (ErrorKind::WrongMode, self_describing));
}
