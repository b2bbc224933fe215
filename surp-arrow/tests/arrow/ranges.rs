//! Threads, parts and chosen columns.

use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use surp::file::{Compression, Config};
use surp::{Encode, ErrorKind};
use surp_arrow::{Options, Table};

use crate::support::{Log, names, whole};

#[derive(Encode)]
struct Line {
    number: u32,
    level: Level,
    text: String,
}

#[derive(Encode)]
enum Level {
    Info,
}

fn log(count: u32, width: usize, config: Config) -> Log {
    let line = |number| Line { number, level: Level::Info, text: "x".repeat(width) };
    Log::new().append(&Vec::from_iter((0..count).map(line)), config)
}

fn numbers(table: &Table) -> Vec<u32> {
    whole(table)["number"].as_primitive::<UInt32Type>().values().to_vec()
}

#[test]
fn any_number_of_threads_keeps_the_order() {
    let log = log(3000, 4000, Config::new());
    for threads in [1, 2, 5] {
        let table = Options::new().threads(threads).open([&log, &log]).unwrap();
        assert!(numbers(&table).into_iter().eq((0..3000).chain(0..3000)));
        assert!(table.batches().next().is_some(), "and stopping early does not hang");
    }
}

#[test]
fn parts_hold_each_record_once() {
    let log = log(500, 9, Config::new().block_size(300).compression(Compression::Lz4));
    let table = Table::open(&log).unwrap();
    for max_bytes in [61, 1000, u64::MAX] {
        let options = Options::new().schema(table.schema());
        let open = |part| numbers(&options.open_parts([part], || Ok(())).unwrap());
        assert!(table.parts(max_bytes).into_iter().flat_map(open).eq(0..500));
    }
}

#[test]
fn small_blocks_are_joined_and_share_a_dictionary() {
    let log = log(50, 1, Config::new().block_size(1));
    let batches = Vec::from_iter(Table::open(&log).unwrap().batches().map(Result::unwrap));
    assert_eq!((batches.len(), batches[0].num_rows()), (1, 50));
    assert_eq!(batches[0]["level"].as_any_dictionary().values().len(), 1);
}

#[test]
fn columns_are_chosen_by_name() {
    let log = log(10, 1, Config::new());
    let table = Table::open(&log).unwrap();
    assert_eq!(names(&whole(&table.select(["text", "number"]).unwrap())), ["text", "number"]);

    let none = table.select([""; 0]).unwrap();
    assert_eq!(none.batches().map(|batch| batch.unwrap().num_rows()).sum::<usize>(), 10);
    assert_eq!(table.select(["txet"]).unwrap_err().kind(), ErrorKind::InvalidPath);
    assert_eq!(table.select(["text", "text"]).unwrap_err().kind(), ErrorKind::DuplicateKey);
}

#[test]
fn a_file_with_no_records_has_its_columns() {
    let batch = log(0, 0, Config::new()).read();
    assert_eq!((names(&batch), batch.num_rows()), (vec!["number", "level", "text"], 0));
}
