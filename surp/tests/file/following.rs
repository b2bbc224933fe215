//! A follower gives what a plain read of the final file gives, whenever an appender runs.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::time::Duration;

use surp::ErrorKind;
use surp::file::{Compression, Config, Damage, Reader, Writer};

use crate::support::*;

/// Every state that a log goes through, under appenders that finish, stop, crash or lose power.
/// Each goes on with the first record that the log lacks, so it writes again what a crash has torn.
fn history(random: &mut impl FnMut() -> u64) -> Vec<Vec<u8>> {
    let (_directory, path) = scratch();
    let compression = COMPRESSIONS[random() as usize % COMPRESSIONS.len()];
    let mut states = vec![Vec::new()];
    for endings_left in (0..6).rev() {
        let mut next = read(states.last().unwrap()).0.len() as u64;
        let mut writer = Writer::append(&path, Config::new().compression(compression)).unwrap();
        let len = || fs::metadata(&path).unwrap().len() as usize;
        let (kept, mut last_block) = (len(), len());
        for _ in 0..random() % 3 {
            let ids = next..next + 1 + random() % 2;
            (next, last_block) = (ids.end, len());
            events(ids).iter().for_each(|event| writer.write(event).unwrap());
            writer.flush().unwrap();
        }
        let ending = if endings_left == 0 { 0 } else { random() % 6 };
        if ending < 2 {
            drop(writer.finish().unwrap())
        } else {
            drop(writer)
        }

        let mut file = fs::read(&path).unwrap();
        let torn_at = last_block + random() as usize % (file.len() - last_block + 1);
        match ending {
            1 => file.extend(b"stray bytes"),
            2 => file.truncate(torn_at),
            3 => file[torn_at..].fill(0),
            4 => file.extend(vec![0; random() as usize % 500]),
            _ => {}
        }
        fs::write(&path, &file).unwrap();
        let part_way = kept + random() as usize % (file.len() - kept + 1);
        states.extend([kept, part_way, file.len()].map(|len| file[..len].to_vec()));
    }
    states
}

/// A file that may move on through its `states` before any call, and whose reads may be short.
struct Changing<'a, F> {
    states: &'a [Vec<u8>],
    state: &'a Cell<usize>,
    position: u64,
    /// One call in so many finds the file changed.
    odds: u64,
    random: F,
}

impl<F: FnMut() -> u64> Changing<'_, F> {
    fn call<T>(&mut self, call: impl FnOnce(&mut Cursor<&[u8]>) -> T) -> T {
        if (self.random)().is_multiple_of(self.odds) {
            let later = self.state.get() + 1 + (self.random)() as usize % 4;
            self.state.set(later.min(self.states.len() - 1));
        }
        let mut file = Cursor::new(&self.states[self.state.get()][..]);
        file.set_position(self.position);
        let outcome = call(&mut file);
        self.position = file.position();
        outcome
    }
}

impl<F: FnMut() -> u64> Read for Changing<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(1 + (self.random)() as usize % 400);
        self.call(|file| file.read(&mut buffer[..len]))
    }
}

impl<F: FnMut() -> u64> Seek for Changing<'_, F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.call(|file| file.seek(to))
    }
}

#[test]
fn an_appender_may_run_between_any_two_calls() {
    let mut random = numbers(12);
    for round in 0..40 {
        let states = history(&mut random);
        let expected = read_whole::<Event>(states.last().unwrap());
        for schedule in 0..100 {
            let (state, odds) = (Cell::new(0), 1 + random() % 30);
            let file = Changing {
                states: &states,
                state: &state,
                position: 0,
                odds,
                random: numbers(random()),
            };
            let buffered = BufReader::with_capacity([0, 0, 100][schedule % 3], file);
            let reader = Reader::new(buffered, Config::new()).follow(Duration::ZERO);
            let reader = if schedule % 2 == 0 { reader } else { reader.salvage() };
            let (mut records, mut found) = (reader.deserialize::<Event>(), Vec::new());
            let mut is_final = false;
            while !is_final {
                is_final = state.get() == states.len() - 1;
                let (more, error) = collect(records.by_ref());
                found.extend(more);
                assert_eq!(error.unwrap().kind(), ErrorKind::Unfinished, "{round}, {schedule}");
            }
            assert_eq!((&found, records.damage()), (&expected, &[][..]), "{round}, {schedule}");
        }
    }
}

