//! `surp from-json`

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::{Context, Result};
use surp::ErrorKind;
use surp_json::{Documents, Settings};

use crate::input;
use crate::limits::Limits;
use crate::target::{Sink, Target, note_sizes};

#[derive(clap::Args)]
pub struct Args {
    /// JSON documents, one after another, in UTF-8, or in UTF-16 with a byte order mark
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Make each item of a top-level array a record, without loading the whole array
    #[arg(long)]
    split_array: bool,
    /// Store the nearest 64-bit float for a number with too many digits, instead of refusing it
    #[arg(long)]
    round: bool,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let max_size = if self.target.bare { usize::MAX } else { limits.block_size() };
        let schema = self.target.schema(limits)?;
        let settings = Settings::new().split_array(self.split_array).round(self.round);
        let settings = settings.max_size(max_size).keep_digits(schema.is_some());
        let output = self.target.output(&self.input)?;

        let sink = RefCell::new(None::<Sink<'_>>);
        // In a plain file, blocks do not depend on when the input paused.
        let flush = || match &mut *sink.borrow_mut() {
            Some(sink) if !output.is_file => Ok(sink.flush()?),
            _ => output.flush(),
        };
        let before = input::with_flush(&self.input, &flush, |input| {
            let mut documents = Documents::new(&mut *input, settings)?;
            let started = self.target.start(&output, schema.as_ref(), limits, limits.options())?;
            sink.replace(Some(started));
            while let Some(record) = documents.next_record()? {
                if let Some(sink) = &mut *sink.borrow_mut()
                    && let Err(error) = sink.write_json(record)
                {
                    let is_misfit =
                        error.kind() == ErrorKind::TypeMismatch && error.path().is_empty();
                    let needs_split = is_misfit && record.is_array() && !self.split_array;
                    let advice = if needs_split { " and may need --split-array" } else { "" };
                    let (number, line) = (sink.records, documents.end_of_record().line);
                    return Err(error)
                        .context(format!("record {number}, which ends on line {line}{advice}"));
                }
            }
            Ok(input.bytes_read())
        })?;
        let records = sink.into_inner().map_or(Ok(0), Sink::finish)?;
        note_sizes(records, "JSON", before, output.commit()?);
        Ok(())
    }
}
