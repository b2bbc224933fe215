//! Schema mode without a Rust type: rows that are taken out of one column to go into another, and
//! what is built on them.

#[cfg(feature = "std")]
mod locks;
pub(crate) mod rows;
#[cfg(target_has_atomic = "ptr")]
pub(crate) mod unknown;
#[cfg(feature = "schema")]
pub(crate) mod values;
mod walk;
