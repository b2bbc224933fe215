//! `surp encode`

use std::cell::OnceCell;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use surp::{ErrorKind, Mode};

use crate::limits::{DEFAULT_DEPTH, Limits};
use crate::spelled::Notation;
use crate::target::{Target, note_sizes};
use crate::{input, source};

#[derive(clap::Args)]
pub struct Args {
    /// Documents in the text notation, one after another, in UTF-8, or in UTF-16 with a byte order mark
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Mark serde types such as `Uuid` as being in their binary form, where `decode` says so
    #[arg(long)]
    compact_types: bool,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let schema = self.target.schema(limits)?;
        let output = self.target.output(&self.input)?;
        let options = limits.options().compact_types(self.compact_types);
        // Under a schema a variant is one level when stored, but two in text.
        let text_options =
            if schema.is_some() { options } else { options.max_depth(DEFAULT_DEPTH) };

        let (records, before) = input::with(&self.input, |input| {
            let mut reader = BufReader::new(&mut *input);
            let start = reader.fill_buf()?;
            let is_surp = source::is_file(start) || Mode::of(start).is_ok();
            ensure!(!is_surp, "this is Surp already; `surp decode` makes text of it");
            let text = surp_json::read_text(reader)?;

            let long_floats = OnceCell::new();
            let notation = Notation::Text { text: &text, long_floats: &long_floats };
            let mut documents = text_options.text_documents(&text);
            let mut sink = self.target.start(&output, schema.as_ref(), limits, options)?;
            while let Some(record) = documents.next().transpose()? {
                sink.write_tree(record, notation).map_err(|error| match error.kind() {
                    ErrorKind::Io => error,
                    _ => documents.locate(error),
                })?;
            }
            // An empty file should not replace a good output.
            ensure!(sink.records > 0, "the input holds no value");
            Ok((sink.finish()?, input.bytes_read()))
        })?;
        note_sizes(records, "text", before, output.commit()?);
        Ok(())
    }
}
