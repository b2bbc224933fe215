//! Readers that share one file.

use std::io::Cursor;
use std::ops::Range;

use surp::file::{Compression, Config, Reader};

use crate::support::*;

fn part(file: &[u8], bytes: Range<usize>) -> Reader<Cursor<&[u8]>> {
    Reader::range(Cursor::new(file), bytes.start as u64..bytes.end as u64, Config::new()).unwrap()
}

fn split(file: &[u8], step: usize) -> impl Iterator<Item = Reader<Cursor<&[u8]>>> {
    (0..file.len()).step_by(step).map(move |start| part(file, start..start + step))
}

#[test]
fn any_split_gives_each_record_once() {
    let file = file_of(4, Compression::None);
    for step in 1..=file.len() {
        let records = split(&file, step).flat_map(Reader::deserialize::<Event>);
        assert_eq!(records.collect::<Result<Vec<_>, _>>().unwrap(), events(0..16), "step {step}");
    }
}

#[test]
fn no_fault_hides_between_ranges() {
    let file = file_of(3, Compression::None);
    let second = blocks(&file)[1].clone();
    let flips = (0..file.len()).map(|at| {
        let mut damaged = file.clone();
        damaged[at] ^= 4;
        damaged
    });
    let cuts = (1..file.len()).map(|len| file[..len].to_vec());
    let dropped = [&file[..second.start], &file[second.end..]].concat();

    for damaged in flips.chain(cuts).chain([dropped]) {
        for step in [50, second.start, 400] {
            let mut results = split(&damaged, step).flat_map(Reader::deserialize::<Event>);
            assert!(results.any(|result| result.is_err()));

            let salvaged = split(&damaged, step).flat_map(|it| it.salvage().deserialize::<Event>());
            assert_eq!(salvaged.collect::<Result<Vec<_>, _>>().unwrap(), salvage(&damaged).0);
        }
    }
}

#[test]
fn a_range_knows_the_numbers_of_its_records() {
    let file = file_of(3, Compression::None);
    let mut reader = part(&file, blocks(&file)[1].start + 1..usize::MAX);
    assert_eq!(reader.next_block().unwrap().unwrap().record_range(), 8..12);
    assert!(reader.next_block().unwrap().is_none());
}

#[test]
fn a_range_gives_its_records_or_an_error() {
    let (file, mut random) = (file_of(200, Compression::None), numbers(5));
    let blocks = blocks(&file);
    for round in 0..600 {
        let first = random() as usize % blocks.len();
        let start = blocks[first].start - [0, 0, 1, 15][round % 4];
        let range = start..start + 1 + random() as usize % 1000;
        let owned = (0..).zip(&blocks).filter(|(_, block)| range.contains(&block.start));
        let expected = events(owned.flat_map(|(index, _)| 4 * index..4 * index + 4));

        let mut damaged = file.clone();
        let at = blocks[first].start + random() as usize % BLOCK_HEADER_LEN;
        match round % 3 {
            0 => damaged[at] ^= 1,
            1 => damaged[at.saturating_sub(20_000).max(FILE_HEADER_LEN)..=at].fill(0),
            _ => drop(damaged.drain(blocks[first].clone())),
        }
        let (records, error) = collect(part(&damaged, range.clone()).deserialize::<Event>());
        assert!(records == expected || error.is_some(), "round {round}");

        let mut salvaged = part(&damaged, range).salvage().deserialize::<Event>();
        let records: Vec<_> = salvaged.by_ref().map(Result::unwrap).collect();
        assert!(records == expected || !salvaged.damage().is_empty(), "round {round}");
    }
}

#[test]
fn a_range_past_the_end_is_empty() {
    let file = file_of(1, Compression::None);
    for start in [file.len(), file.len() + 1, usize::MAX / 2] {
        assert!(part(&file, start..usize::MAX).next_block().unwrap().is_none());
    }
}
