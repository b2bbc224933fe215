//! The benchmark data: plain Rust types and seeded generators.
//!
//! Each module has a `generate` function, which gives the same value on every platform.
//! The data follows other projects' benchmarks, so that their published figures can be compared:
//!
//! | Modules | Origin |
//! |---|---|
//! | [`small_objects`], [`string_heavy`], [`nested_deep`], [`binary_blobs`], [`mixed_api_events`], [`numeric_heavy`] | [tubox-labs/surp], dataset version 1.0.0, value for value |
//! | [`log`], [`mesh`], [`minecraft_savedata`], [`mk48`] | [rust_serialization_benchmark]: its types and distributions, with our generator and words |
//! | [`option_fields`] | [FlatMessage] |
//! | [`nested_object`], [`vectors`] | [binary_performance], the benchmark of BEVE |
//! | [`one_record`] | [NoProto] |
//!
//! [`payload_enums`], [`non_ascii_text`], [`short_lists`] and [`rising_ids`] are our own, and are
//! held out: never tune on them. They show whether a gain made elsewhere is general. The one
//! exception is the least size of a list that is fetched ahead, which [`short_lists`] set.
//!
//! [tubox-labs/surp]: https://github.com/tubox-labs/surp
//! [rust_serialization_benchmark]: https://github.com/djkoloski/rust_serialization_benchmark
//! [FlatMessage]: https://github.com/gdt050579/FlatMessage
//! [binary_performance]: https://github.com/stephenberry/binary_performance
//! [NoProto]: https://github.com/only-cliches/NoProto

/// Gives each type every format's own derive, so that all formats measure the same Rust type.
macro_rules! derive_formats {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[derive(surp::Encode, surp::Decode, surp::View)]
        #[cfg_attr(
            feature = "harness",
            derive(bincode::Encode, bincode::Decode),
            derive(bitcode::Encode, bitcode::Decode),
            derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize),
            derive(wincode::SchemaWrite, wincode::SchemaRead)
        )]
        #[allow(missing_docs, reason = "fields of sample data mean no more than their names")]
        $item
    )*};
}

pub mod binary_blobs;
pub mod log;
pub mod mesh;
pub mod minecraft_savedata;
pub mod mixed_api_events;
pub mod mk48;
pub mod nested_deep;
pub mod nested_object;
pub mod non_ascii_text;
pub mod numeric_heavy;
pub mod one_record;
pub mod option_fields;
pub mod payload_enums;
pub mod rising_ids;
pub(crate) mod rng;
pub mod short_lists;
pub mod small_objects;
pub mod string_heavy;
pub mod vectors;
pub mod with_ids;
