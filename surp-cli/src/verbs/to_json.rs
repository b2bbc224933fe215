//! `surp to-json`

use std::path::PathBuf;

use anyhow::Result;
use surp_json::Printer;

use crate::limits::Limits;
use crate::output::Output;
use crate::records::{FieldsOption, SchemaOption};
use crate::source;

#[derive(clap::Args)]
pub struct Args {
    /// Surp files or bare messages, in either mode, read one after another
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Indent each record over several lines
    #[arg(long)]
    pretty: bool,
    /// Print ids, addresses, times and decimals as people write them
    #[arg(long)]
    readable: bool,
    #[command(flatten)]
    fields: FieldsOption,
    #[command(flatten)]
    schema: SchemaOption,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let limits = self.schema.limits(limits);
        let mut decoder = self.schema.decoder(limits)?.fields(&self.fields).readable(self.readable);
        let output = Output::text(&self.output, &self.inputs)?;
        let mut printer = Printer::new(self.pretty);
        output.read_each(&self.inputs, |input| {
            source::for_each_batch_so_far(input, limits, |batch| {
                decoder.decode(&batch, |_, records| {
                    records.iter().try_for_each(|record| record.print(&mut printer, &output))
                })
            })
        })?;
        decoder.finish()?;
        output.commit().map(drop)
    }
}
