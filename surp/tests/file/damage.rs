//! Flipped bits, cuts and moved blocks are reported, and salvage keeps the rest.

use surp::ErrorKind;
use surp::file::{Compression, Config, Writer};

use crate::support::*;

#[test]
fn every_flipped_bit_is_reported_and_costs_at_most_its_block() {
    for &compression in COMPRESSIONS {
        let file = file_of(3, compression);
        let blocks = blocks(&file);
        for bit in 0..8 * file.len() {
            let mut damaged = file.clone();
            let at = bit / 8;
            damaged[at] ^= 1 << (bit % 8);
            let sound_before = blocks.iter().filter(|block| block.end <= at).count();
            let start = match sound_before {
                0 if at < FILE_HEADER_LEN => 0,
                0 => FILE_HEADER_LEN,
                count => blocks[count - 1].end,
            };

            let (records, error) = read(&damaged);
            let error = error.unwrap();
            assert_eq!(records, events(0..4 * sound_before as u64), "bit {bit}");
            assert_eq!((error.kind(), error.offset()), (ErrorKind::Corrupt, Some(start as u64)));

            let (records, damage) = salvage(&damaged);
            let is_kept = |id: &u64| !blocks[*id as usize / 4].contains(&at);
            assert_eq!(records, events((0..12).filter(is_kept)), "bit {bit}");
            assert_eq!(damage.len(), 1);
            assert!(damage[0].byte_range().contains(&(at as u64)));
        }
    }
}

#[test]
fn every_cut_is_reported_and_keeps_the_whole_blocks() {
    for &compression in COMPRESSIONS {
        let file = file_of(3, compression);
        let blocks = blocks(&file);
        for len in 0..file.len() {
            let whole = events(0..4 * blocks.iter().filter(|it| it.end <= len).count() as u64);
            let boundaries = blocks.iter().map(|block| block.end).chain([FILE_HEADER_LEN]);
            let boundary = boundaries.filter(|&end| end <= len).max();
            let kind =
                if boundary == Some(len) { ErrorKind::Unfinished } else { ErrorKind::Truncated };

            let (records, error) = read(&file[..len]);
            let error = error.unwrap();
            assert_eq!(records, whole);
            assert_eq!((error.kind(), error.offset()), (kind, Some(boundary.unwrap_or(0) as u64)));

            let (records, damage) = salvage(&file[..len]);
            assert_eq!((records, damage.len()), (whole, 1));
            assert_eq!((damage[0].kind(), damage[0].record_range()), (kind, None));
        }
    }
}

/// A file of four blocks, with its blocks in `order`.
fn rearranged(order: &[usize]) -> Vec<u8> {
    let file = file_of(4, Compression::None);
    let blocks = blocks(&file);
    let mut moved = file[..FILE_HEADER_LEN].to_vec();
    order.iter().for_each(|&index| moved.extend(&file[blocks[index].clone()]));
    moved.extend(&file[blocks[3].end..]);
    moved
}

#[test]
fn dropped_repeated_and_swapped_blocks_are_reported() {
    let cases: [(&[usize], u64, &[u64]); 7] = [
        (&[1, 2, 3], 0, &[1, 2, 3]),
        (&[0, 2, 3], 1, &[0, 2, 3]),
        (&[0, 1, 2], 3, &[0, 1, 2]),
        (&[], 0, &[]),
        (&[0, 1, 1, 2, 3], 2, &[0, 1, 2, 3]),
        (&[0, 1, 2, 0, 1, 2, 3], 3, &[0, 1, 2, 3]),
        (&[0, 2, 1, 3], 1, &[0, 2, 1, 3]),
    ];
    for (order, sound_before, salvaged) in cases {
        let file = rearranged(order);
        let (records, error) = read(&file);
        assert_eq!(records, events(0..4 * sound_before), "{order:?}");
        assert_eq!(error.unwrap().kind(), ErrorKind::Corrupt);

        let (records, damage) = salvage(&file);
        assert_eq!(records, events(salvaged.iter().flat_map(|block| 4 * block..4 * block + 4)));
        assert!(!damage.is_empty());
    }
    assert_eq!(salvage(&rearranged(&[0, 3])).1[0].record_range(), Some(4..12));
}

