//! Files of checksummed blocks.

#![cfg(feature = "std")]

mod appending;
mod crashes;
mod damage;
mod format;
mod ranges;
#[cfg(feature = "derive")]
mod schema_mode;
mod support;
mod writing;
