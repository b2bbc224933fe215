//! Writes a file, damages it as the input says, and checks that no reader is misled.

#![no_main]

use std::io::{self, Cursor, Read};

use libfuzzer_sys::fuzz_target;
use surp::file::{Compression, Config, MAGIC, Reader, Records, SchemaWriter, Writer};
use surp::{Mode, Result, Value};
use surp_fuzz::message::{TIGHT, damage};
use twox_hash::XxHash3_64;

const CONFIG: Config = Config::new().max_block_size(1 << 20).options(TIGHT);

/// Each record has its number, so that none can pass for another.
type Record = (usize, Vec<u8>);

fuzz_target!(|input: &[u8]| {
    check_readers_agree(input);
    check_readers_agree(&with_sound_checksums(input));

    let Some((&[setting, flags], rest)) = input.split_first_chunk() else { return };
    let Some((edits, data)) = rest.split_at_checked(5 * usize::from(flags % 4)) else { return };
    let mode = if flags & 4 == 0 { Mode::SelfDescribing } else { Mode::Schema };
    let records: Vec<Record> =
        data.split(|&byte| byte == b'\n').map(Vec::from).enumerate().take(40).collect();

    let compression = [Compression::None, Compression::Lz4, Compression::Zstd];
    let config = CONFIG.block_size(setting.into()).compression(compression[setting as usize % 3]);
    let sound = write(&records, mode, config).unwrap();
    let mut file = sound.clone();
    edits.as_chunks().0.iter().for_each(|edit| damage(&mut file, edit));

    let mut strict: Vec<_> = read(Reader::new(&file[..], CONFIG), mode).collect();
    let error = strict.pop_if(|last| last.is_err());
    let strict: Vec<Record> = strict.into_iter().map(Result::unwrap).collect();
    assert!(records.starts_with(&strict));
    assert_eq!(error.is_none(), file == sound);
    assert!(error.is_some() || strict == records);

    // A repeated file header starts another file, whose records count again.
    let is_joined = file.windows(MAGIC.len()).skip(1).any(|bytes| bytes == MAGIC);
    let mut is_seen = vec![false; records.len()];
    let mut salvaged = read(Reader::new(&file[..], CONFIG).salvage(), mode);
    for record in salvaged.by_ref().map(Result::unwrap) {
        assert_eq!(records[record.0], record);
        assert!(!std::mem::replace(&mut is_seen[record.0], true) || is_joined);
    }
    assert!(!is_seen[..strict.len()].contains(&false));
    assert_eq!(salvaged.damage().is_empty(), file == sound);

    check_readers_agree(&if flags & 8 == 0 { file } else { with_sound_checksums(&file) });
});

fn write(records: &[Record], mode: Mode, config: Config) -> Result<Vec<u8>> {
    if mode == Mode::Schema {
        let mut writer = SchemaWriter::new(Vec::new(), config)?;
        let (singly, together) = records.split_at(records.len() / 2);
        singly.iter().try_for_each(|record| writer.write(record.clone()))?;
        writer.write_slice(together)?;
        writer.finish()
    } else {
        let mut writer = Writer::new(Vec::new(), config)?;
        records.iter().try_for_each(|record| writer.write(record))?;
        writer.finish()
    }
}

fn read<R: Read>(reader: Reader<R>, mode: Mode) -> Records<R, Record> {
    if mode == Mode::Schema { reader.decode() } else { reader.deserialize() }
}

/// Mends each block's checksums and its link to the last, so that damage gets past them.
fn with_sound_checksums(file: &[u8]) -> Vec<u8> {
    let checksum = |bytes: &[u8]| XxHash3_64::oneshot(bytes).to_le_bytes();
    let mut file = file.to_vec();
    let Some((start, mut rest)) = file.split_first_chunk_mut::<16>() else { return file };
    let mut link = checksum(&start[..8]);
    start[8..].copy_from_slice(&link);
    while let Some((header, after)) = rest.split_first_chunk_mut::<64>() {
        let len = u32::from_le_bytes(header[12..16].try_into().unwrap());
        let (payload, after) = after.split_at_mut(after.len().min(len as usize));
        header[40..48].copy_from_slice(&link);
        header[48..56].copy_from_slice(&checksum(payload));
        link = checksum(&header[..56]);
        header[56..].copy_from_slice(&link);
        rest = after;
    }
    file
}

/// Whatever the bytes are, two halves fail if the whole does, a source that trickles changes
/// nothing, and a salvaged copy is sound.
fn check_readers_agree(file: &[u8]) {
    let part = |bytes| Reader::range(Cursor::new(file), bytes, CONFIG).and_then(values).ok();
    let middle = 1 + file.len() as u64 / 2;
    let halves = part(0..middle).zip(part(middle..u64::MAX)).map(|(a, b)| [a, b].concat());
    assert_eq!(halves, part(0..u64::MAX));

    let salvaged = values(Reader::new(file, CONFIG).salvage()).ok();
    assert_eq!(values(Reader::new(Trickle(file), CONFIG).salvage()).ok(), salvaged);

    let mut copy = Vec::new();
    if let Ok(count) = Reader::new(file, CONFIG).salvage().copy_to(&mut copy) {
        assert_eq!(Reader::new(&copy[..], CONFIG).copy_to(io::sink()).unwrap(), count);
    }
}

fn values(mut reader: Reader<impl Read>) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    while let Some(block) = reader.next_block()? {
        let is_schema_mode = block.mode() == Mode::Schema;
        values.extend(if is_schema_mode { block.decode::<Value>() } else { block.deserialize() }?);
    }
    Ok(values)
}

struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(7).read(buffer)
    }
}
