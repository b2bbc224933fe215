//! Finds the schema that names the fields of a batch.

use std::io::Seek;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use surp::Schema;
use surp::file::Reader;
use surp::schema::Renamer;

use super::Decoder;
use crate::input::Input;
use crate::limits::Limits;
use crate::schema_file::load_schema;
use crate::source::Batch;

#[derive(clap::Args)]
pub struct SchemaOption {
    /// Take the names for schema-mode data from this schema text or Surp file
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Use that schema even where it gives a name another place than the file does
    #[arg(long, requires = "schema")]
    no_check_ids: bool,
}

impl SchemaOption {
    /// `limits` with what this option adds to them.
    pub fn limits(&self, limits: Limits) -> Limits {
        limits.by_ids_alone(self.no_check_ids)
    }

    pub fn schemas(&self, limits: Limits) -> Result<Schemas> {
        let given = self.schema.as_deref().map(|path| load_schema(path, limits)).transpose()?;
        Ok(Schemas { given, goes_by_ids: self.no_check_ids, ..Schemas::default() })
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
    goes_by_ids: bool,
    renamer: Option<Renamer>,
}

impl Schemas {
    /// From here on a member has the name that the file gave it last. A pipe cannot be read ahead,
    /// so there it keeps its first name.
    pub fn follow_renames(&mut self, input: &mut Input<'_>, limits: Limits) -> Result<()> {
        self.stored = None;
        let renamer = self.renamer.insert(Renamer::new());
        if self.given.is_none() && input.can_seek() {
            // What is wrong with the input is reported when its records are read.
            let texts = Reader::schemas(&mut *input, limits.config()).unwrap_or_default();
            for schema in texts.iter().rev().filter_map(|text| text.parse().ok()) {
                renamer.rename(&schema)?;
            }
            input.rewind()?;
        }
        Ok(())
    }

    pub fn of(&mut self, batch: &Batch<'_>) -> Result<Option<&Schema>> {
        let Some(text) = batch.schema_text().filter(|_| !self.goes_by_ids) else {
            return Ok(self.given.as_ref());
        };
        if self.stored.as_ref().is_none_or(|(known, _)| known != text) {
            let mut stored: Schema = match (text.parse(), &self.given) {
                (Err(_), Some(_)) => return Ok(self.given.as_ref()),
                (parsed, _) => parsed.context("in the file's schema")?,
            };
            if let Some(moved) = self.given.as_ref().and_then(|given| stored.moved_id(given)) {
                bail!("in that schema, {moved}; --no-check-ids goes by ids alone");
            }
            if let Some(renamer) = &mut self.renamer {
                stored = renamer.rename(&stored)?;
            }
            self.stored = Some((text.into(), stored));
        }
        Ok(self.given.as_ref().or(self.stored.as_ref().map(|(_, schema)| schema)))
    }

    /// Whether `batch` takes its names from another schema than the batches before it.
    pub fn changes_at(&self, batch: &Batch<'_>) -> bool {
        let texts = self.stored.as_ref().zip(batch.schema_text());
        self.given.is_none() && texts.is_some_and(|((known, _), text)| known != text)
    }
}
