//! Gives schema-mode records the names of their fields.

use std::path::Path;

use anyhow::{Result, bail};
use surp::ValueRef;

use crate::limits::Limits;
use crate::source::Chunk;

#[derive(Default)]
pub struct Names {}

impl Names {
    pub fn new(_: Option<&Path>, _: Limits) -> Result<Self> {
        Ok(Self {})
    }

    pub fn decode(&mut self, _: &Chunk<'_>) -> Result<Vec<ValueRef<'_>>> {
        bail!("this input is in schema mode")
    }
}
