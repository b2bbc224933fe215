//! Gives schema-mode records the names of their fields, where a schema is known.

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use surp::file::Reader;
use surp::{Mode, Options, Schema, Value, ValueRef};

use crate::limits::Limits;
use crate::source::Batch;
use crate::{input, source};

#[derive(clap::Args)]
pub struct SchemaOption {
    /// Take the names for schema-mode data from this schema text or Surp file
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
}

impl SchemaOption {
    pub fn names(&self, limits: Limits) -> Result<Names> {
        let given = self.schema.as_deref().map(|path| load_schema(path, limits)).transpose()?;
        Ok(Names { given, ..Names::new(limits) })
    }
}

pub struct Names {
    options: Options,
    /// The user's schema, which overrides a file's own.
    given: Option<Schema>,
    /// The last schema in the file, with its text.
    stored: Option<(String, Schema)>,
    /// The last records as a self-describing message, so that every verb needs one kind of tree.
    message: Vec<u8>,
}

impl Names {
    pub fn new(limits: Limits) -> Self {
        Self { options: limits.options(), given: None, stored: None, message: Vec::new() }
    }

    pub fn decode<'a>(&'a mut self, batch: &Batch<'a>) -> Result<Vec<ValueRef<'a>>> {
        let is_self_describing = Mode::of(batch.message())? == Mode::SelfDescribing;
        let records = match batch {
            Batch::Block(block) if is_self_describing => return Ok(block.deserialize()?),
            Batch::Bare { message, .. } if is_self_describing => {
                return Ok(vec![self.options.from_slice(message)?]);
            }
            Batch::Bare { message, .. } => vec![match &self.given {
                Some(schema) => self.options.decode_with_schema(schema, message)?,
                None => self.options.decode(message)?,
            }],
            Batch::Block(block) => match self.schema_for(block.schema_text())? {
                Some(schema) => block.decode_with_schema(schema)?,
                None => block.decode::<Value>()?,
            },
        };
        self.message = self.options.to_vec(&records)?;
        drop(records);
        Ok(self.options.from_slice(&self.message)?)
    }

    fn schema_for(&mut self, stored_text: Option<&str>) -> Result<Option<&Schema>> {
        let (None, Some(text)) = (&self.given, stored_text) else { return Ok(self.given.as_ref()) };
        if self.stored.as_ref().is_none_or(|(known, _)| known != text) {
            self.stored = Some((text.into(), text.parse().context("in the file's schema")?));
        }
        Ok(self.stored.as_ref().map(|(_, schema)| schema))
    }
}

/// Reads a schema's text form, or the last schema in a Surp file.
pub fn load_schema(path: &Path, limits: Limits) -> Result<Schema> {
    input::with(path, |input| {
        let mut bytes = Vec::new();
        input.take(1).read_to_end(&mut bytes)?;
        if source::is_file(&bytes) {
            // Damage elsewhere, or a writer that is still at work, should not hide the schema.
            let file = BufReader::new(bytes.chain(input));
            let mut reader = Reader::new(file, limits.config()).salvage();
            while reader.next_block()?.is_some() {}
            return Ok(reader.schema_text().context("this file has no schema")?.parse()?);
        }
        ensure!(Mode::of(&bytes).is_err(), "a bare message has no schema");

        input.take(limits.block_size() as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limits.block_size(), "this is too long for a schema");
        let text = str::from_utf8(&bytes).ok().context("a schema must be UTF-8 text")?;
        Ok(text.trim_start_matches('\u{feff}').parse()?)
    })
}
