//! Goals for how time grows with the number of records.

use super::{Figures, STRUCTURED, Side};
use crate::formats::{Format, Surp, SurpSchema};
use crate::workloads::Operation::{self, Decode, Encode};

/// The most that time or memory may grow at ten times the records.
pub const GROWTH_GOAL: f64 = 12.0;

/// The cases whose growth is measured.
pub fn sides(operations: [Operation; 2]) -> Vec<Side> {
    let mut sides = Vec::new();
    for format in [Surp::NAME, SurpSchema::NAME] {
        for dataset in STRUCTURED {
            sides.extend(operations.map(|operation| Side::new(dataset, format, operation)));
        }
    }
    sides
}

pub fn add(figures: &mut Figures) {
    for side in sides([Encode, Decode]) {
        figures.add(
            format!("{side} time, scaling to ten times the records"),
            GROWTH_GOAL,
            move |lab| lab.time(&side.tenfold(), std::slice::from_ref(&side)),
        );
    }
}
