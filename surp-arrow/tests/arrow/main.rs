//! Surp files as Arrow batches, and back.

mod changes;
mod faults;
mod random;
mod ranges;
mod round_trip;
mod self_describing;
mod support;
mod types;
mod writing;
