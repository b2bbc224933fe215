//! Datasets and benchmarks that compare Surp with other formats.
//!
//! | Command | What it gives |
//! |---|---|
//! | `cargo bench` | Times, throughput, sizes and allocation counts, through divan |
//! | `cargo run -p surp-bench --release -- --mode ci --output DIR` | Tables, charts and the regression gate |
//! | `cargo run -p surp-bench --release -- figures [FILTER]` | Single ratios, measured on demand |
//!
//! All three draw on one list: `workloads` pairs the [`datasets`] with the `formats` that can hold
//! them, and each pair becomes a type-erased `job` that `timing` can run. Without the default
//! feature `harness`, only the datasets are built.

pub mod datasets;

#[cfg(feature = "harness")]
mod compression;
#[cfg(feature = "harness")]
pub mod figures;
#[cfg(feature = "harness")]
pub mod formats;
#[cfg(feature = "harness")]
pub mod job;
#[cfg(feature = "harness")]
mod markdown;
#[cfg(feature = "harness")]
pub mod report;
#[cfg(feature = "harness")]
mod stats;
#[cfg(feature = "harness")]
mod timing;
#[cfg(feature = "harness")]
pub mod workloads;
