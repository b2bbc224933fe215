//! Our generators give the data that other projects published sizes for.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use surp_bench::datasets::binary_blobs;
use surp_bench::workloads::{self, Operation, Scale};

fn size(dataset: &str, format: &str) -> usize {
    let suites = workloads::all(Scale::Full);
    let suite = suites.iter().find(|suite| suite.name == dataset).unwrap();
    suite.job(format, Operation::Encode).unwrap().message().len()
}

#[test]
fn documents_have_their_published_json_sizes() {
    for (dataset, published) in [
        ("small_objects", 11_043_299),
        ("string_heavy", 1_106_773),
        ("nested_deep_tree", 1_257_725),
        ("mixed_api_events", 2_124_706),
        ("numeric_heavy", 6_258_769),
    ] {
        assert_eq!(size(dataset, "serde_json"), published, "{dataset}");
    }
}

#[test]
fn blobs_have_their_published_json_size_as_base64() {
    let as_json = |blob: binary_blobs::Blob| json!({ "id": blob.id, "mime": blob.mime, "size": blob.size, "data": BASE64_STANDARD.encode(blob.data) });
    let blobs: Vec<_> = binary_blobs::generate(100, 65_536).into_iter().map(as_json).collect();
    assert_eq!(serde_json::to_vec(&blobs).unwrap().len(), 8_912_551);
}

#[test]
fn small_messages_have_their_published_sizes() {
    for (dataset, format, published) in [
        ("option_fields", "postcard", 118),
        ("option_fields", "rmp-serde-named", 188),
        ("option_fields", "serde_json", 264),
        ("option_fields", "flat_message", 191),
        ("nested_object", "rmp-serde-named", 545),
        ("one_record", "serde_json", 446),
    ] {
        assert_eq!(size(dataset, format), published, "{dataset} in {format}");
    }
}

/// These come from another generator, so only their distributions are the same. The published
/// Protobuf messages have no `sint` fields, so they compare only where nothing is signed.
#[test]
fn structured_datasets_are_near_their_published_sizes() {
    for (dataset, postcard, prost, tolerance) in [
        ("log", 724_953.0, Some(884_628.0), 0.01),
        ("mesh", 6_000_003.0, Some(8_750_000.0), 0.001),
        ("minecraft_savedata", 367_489.0, None, 0.03),
        ("mk48", 1_311_281.0, None, 0.05),
    ] {
        for (format, published) in
            [("postcard", postcard)].into_iter().chain(prost.map(|size| ("prost", size)))
        {
            let ratio = size(dataset, format) as f64 / published;
            assert!((ratio - 1.0).abs() <= tolerance, "{dataset} in {format}: {ratio}");
        }
    }
}
