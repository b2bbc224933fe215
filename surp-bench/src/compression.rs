//! Sizes after general-purpose compression, each at its default level.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

/// The size of `message` after zlib.
pub fn zlib_size(message: &[u8]) -> io::Result<usize> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(message)?;
    Ok(encoder.finish()?.len())
}

/// The size of `message` after zstd.
pub fn zstd_size(message: &[u8]) -> io::Result<usize> {
    Ok(zstd::bulk::compress(message, zstd::DEFAULT_COMPRESSION_LEVEL)?.len())
}
