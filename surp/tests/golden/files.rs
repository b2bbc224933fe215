//! Golden files read into their types, and the schemas that they carry.

use surp::Schema;
use surp::file::{Config, Reader};

use crate::shop::{LaterOrder, Order, later_order, orders};
use crate::support::read;

fn reader(file: &[u8]) -> Reader<&[u8]> {
    Reader::new(file, Config::new())
}

fn all<T>(records: impl Iterator<Item = surp::Result<T>>) -> Vec<T> {
    records.map(Result::unwrap).collect()
}

/// The schema of each block of records.
fn schemas(file: &[u8]) -> Vec<Schema> {
    let (mut reader, mut schemas) = (reader(file), Vec::new());
    while let Some(block) = reader.next_block().unwrap() {
        schemas.push(block.schema_text().unwrap().parse().unwrap());
    }
    schemas
}

#[test]
fn records_of_both_modes_with_every_codec() {
    let codecs =
        [("plain", true), ("lz4", cfg!(feature = "lz4")), ("zstd", cfg!(feature = "zstd"))];
    for (codec, _) in codecs.into_iter().filter(|&(_, is_built)| is_built) {
        let file = read(&format!("file-serde-{codec}.surp"));
        assert_eq!(all(reader(&file).deserialize::<Order>()), orders(100), "{codec}");

        let file = read(&format!("file-schema-{codec}.surp"));
        assert_eq!(all(reader(&file).decode::<Order>()), orders(100), "{codec}");
        assert_eq!(schemas(&file), vec![Schema::of::<Order>(); 2], "{codec}");
    }
}

#[test]
fn a_schema_that_changed_on_appending() {
    let file = read("file-appended.surp");
    let expected = [later_order(0, None), later_order(1, None), later_order(2, Some("fragile"))];
    assert_eq!(all(reader(&file).decode::<LaterOrder>()), expected);
    assert_eq!(schemas(&file), [Schema::of::<Order>(), Schema::of::<LaterOrder>()]);
}
