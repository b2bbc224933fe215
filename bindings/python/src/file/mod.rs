//! Files of records.

mod blocks;
mod exclusive;
mod reader;
mod schemas;
mod writer;

pub(crate) use self::reader::{Reader, read};
pub(crate) use self::writer::{Writer, codec};

/// The default of `surp::file::Config`.
const MAX_BLOCK_SIZE: usize = 256 << 20;
