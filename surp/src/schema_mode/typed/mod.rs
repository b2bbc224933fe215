//! `Encode` and `Decode`, and what the derives' code calls.

pub(crate) mod convert;
pub(crate) mod describe;
pub(crate) mod embedded;
pub(crate) mod list;
pub(crate) mod optional;
pub(crate) mod packed;
pub(crate) mod record;
pub(crate) mod stage;
pub(crate) mod traits;
pub(crate) mod variant;
