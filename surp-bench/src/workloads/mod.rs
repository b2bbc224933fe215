//! What is measured: each dataset, at a chosen scale, with the formats that can hold it.
//!
//! To add a dataset, write its file in `datasets` and give it a line in [`all`].

mod access;
mod borrowed;
mod evolved;
mod fresh;
mod reuse;
mod suite;
mod trees;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::suite::Builder;
pub use self::suite::{Case, Fingerprint, Suite};
use crate::datasets::{
    binary_blobs, log, mesh, minecraft_savedata, mixed_api_events, mk48, nested_deep,
    nested_object, non_ascii_text, numeric_heavy, one_record, option_fields, payload_enums,
    rising_ids, short_lists, small_objects, string_heavy, vectors, with_ids,
};
use crate::formats::{
    Bitcode, FlatMessage, PlainCopy, Postcard, RmpNamed, SerdeJson, Surp, SurpFile, SurpSchema,
    SurpSchemaFile, SurpSchemaIds,
};

/// The published length of the log.
const LOG_ROWS: usize = 10_000;

/// How much data to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scale {
    /// Enough to check every case in a debug build.
    Smoke,
    /// Enough to catch a regression in about a minute.
    Ci,
    /// The published sizes.
    Full,
    /// Ten times the published number of records.
    Tenfold,
}

impl Scale {
    fn records(self, ci: usize, full: usize) -> usize {
        match self {
            Self::Smoke => ci.min(8),
            Self::Ci => ci,
            Self::Full => full,
            Self::Tenfold => 10 * full,
        }
    }
}

/// What is done with a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Encode into a reused buffer.
    Encode,
    /// Encode into a new vector.
    EncodeFresh,
    /// Decode to an owned value, and drop it.
    Decode,
    /// Decode into the value that another message left.
    DecodeInto,
    /// Decode to a value that borrows its text, and drop it.
    DecodeBorrowed,
    /// Decode to a later version of the type, which has three more fields.
    DecodeEvolved,
    /// Encode, then decode.
    RoundTrip,
    /// Read one field from the bytes.
    ReadOne,
    /// Copy the bytes and change one field.
    UpdateOne,
    /// Read a few fields of every row from the bytes.
    ReadRows,
    /// Copy the bytes and change a few fields of every row.
    UpdateRows,
}

