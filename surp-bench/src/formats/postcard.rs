//! postcard, through serde.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::slice_buffer::SliceBuffer;
use super::{Decodes, Encodes, Format, Refills};

/// postcard.
#[derive(Default)]
pub struct Postcard(SliceBuffer);

impl Format for Postcard {
    const NAME: &'static str = "postcard";
    type Wire = [u8];
}

impl<T: Serialize> Encodes<T> for Postcard {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.fill(|space| match postcard::to_slice(value, space) {
            Err(postcard::Error::SerializeBufferFull) => Ok(None),
            result => Ok(Some(result?.len())),
        })
    }
}

impl<'de, T: Deserialize<'de>> Decodes<'de, T> for Postcard {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(postcard::from_bytes(wire)?)
    }
}

/// Through a hidden method of serde, which its derive fills in under `deserialize_in_place`.
impl<T: Serialize + for<'de> Deserialize<'de>> Refills<T> for Postcard {
    fn refill(&mut self, wire: &[u8], value: &mut T) -> Result<()> {
        Ok(T::deserialize_in_place(&mut postcard::Deserializer::from_bytes(wire), value)?)
    }
}
