//! Surp's self-describing mode, through serde.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use surp::{Options, Serializer};

use super::{Decodes, Encodes, Format};

/// Self-describing mode with the default options.
pub type Surp = SelfDescribing<false>;
/// Self-describing mode, storing repeated strings once.
pub type SurpDedup = SelfDescribing<true>;

/// Self-describing mode, with or without `dedup`.
pub struct SelfDescribing<const DEDUP: bool>(Serializer);

impl<const DEDUP: bool> Default for SelfDescribing<DEDUP> {
    fn default() -> Self {
        Self(Options::new().dedup(DEDUP).serializer())
    }
}

impl<const DEDUP: bool> Format for SelfDescribing<DEDUP> {
    const NAME: &'static str = if DEDUP { "surp+dedup" } else { "surp" };
    type Wire = [u8];
}

impl<T: Serialize, const DEDUP: bool> Encodes<T> for SelfDescribing<DEDUP> {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        value.serialize(&mut self.0)?;
        Ok(self.0.finish()?)
    }
}

impl<'de, T: Deserialize<'de>, const DEDUP: bool> Decodes<'de, T> for SelfDescribing<DEDUP> {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(surp::from_slice(wire)?)
    }
}
