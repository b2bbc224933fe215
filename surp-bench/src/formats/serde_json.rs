//! JSON, through serde.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Decodes, Encodes, Format};

/// serde_json, reading floats exactly. JSON has no bytes, so it writes them as arrays of numbers.
#[derive(Default)]
pub struct SerdeJson(Vec<u8>);

impl Format for SerdeJson {
    const NAME: &'static str = "serde_json";
    type Wire = [u8];
}

impl<T: Serialize> Encodes<T> for SerdeJson {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.clear();
        serde_json::to_writer(&mut self.0, value)?;
        Ok(&self.0)
    }
}

impl<'de, T: Deserialize<'de>> Decodes<'de, T> for SerdeJson {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        // Checking UTF-8 once is faster than the string-by-string check of `from_slice`.
        Ok(serde_json::from_str(str::from_utf8(wire)?)?)
    }
}
