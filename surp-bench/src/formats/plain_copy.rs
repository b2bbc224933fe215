//! No format at all: the floor for data that is nothing but fixed-width numbers.

use anyhow::Result;
use bytemuck::Pod;
use rkyv::util::AlignedVec;

use super::{Decodes, Encodes, Format};
use crate::datasets::mesh::PackedMesh;

/// Copies a vector's memory to a reused buffer, and back to a new vector.
#[derive(Default)]
pub struct PlainCopy(AlignedVec);

impl Format for PlainCopy {
    const NAME: &'static str = "plain-copy";
    type Wire = [u8];
}

impl<T: Pod> Encodes<Vec<T>> for PlainCopy {
    fn encode(&mut self, items: &Vec<T>) -> Result<&[u8]> {
        self.0.clear();
        self.0.extend_from_slice(bytemuck::cast_slice(items));
        Ok(&self.0)
    }
}

impl<T: Pod> Decodes<'_, Vec<T>> for PlainCopy {
    fn decode(&mut self, wire: &[u8]) -> Result<Vec<T>> {
        Ok(bytemuck::cast_slice(wire).to_vec())
    }
}

impl Encodes<PackedMesh> for PlainCopy {
    fn encode(&mut self, mesh: &PackedMesh) -> Result<&[u8]> {
        self.encode(&mesh.triangles)
    }
}

impl Decodes<'_, PackedMesh> for PlainCopy {
    fn decode(&mut self, wire: &[u8]) -> Result<PackedMesh> {
        Ok(PackedMesh { triangles: self.decode(wire)? })
    }
}
