//! Turns a block's payload back into its content.

use std::vec::Vec;

use crate::file::compression::Compression;
use crate::file::header::{ESCAPED, Frame};
use crate::file::mark;
use crate::{Error, ErrorKind, Result};

/// The buffers for a payload that is not stored as it is.
#[derive(Default)]
pub(super) struct Unpacker {
    unescaped: Vec<u8>,
    decompressed: Vec<u8>,
}

impl Unpacker {
    #[inline]
    pub(super) fn unpack(&mut self, frame: Frame, stored: &[u8]) -> Result<Compression> {
        let mut payload = stored;
        let malformed =
            || Error::new(ErrorKind::Malformed, "a block's content is not as its header says");
        let compression = frame.header.compression()?;
        let content_len = frame.header.content_len as usize;
        if frame.header.flags & ESCAPED != 0 {
            let room = room_for(payload.len(), &mut self.unescaped)?;
            payload = mark::unescape(payload, room).ok_or_else(malformed)?;
        }
        if let Some(codec) = compression.codec()? {
            let room = room_for(content_len, &mut self.decompressed)?;
            if !(codec.decompress)(payload, content_len, room)? {
                return Err(malformed());
            }
            payload = &self.decompressed;
        }
        if payload.len() == content_len { Ok(compression) } else { Err(malformed()) }
    }

    /// What [`unpack`](Self::unpack) made of `payload`.
    #[inline]
    pub(super) fn content<'a>(&'a self, frame: Frame, payload: &'a [u8]) -> &'a [u8] {
        if frame.header.codec != Compression::None as u8 {
            &self.decompressed
        } else if frame.header.flags & ESCAPED != 0 {
            &self.unescaped
        } else {
            payload
        }
    }
}

/// Empties `buffer`, and gives it a capacity of `len`.
#[inline]
fn room_for(len: usize, buffer: &mut Vec<u8>) -> Result<&mut Vec<u8>> {
    buffer.clear();
    buffer.shrink_to(len);
    buffer.try_reserve_exact(len).map_err(Error::out_of_memory)?;
    Ok(buffer)
}
