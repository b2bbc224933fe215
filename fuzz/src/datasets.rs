//! The types that `decode` reads, each with a small sample.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use surp::{DecodeOwned, Encode, Mode, Options, Result, Schema, Value};
use surp_bench::datasets::*;

use crate::assert_same;
use crate::draw::Dice;
use crate::message::{ROOMY, TIGHT};
use crate::row::Row;

/// One type, with the type erased.
pub struct Dataset {
    pub name: &'static str,
    pub schema: fn() -> Schema,
    /// A message of about so many records.
    pub sample: fn(Options, Mode, usize) -> Vec<u8>,
    /// Reads a message as the type. If that succeeds, the value must survive being written again.
    pub check: fn(Mode, &[u8]),
}

macro_rules! datasets {
    ($($name:ident: $type:ty = $generate:expr,)*) => {
        /// Between them they have every kind of column. More would add only build time.
        pub const DATASETS: &[Dataset] = &[$(Dataset {
            name: stringify!($name),
            schema: Schema::of::<$type>,
            sample: |options, mode, len| write::<$type>(options, mode, &$generate(len)).unwrap(),
            check: check::<$type>,
        }),*];
    };
}

datasets! {
    log: log::Logs = log::generate,
    binary_blobs: Vec<binary_blobs::Blob> = |len| binary_blobs::generate(len, 8),
    mesh: mesh::PackedMesh = mesh::generate_packed,
    nested_deep: nested_deep::Document = |len: usize| nested_deep::generate(len.min(3)),
    non_ascii_text: Vec<non_ascii_text::Post> = non_ascii_text::generate,
    one_record: one_record::Record = |_| one_record::generate(),
    payload_enums: Vec<payload_enums::Input> = payload_enums::generate,
    short_lists: Vec<short_lists::Route> = short_lists::generate,
    vectors: Vec<u16> = vectors::generate_u16,
    rows: Vec<Row> = rows,
}

fn rows(len: usize) -> Vec<Row> {
    let bytes = binary_blobs::generate(len, 200);
    bytes.iter().map(|blob| Dice::new(&blob.data).draw()).collect()
}

/// Writes `value` in either mode.
pub fn write<T: Serialize + Encode>(options: Options, mode: Mode, value: &T) -> Result<Vec<u8>> {
    if mode == Mode::Schema { options.encode(value) } else { options.to_vec(value) }
}

/// Reads a message of either mode.
pub fn read<T: DeserializeOwned + DecodeOwned>(
    options: Options,
    mode: Mode,
    bytes: &[u8],
) -> Result<T> {
    if mode == Mode::Schema { options.decode(bytes) } else { options.from_slice(bytes) }
}

fn check<T>(mode: Mode, bytes: &[u8])
where
    T: Serialize + DeserializeOwned + Encode + DecodeOwned + PartialEq + Debug,
{
    let Ok(value) = read::<T>(TIGHT, mode, bytes) else { return };
    if mode == Mode::SelfDescribing {
        ROOMY.from_slice::<IgnoredAny>(bytes).expect("what a type reads can be skipped");
    }
    let written = write(ROOMY, mode, &value).unwrap();
    assert_same(&read(ROOMY, mode, &written).unwrap(), &value);
    read::<Value>(ROOMY, mode, &written).unwrap();
}
