//! Standard and other crates' types in schema mode, and adapters for the rest.

#![cfg(all(feature = "derive", feature = "std"))]

mod adapters;
mod borrowing_adapters;
mod foreign;
mod golden;
mod shared;
mod standard;
mod support;
mod times;
