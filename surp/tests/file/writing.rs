//! Records, blocks and failures while writing.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::json;
use surp::file::{Compression, Config, Reader, Writer};
use surp::{ErrorKind, Options};

use crate::support::*;

#[test]
fn records_come_back_under_every_setting() {
    let mut next = numbers(1);
    let records: Vec<_> = (0..300)
        .map(|id| match next() % 4 {
            0 => json!(id),
            1 => json!({ format!("key {}", next() % 90): vec!["repeated text"; id % 40] }),
            2 => json!([null, { "nested": [1.5, id] }]),
            _ => json!("repeated text"),
        })
        .collect();
    for &compression in COMPRESSIONS {
        for (block_size, dedup) in [(0, false), (2000, false), (2000, true), (usize::MAX, true)] {
            let config = Config::new().compression(compression).block_size(block_size);
            let config = config.options(Options::new().dedup(dedup));
            let mut writer = Writer::new(Vec::new(), config).unwrap();
            records.iter().for_each(|record| writer.write(record).unwrap());
            assert_eq!(read_whole::<serde_json::Value>(&writer.finish().unwrap()), records);
        }
    }
}

#[test]
fn a_file_may_have_no_records() {
    assert_eq!(read_whole::<Event>(&file_of(0, Compression::None)), []);
}

#[test]
fn only_a_block_that_shrinks_is_compressed() {
    for &compression in COMPRESSIONS {
        let mut next = numbers(2);
        let mut writer = Writer::new(Vec::new(), Config::new().compression(compression)).unwrap();
        for bytes in [vec![7; 2000], (0..2000).map(|_| next() as u8).collect()] {
            writer.write(&bytes).unwrap();
            writer.flush().unwrap();
        }
        let file = writer.finish().unwrap();

        let mut reader = reader(&file);
        assert_eq!(reader.next_block().unwrap().unwrap().compression(), compression);
        assert_eq!(reader.next_block().unwrap().unwrap().compression(), Compression::None);
    }
}

#[cfg(feature = "zstd")]
#[test]
fn a_block_is_left_plain_if_a_reader_could_not_afford_it_compressed() {
    fn compression_of(record: impl Serialize) -> Compression {
        let config = Config::new().compression(Compression::Zstd);
        let mut writer = Writer::new(Vec::new(), config).unwrap();
        let file = writer.write(&record).and_then(|()| writer.finish()).unwrap();
        reader(&file).next_block().unwrap().unwrap().compression()
    }
    let every_kind = (true, -1, u128::MAX, i128::MIN, 0.5f32, 'c', Some(None::<u8>), events([1]));
    let zeros = serde_bytes::ByteBuf::from(vec![0; 40 << 20]);
    assert_eq!(compression_of((every_kind, zeros)), Compression::Zstd);
    assert_eq!(compression_of(vec![false; 40 << 20]), Compression::None);
}

/// Stops after it has written strings, keys and a list whose head has to grow.
struct Faulty {
    panics: bool,
}

impl Serialize for Faulty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        list.serialize_element(&BTreeMap::from([("secret key", "secret text")]))?;
        list.serialize_element(&(0..70).map(|id| (id, "secret text")).collect::<BTreeMap<_, _>>())?;
        assert!(!self.panics, "on purpose");
        Err(S::Error::custom("on purpose"))
    }
}

#[test]
fn a_record_that_fails_or_panics_leaves_no_trace() {
    for dedup in [false, true] {
        let config = Config::new().options(Options::new().dedup(dedup));
        let mut writer = Writer::new(Vec::new(), config).unwrap();
        for event in events(0..3) {
            assert_eq!(
                writer.write(&Faulty { panics: false }).unwrap_err().kind(),
                ErrorKind::Custom
            );
            writer.write(&event).unwrap();
            assert!(
                catch_unwind(AssertUnwindSafe(|| writer.write(&Faulty { panics: true }))).is_err()
            );
        }
        let file = writer.finish().unwrap();

        assert_eq!(read_whole::<Event>(&file), events(0..3));
        assert!(!String::from_utf8_lossy(&file).contains("secret"));
    }
}

