//! The log as the records of an uncompressed Surp file in memory.

use anyhow::Result;
use surp::file::{Config, Reader, SchemaWriter, Writer};

use super::{Decodes, Encodes, Format};
use crate::datasets::log::Logs;

/// A self-describing file.
pub type SurpFile = InFile<false>;
/// A schema-mode file.
pub type SurpSchemaFile = InFile<true>;

/// A file of checksummed blocks, in either mode.
#[derive(Default)]
pub struct InFile<const SCHEMA_MODE: bool>(Vec<u8>);

impl<const SCHEMA_MODE: bool> Format for InFile<SCHEMA_MODE> {
    const NAME: &'static str = if SCHEMA_MODE { "surp-schema-file" } else { "surp-file" };
    type Wire = [u8];
}

impl<const SCHEMA_MODE: bool> Encodes<Logs> for InFile<SCHEMA_MODE> {
    fn encode(&mut self, value: &Logs) -> Result<&[u8]> {
        self.0.clear();
        if SCHEMA_MODE {
            let mut writer = SchemaWriter::new(&mut self.0, Config::new())?;
            writer.write_slice(&value.logs)?;
            writer.finish()?;
        } else {
            let mut writer = Writer::new(&mut self.0, Config::new())?;
            value.logs.iter().try_for_each(|log| writer.write(log))?;
            writer.finish()?;
        }
        Ok(&self.0)
    }
}

impl<const SCHEMA_MODE: bool> Decodes<'_, Logs> for InFile<SCHEMA_MODE> {
    fn decode(&mut self, wire: &[u8]) -> Result<Logs> {
        let reader = Reader::new(wire, Config::new());
        let records = if SCHEMA_MODE { reader.decode() } else { reader.deserialize() };
        Ok(Logs { logs: records.collect::<surp::Result<_>>()? })
    }
}
