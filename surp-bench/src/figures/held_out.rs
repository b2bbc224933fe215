//! Figures for the datasets that nobody tunes on. They have no goals, which would invite tuning.

use super::Figures;
use crate::formats::{Bitcode, Format, RmpNamed, Surp, SurpSchema};
use crate::workloads::Operation::{Decode, Encode};

const HELD_OUT: [&str; 4] = ["payload_enums", "non_ascii_text", "short_lists", "rising_ids"];

pub fn add(figures: &mut Figures) {
    for (ours, peer) in [(Surp::NAME, RmpNamed::NAME), (SurpSchema::NAME, Bitcode::NAME)] {
        for dataset in HELD_OUT {
            figures.size(dataset, ours, peer, 0, None);
            figures.versus(dataset, Encode, ours, peer, None);
            figures.versus(dataset, Decode, ours, peer, None);
        }
    }
}
