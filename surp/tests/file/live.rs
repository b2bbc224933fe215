//! A reader beside an appender.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use surp::ErrorKind;
use surp::file::{Compression, Config, Reader, Writer};

use crate::support::*;

/// Gives `old` until `at` bytes were read, and `new` from then on.
struct Replaced<'a> {
    old: &'a [u8],
    new: &'a [u8],
    at: usize,
    position: usize,
}

impl Read for Replaced<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position == self.at {
            (self.old, self.at) = (self.new, self.new.len());
        }
        let len = (&self.old[self.position..self.at]).read(buffer)?;
        self.position += len;
        Ok(len)
    }
}

impl Seek for Replaced<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Start(offset) = to else { unreachable!() };
        self.position = offset as usize;
        Ok(offset)
    }
}

fn append(path: &Path, records: &[Event], compression: Compression) {
    let mut writer = Writer::append(path, Config::new().compression(compression)).unwrap();
    records.iter().for_each(|event| writer.write(event).unwrap());
    writer.finish().unwrap();
}

#[test]
fn an_append_at_any_byte_of_a_read_is_not_damage() {
    let mut random = numbers(6);
    for &compression in COMPRESSIONS.iter().cycle().take(12) {
        let (_directory, path) = scratch();
        let mut records = events(0..2 + random() % 8);
        // lz4 starts a block differently by how much of it does not repeat.
        let noise = (0..random() % 6000).map(|_| char::from(b'!' + (random() % 90) as u8));
        records[1].text = noise.collect::<String>() + &"z".repeat(3000);
        append(&path, &records[..1], compression);
        let old = fs::read(&path).unwrap();
        append(&path, &records[1..], compression);
        let new = fs::read(&path).unwrap();

        for at in 0..=old.len() {
            let source = || Replaced { old: &old, new: &new, at, position: 0 };
            let (read, error) =
                collect(Reader::new(source(), Config::new()).deserialize::<Event>());
            match error {
                Some(error) => {
                    assert_eq!((error.kind(), &*read), (ErrorKind::Unfinished, &records[..1]))
                }
                None => assert_eq!(read, records),
            }
            let seeking = Reader::range(source(), 0..u64::MAX, Config::new()).unwrap();
            assert_eq!(seeking.deserialize().collect::<Result<Vec<Event>, _>>().unwrap(), records);
        }
    }
}

#[test]
fn a_reader_beside_a_busy_appender_sees_only_an_unfinished_file() {
    let (_directory, path) = scratch();
    append(&path, &[], Compression::None);
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            (0..300).for_each(|id| append(&path, &events([id]), Compression::None));
            is_done.store(true, Ordering::Relaxed);
        });
        while !is_done.load(Ordering::Relaxed) {
            let file = BufReader::with_capacity(100, File::open(&path).unwrap());
            let reader = Reader::range(file, 0..u64::MAX, Config::new()).unwrap();
            let (records, error) = collect(reader.deserialize::<Event>());
            assert_eq!(records, events(0..records.len() as u64));
            let kind = error.map_or(ErrorKind::Unfinished, |error| error.kind());
            assert!(matches!(kind, ErrorKind::Unfinished | ErrorKind::Truncated), "{kind:?}");
        }
    });
}

#[test]
fn other_bytes_after_the_end_mark_are_still_trailing() {
    for tail in [&b"\n"[..], b"\0\0\0\0", b"some text", b"\xFF\xFF"] {
        let file = [&file_of(1, Compression::None), tail].concat();
        assert_eq!(read(&file).1.unwrap().kind(), ErrorKind::TrailingBytes);
    }
}
