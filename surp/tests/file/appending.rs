//! Opening a file again.

use std::fs;
use std::ops::Range;
use std::path::Path;

use surp::ErrorKind;
use surp::file::{Compression, Config, Writer};

use crate::support::*;

/// Appends the events and finishes, and returns the torn tail.
fn append(path: &Path, ids: Range<u64>) -> Option<Range<u64>> {
    let mut writer = Writer::append(path, Config::new()).unwrap();
    events(ids).iter().for_each(|event| writer.write(event).unwrap());
    let torn_tail = writer.torn_tail();
    writer.finish().unwrap();
    torn_tail
}

#[test]
fn appending_gives_the_same_file_as_writing_at_once() {
    let (_directory, path) = scratch();
    for ids in [0..0, 0..4, 4..4, 4..8] {
        assert_eq!(append(&path, ids), None);
    }
    assert_eq!(fs::read(path).unwrap(), file_of(2, Compression::None));
}

#[test]
fn every_torn_tail_is_reported_and_replaced() {
    let (_directory, path) = scratch();
    let file = file_of(2, Compression::None);
    let ends: Vec<_> = blocks(&file).iter().map(|block| block.end).collect();
    for len in 0..file.len() {
        fs::write(&path, &file[..len]).unwrap();
        let whole_blocks = ends.iter().filter(|&&end| end <= len).count() as u64;
        let kept = ends.iter().chain(&[0, FILE_HEADER_LEN]).filter(|&&end| end <= len).max();
        let tail = *kept.unwrap() as u64..len as u64;

        assert_eq!(append(&path, 4 * whole_blocks..20), Some(tail).filter(|it| !it.is_empty()));
        assert_eq!(read_whole::<Event>(&fs::read(&path).unwrap()), events(0..20));
    }
}

#[test]
fn a_long_tail_of_zeros_is_removed() {
    let (_directory, path) = scratch();
    let file = file_of(1, Compression::None);
    let block = blocks(&file)[0].clone();
    // The lengths put the block's mark across each place where the search takes a step.
    for zeros in (0..12).map(|more| (16 << 10) - block.len() + more).chain([100_000]) {
        fs::write(&path, [&file[..block.end], &vec![0; zeros]].concat()).unwrap();
        assert_eq!(append(&path, 4..8), Some(block.end as u64..(block.end + zeros) as u64));
        assert_eq!(fs::read(&path).unwrap(), file_of(2, Compression::None));
    }
}

#[test]
fn an_append_neither_destroys_bytes_nor_hides_records() {
    let (mut random, mut refusals) = (numbers(4), 0);
    for round in 0..400 {
        let (_directory, path) = scratch();
        let mut before = file_of(1 + random() % 6, COMPRESSIONS[round % COMPRESSIONS.len()]);
        for _ in 0..=round % 2 {
            if before.len() > FILE_HEADER_LEN {
                before = damaged(&before, &mut random);
            }
        }
        fs::write(&path, &before).unwrap();
        let (readable, (sound, damage)) = (read(&before).0, salvage(&before));

        let mut writer = Writer::append(&path, Config::new()).unwrap_or_else(|error| {
            refusals += 1;
            assert_eq!(error.kind(), ErrorKind::Corrupt);
            assert!(error.message().contains("Config::repair"));
            let is_finished = damage.iter().any(|it| it.record_range().is_some());
            assert!(sound.len() > readable.len() || is_finished);
            assert_eq!(fs::read(&path).unwrap(), before);
            Writer::append(&path, Config::new().repair(true)).unwrap()
        });
        if let Some(torn) = writer.torn_tail() {
            let kept = fs::read(writer.side_file().unwrap()).unwrap();
            assert_eq!(kept, before[torn.start as usize..]);
        }
        writer.write(&events([99])[0]).unwrap();
        writer.finish().unwrap();
        let after = read_whole::<Event>(&fs::read(&path).unwrap());
        assert_eq!(after, [sound, events([99])].concat(), "round {round}");
    }
    assert!((50..350).contains(&refusals), "{refusals}");
}

