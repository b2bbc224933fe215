//! MessagePack, through serde.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Decodes, Encodes, Format};

/// rmp-serde writing structs as maps, so that types may change.
pub type RmpNamed = Rmp<true>;
/// rmp-serde writing structs as arrays, which is its default.
pub type RmpUnnamed = Rmp<false>;

/// rmp-serde, with or without the names of fields.
#[derive(Default)]
pub struct Rmp<const NAMED: bool>(Vec<u8>);

impl<const NAMED: bool> Format for Rmp<NAMED> {
    const NAME: &'static str = if NAMED { "rmp-serde-named" } else { "rmp-serde" };
    type Wire = [u8];
}

impl<T: Serialize, const NAMED: bool> Encodes<T> for Rmp<NAMED> {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.clear();
        if NAMED {
            rmp_serde::encode::write_named(&mut self.0, value)?;
        } else {
            rmp_serde::encode::write(&mut self.0, value)?;
        }
        Ok(&self.0)
    }
}

impl<'de, T: Deserialize<'de>, const NAMED: bool> Decodes<'de, T> for Rmp<NAMED> {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(rmp_serde::from_slice(wire)?)
    }
}