#[test]
fn a_damaged_file_gives_what_it_gives_a_plain_reader() {
    let mut random = numbers(13);
    for round in 0..1500 {
        let mut file = file_of(1 + random() % 5, Compression::None);
        let repeated = blocks(&file)[0].clone();
        match round % 5 {
            0 => file = file.repeat(2),
            1 => file = [&file[..repeated.end], &file[repeated], &file].concat(),
            _ => {}
        }
        for _ in 0..=round % 2 {
            file = damaged(&[&file[..], b"."].concat(), &mut random);
        }
        let seeking = || Reader::range(Cursor::new(&file), 0..u64::MAX, Config::new()).unwrap();
        let ((readable, fault), (sound, damage)) = (read(&file), salvage(&file));

        let mut records = seeking().salvage().deserialize::<Event>();
        assert_eq!((&collect(records.by_ref()).0, records.damage()), (&sound, &damage[..]));

        // Damage that no sound block follows is a torn end, at which a follower waits.
        let is_inner = |damage: &&Damage| damage.record_range().is_some();
        let mut records = seeking().salvage().follow(Duration::ZERO).deserialize::<Event>();
        for expected in [&sound[..], &[]] {
            assert_eq!(collect(records.by_ref()).0, expected, "{round}");
            assert!(records.damage().iter().filter(is_inner).eq(damage.iter().filter(is_inner)));
        }
        let (found, error) = collect(seeking().follow(Duration::ZERO).deserialize::<Event>());
        assert_eq!(found, readable);
        if damage.iter().any(|it| is_inner(&it)) {
            assert_eq!(error.unwrap().kind(), fault.unwrap().kind(), "{round}");
        }
    }
}

#[test]
fn a_file_that_is_rewritten_is_the_wrong_file_at_any_length() {
    let (_directory, path) = scratch();
    let rewrite = |ids| {
        let mut writer =
            Writer::new(File::create(&path).unwrap(), Config::new().block_size(1)).unwrap();
        events(ids).iter().for_each(|event| writer.write(event).unwrap());
    };
    for (count, salvages) in (0..5).flat_map(|count| [(count, false), (count, true)]) {
        rewrite(0..2);
        let reader = Reader::new(File::open(&path).unwrap(), Config::new()).follow(Duration::ZERO);
        let mut records = if salvages { reader.salvage() } else { reader }.deserialize::<Event>();
        assert_eq!(collect(records.by_ref()).0, events(0..2));

        rewrite(3..3 + count);
        assert_eq!(records.next().unwrap().unwrap_err().kind(), ErrorKind::WrongFile);
        assert!(records.next().is_none());
    }
}

#[test]
fn going_back_reads_no_more_than_a_multiple_of_the_file() {
    struct Counted<'a>(Cursor<&'a [u8]>, &'a Cell<usize>);
    impl Read for Counted<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).inspect(|len| self.1.update(|total| total + len))
        }
    }
    impl Seek for Counted<'_> {
        fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
            self.0.seek(to)
        }
    }

    // Before each sound block stands a header that claims the rest of the file.
    let mut large = Writer::new(Vec::new(), Config::new()).unwrap();
    large.write(&"x".repeat(4 << 20)).unwrap();
    let large = large.finish().unwrap();
    let claim = &large[FILE_HEADER_LEN..][..BLOCK_HEADER_LEN];
    let bytes_read = |count| {
        let (sound, total) = (file_of(count, Compression::None), Cell::new(0));
        let mut file = sound[..FILE_HEADER_LEN].to_vec();
        blocks(&sound).into_iter().for_each(|block| file.extend([claim, &sound[block]].concat()));
        let reader = Reader::range(Counted(Cursor::new(&file), &total), 0..u64::MAX, Config::new());
        assert_eq!(reader.unwrap().salvage().deserialize::<Event>().count() as u64, 4 * count);
        total.get()
    };
    assert!(bytes_read(2000) < 12 * bytes_read(200));
}
