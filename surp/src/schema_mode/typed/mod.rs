//! `Encode` and `Decode`: what the derives' code calls, and the impls for other crates' types.

// This comes first, for the macros that it defines.
#[macro_use]
mod types;

pub(crate) mod adapter;
pub(crate) mod convert;
pub(crate) mod describe;
pub(crate) mod embedded;
mod list;
mod optional;
pub(crate) mod packed;
pub(crate) mod record;
pub(crate) mod stage;
pub(crate) mod traits;
pub(crate) mod variant;
