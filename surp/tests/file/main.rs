//! Files of checksummed blocks.

#![cfg(feature = "std")]

mod appending;
#[cfg(feature = "derive")]
mod changed_types;
mod crashes;
mod damage;
mod following;
mod format;
mod interference;
mod live;
mod memory;
mod metadata;
#[cfg(feature = "derive")]
mod misfits;
#[cfg(feature = "derive")]
mod moved_ids;
mod positions;
mod ranges;
mod replacing;
mod saves;
#[cfg(feature = "derive")]
mod schema_mode;
mod sources;
mod support;
#[cfg(feature = "tokio")]
mod tokio_io;
mod writing;
