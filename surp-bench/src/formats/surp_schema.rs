//! Surp's schema mode, through its own derive.

use anyhow::Result;
use surp::{Decode, Encode, Options};

use super::{Decodes, Encodes, Format, Refills};

/// Schema mode with the default options.
pub type SurpSchema = SchemaMode<false>;
/// Schema mode, storing repeated strings once.
pub type SurpSchemaDedup = SchemaMode<true>;
/// Schema mode with the default options, for the twin of a type that has ids.
pub type SurpSchemaIds = SchemaMode<false, true>;

/// Schema mode, with or without `dedup`. `IDS` changes only its name.
#[derive(Default)]
pub struct SchemaMode<const DEDUP: bool, const IDS: bool = false>(Vec<u8>);

impl<const DEDUP: bool, const IDS: bool> Format for SchemaMode<DEDUP, IDS> {
    const NAME: &'static str = match (DEDUP, IDS) {
        (true, _) => "surp-schema+dedup",
        (_, true) => "surp-schema+ids",
        _ => "surp-schema",
    };
    type Wire = [u8];
}

impl<T: Encode, const DEDUP: bool, const IDS: bool> Encodes<T> for SchemaMode<DEDUP, IDS> {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.clear();
        Options::new().dedup(DEDUP).encode_into(value, &mut self.0)?;
        Ok(&self.0)
    }
}

impl<'de, T: Decode<'de>, const DEDUP: bool, const IDS: bool> Decodes<'de, T>
    for SchemaMode<DEDUP, IDS>
{
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(surp::decode(wire)?)
    }
}

impl<T: Encode + for<'de> Decode<'de>> Refills<T> for SurpSchema {
    fn refill(&mut self, wire: &[u8], value: &mut T) -> Result<()> {
        Ok(surp::decode_into(wire, value)?)
    }
}
