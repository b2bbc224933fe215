//! `surp inspect`

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::Result;
use surp::Mode;

use crate::field_sizes::FieldSizes;
use crate::limits::Limits;
use crate::output::print;
use crate::records::{Records, SchemaOption, Style};
use crate::source::{Batch, Summary};
use crate::terminal::{counted, printable};
use crate::{input, source};

const FIELDS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Surp files or bare messages, in either mode
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    schema: SchemaOption,
}

struct Report {
    summary: Summary,
    size: u64,
    /// The size of all messages, decompressed.
    content_size: u64,
    has_schema_mode: bool,
    blocks_by_compression: BTreeMap<String, u64>,
    fields: FieldSizes,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        for (index, path) in self.files.iter().enumerate() {
            let report = self.report(path, limits)?;
            if self.files.len() > 1 {
                let gap = if index > 0 { "\n" } else { "" };
                print(format_args!("{gap}file:     {}", printable(&path.display().to_string())))?;
            }
            print(report)?;
        }
        Ok(())
    }

    fn report(&self, path: &Path, limits: Limits) -> Result<Report> {
        let limits = self.schema.limits(limits);
        let mut decoder = self.schema.decoder(limits)?.style(Style::Stored);
        input::with(path, |input| {
            let (mut content_size, mut has_schema_mode) = (0, false);
            let (mut blocks_by_compression, mut fields) = (BTreeMap::new(), FieldSizes::new());
            let summary = source::for_each_batch_so_far(input, limits, |batch| {
                if let Batch::Block(block) = &batch {
                    *blocks_by_compression.entry(block.compression().to_string()).or_default() += 1;
                }
                let message = batch.message();
                content_size += message.len() as u64;
                let mode = Mode::of(message)?;
                has_schema_mode |= mode == Mode::Schema;
                let count = batch.records().count().max(1) as u64;
                decoder.decode(&batch, |_, records| match records {
                    Records::Trees(trees) => fields.add(
                        trees,
                        mode,
                        (message.len() as u64 * trees.len() as u64 / count) as usize,
                    ),
                    Records::Large(_) => Ok(()),
                })
            })?;
            has_schema_mode |= summary.schema.is_some();
            let size = input.bytes_read();
            Ok(Report {
                summary,
                size,
                content_size,
                has_schema_mode,
                blocks_by_compression,
                fields,
            })
        })
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.summary.is_bare { "bare messages, with no checksums" } else { "file" };
        writeln!(f, "kind:     {kind}")?;
        writeln!(
            f,
            "mode:     {}",
            if self.has_schema_mode { "schema" } else { "self-describing" }
        )?;
        writeln!(f, "size:     {}", counted(self.size, "byte"))?;
        writeln!(f, "records:  {}", self.summary.records)?;
        if !self.summary.is_bare {
            write!(f, "blocks:   {}", self.blocks_by_compression.values().sum::<u64>())?;
            for (compression, count) in &self.blocks_by_compression {
                write!(f, ", {count} with compression {compression}")?;
            }
            writeln!(f, "\ncontent:  {} before compression", counted(self.content_size, "byte"))?;
        }
        if let Some(schema) = &self.summary.schema {
            writeln!(f, "\nschema:")?;
            schema.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }

        let (mut rows, others) = self.fields.largest(FIELDS_SHOWN);
        if others > 0.0 {
            rows.push(("(all other fields)".into(), others));
        }
        if !rows.is_empty() {
            writeln!(f, "\nestimated bytes by field, before compression:")?;
        }
        let width = self.content_size.to_string().len();
        rows.iter().try_for_each(|(path, bytes)| {
            let percent = 100.0 * bytes / self.content_size as f64;
            writeln!(f, "  {percent:5.1}%  {bytes:width$.0}  {path}")
        })
    }
}
