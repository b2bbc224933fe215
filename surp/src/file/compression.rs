//! The codecs, each behind its Cargo feature.

use core::fmt::{self, Display};
use std::vec::Vec;

use crate::{Error, ErrorKind, Result};

/// How a block is compressed.
///
/// A build that lacks a codec's Cargo feature refuses to write or read it, with
/// [`MissingFeature`](ErrorKind::MissingFeature).
///
/// ```
/// use surp::file::{Compression, Config, Writer};
///
/// let writer = Writer::new(Vec::new(), Config::new().compression(Compression::Lz4));
/// assert_eq!(writer.is_ok(), cfg!(feature = "lz4"));
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Stored plain.
    #[default]
    None,
    /// The faster codec. Needs the feature `lz4`.
    Lz4,
    /// The stronger codec. Needs the feature `zstd`, which builds C code.
    Zstd,
}

impl Display for Compression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
        })
    }
}

pub(super) struct Codec {
    /// Replaces what the `Vec` holds.
    pub(super) compress: fn(&[u8], &mut Vec<u8>) -> Option<()>,
    /// Also takes the length that the content claims, and an empty `Vec` with just that capacity.
    pub(super) decompress: fn(&[u8], usize, &mut Vec<u8>) -> Option<()>,
}

impl Compression {
    /// In the order of their numbers in a block's header, which are also their discriminants.
    pub(super) const BY_NUMBER: [Self; 3] = [Self::None, Self::Lz4, Self::Zstd];

    pub(super) fn codec(self) -> Result<Option<Codec>> {
        let codec = match self {
            Self::None => return Ok(None),
            Self::Lz4 => LZ4,
            Self::Zstd => ZSTD,
        };
        codec.map(Some).ok_or_else(|| {
            let message = format_args!("{self} compression needs surp's Cargo feature `{self}`");
            Error::new(ErrorKind::MissingFeature, message)
        })
    }
}

#[cfg(not(feature = "lz4"))]
const LZ4: Option<Codec> = None;
#[cfg(feature = "lz4")]
const LZ4: Option<Codec> = Some(Codec {
    compress: |content, packed| {
        packed.resize(lz4_flex::block::get_maximum_output_size(content.len()), 0);
        lz4_flex::block::compress_into(content, packed).ok().map(|len| packed.truncate(len))
    },
    decompress: |packed, len, content| {
        // No lz4 data grows more than this, so a false length touches no memory.
        const MAX_RATIO: usize = 255;
        if len / MAX_RATIO > packed.len() {
            return None;
        }
        content.resize(len, 0);
        lz4_flex::block::decompress_into(packed, content).ok().map(|len| content.truncate(len))
    },
});

#[cfg(not(feature = "zstd"))]
const ZSTD: Option<Codec> = None;
#[cfg(feature = "zstd")]
const ZSTD: Option<Codec> = Some(Codec {
    compress: |content, packed| {
        packed.clear();
        packed.reserve(zstd::zstd_safe::compress_bound(content.len()));
        zstd::zstd_safe::compress(packed, content, zstd::DEFAULT_COMPRESSION_LEVEL).ok().map(drop)
    },
    decompress: |packed, _, content| {
        // Left to itself, zstd would go on into further frames.
        if zstd::zstd_safe::find_frame_compressed_size(packed) != Ok(packed.len()) {
            return None;
        }
        // zstd fills spare capacity and stops at its end, so a false length touches no memory.
        zstd::zstd_safe::decompress(content, packed).ok().map(drop)
    },
});
