//! `surp to-csv`

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::limits::Limits;
use crate::output::Output;
use crate::records::{FieldsOption, Record, SchemaOption};
use crate::source;
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// Surp files or bare messages, in either mode, read one after another
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// Where to write
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Print ids, addresses, times and decimals as they are stored
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    fields: FieldsOption,
    #[command(flatten)]
    schema: SchemaOption,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let limits = self.schema.limits(limits);
        let mut decoder = self.schema.decoder(limits)?.fields(&self.fields).readable(!self.raw);
        let output = Output::text(&self.output, &self.inputs)?;
        let mut table = Table::new(&self.fields.fields, &output)?;
        let outcome = output.read_each(&self.inputs, |input| {
            decoder.follow_renames(input, limits)?;
            source::for_each_batch_so_far(input, limits, |batch| {
                decoder.decode(&batch, |number, records| {
                    records.iter().try_for_each(|record| match record {
                        Record::Tree(tree) => table.add(tree),
                        Record::Large(_) => {
                            bail!("record {number} is too large for a row; use `to-json`")
                        }
                    })
                })?;
                table.pass_on()
            })
        });
        // The rows before an error are printed too.
        outcome.and(table.finish())?;
        decoder.finish()?;
        output.commit().map(drop)
    }
}
