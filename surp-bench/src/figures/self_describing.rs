//! Goals for self-describing mode.

use super::{DOCUMENTS, Figures, SMALL_MESSAGES, STRUCTURED, Side, VECTORS};
use crate::formats::{Format, PlainCopy, Postcard, RmpNamed, RmpUnnamed, Surp, SurpDedup};
use crate::workloads::Operation::{Decode, DecodeBorrowed, Encode, EncodeFresh};

pub fn add(figures: &mut Figures) {
    typed(figures);
    trees(figures);
    dedup(figures);
}

fn typed(figures: &mut Figures) {
    for dataset in STRUCTURED {
        figures.size(dataset, Surp::NAME, RmpUnnamed::NAME, 0, 1.04);
        figures.versus(dataset, Encode, Surp::NAME, RmpNamed::NAME, 0.55);
        figures.versus(dataset, Decode, Surp::NAME, RmpNamed::NAME, 0.55);
    }
    figures.versus("log", DecodeBorrowed, Surp::NAME, Postcard::NAME, 1.0);

    figures.size("mesh", Surp::NAME, RmpUnnamed::NAME, 100, 1.0);
    figures.versus("mesh", Encode, Surp::NAME, RmpUnnamed::NAME, 1.0);
    figures.versus("mesh", Decode, Surp::NAME, RmpUnnamed::NAME, 1.0);

    for dataset in VECTORS {
        figures.size(dataset, Surp::NAME, PlainCopy::NAME, 0, 1.002);
        figures.versus(dataset, Encode, Surp::NAME, RmpUnnamed::NAME, 0.5);
        figures.versus(dataset, Decode, Surp::NAME, RmpUnnamed::NAME, 0.5);
    }
    for dataset in SMALL_MESSAGES {
        figures.size(dataset, Surp::NAME, RmpNamed::NAME, 8, 1.0);
        figures.versus(dataset, EncodeFresh, Surp::NAME, RmpNamed::NAME, 1.5);
        figures.versus(dataset, Decode, Surp::NAME, RmpNamed::NAME, 0.8);
    }
}

fn trees(figures: &mut Figures) {
    for (operation, goal) in [(Encode, 1.0), (Decode, 0.9)] {
        let sides =
            DOCUMENTS.map(|dataset| Side::new(&format!("{dataset}_tree"), Surp::NAME, operation));
        figures.mean_time(
            format!("six trees: {} {operation}", Surp::NAME),
            sides,
            &[RmpNamed::NAME],
            goal,
        );
    }
    for (dataset, format, goal) in [
        ("small_objects_tree", Surp::NAME, 0.62),
        ("string_heavy_tree", Surp::NAME, 0.86),
        ("string_heavy_tree", SurpDedup::NAME, 0.37),
        ("nested_deep_tree", Surp::NAME, 0.75),
        ("binary_blobs_tree", Surp::NAME, 1.0),
        ("mixed_api_events_tree", Surp::NAME, 0.78),
        ("mixed_api_events_tree", SurpDedup::NAME, 0.72),
        ("numeric_heavy_tree", Surp::NAME, 0.47),
    ] {
        figures.size(dataset, format, RmpNamed::NAME, 0, goal);
    }
}

fn dedup(figures: &mut Figures) {
    let trees = DOCUMENTS.map(|dataset| format!("{dataset}_tree"));
    for dataset in STRUCTURED.into_iter().chain(trees.iter().map(String::as_str)) {
        figures.size(dataset, SurpDedup::NAME, Surp::NAME, 0, 1.0);
        figures.versus(dataset, Encode, SurpDedup::NAME, Surp::NAME, 3.0);
    }
}
