//! wincode, through its own derive.

use anyhow::Result;
use wincode::config::{self, Configuration, PREALLOCATION_SIZE_LIMIT_DISABLED};
use wincode::{SchemaRead, SchemaWrite, WriteError};

use super::slice_buffer::SliceBuffer;
use super::{Decodes, Encodes, Format};

/// The default limit of 4 MiB for one list would refuse the larger datasets.
type Config = Configuration<true, PREALLOCATION_SIZE_LIMIT_DISABLED>;
const CONFIG: Config = Configuration::default().disable_preallocation_size_limit();

/// wincode in its default layout, which has fixed-width integers.
#[derive(Default)]
pub struct Wincode(SliceBuffer);

impl Format for Wincode {
    const NAME: &'static str = "wincode";
    type Wire = [u8];
}

impl<T: SchemaWrite<Config, Src = T>> Encodes<T> for Wincode {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.fill(|mut space| {
            let capacity = space.len();
            match config::serialize_into(&mut space, value, CONFIG) {
                Ok(()) => Ok(Some(capacity - space.len())),
                Err(WriteError::Io(_)) => Ok(None),
                Err(error) => Err(error.into()),
            }
        })
    }
}

impl<'de, T: SchemaRead<'de, Config, Dst = T>> Decodes<'de, T> for Wincode {
    fn decode(&mut self, wire: &'de [u8]) -> Result<T> {
        Ok(config::deserialize(wire, CONFIG)?)
    }
}
