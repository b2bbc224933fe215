//! Damaged, unfinished and outsized input.

use std::fs;

use arrow_schema::{DataType, Field};
use surp::file::{Config, Encoder, SchemaWriter};
use surp::{ErrorKind, Schema};
use surp_arrow::{Options, Table};

use crate::support::{Log, failure, shown, whole};

fn first_error(log: &Log) -> Option<surp_arrow::Error> {
    Table::open(log).map_or_else(Some, |table| table.batches().find_map(Result::err))
}

#[test]
fn every_cut_and_every_changed_byte_is_an_error() {
    let log = Log::of(&[(1u8, "a")]).append(&[(300u16, "b")], Config::new());
    let sound = fs::read(&log).unwrap();
    for at in 0..sound.len() {
        let mut changed = sound.clone();
        changed[at] ^= 0x10;
        for bytes in [&sound[..at], &changed] {
            fs::write(&log, bytes).unwrap();
            let error = first_error(&log).unwrap_or_else(|| panic!("byte {at}"));
            assert_eq!(error.file(), Some(log.as_ref()));
            assert!(error.offset().is_some(), "{error}");
        }
    }
}

#[test]
fn a_live_log_reads_and_an_abandoned_one_needs_leave() {
    let log = Log::new();
    let mut writer = SchemaWriter::append(&log, Config::new()).unwrap();
    writer.write(7u8).and_then(|()| writer.flush()).unwrap();
    if cfg!(unix) {
        assert_eq!(shown(&log.read(), "value"), "7");
    }
    drop(writer);

    assert_eq!(first_error(&log).unwrap().kind(), ErrorKind::Unfinished);
    let table = Options::new().allow_unfinished(true).open([&log]).unwrap();
    assert_eq!(shown(&whole(&table), "value"), "7");
}

#[test]
fn a_log_whose_writer_crashed_at_any_byte_does_not_hide_the_others() {
    let (older, newest) = (Log::of(&[1u8]), Log::of(&[2u8]));
    let sound = fs::read(&newest).unwrap();
    for len in 0..sound.len() {
        fs::write(&newest, &sound[..len]).unwrap();
        let table = Options::new().allow_unfinished(true).open([&older, &newest]).unwrap();
        assert!(["1", "1|2"].contains(&&*shown(&whole(&table), "value")), "{len} bytes");
    }
}

#[test]
fn a_given_schema_cuts_no_fraction_off() {
    let log = Log::of(&[vec![1.0], vec![2.0, 2.5]]);
    let column = Field::new("value", DataType::new_list(DataType::Int8, true), true);
    let options = Options::new().schema(arrow_schema::Schema::new(vec![column]).into());
    let error = failure(&options.open([&log]).unwrap());
    assert_eq!((error.kind(), error.path()), (ErrorKind::OutOfRange, "[1].value[1]"));
}

#[test]
fn a_file_that_shrank_after_it_was_opened_is_an_error() {
    let log = Log::of(&["a long enough record"]);
    let table = Table::open(&log).unwrap();
    surp::file::encode_to_path(&log, "short").unwrap();
    assert_eq!(failure(&table).kind(), ErrorKind::WrongFile);
}

#[test]
#[cfg(unix)]
fn a_log_that_was_rotated_after_it_was_opened_is_an_error() {
    let log = Log::of(&["old"]);
    let table = Table::open(&log).unwrap();
    fs::rename(Log::of(&["new, and longer"]), &log).unwrap();
    assert_eq!(failure(&table).kind(), ErrorKind::WrongFile);
}

#[test]
fn other_things_than_files_are_refused() {
    let log = Log::new();
    assert_eq!(first_error(&log).unwrap().kind(), ErrorKind::Io);
    assert_eq!(Table::open(log.as_ref().parent().unwrap()).unwrap_err().kind(), ErrorKind::Io);
    fs::write(&log, r#"{"this is": "JSON text"}"#).unwrap();
    assert_eq!(first_error(&log).unwrap().kind(), ErrorKind::NotSurp);
}

/// A file of `count` records that are all `None`.
fn of_nones(schema: &str, count: usize) -> Log {
    let (log, schema) = (Log::new(), schema.parse::<Schema>().unwrap());
    let mut encoder = Encoder::new(Some(&schema), Config::new()).unwrap();
    let message = surp::encode(&vec![None::<u8>; count]).unwrap();
    let block = encoder.block(&message, count).unwrap().concat();
    fs::write(&log, [block, encoder.finish()].concat()).unwrap();
    log
}

#[test]
fn nulls_cannot_take_all_memory() {
    let log = of_nones("root Option<[[u64; 60000]; 60000]>;", 10);
    assert_eq!(first_error(&log).unwrap().kind(), ErrorKind::MemoryLimit);
}

#[test]
fn a_schema_that_doubles_at_each_level_is_refused() {
    let levels = (0..40).map(|n| format!("struct T{n} {{ a: T{0}, b: T{0} }}", n + 1));
    let schema = format!("root Option<T0>; {} struct T40 {{}}", String::from_iter(levels));
    assert_eq!(first_error(&of_nones(&schema, 1)).unwrap().kind(), ErrorKind::MemoryLimit);
}

#[test]
fn types_that_hold_only_themselves_come_to_an_end() {
    assert_eq!(
        shown(&of_nones("root Option<A>; transparent A = Vec<A>;", 2).read(), "value"),
        "-|-"
    );
    let endless = of_nones("root A; transparent A = Option<A>;", 2);
    assert_eq!(first_error(&endless).unwrap().kind(), ErrorKind::DepthLimit);
}
