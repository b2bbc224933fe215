//! `surp to-json`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::json::Printer;
use crate::limits::Limits;
use crate::names::SchemaOption;
use crate::output::Output;
use crate::source::Chunk;
use crate::{input, source};

#[derive(clap::Args)]
pub struct Args {
    /// A Surp file or bare messages, in either mode
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Indent each record over several lines
    #[arg(long)]
    pretty: bool,
    #[command(flatten)]
    schema: SchemaOption,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let mut names = self.schema.names(limits)?;
        let mut output = Output::text(&self.output, &self.input)?;
        let mut printer = Printer::new(self.pretty);
        input::with(&self.input, |input| {
            if output.is_terminal() {
                input.hide_progress();
            }
            source::for_each_chunk(input, limits, |chunk| {
                let records = chunk.decode(&mut names)?;
                records.iter().try_for_each(|record| printer.print(record, &mut output))?;
                // A live log on a pipe should show each block as it comes.
                if let Chunk::Block(_) = chunk {
                    output.flush()?;
                }
                Ok(())
            })
        })?;
        output.commit().map(drop)
    }
}