impl fmt::Display for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Every dataset with its cases. No data is generated until a case is prepared.
pub fn all(scale: Scale) -> Vec<Suite> {
    [
        structured(scale),
        documents(scale),
        small_messages(),
        lone_records(),
        typed_vectors(scale),
        held_out(scale),
        short_lists_of_records(),
        growth(scale),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Any JSON document, as a `serde_json::Value`.
pub fn json_document(name: &str, document: serde_json::Value) -> Suite {
    Builder::new(name, || document).self_describing().build()
}

fn structured(scale: Scale) -> Vec<Suite> {
    let triangles = scale.records(2_000, 125_000);
    vec![
        logs("log", scale.records(500, LOG_ROWS))
            .format::<SurpFile>()
            .format::<SurpSchemaFile>()
            .with(borrowed::log)
            .with(evolved::log)
            .with(fresh::surp)
            .with(access::log)
            .build(),
        Builder::new("mesh", move || mesh::generate(triangles)).every_format().prost().build(),
        Builder::new("mesh_packed", move || mesh::generate_packed(triangles))
            .own_derives()
            .format::<Bitcode>()
            .format::<PlainCopy>()
            .with(access::mesh)
            .build(),
        players("minecraft_savedata", scale.records(25, 500))
            .with(fresh::surp)
            .with(access::minecraft_savedata)
            .build(),
        updates("mk48", scale.records(25, 1_000)).with(fresh::surp).with(access::mk48).build(),
    ]
}

fn logs(name: &str, records: usize) -> Builder<log::Logs> {
    let suite = Builder::new(name, move || log::generate(records));
    reuse::add(suite.every_format().prost(), |all| all.logs.rotate_left(1))
}

fn players(name: &str, records: usize) -> Builder<minecraft_savedata::Players> {
    let suite = Builder::new(name, move || minecraft_savedata::generate(records));
    reuse::add(suite.every_format().prost(), |all| all.players.rotate_left(1))
}

fn updates(name: &str, records: usize) -> Builder<mk48::Updates> {
    let suite = Builder::new(name, move || mk48::generate(records));
    reuse::add(suite.every_format().prost(), |all| all.updates.rotate_left(1))
}

fn short_lists_of_records() -> Vec<Suite> {
    const LENGTHS: [usize; 3] = [1, 10, 100];
    let suites = [
        LENGTHS.map(|len| logs(&format!("log_{len}"), len).build()),
        LENGTHS.map(|len| players(&format!("minecraft_savedata_{len}"), len).build()),
        LENGTHS.map(|len| updates(&format!("mk48_{len}"), len).build()),
    ];
    suites.into_iter().flatten().collect()
}

/// Work that is measured for how it grows.
fn growth(scale: Scale) -> Vec<Suite> {
    let keys = move || (0..scale.records(100, 400)).map(|key| format!("key {key}")).collect();
    vec![Builder::new("new_keys", keys).with(access::new_keys).build()]
}

/// The six datasets that are measured both as typed structs and as dynamic trees.
fn documents(scale: Scale) -> Vec<Suite> {
    let (depth, blob_size) = match scale {
        Scale::Smoke => (2, 256),
        Scale::Ci => (7, 16_384),
        Scale::Full | Scale::Tenfold => (10, 65_536),
    };
    let users = Builder::new("small_objects", move || {
        small_objects::generate(scale.records(1_000, 100_000))
    });
    let entries =
        Builder::new("string_heavy", move || string_heavy::generate(scale.records(500, 10_000)));
    let nested = Builder::new("nested_deep", move || nested_deep::generate(depth));
    let blobs = Builder::new("binary_blobs", move || {
        binary_blobs::generate(scale.records(10, 100), blob_size)
    });
    let events = Builder::new("mixed_api_events", move || {
        mixed_api_events::generate(scale.records(200, 5_000))
    });
    let numbers = Builder::new("numeric_heavy", move || {
        numeric_heavy::generate(scale.records(2_000, 50_000))
    });
    let json =
        |tree: Builder<serde_json::Value>| tree.self_describing().format::<SerdeJson>().build();
    vec![
        json(users.tree(trees::json)),
        users.every_format().prost().build(),
        json(entries.tree(trees::json)),
        entries.every_format().prost().build(),
        json(nested.tree(trees::nested_deep)),
        // bitcode's derive does not take recursive types.
        nested.serde_formats().own_derives().prost().build(),
        // JSON would give the bytes back as an array, which is another tree.
        blobs.tree(trees::with_bytes).self_describing().build(),
        blobs.every_format().prost().build(),
        json(events.tree(trees::json)),
        events.every_format().prost().build(),
        json(numbers.tree(trees::json)),
        numbers.every_format().prost().build(),
    ]
}

fn small_messages() -> Vec<Suite> {
    vec![
        Builder::new("option_fields", option_fields::generate)
            .every_format()
            .prost()
            .format::<FlatMessage>()
            .with(fresh::encode)
            .build(),
        Builder::new("nested_object", nested_object::generate)
            .every_format()
            .prost()
            .with(fresh::encode)
            .build(),
        Builder::new("one_record", one_record::generate)
            .every_format()
            .prost()
            .with(fresh::encode)
            .with(access::one_record)
            .build(),
    ]
}

/// One record outside any list.
fn lone_records() -> Vec<Suite> {
    macro_rules! suite {
        ($name:literal, $record:expr) => {
            Builder::new($name, || $record)
                .format::<SurpSchema>()
                .format::<Postcard>()
                .format::<Surp>()
                .format::<RmpNamed>()
                .with(fresh::encode)
        };
    }
    vec![
        suite!("lone_log", log::generate(1).logs.remove(0))
            .converted::<SurpSchemaIds, with_ids::Log>(|log| log.clone().into())
            .build(),
        suite!("lone_position", mk48::generate(1).updates[0].contacts.remove(0).transform)
            .converted::<SurpSchemaIds, with_ids::Transform>(|place| place.clone().into())
            .build(),
        suite!("lone_player", minecraft_savedata::generate(1).players.remove(0)).build(),
    ]
}

fn typed_vectors(scale: Scale) -> Vec<Suite> {
    let len = scale.records(10_000, 10_000);
    macro_rules! suite {
        ($name:literal, $generate:path) => {
            Builder::new($name, move || $generate(len))
                .every_format()
                .prost()
                .flat_vector()
                .format::<PlainCopy>()
                .build()
        };
    }
    macro_rules! beside_a_copy {
        ($name:literal, $cut:expr) => {
            Builder::new($name, move || vectors::generate_cut(len, $cut))
                .format::<Surp>()
                .format::<SurpSchema>()
                .format::<Bitcode>()
                .format::<PlainCopy>()
                .build()
        };
    }
    vec![
        suite!("vector_f64", vectors::generate_f64),
        suite!("vector_f32", vectors::generate_f32),
        suite!("vector_u64", vectors::generate_u64),
        suite!("vector_u32", vectors::generate_u32),
        suite!("vector_u16", vectors::generate_u16),
        beside_a_copy!("vector_u8", |bits| bits as u8),
        beside_a_copy!("vector_i64", |bits| bits as i64),
        beside_a_copy!("vector_i32", |bits| bits as i32),
        beside_a_copy!("vector_i16", |bits| bits as i16),
        beside_a_copy!("vector_i8", |bits| bits as i8),
        beside_a_copy!("vector_u64_of_20_bits", |bits| bits >> 44),
        beside_a_copy!("vector_i32_of_12_bits", |bits| bits as i32 >> 20),
    ]
}

fn held_out(scale: Scale) -> Vec<Suite> {
    let records = scale.records(500, 20_000);
    vec![
        Builder::new("payload_enums", move || payload_enums::generate(records))
            .every_format()
            .build(),
        Builder::new("non_ascii_text", move || non_ascii_text::generate(records))
            .every_format()
            .build(),
        Builder::new("short_lists", move || short_lists::generate(records)).every_format().build(),
        Builder::new("rising_ids", move || rising_ids::generate(records)).every_format().build(),
    ]
}
