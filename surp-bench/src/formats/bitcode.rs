//! bitcode, through its own derive.

use anyhow::Result;
use bitcode::{Buffer, Decode, Encode};

use super::{Decodes, Encodes, Format, Refills};

/// bitcode, which reuses scratch space for decoding as well as for encoding.
#[derive(Default)]
pub struct Bitcode(Buffer);

impl Format for Bitcode {
    const NAME: &'static str = "bitcode";
    type Wire = [u8];
}

impl<T: Encode> Encodes<T> for Bitcode {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        Ok(self.0.encode(value))
    }
}

impl<'de, T: Decode<'de>> Decodes<'de, T> for Bitcode {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(self.0.decode(wire)?)
    }
}

/// Only the scratch can be reused.
impl<T: Encode + for<'de> Decode<'de>> Refills<T> for Bitcode {
    fn refill(&mut self, wire: &[u8], value: &mut T) -> Result<()> {
        *value = self.0.decode(wire)?;
        Ok(())
    }
}
