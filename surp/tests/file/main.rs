//! Files of checksummed blocks.

#![cfg(feature = "std")]

mod appending;
mod crashes;
mod damage;
mod format;
mod live;
mod ranges;
#[cfg(feature = "derive")]
mod schema_mode;
mod sources;
mod support;
mod writing;
