//! Writes a file, damages it as the input says, and checks that no reader is misled.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;
use surp::Value;
use surp::file::{Compression, Config, Reader, Writer};

const CONFIG: Config = Config::new().max_block_size(1 << 20);

fuzz_target!(|input: &[u8]| {
    check_readers_agree(input);

    let Some((&[setting, edit_count], rest)) = input.split_first_chunk() else { return };
    let Some((edits, data)) = rest.split_at_checked(5 * usize::from(edit_count % 4)) else {
        return;
    };
    // Each record has its number, so that none can pass for another.
    let records: Vec<(usize, Vec<u8>)> =
        data.split(|&byte| byte == b'\n').map(Vec::from).enumerate().take(200).collect();

    let compression = [Compression::None, Compression::Lz4, Compression::Zstd];
    let config = CONFIG.block_size(setting.into()).compression(compression[setting as usize % 3]);
    let mut writer = Writer::new(Vec::new(), config).unwrap();
    if records.iter().any(|record| writer.write(record).is_err()) {
        return;
    }
    let sound = writer.finish().unwrap();
    let mut file = sound.clone();
    edits.as_chunks().0.iter().for_each(|edit| damage(&mut file, edit));

    let mut strict: Vec<_> = Reader::new(&file[..], CONFIG).deserialize().collect();
    let error = strict.pop_if(|last| last.is_err());
    let strict: Vec<(usize, Vec<u8>)> = strict.into_iter().map(Result::unwrap).collect();
    assert!(records.starts_with(&strict));
    assert_eq!(error.is_none(), file == sound);
    assert!(error.is_some() || strict == records);

    let mut unseen: Vec<_> = records.into_iter().map(Some).collect();
    let mut salvaged = Reader::new(&file[..], CONFIG).salvage().deserialize::<(usize, Vec<u8>)>();
    for record in salvaged.by_ref().map(Result::unwrap) {
        assert_eq!(unseen[record.0].take(), Some(record));
    }
    assert!(unseen[..strict.len()].iter().all(Option::is_none));
    assert_eq!(salvaged.damage().is_empty(), file == sound);

    check_readers_agree(&file);
});

fn damage(file: &mut Vec<u8>, &[action, a, b, c, d]: &[u8; 5]) {
    let at = usize::from(u16::from_le_bytes([a, b])) % (file.len() + 1);
    let end = file.len().min(at + usize::from(u16::from_le_bytes([c, d])));
    match action % 5 {
        0 => file[at..].iter_mut().take(1).for_each(|byte| *byte ^= c),
        1 => file[at..end].fill(0),
        2 => drop(file.drain(at..end)),
        3 => drop(file.splice(at..at, file[at..end].to_vec())),
        _ => file[at..].rotate_left(end - at),
    }
}

/// Whatever the bytes are, two halves fail if the whole does, and a salvaged copy is sound.
fn check_readers_agree(file: &[u8]) {
    let read = |reader: Reader<_>| reader.deserialize::<Value>().collect::<surp::Result<Vec<_>>>();
    let part = |bytes| Reader::range(Cursor::new(file), bytes, CONFIG).and_then(read).ok();
    let middle = 1 + file.len() as u64 / 2;
    let halves = part(0..middle).zip(part(middle..u64::MAX)).map(|(a, b)| [a, b].concat());
    assert_eq!(halves, part(0..u64::MAX));

    let mut copy = Vec::new();
    if let Ok(count) = Reader::new(file, CONFIG).salvage().copy_to(&mut copy) {
        assert_eq!(Reader::new(&copy[..], CONFIG).copy_to(std::io::sink()).unwrap(), count);
    }
}
