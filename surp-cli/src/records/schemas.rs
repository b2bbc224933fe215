//! Finds the schema that names the fields of a batch.

use std::path::PathBuf;

use anyhow::{Context, Result};
use surp::Schema;

use super::Decoder;
use crate::limits::Limits;
use crate::schema_file::load_schema;
use crate::source::Batch;

#[derive(clap::Args)]
pub struct SchemaOption {
    /// Take the names for schema-mode data from this schema text or Surp file
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
}

impl SchemaOption {
    pub fn schemas(&self, limits: Limits) -> Result<Schemas> {
        let given = self.schema.as_deref().map(|path| load_schema(path, limits)).transpose()?;
        Ok(Schemas { given, stored: None })
    }

    pub fn decoder(&self, limits: Limits) -> Result<Decoder> {
        Ok(Decoder { schemas: self.schemas(limits)?, ..Decoder::new(limits) })
    }
}

#[derive(Default)]
pub struct Schemas {
    /// The user's schema, which overrides a file's own.
    given: Option<Schema>,
    /// The last schema in the file, with its text.
    stored: Option<(String, Schema)>,
}

impl Schemas {
    pub fn of(&mut self, batch: &Batch<'_>) -> Result<Option<&Schema>> {
        let (None, Some(text)) = (&self.given, batch.schema_text()) else {
            return Ok(self.given.as_ref());
        };
        if self.stored.is_none() || self.changes_at(batch) {
            self.stored = Some((text.into(), text.parse().context("in the file's schema")?));
        }
        Ok(self.stored.as_ref().map(|(_, schema)| schema))
    }

    /// Whether `batch` takes its names from another schema than the batches before it.
    pub fn changes_at(&self, batch: &Batch<'_>) -> bool {
        self.stored
            .as_ref()
            .zip(batch.schema_text())
            .is_some_and(|((known, _), text)| known != text)
    }
}