#[test]
fn a_block_from_another_file_is_reported() {
    let write = |words: [&str; 2]| {
        let mut writer = Writer::new(Vec::new(), Config::new().block_size(1)).unwrap();
        words.iter().for_each(|word| writer.write(word).unwrap());
        writer.finish().unwrap()
    };
    let (mut file, other) = (write(["one", "two"]), write(["uno", "dos"]));
    let second = blocks(&file)[1].clone();
    file[second.clone()].copy_from_slice(&other[second]);

    let (records, error) = collect(reader(&file).deserialize::<String>());
    assert_eq!((records, error.unwrap().kind()), (vec!["one".into()], ErrorKind::Corrupt));
}

#[test]
fn salvage_resumes_after_bytes_are_lost_or_inserted() {
    let file = file_of(3, Compression::None);
    let second = blocks(&file)[1].clone();
    let middle = second.start + 100;
    for filler in [0, 1, 16_000, 16_290, 70_000] {
        let damaged = [&file[..middle], &vec![0; filler], &file[middle + 50..]].concat();
        let (records, damage) = salvage(&damaged);

        assert_eq!(records, events((0..4).chain(8..12)));
        assert_eq!(damage[0].byte_range(), second.start as u64..(second.end + filler - 50) as u64);
        assert_eq!(damage[0].record_range(), Some(4..8));
    }
}

#[test]
fn salvage_needs_no_file_header() {
    let file = file_of(2, Compression::None);
    assert_eq!(salvage(&file[FILE_HEADER_LEN..]).0, events(0..8));
}

#[test]
fn joined_files_are_refused_and_salvage_reads_both() {
    let mut second = Writer::new(Vec::new(), Config::new()).unwrap();
    second.write(&events([4])[0]).unwrap();
    let first = file_of(1, Compression::None);
    let joined = [first.clone(), second.finish().unwrap()].concat();

    let error = read(&joined).1.unwrap();
    assert_eq!(
        (error.kind(), error.offset()),
        (ErrorKind::TrailingBytes, Some(first.len() as u64))
    );
    assert_eq!(salvage(&joined).0, events(0..5));
}

#[test]
fn salvage_keeps_each_of_several_equal_files() {
    let file = file_of(2, Compression::None);
    let unfinished = &file[..file.len() - BLOCK_HEADER_LEN];
    let mut damaged = file.clone();
    damaged[100] ^= 1;

    let (records, damage) = salvage(&[&file, unfinished, &file, &damaged].concat());
    assert_eq!(records, events((0..8).chain(0..8).chain(0..8).chain(4..8)));
    assert_eq!(damage.last().unwrap().record_range(), Some(0..4));
}

#[test]
fn a_file_inside_a_record_is_never_taken_for_blocks() {
    let inner = serde_bytes::ByteBuf::from(file_of(3, Compression::None));
    for &compression in COMPRESSIONS {
        let mut writer = Writer::new(Vec::new(), Config::new().compression(compression)).unwrap();
        writer.write(&inner).unwrap();
        let mut outer = writer.finish().unwrap();
        assert_eq!(read_whole::<serde_bytes::ByteBuf>(&outer), std::slice::from_ref(&inner));

        outer[FILE_HEADER_LEN] ^= 1;
        let (records, damage) = salvage(&outer);
        assert_eq!((records, damage[0].record_range()), (vec![], Some(0..1)));
    }
}

#[test]
fn a_salvaged_copy_is_whole_and_a_sound_copy_is_equal() {
    for &compression in COMPRESSIONS {
        let (mut file, mut copy) = (file_of(3, compression), Vec::new());
        assert_eq!(reader(&file).copy_to(&mut copy).unwrap(), 12);
        assert_eq!(copy, file);

        file[FILE_HEADER_LEN + 70] ^= 1;
        copy.clear();
        assert_eq!(reader(&file).salvage().copy_to(&mut copy).unwrap(), 8);
        assert_eq!(read_whole::<Event>(&copy), events(4..12));
    }
}

#[test]
fn other_input_is_named() {
    let message = |input: &[u8]| read(input).1.unwrap().to_string();
    assert_eq!(message(b""), "the file is empty (byte 0)");
    assert_eq!(message(br#"{"this": "is", "some": "JSON"}"#), "this is not a Surp file (byte 0)");
    assert!(message(&surp::to_vec("hello").unwrap()).contains("a bare message"));
}
