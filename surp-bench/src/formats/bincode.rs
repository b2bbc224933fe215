//! bincode 2, through its own derive.

use anyhow::Result;
use bincode::config::standard;
use bincode::error::EncodeError;
use bincode::{BorrowDecode, Encode};

use super::slice_buffer::SliceBuffer;
use super::{Decodes, Encodes, Format};

/// bincode in its standard configuration, which has variable-length integers.
#[derive(Default)]
pub struct Bincode(SliceBuffer);

impl Format for Bincode {
    const NAME: &'static str = "bincode";
    type Wire = [u8];
}

impl<T: Encode> Encodes<T> for Bincode {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.fill(|space| match bincode::encode_into_slice(value, space, standard()) {
            Err(EncodeError::UnexpectedEnd) => Ok(None),
            result => Ok(Some(result?)),
        })
    }
}

impl<'de, T: BorrowDecode<'de, ()>> Decodes<'de, T> for Bincode {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(bincode::borrow_decode_from_slice(wire, standard())?.0)
    }
}
