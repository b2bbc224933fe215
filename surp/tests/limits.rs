//! What a writer accepts is read back, and no value overflows a stack. A small binary of its own,
//! which CI also runs as a release build.

#![cfg(all(feature = "derive", feature = "std"))]

use std::cell::Cell;
use std::rc::Rc;
use std::thread;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surp::file::{Config, Reader, SchemaWriter, Writer};
use surp::{Decode, DecodeOwned, Encode, ErrorKind, Options, Result, View};

fn on_stack<T: Send>(kib: usize, work: impl FnOnce() -> T + Send) -> T {
    let builder = thread::Builder::new().stack_size(kib << 10);
    thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn records<T: DecodeOwned>(file: &[u8]) -> Vec<T> {
    let (mut reader, mut all) = (Reader::new(file, Config::new()), Vec::new());
    while let Some(block) = reader.next_block().unwrap() {
        all.append(&mut block.decode().unwrap());
    }
    all
}

type Tile = Option<[u8; 1 << 15]>;

/// Stores a number through a user's code, and counts how often that runs.
#[derive(Encode, Clone)]
struct Counted(u32, #[surp(with = shared)] Rc<Cell<(u32, u32)>>, Option<Vec<Result<u8, String>>>);

mod shared {
    pub type Stored = u32;

    pub fn to_stored(shared: &std::rc::Rc<std::cell::Cell<(u32, u32)>>) -> u32 {
        let (value, runs) = shared.get();
        shared.set((value, runs + 1));
        value
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sparse_values_read_back_with_the_default_budget(lists in 1..40usize, total in 2500..4000usize) {
        let save: Vec<Vec<Tile>> = (0..lists).map(|_| Vec::from_iter((0..total / lists).map(|_| None))).collect();
        prop_assert_eq!(surp::decode::<Vec<Vec<Tile>>>(&surp::encode(&save).unwrap()).unwrap().len(), lists);

        let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
        writer.write_slice(&save).unwrap();
        save.into_iter().for_each(|list| writer.write(list).unwrap());
        prop_assert_eq!(records::<Vec<Tile>>(&writer.finish().unwrap()).len(), 2 * lists);
    }

    #[test]
    fn a_record_is_stored_as_it_was_and_its_code_runs_once(
        steps in prop::collection::vec((any::<u32>(), 0..4usize, any::<Option<Vec<Result<u8, String>>>>()), 1..200),
        block_size in 50..100_000usize,
        dedup: bool,
    ) {
        let config = Config::new().block_size(block_size).options(Options::new().dedup(dedup));
        let (mut writer, mut expected) = (SchemaWriter::new(Vec::new(), config).unwrap(), Vec::new());
        let shared = Rc::new(Cell::new((0, 0)));
        for (id, (value, copies, extra)) in (0..).zip(steps) {
            shared.set((value, shared.get().1));
            let record = vec![Counted(id, shared.clone(), None), Counted(id, shared.clone(), extra.clone())];
            match copies {
                0 => writer.write(record),
                _ => writer.write_slice(&vec![record; copies]),
            }
            .unwrap();
            expected.extend(vec![vec![(id, value, None), (id, value, extra)]; copies.max(1)]);
        }
        prop_assert_eq!(&records::<Vec<(u32, u32, Option<Vec<Result<u8, String>>>)>>(&writer.finish().unwrap()), &expected);
        prop_assert_eq!(shared.get().1 as usize, 2 * expected.len());
    }
}

#[test]
fn records_with_code_are_stored_in_columns_too() {
    let mut writer = SchemaWriter::new(Vec::new(), Config::new()).unwrap();
    (0..5000).for_each(|_| writer.write(Counted(1, Rc::default(), None)).unwrap());
    assert!(writer.finish().unwrap().len() < 2000);
}

#[test]
fn large_empty_records_and_boxes_read_back() {
    let mut writer = SchemaWriter::<_, Tile>::new(Vec::new(), Config::new()).unwrap();
    (0..4000).for_each(|_| writer.write(None).unwrap());
    assert_eq!(records::<Tile>(&writer.finish().unwrap()).len(), 4000);

    let boxes = Vec::from_iter((0..4000).map(|_| Box::new(Tile::None)));
    assert_eq!(surp::decode::<Vec<Box<Tile>>>(&surp::encode(&boxes).unwrap()).unwrap().len(), 4000);

    type Page = Option<[[u64; 32]; 32]>;
    let mut writer = Writer::new(Vec::new(), Config::new()).unwrap();
    (0..20_000).for_each(|_| writer.write::<Page>(&None).unwrap());
    let file = writer.finish().unwrap();
    let (mut reader, mut count) = (Reader::new(&file[..], Config::new()), 0);
    while let Some(block) = reader.next_block().unwrap() {
        count += block.deserialize::<Page>().unwrap().len();
    }
    assert_eq!(count, 20_000);
}

#[test]
fn large_arrays_behind_pointers_never_touch_the_stack() {
    const LEN: usize = 1 << 20;
    type Large = (u8, Box<[u8; LEN]>, Rc<[u32; LEN]>);
    let row = (1, vec![7u8; LEN], vec![9u32; LEN]);
    let (lone, list) = (surp::encode(&row).unwrap(), surp::encode(&vec![row; 12]).unwrap());
    on_stack(256, || {
        let (mut lone_row, mut rows) =
            (surp::decode::<Large>(&lone).unwrap(), surp::decode::<Vec<Large>>(&list).unwrap());
        surp::decode_into(&lone, &mut lone_row).unwrap();
        surp::decode_into(&list, &mut rows).unwrap();
        assert!(
            [&lone_row, &rows[11]].iter().all(|row| (row.1[LEN - 1], row.2[LEN - 1]) == (7, 9))
        );
    });
}

#[track_caller]
fn assert_read_or_refused<T>(result: Result<T>) {
    assert!(result.err().is_none_or(|error| error.kind() == ErrorKind::DepthLimit));
}

#[test]
fn large_flat_structs_are_read_where_the_stack_has_room_and_refused_elsewhere() {
    #[derive(Encode, Decode, Clone)]
    struct Frame(u16, [u8; 128 << 10]);

    for len in [1, 2, 20] {
        let message = surp::encode(&vec![(1, vec![7u8; 128 << 10]); len]).unwrap();
        let flat = || surp::decode::<Vec<Frame>>(&message).map(|frames| frames.len());
        let boxed = || surp::decode::<Vec<Box<Frame>>>(&message).map(|frames| frames.len());
        for kib in [256, 512, 1024, 1400, 1700, 2048, 3000] {
            assert_read_or_refused(on_stack(kib, flat));
            assert_read_or_refused(on_stack(kib, boxed));
        }
        assert_eq!((on_stack(4096, flat).unwrap(), on_stack(4096, boxed).unwrap()), (len, len));
    }
}

type Six = (String, String, String, String, String, String);

#[derive(Encode, Decode, Default, serde::Serialize, serde::Deserialize)]
struct Wide {
    fields: (Six, Six, Six, Six, Six),
    children: Vec<Wide>,
}

fn nest(levels: usize, siblings: usize) -> Wide {
    (1..levels).fold(Wide::default(), |inner, _| {
        let children = (0..siblings).map(|_| Wide::default()).chain([inner]).collect();
        Wide { children, ..Wide::default() }
    })
}

#[test]
fn a_wide_recursive_type_reads_as_deep_as_it_writes() {
    for siblings in [0, 1] {
        let message = surp::encode(&nest(127, siblings)).unwrap();
        assert!(surp::encode(&nest(128, siblings)).is_err());
        on_stack(2048, || surp::decode::<Wide>(&message).map(drop)).unwrap();
    }
}

#[test]
fn deep_values_do_not_overflow_a_small_thread() {
    let (narrow, forked) = (nest(120, 0), nest(120, 1));
    for (value, kib) in
        [&narrow, &forked].into_iter().flat_map(|it| [128, 256, 1024].map(|kib| (it, kib)))
    {
        let (columns, described) = (surp::encode(value).unwrap(), surp::to_vec(value).unwrap());
        on_stack(kib, || {
            assert_read_or_refused(surp::encode(value));
            assert_read_or_refused(surp::to_vec(value));
            assert_read_or_refused(surp::decode::<Wide>(&columns));
            assert_read_or_refused(surp::decode::<surp::Value>(&columns));
            assert_read_or_refused(surp::arrays::Codec::new().decode(&columns));
            assert_read_or_refused(surp::from_slice::<Wide>(&described));
        });
    }
}

#[test]
#[cfg(not(target_env = "musl"))]
fn a_stack_that_the_caller_grows_is_no_error() {
    #[derive(serde::Serialize)]
    struct Link(Vec<Link>);
    struct Grown(usize);

    impl<'de> serde::Deserialize<'de> for Grown {
        fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let inner =
                stacker::maybe_grow(64 << 10, 512 << 10, || Vec::<Self>::deserialize(from))?;
            Ok(Self(inner.first().map_or(0, |inner| inner.0 + 1)))
        }
    }

    let options = Options::new().max_depth(usize::MAX);
    let message = on_stack(1 << 16, || {
        options.to_vec(&(0..10_000).fold(Link(vec![]), |inner, _| Link(vec![inner])))
    });
    assert_eq!(on_stack(256, || options.from_slice::<Grown>(&message.unwrap())).unwrap().0, 10_000);
}

#[test]
fn a_column_can_move_to_another_thread_and_back() {
    #[derive(Encode, Decode, View)]
    struct Line(Vec<(u8, u8)>);

    let message = surp::encode(&[(); 100].map(|()| Line(vec![(1, 2)]))).unwrap();
    let mut column = surp::view::<Vec<Line>>(&message).unwrap().column(|line| line._0());
    for _ in 0..3 {
        assert_eq!(column.next().unwrap().unwrap(), [(1, 2)]);
        assert_eq!(on_stack(256, || column.next()).unwrap().unwrap(), [(1, 2)]);
    }
}