#[test]
fn a_dropped_writer_keeps_its_records_and_the_file_says_so() {
    let mut file = Vec::new();
    let mut writer = Writer::new(&mut file, Config::new()).unwrap();
    events(0..3).iter().for_each(|event| writer.write(event).unwrap());
    drop(writer);

    let (records, error) = read(&file);
    assert_eq!((records, error.unwrap().kind()), (events(0..3), ErrorKind::Unfinished));
}

/// Takes a few bytes a call, fails once when it holds `full_at`, and then has room again.
struct Disk {
    bytes: Vec<u8>,
    full_at: Option<usize>,
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = self.full_at.map_or(usize::MAX, |len| len - self.bytes.len());
        if room == 0 {
            self.full_at = None;
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.bytes.write(&bytes[..bytes.len().min(room).min(7)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_an_error_and_nothing_follows_the_torn_block() {
    let whole = file_of(2, Compression::None);
    for len in FILE_HEADER_LEN..whole.len() {
        let mut disk = Disk { bytes: Vec::new(), full_at: Some(len) };
        let mut writer = Writer::new(&mut disk, Config::new()).unwrap();
        let mut flushed = 0;
        for block in events(0..8).chunks(4) {
            let written = block.iter().try_for_each(|event| writer.write(event));
            flushed += 4 * u64::from(written.and_then(|()| writer.flush()).is_ok());
        }
        assert_eq!(writer.finish().err().map(|error| error.kind()), Some(ErrorKind::Io));

        assert_eq!(disk.bytes, whole[..len]);
        assert_eq!(read(&disk.bytes).0, events(0..flushed));
    }
}

#[test]
fn a_writer_never_makes_a_block_that_its_limit_would_refuse() {
    let config = Config::new().max_block_size(1000);
    let mut writer = Writer::new(Vec::new(), config).unwrap();
    let mut kept = Vec::new();
    for len in (0..1100).step_by(7) {
        let record = BTreeMap::from([(format!("{len:060}"), "x".repeat(len))]);
        match writer.write(&record) {
            Ok(()) => kept.push(record),
            Err(error) => assert!(len > 400 && error.to_string().contains("max_block_size")),
        }
    }
    let file = writer.finish().unwrap();

    let records = Reader::new(&file[..], config).deserialize::<BTreeMap<String, String>>();
    assert_eq!(records.collect::<Result<Vec<_>, _>>().unwrap(), kept);
    let error = Reader::new(&file[..], config.max_block_size(100)).next_block().unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::MemoryLimit, Some(16)));
}

#[test]
fn a_wrong_type_names_its_record_and_spares_other_blocks() {
    let mut writer = Writer::new(Vec::new(), Config::new().block_size(0)).unwrap();
    [(1, 1), (2, 300), (3, 3)].iter().for_each(|record| writer.write(record).unwrap());
    let file = writer.finish().unwrap();

    let results: Vec<_> = reader(&file).deserialize::<(u8, u8)>().collect();
    let [Ok((1, 1)), Err(error), Ok((3, 3))] = &results[..] else { panic!("{results:?}") };
    assert_eq!(error.path(), "[1][1]");
    assert_eq!(file[error.offset().unwrap() as usize + 1..][..2], 300u16.to_le_bytes());
}

#[test]
fn a_flushed_block_is_read_without_waiting_for_more() {
    let (mut pipe, other_end) = io::pipe().unwrap();
    let mut writer = Writer::new(other_end, Config::new()).unwrap();
    writer.write("now").unwrap();
    writer.flush().unwrap();

    let mut records = Reader::new(pipe.by_ref(), Config::new()).deserialize::<String>();
    assert_eq!(records.next().unwrap().unwrap(), "now");
}
