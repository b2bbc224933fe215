//! Reads the files in `conformance/golden`, which hold format version 1 for good.
//!
//! A failure here means that stored data has changed its meaning. Mend the reader, never a file or
//! an expected value. Nothing here writes Surp, since a release may choose other bytes.

#![cfg(all(feature = "derive", feature = "std"))]

mod attributes;
mod checked;
mod files;
mod foreign;
mod forms;
mod notation;
mod partial;
mod scan;
mod schema_types;
mod schemas;
mod serde_types;
mod shop;
mod support;
mod values;
