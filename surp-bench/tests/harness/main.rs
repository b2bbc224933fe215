//! Tests of the harness from outside, in one binary so that the formats are linked once.

mod cases;
mod command;
mod pins;
mod published_sizes;
