//! Goals for schema mode.

use super::{DOCUMENTS, Figures, Reading, SMALL_MESSAGES, STRUCTURED, Side, VECTORS};
use crate::compression::zstd_size;
use crate::formats::{Bitcode, Format, PlainCopy, Postcard, Prost, SurpSchema, SurpSchemaDedup};
use crate::workloads::Operation::{Decode, DecodeBorrowed, DecodeEvolved, Encode};

const OURS: &str = SurpSchema::NAME;

pub fn add(figures: &mut Figures) {
    structured(figures);
    documents(figures);
    plain_numbers(figures);
    small_messages(figures);
    dedup(figures);
}

fn structured(figures: &mut Figures) {
    for dataset in STRUCTURED {
        figures.size(dataset, OURS, Bitcode::NAME, 0, 1.0);
        figures.add(format!("{dataset}: {OURS} size after zstd ÷ bitcode"), 1.05, move |lab| {
            let (ours, theirs) =
                (lab.message(dataset, OURS)?, lab.message(dataset, Bitcode::NAME)?);
            Ok(Reading::bytes(zstd_size(&ours)?, zstd_size(&theirs)?))
        });
        figures.versus(dataset, Encode, OURS, Bitcode::NAME, 1.0);
        figures.versus(dataset, Decode, OURS, Bitcode::NAME, 1.0);
    }
    let both_ways = |dataset| [Encode, Decode].map(|operation| Side::new(dataset, OURS, operation));
    let sides = STRUCTURED.into_iter().flat_map(both_ways);
    figures.mean_time(
        format!("three structured: {OURS} encode and decode"),
        sides,
        &[Bitcode::NAME],
        0.9,
    );

    figures.versus("log", DecodeBorrowed, OURS, Bitcode::NAME, 1.25);
    figures.time(Side::new("log", OURS, DecodeEvolved), Side::new("log", OURS, Decode), 1.1);
}

fn documents(figures: &mut Figures) {
    for dataset in DOCUMENTS {
        figures.size(dataset, OURS, Postcard::NAME, 0, 1.001);
    }
    for (operation, goal) in [(Encode, 0.6), (Decode, 0.85)] {
        let sides = DOCUMENTS.map(|dataset| Side::new(dataset, OURS, operation));
        figures.mean_time(format!("six typed: {OURS} {operation}"), sides, &[Postcard::NAME], goal);
    }
}

fn plain_numbers(figures: &mut Figures) {
    for dataset in ["mesh_packed"].into_iter().chain(VECTORS) {
        figures.size(dataset, OURS, PlainCopy::NAME, 32, 1.0);
        figures.versus(dataset, Encode, OURS, PlainCopy::NAME, 1.15);
        figures.versus(dataset, Decode, OURS, PlainCopy::NAME, 1.15);
    }
}

fn small_messages(figures: &mut Figures) {
    for dataset in SMALL_MESSAGES {
        figures.size(dataset, OURS, Prost::NAME, 4, 1.0);
    }
    for (operation, goal) in [(Encode, 0.8), (Decode, 0.9)] {
        let sides = SMALL_MESSAGES.map(|dataset| Side::new(dataset, OURS, operation));
        figures.mean_time(
            format!("small messages: {OURS} {operation}"),
            sides,
            &[Postcard::NAME, Bitcode::NAME],
            goal,
        );
    }
}

fn dedup(figures: &mut Figures) {
    figures.size("minecraft_savedata", SurpSchemaDedup::NAME, Bitcode::NAME, 0, 0.7);
    for dataset in STRUCTURED {
        figures.size(dataset, SurpSchemaDedup::NAME, OURS, 0, 1.0);
        figures.versus(dataset, Encode, SurpSchemaDedup::NAME, OURS, None);
    }
}
