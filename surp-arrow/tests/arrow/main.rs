//! Surp files as Arrow batches, and back.

mod changes;
mod faults;
mod ranges;
mod self_describing;
mod support;
mod types;
mod writing;
