//! Files of checksummed blocks.

#![cfg(feature = "std")]

mod appending;
mod crashes;
mod damage;
mod format;
mod live;
#[cfg(feature = "derive")]
mod moved_ids;
mod ranges;
#[cfg(feature = "derive")]
mod schema_mode;
mod sources;
mod support;
mod writing;
