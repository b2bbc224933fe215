//! rkyv, through its own derive, always validated.

use anyhow::Result;
use rkyv::api::high::{HighDeserializer, HighSerializer, HighValidator, to_bytes_in_with_alloc};
use rkyv::bytecheck::CheckBytes;
use rkyv::rancor::Failure;
use rkyv::ser::allocator::{Arena, ArenaHandle};
use rkyv::util::AlignedVec;
use rkyv::{Archive, Deserialize, Serialize};

use super::{Decodes, Encodes, Format};

/// rkyv with [`Failure`], the cheapest of its error types that does not panic.
#[derive(Default)]
pub struct Rkyv {
    output: AlignedVec,
    arena: Arena,
}

impl Format for Rkyv {
    const NAME: &'static str = "rkyv";
    type Wire = [u8];
}

impl<T> Encodes<T> for Rkyv
where
    T: for<'a, 'b> Serialize<HighSerializer<&'a mut AlignedVec, ArenaHandle<'b>, Failure>>,
{
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.output.clear();
        to_bytes_in_with_alloc(value, &mut self.output, self.arena.acquire())?;
        Ok(&self.output)
    }
}

impl<T: Archive> Decodes<'_, T> for Rkyv
where
    T::Archived:
        for<'a> CheckBytes<HighValidator<'a, Failure>> + Deserialize<T, HighDeserializer<Failure>>,
{
    fn decode(&mut self, wire: &[u8]) -> Result<T> {
        Ok(rkyv::from_bytes(wire)?)
    }
}
