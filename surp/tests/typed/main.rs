//! Schema mode, through its public names.

#![cfg(all(feature = "derive", feature = "std"))]
// Generated code must not warn, even under lints that are off by default.
#![warn(unused_lifetimes, unused_qualifications)]

#[macro_use]
mod support;

mod attributes;
mod borrowing;
mod dedup;
mod derive;
mod errors;
mod evolution;
mod failure;
mod floats;
mod functions;
mod limits;
mod properties;
mod reuse;
mod types;
mod wire;
