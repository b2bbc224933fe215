//! CBOR, through serde.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Decodes, Encodes, Format};

/// ciborium, which cannot borrow from its input.
pub struct Ciborium {
    output: Vec<u8>,
    scratch: Vec<u8>,
}

impl Default for Ciborium {
    fn default() -> Self {
        // The size that `ciborium::from_reader` would clear anew for each message.
        Self { output: Vec::new(), scratch: vec![0; 4096] }
    }
}

impl Format for Ciborium {
    const NAME: &'static str = "ciborium";
    type Wire = [u8];
}

impl<T: Serialize> Encodes<T> for Ciborium {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.output.clear();
        ciborium::into_writer(value, &mut self.output)?;
        Ok(&self.output)
    }
}

impl<'de, T: DeserializeOwned> Decodes<'de, T> for Ciborium {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(ciborium::de::from_reader_with_buffer(wire, &mut self.scratch)?)
    }
}
