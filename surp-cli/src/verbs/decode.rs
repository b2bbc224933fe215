//! `surp decode`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::de::{Deserialize, Deserializer, IgnoredAny};
use surp::{Mode, Options, Value};

use crate::limits::Limits;
use crate::output::Output;
use crate::records::{SchemaOption, trees};
use crate::source;
use crate::source::Batch;

const SCHEMA_CHANGE: &str =
    "// The schema changes here. `surp decode --schema FILE` names all records alike.";

#[derive(clap::Args)]
pub struct Args {
    /// Surp files or bare messages, in either mode, read one after another
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Spaces for each level; 0 prints a line for each record, and no comments
    #[arg(long, value_name = "N", default_value_t = 2)]
    indent: u8,
    #[command(flatten)]
    schema: SchemaOption,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let limits = self.schema.limits(limits).tag_unknown();
        let (options, mut schemas) = (limits.options(), self.schema.schemas(limits)?);
        let output = Output::text(&self.output, &self.inputs)?;
        let print = |record: &Value| -> Result<()> {
            Ok(writeln!(&output, "{}", surp::text::print(record, self.indent.into()))?)
        };
        let mut last_flags = String::new();
        output.read_each(&self.inputs, |input| {
            source::for_each_batch_so_far(input, limits, |batch| {
                if self.indent > 0 {
                    let flags = flags_to_write(&batch, options)?;
                    if flags != last_flags {
                        writeln!(&output, "// To write this back: surp encode IN -o OUT{flags}")?;
                        last_flags = flags;
                    }
                    if schemas.changes_at(&batch) {
                        writeln!(&output, "{SCHEMA_CHANGE}")?;
                    }
                }
                match (Mode::of(batch.message())?, batch) {
                    (Mode::SelfDescribing, Batch::Bare { message, .. }) => {
                        print(&options.from_slice(message)?)
                    }
                    (Mode::SelfDescribing, Batch::Block(block)) => {
                        block.deserialize_each().try_for_each(|record| print(&record?))
                    }
                    (_, batch) => {
                        trees(&batch, schemas.of(&batch)?, options)?.iter().try_for_each(print)
                    }
                }
            })
        })?;
        output.commit().map(drop)
    }
}

/// What `encode` needs for its output to be read as `batch` is. The text alone does not tell.
fn flags_to_write(batch: &Batch<'_>, options: Options) -> Result<String> {
    let mode = match Mode::of(batch.message())? {
        Mode::Schema => " --schema FILE",
        _ if options.from_slice::<IsCompact>(batch.message())?.0 => " --compact-types",
        _ => "",
    };
    Ok([mode, if matches!(batch, Batch::Bare { .. }) { " --bare" } else { "" }].concat())
}

/// Whether a message was written with [`Options::compact_types`].
struct IsCompact(bool);

impl<'de> Deserialize<'de> for IsCompact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_compact = !deserializer.is_human_readable();
        deserializer.deserialize_ignored_any(IgnoredAny).map(|_| Self(is_compact))
    }
}
