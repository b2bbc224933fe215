//! `surp to-csv`

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::limits::Limits;
use crate::output::Output;
use crate::records::{FieldsOption, Record, SchemaOption};
use crate::table::Table;
use crate::{input, source};

#[derive(clap::Args)]
pub struct Args {
    /// A Surp file or bare messages, in either mode
    #[arg(value_name = "IN")]
    input: PathBuf,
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
        let output = Output::text(&self.output, &self.input)?;
        let mut table = Table::new(&self.fields.fields, &output)?;
        let outcome = input::with_flush(&self.input, &|| output.flush(), |input| {
            if output.is_terminal {
                input.hide_progress();
            }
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
