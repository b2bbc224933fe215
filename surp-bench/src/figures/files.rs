//! Goals for what a file's blocks and checksums add to a bare message.

use super::Figures;
use crate::formats::{Format, Surp, SurpFile, SurpSchema, SurpSchemaFile};
use crate::workloads::Operation::RoundTrip;

pub fn add(figures: &mut Figures) {
    for (file, bare) in [(SurpFile::NAME, Surp::NAME), (SurpSchemaFile::NAME, SurpSchema::NAME)] {
        figures.size("log", file, bare, 0, 1.01);
        figures.versus("log", RoundTrip, file, bare, 1.25);
    }
}
