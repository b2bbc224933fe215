//! `surp tail`

use std::collections::VecDeque;
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use surp::file::Reader;
use surp_json::Printer;

use crate::failure::Usage;
use crate::input::{self, Input};
use crate::limits::Limits;
use crate::output::Output;
use crate::records::{Decoder, FieldsOption, SchemaOption};
use crate::source::{self, Batch, Summary};

#[derive(clap::Args)]
pub struct Args {
    /// A Surp file or bare messages, in either mode
    file: PathBuf,
    /// How many records to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    records: u64,
    /// Wait for more records, and print them as they are added
    #[arg(short, long)]
    follow: bool,
    /// Indent each record over several lines
    #[arg(long)]
    pretty: bool,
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
        let output = Output::stdout();
        input::with_flush(&self.file, &|| output.flush(), |input| {
            input.hide_progress();
            if input.can_seek() && self.has_blocks(input)? {
                return self.jump_to_the_end(input, limits, &mut decoder, &output);
            }
            let advice =
                "-f needs a file of blocks; `to-json` passes on a pipe's records as they come";
            ensure!(!self.follow, Usage(advice.into()));
            self.read_to_the_end(input, limits, &mut decoder, &output)
        })?;
        output.commit()?;
        decoder.finish()
    }

    /// An empty file that is followed may get them.
    fn has_blocks(&self, input: &mut Input<'_>) -> Result<bool> {
        let mut start = Vec::new();
        input.take(4).read_to_end(&mut start)?;
        input.rewind()?;
        Ok(source::is_file(&start) || start.is_empty() && self.follow)
    }

    fn jump_to_the_end(
        &self,
        input: &mut Input<'_>,
        limits: Limits,
        decoder: &mut Decoder,
        output: &Output,
    ) -> Result<()> {
        let mut reader = Reader::last(&mut *input, self.records, limits.config())?;
        if self.follow {
            reader = reader.follow(Duration::MAX);
        }
        let (first, mut printer) = (reader.position().record(), Printer::new(self.pretty));
        let mut summary = Summary::default();
        while let Some(block) = reader.next_block().or_else(|error| summary.end_early(error))? {
            decoder.decode(&Batch::Block(block), |number, records| {
                records
                    .iter()
                    .skip(first.saturating_sub(number) as usize)
                    .try_for_each(|it| it.print(&mut printer, output))
            })?;
            output.flush()?;
        }
        summary.records = reader.position().record();
        summary.allow_growing(input)
    }

    fn read_to_the_end(
        &self,
        input: &mut Input<'_>,
        limits: Limits,
        decoder: &mut Decoder,
        mut output: &Output,
    ) -> Result<()> {
        let (mut lines, mut printer) = (VecDeque::new(), Printer::new(self.pretty));
        let outcome = source::for_each_batch_so_far(input, limits, |batch| {
            decoder.decode(&batch, |_, records| {
                records.iter().try_for_each(|record| {
                    let mut line = Vec::new();
                    record.print(&mut printer, &mut line)?;
                    lines.push_back(line);
                    if lines.len() as u64 > self.records {
                        lines.pop_front();
                    }
                    Ok(())
                })
            })
        });
        lines.iter().try_for_each(|line| output.write_all(line))?;
        outcome.map(drop)
    }
}
