//! Going to a record, resuming and following.

use std::fs::File;
use std::io::{Cursor, Write};
use std::time::Duration;

use surp::ErrorKind;
use surp::file::{Compression, Config, Position, Reader, SchemaWriter, Writer};

use crate::support::*;

const CONFIG: Config = Config::new();

#[test]
fn every_record_can_be_gone_to() {
    for &compression in COMPRESSIONS {
        let file = file_of(5, compression);
        let in_last_block = blocks(&file)[4].end - 1;
        for (file, total) in [(&file[..], 20), (&file[..in_last_block], 16), (&file[..16], 0)] {
            for number in 0..23 {
                let at = Reader::at_record(Cursor::new(file), number, CONFIG).unwrap();
                let (records, error) = collect(at.deserialize::<Event>());
                assert_eq!((records, error.is_none()), (events(number..total), total == 20));
                let last = Reader::last(Cursor::new(file), number, CONFIG).unwrap();
                assert_eq!(
                    collect(last.deserialize::<Event>()).0,
                    events(total.saturating_sub(number)..total)
                );
            }
        }
    }
}

#[test]
fn what_lies_before_is_not_read_but_for_the_schema() {
    let mut writer = SchemaWriter::new(Vec::new(), CONFIG.block_size(1000)).unwrap();
    writer.write_slice(&Vec::from_iter(0..50_000u32)).unwrap();
    let mut file = writer.finish().unwrap();
    for block in &blocks(&file)[..20] {
        file[block.end - 1] ^= 1;
    }
    let mut reader = Reader::last(Cursor::new(&file), 3, CONFIG).unwrap();
    let mut records = Vec::<u32>::new();
    assert!(reader.decode_next_into(&mut records).unwrap());
    assert_eq!((records[0], reader.schema_text().is_some()), (49_997, true));
    let records = Reader::at_record(Cursor::new(&file), 40_001, CONFIG).unwrap().decode::<u32>();
    assert!(records.map(Result::unwrap).eq(40_001..50_000));
}

#[test]
fn a_restart_at_any_record_loses_and_repeats_none() {
    let (mut stored, mut seen) = (Position::default().to_bytes(), Vec::new());
    for blocks in 0..4 {
        let file = file_of(blocks, Compression::None);
        loop {
            let reader = Reader::resume(Cursor::new(&file), Position::from_bytes(stored), CONFIG);
            let mut records = reader.unwrap().deserialize::<Event>();
            let record = records.next();
            stored = records.position().to_bytes();
            let Some(record) = record else { break };
            seen.push(record.unwrap());
        }
    }
    assert_eq!((seen, Position::from_bytes(stored).record()), (events(0..12), 12));
}

#[test]
fn a_position_is_refused_on_another_file_or_when_changed() {
    let file = file_of(3, Compression::None);
    let position = Reader::at_record(Cursor::new(&file), 6, CONFIG).unwrap().position();
    let refusal =
        |file: &[u8], at| Reader::resume(Cursor::new(file), at, CONFIG).unwrap_err().kind();

    // It differs only in its first block, and has the same lengths.
    let mut other = Writer::new(Vec::new(), CONFIG).unwrap();
    for block in events([1, 0].into_iter().chain(2..12)).chunks(4) {
        block.iter().try_for_each(|it| other.write(it)).and_then(|()| other.flush()).unwrap();
    }
    assert_eq!(refusal(&other.finish().unwrap(), position), ErrorKind::WrongFile);
    assert_eq!(refusal(&file[..100], position), ErrorKind::WrongFile);
    for bit in 0..24 * 8 {
        let mut bytes = position.to_bytes();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(refusal(&file, Position::from_bytes(bytes)), ErrorKind::WrongFile);
    }
}

#[cfg(unix)]
#[test]
fn a_follower_outlasts_writers_that_finish_or_crash() {
    let (_directory, path) = scratch();
    let mut raw = File::options().create(true).append(true).open(&path).unwrap();
    let reader = Reader::last(File::open(&path).unwrap(), 0, CONFIG).unwrap();
    let mut records = reader.follow(Duration::ZERO).deserialize::<Event>();
    let mut expect = |ids: std::ops::Range<u64>, kind| {
        let (found, error) = collect(records.by_ref());
        assert_eq!((found, error.unwrap().kind()), (events(ids), kind));
    };
    let file = file_of(3, Compression::None);
    let blocks = blocks(&file);
    // The writer dies inside its third block.
    for len in 1..blocks[2].end {
        raw.write_all(&file[len - 1..len]).unwrap();
        let ended = blocks.iter().position(|block| block.end == len).map(|it| 4 * it as u64);
        expect(ended.map_or(0..0, |first| first..first + 4), ErrorKind::Unfinished);
    }
    for id in 100..103 {
        let mut writer = Writer::append(&path, CONFIG).unwrap();
        expect(0..0, ErrorKind::Unfinished);
        writer.write(&events([id])[0]).and_then(|()| writer.finish()).unwrap();
        expect(id..id + 1, ErrorKind::Unfinished);
    }
    std::fs::write(&path, b"").unwrap();
    expect(0..0, ErrorKind::WrongFile);
}

#[test]
fn a_follower_keeps_up_with_another_thread() {
    let (_directory, path) = scratch();
    File::create(&path).unwrap();
    let reader = Reader::new(File::open(&path).unwrap(), CONFIG).follow(Duration::from_secs(60));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for id in 0..200 {
                let mut writer = Writer::append(&path, CONFIG).unwrap();
                writer.write(&id).and_then(|()| writer.finish()).unwrap();
            }
        });
        assert!(reader.deserialize::<u32>().take(200).map(Result::unwrap).eq(0..200));
    });
}

#[test]
fn a_position_is_stored_as_documented() {
    let file = file_of(3, Compression::None);
    let start = blocks(&file)[1].start;
    let checksum = u64::from_le_bytes(file[start + 56..start + 64].try_into().unwrap());
    let position = Reader::at_record(Cursor::new(&file), 6, CONFIG).unwrap().position();
    assert_eq!(
        position.to_bytes(),
        [6, start as u64, checksum ^ 6].map(u64::to_le_bytes).as_flattened()
    );
}

#[test]
fn a_salvaging_follower_goes_on_after_damage_at_the_end() {
    let (_directory, path) = scratch();
    let mut raw = File::create(&path).unwrap();
    let reader = Reader::new(File::open(&path).unwrap(), CONFIG).salvage().follow(Duration::ZERO);
    let (mut records, mut seen) = (reader.deserialize::<Event>(), Vec::new());
    let mut file = file_of(3, Compression::None);
    let damaged = blocks(&file)[1].end - 1;
    file[damaged] ^= 1;
    for piece in file.chunks(5) {
        raw.write_all(piece).unwrap();
        seen.extend(collect(records.by_ref()).0);
    }
    assert_eq!(seen, events((0..4).chain(8..12)));
    assert_eq!(records.damage()[0].record_range(), Some(4..8));
}
