//! Small files with known records, and ways to read them.

use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use surp::file::{Compression, Config, Damage, Reader, Writer};
use tempfile::TempDir;

pub const FILE_HEADER_LEN: usize = 16;
pub const BLOCK_HEADER_LEN: usize = 64;

/// The compressions of this build.
pub const COMPRESSIONS: &[Compression] = &[
    Compression::None,
    #[cfg(feature = "lz4")]
    Compression::Lz4,
    #[cfg(feature = "zstd")]
    Compression::Zstd,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: u64,
    pub text: String,
}

pub fn events(ids: impl IntoIterator<Item = u64>) -> Vec<Event> {
    let event = |id| Event { id, text: format!("the quick brown fox, number {id}") };
    ids.into_iter().map(event).collect()
}

/// A finished file of `blocks` blocks of four events.
pub fn file_of(blocks: u64, compression: Compression) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), Config::new().compression(compression)).unwrap();
    for block in events(0..4 * blocks).chunks(4) {
        block.iter().for_each(|event| writer.write(event).unwrap());
        writer.flush().unwrap();
    }
    writer.finish().unwrap()
}

pub fn reader(file: &[u8]) -> Reader<&[u8]> {
    Reader::new(file, Config::new())
}

/// The records up to the first error, and that error.
pub fn collect<T>(records: impl Iterator<Item = surp::Result<T>>) -> (Vec<T>, Option<surp::Error>) {
    let mut error = None;
    (records.map_while(|record| record.map_err(|it| error = Some(it)).ok()).collect(), error)
}

pub fn read(file: &[u8]) -> (Vec<Event>, Option<surp::Error>) {
    collect(reader(file).deserialize())
}

#[track_caller]
pub fn read_whole<T: serde::de::DeserializeOwned>(file: &[u8]) -> Vec<T> {
    reader(file).deserialize().collect::<Result<_, _>>().unwrap()
}

#[track_caller]
pub fn salvage(file: &[u8]) -> (Vec<Event>, Vec<Damage>) {
    let mut records = reader(file).salvage().deserialize();
    (records.by_ref().collect::<Result<_, _>>().unwrap(), records.damage().to_vec())
}

/// Where the blocks of records are.
pub fn blocks(file: &[u8]) -> Vec<Range<usize>> {
    let mut reader = reader(file);
    std::iter::from_fn(|| reader.next_block().unwrap().map(|block| block.byte_range()))
        .map(|bytes| bytes.start as usize..bytes.end as usize)
        .collect()
}

/// A seeded stream of numbers.
pub fn numbers(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state >> 33
    }
}

/// Flips a bit, clears a stretch, drops one or cuts the file, anywhere after its header.
pub fn damaged(file: &[u8], random: &mut impl FnMut() -> u64) -> Vec<u8> {
    let mut file = file.to_vec();
    let at = FILE_HEADER_LEN + random() as usize % (file.len() - FILE_HEADER_LEN);
    let end = file.len().min(at + 1 + random() as usize % 500);
    match random() % 4 {
        0 => file[at] ^= 1 << (random() % 8),
        1 => file[at..end].fill(0),
        2 => drop(file.drain(at..end)),
        _ => file.truncate(at + 1),
    }
    file
}

/// A path in a directory that lasts as long as the first value.
pub fn scratch() -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("events.surp");
    (directory, path)
}

/// A reader made of a closure.
pub struct ReadWith<F>(pub F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0(buffer)
    }
}
