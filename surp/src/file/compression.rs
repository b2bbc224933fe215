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
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
        })
    }
}

pub(super) struct Codec {
    /// Replaces what the `Vec` holds. After a failure, as for want of memory, the block is stored plain.
    pub(super) compress: fn(&[u8], &mut Vec<u8>) -> Option<()>,
    /// Also takes the length that the content claims, and an empty `Vec` with just that capacity.
    /// It says whether the data was valid.
    pub(super) decompress: fn(&[u8], usize, &mut Vec<u8>) -> Result<bool>,
}

impl Compression {
    /// In the order of their numbers in a block's header, which are also their discriminants.
    pub(super) const BY_NUMBER: [Self; 3] = [Self::None, Self::Lz4, Self::Zstd];

    #[inline]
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
        let bound = lz4_flex::block::get_maximum_output_size(content.len());
        packed.try_reserve(bound.saturating_sub(packed.len())).ok()?;
        packed.resize(bound, 0);
        lz4_flex::block::compress_into(content, packed).ok().map(|len| packed.truncate(len))
    },
    decompress: |packed, len, content| {
        // No lz4 data grows more than this, so a false length touches no memory.
        const MAX_RATIO: usize = 255;
        if len / MAX_RATIO > packed.len() {
            return Ok(false);
        }
        content.resize(len, 0);
        Ok(lz4_flex::block::decompress_into(packed, content)
            .map(|len| content.truncate(len))
            .is_ok())
    },
});

#[cfg(not(feature = "zstd"))]
const ZSTD: Option<Codec> = None;
#[cfg(feature = "zstd")]
const ZSTD: Option<Codec> = Some(Codec {
    compress: |content, packed| {
        packed.clear();
        packed.try_reserve(zstd::zstd_safe::compress_bound(content.len())).ok()?;
        zstd::zstd_safe::compress(packed, content, zstd::DEFAULT_COMPRESSION_LEVEL).ok().map(drop)
    },
    decompress: |packed, _, content| {
        use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_memory_allocation;

        // Left to itself, zstd would go on into further frames.
        if zstd::zstd_safe::find_frame_compressed_size(packed) != Ok(packed.len()) {
            return Ok(false);
        }
        // zstd fills spare capacity and stops at its end, so a false length touches no memory.
        match zstd::zstd_safe::decompress(content, packed) {
            // zstd returns the negative of an error's number.
            Err(code) if code.wrapping_neg() == ZSTD_error_memory_allocation as usize => {
                Err(Error::new(ErrorKind::MemoryLimit, zstd::zstd_safe::get_error_name(code)))
            }
            outcome => Ok(outcome.is_ok()),
        }
    },
});
