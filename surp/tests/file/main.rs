//! Files of checksummed blocks.

#![cfg(feature = "file")]

mod appending;
mod changed_types;
mod crashes;
mod damage;
mod following;
mod format;
mod interference;
mod live;
mod memory;
mod metadata;
mod misfits;
mod moved_ids;
mod positions;
mod ranges;
mod replacing;
mod rotation;
mod saves;
mod schema_mode;
mod sources;
mod support;
#[cfg(feature = "tokio")]
mod tokio_io;
mod waiting;
mod writing;