#[test]
fn no_flipped_bit_before_a_sound_end_mark_passes_for_a_torn_end() {
    let ((directory, path), mut random) = (scratch(), numbers(9));
    for round in 0..300 {
        let mut file = file_of(1 + random() % 3, COMPRESSIONS[round % COMPRESSIONS.len()]);
        let at = random() as usize % (file.len() - BLOCK_HEADER_LEN);
        file[at] ^= 1 << (random() % 8);
        fs::write(&path, &file).unwrap();
        assert_eq!(Writer::append(&path, Config::new()).unwrap_err().kind(), ErrorKind::Corrupt);
        assert_eq!(fs::read(&path).unwrap(), file);
    }
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[test]
fn a_damaged_last_block_moves_aside_however_large_it_is() {
    let (_directory, path) = scratch();
    let mut writer = Writer::new(Vec::new(), Config::new().block_size(0)).unwrap();
    ["first", &"x".repeat(5 << 20)].iter().for_each(|text| writer.write(text).unwrap());
    let mut file = writer.finish().unwrap();
    let start = blocks(&file)[1].start;
    file[1 << 20] ^= 1;
    file.truncate(file.len() - BLOCK_HEADER_LEN);

    for name in [format!("events.surp.torn-{start}"), format!("events.surp.torn-{start}-2")] {
        fs::write(&path, &file).unwrap();
        let writer = Writer::append(&path, Config::new()).unwrap();
        assert_eq!(writer.side_file(), Some(&*path.with_file_name(name)));
        assert!(fs::read(writer.side_file().unwrap()).unwrap() == file[start..]);
        writer.finish().unwrap();
        assert_eq!(read_whole::<String>(&fs::read(&path).unwrap()), ["first"]);
    }
}

#[cfg(unix)]
#[test]
fn a_side_file_is_as_private_as_its_file() {
    use std::os::unix::fs::PermissionsExt;

    let (_directory, path) = scratch();
    fs::write(&path, &file_of(1, Compression::None)[..100]).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let writer = Writer::append(&path, Config::new()).unwrap();
    assert_eq!(writer.side_file().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_check_covers_the_stated_stretch() {
    let (_directory, path) = scratch();
    let file = file_of(300, Compression::None);
    for (from_end, is_noticed) in [(256, true), (258, false)] {
        let mut file = file.clone();
        let at = blocks(&file)[300 - from_end].end - 1;
        file[at] ^= 1;
        fs::write(&path, &file).unwrap();
        assert_eq!(Writer::append(&path, Config::new()).is_err(), is_noticed);
    }
}

#[test]
fn a_repair_keeps_joined_files_and_drops_repeated_blocks() {
    let (_directory, path) = scratch();
    let file = file_of(2, Compression::None);
    let second = blocks(&file)[1].clone();
    let repeated = [&file[..second.end], &file[second.start..]].concat();
    for (bytes, ids) in [(file.repeat(2), (0..8).chain(0..8)), (repeated, (0..8).chain(0..0))] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(Writer::append(&path, Config::new()).unwrap_err().kind(), ErrorKind::Corrupt);
        Writer::append(&path, Config::new().repair(true)).unwrap().finish().unwrap();
        assert_eq!(read_whole::<Event>(&fs::read(&path).unwrap()), events(ids));
    }
}

#[test]
#[cfg_attr(windows, ignore = "there the standard library locks every byte against writes")]
fn an_appender_waits_for_a_reader_that_only_tests_the_lock() {
    let (_directory, path) = scratch();
    let probe = fs::File::create(&path).unwrap();
    probe.lock_shared().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| probe.unlock().unwrap());
        assert_eq!(append(&path, 0..4), None);
    });
}

#[test]
fn a_torn_record_that_holds_a_file_is_not_resumed() {
    let (_directory, path) = scratch();
    let mut writer = Writer::new(Vec::new(), Config::new()).unwrap();
    writer.write(&file_of(3, Compression::None)).unwrap();
    let file = writer.finish().unwrap();
    fs::write(&path, &file[..file.len() - 2 * BLOCK_HEADER_LEN]).unwrap();

    assert_eq!(append(&path, 0..4).unwrap().start, FILE_HEADER_LEN as u64);
    assert_eq!(fs::read(path).unwrap(), file_of(1, Compression::None));
}

#[test]
fn a_second_appender_is_refused_until_the_first_ends() {
    let (_directory, path) = scratch();
    let first = Writer::append(&path, Config::new()).unwrap();
    assert_eq!(Writer::append(&path, Config::new()).unwrap_err().kind(), ErrorKind::Locked);

    let _still_open = first.finish().unwrap();
    assert_eq!(append(&path, 0..4), None);
}

#[test]
fn a_file_that_is_refused_is_left_as_it_is() {
    let (_directory, path) = scratch();
    let file = file_of(1, Compression::None);
    let cases = [
        (&b"notes\n"[..], ErrorKind::NotSurp),
        (&[&[0], &file[1..]].concat(), ErrorKind::Corrupt),
        (&file[..file.len() - 1], ErrorKind::MemoryLimit),
    ];
    for (bytes, kind) in cases {
        fs::write(&path, bytes).unwrap();
        let error = Writer::append(&path, Config::new().max_block_size(50)).unwrap_err();
        assert_eq!((error.kind(), &fs::read(&path).unwrap()[..]), (kind, bytes));
    }
}
