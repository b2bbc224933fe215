//! Turns a block's payload back into its content.

use std::vec::Vec;

use super::frames::Frame;
use super::header::ESCAPED;
use super::{Compression, mark};
use crate::{Error, ErrorKind, Result};

/// The buffers for a payload that is not stored as it is.
#[derive(Default)]
pub(super) struct Unpacker {
    unescaped: Vec<u8>,
    decompressed: Vec<u8>,
}

impl Unpacker {
    pub(super) fn unpack(&mut self, frame: Frame, stored: &[u8]) -> Result<Compression> {
        let mut payload = stored;
        let malformed =
            || Error::new(ErrorKind::Malformed, "a block's content is not as its header says");
        let compression = Compression::from_number(frame.header.codec)?;
        let content_len = frame.header.content_len as usize;
        if frame.header.flags & ESCAPED != 0 {
            payload = mark::unescape(payload, &mut self.unescaped).ok_or_else(malformed)?;
        }
        if let Some(codec) = compression.codec()? {
            (codec.decompress)(payload, content_len, &mut self.decompressed)
                .ok_or_else(malformed)?;
            payload = &self.decompressed;
        }
        if payload.len() == content_len { Ok(compression) } else { Err(malformed()) }
    }

    /// What [`unpack`](Self::unpack) made of `payload`.
    pub(super) fn content<'a>(&'a self, frame: Frame, payload: &'a [u8]) -> &'a [u8] {
        if frame.header.codec != Compression::None.number() {
            &self.decompressed
        } else if frame.header.flags & ESCAPED != 0 {
            &self.unescaped
        } else {
            payload
        }
    }
}
