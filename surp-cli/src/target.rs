//! Writes records as Surp, in the mode and form that the user's flags ask for.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use surp::file::{Compression, ValueWriter, Writer};
use surp::{Options, Schema, Serializer, Value};
use surp_json::Record;

use crate::limits::{DEFAULT_DEPTH, Limits};
use crate::output::Output;
use crate::schema_file::load_schema;
use crate::spelled::{self, Notation};
use crate::terminal::{counted, note};

#[derive(clap::Args)]
pub struct Target {
    /// Where to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write schema mode, and check each value against this schema text or Surp file's schema
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Store repeated strings once in each block
    #[arg(long)]
    dedup: bool,
    /// How to compress blocks
    #[arg(long, value_enum, default_value_t = Codec::None, conflicts_with = "bare")]
    compression: Codec,
    /// Write a bare message for each record: no blocks, and no checksums
    #[arg(long)]
    pub bare: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Codec {
    None,
    Lz4,
    Zstd,
}

impl Target {
    pub fn schema(&self, limits: Limits) -> Result<Option<Schema>> {
        self.schema.as_deref().map(|path| load_schema(path, limits)).transpose()
    }

    pub fn output(&self, input: &Path) -> Result<Output> {
        Output::binary(&self.output, input)
    }

    /// Starts writing. Nothing is nested deeper than a reader takes by default.
    pub fn start<'a>(
        &self,
        output: &'a Output,
        schema: Option<&'a Schema>,
        limits: Limits,
        options: Options,
    ) -> Result<Sink<'a>> {
        let options = options.dedup(self.dedup).max_depth(DEFAULT_DEPTH);
        let config = limits.config().options(options).compression(match self.compression {
            Codec::None => Compression::None,
            Codec::Lz4 => Compression::Lz4,
            Codec::Zstd => Compression::Zstd,
        });
        let form = match (schema, self.bare) {
            (None, false) => Form::File(Writer::new(output, config)?),
            (None, true) => Form::Messages(options.serializer()),
            (Some(schema), false) => {
                Form::SchemaFile(ValueWriter::new(output, schema, config)?, schema)
            }
            (Some(schema), true) => Form::SchemaMessages(schema),
        };
        Ok(Sink { form, output, options, records: 0 })
    }
}

pub struct Sink<'a> {
    form: Form<'a>,
    output: &'a Output,
    options: Options,
    pub records: u64,
}

enum Form<'a> {
    File(Writer<&'a Output>),
    Messages(Serializer),
    SchemaFile(ValueWriter<&'a Output>, &'a Schema),
    SchemaMessages(&'a Schema),
}

impl Sink<'_> {
    /// Makes a tree of `record` only if a schema needs one.
    pub fn write_json(&mut self, record: &Record) -> surp::Result<()> {
        if self.write_self_describing(record)? {
            return Ok(());
        }
        self.write_tree(self.options.to_value(record)?, Notation::Json(record))
    }

    pub fn write_tree(&mut self, mut record: Value, notation: Notation<'_>) -> surp::Result<()> {
        match &mut self.form {
            Form::SchemaFile(writer, schema) => {
                spelled::store(&mut record, schema.root(), notation)?;
                writer.write(&record)?;
            }
            Form::SchemaMessages(schema) => {
                spelled::store(&mut record, schema.root(), notation)?;
                self.output.write_all(&self.options.encode_with_schema(schema, &record)?)?;
            }
            Form::File(_) | Form::Messages(_) => {
                return self.write_self_describing(&record).map(drop);
            }
        }
        self.records += 1;
        Ok(())
    }

    /// Says whether the output is in that mode. If not, nothing is written.
    fn write_self_describing(&mut self, record: &impl Serialize) -> surp::Result<bool> {
        match &mut self.form {
            Form::File(writer) => writer.write(record)?,
            Form::Messages(serializer) => {
                record.serialize(&mut *serializer)?;
                self.output.write_all(serializer.finish()?)?;
            }
            Form::SchemaFile(..) | Form::SchemaMessages(_) => return Ok(false),
        }
        self.records += 1;
        Ok(true)
    }

    /// Passes on the records so far, which ends a block.
    pub fn flush(&mut self) -> surp::Result<()> {
        match &mut self.form {
            Form::File(writer) => writer.flush(),
            Form::SchemaFile(writer, _) => writer.flush(),
            Form::Messages(_) | Form::SchemaMessages(_) => Ok(self.output.flush()?),
        }
    }

    /// Returns the count of records.
    pub fn finish(self) -> Result<u64> {
        match self.form {
            Form::File(writer) => _ = writer.finish()?,
            Form::SchemaFile(writer, _) => _ = writer.finish()?,
            Form::Messages(_) | Form::SchemaMessages(_) => {
                ensure!(self.records > 0, "there is no record to make a bare message of");
            }
        }
        Ok(self.records)
    }
}

/// Tells the user what became of `before` bytes in some `notation`.
pub fn note_sizes(records: u64, notation: &str, before: u64, after: u64) {
    let share = (100 * after + before / 2).checked_div(before);
    note(format_args!(
        "{}: {} of {notation} to {} of Surp{}",
        counted(records, "record"),
        counted(before, "byte"),
        counted(after, "byte"),
        share.map(|percent| format!(" ({percent}%)")).unwrap_or_default()
    ));
}
