//! `surp get`

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use serde::de::IgnoredAny;
use surp::ErrorKind;
use surp_json::{Json, Printer};

use crate::failure::Usage;
use crate::limits::Limits;
use crate::output::Output;
use crate::records::{Record, SchemaOption};
use crate::terminal::{counted, note};
use crate::{input, source};

#[derive(clap::Args)]
pub struct Args {
    /// A Surp file or bare messages, in either mode
    file: PathBuf,
    /// A path within a record, such as 'orders[3].sku' or '["a key.with dots"]'
    path: String,
    /// Look only in this record, counted from 0
    #[arg(long, value_name = "N")]
    record: Option<u64>,
    /// Indent each value over several lines
    #[arg(long)]
    pretty: bool,
    /// Print ids, addresses, times and decimals as people write them
    #[arg(long)]
    readable: bool,
    #[command(flatten)]
    schema: SchemaOption,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        self.check_path()?;
        let limits = self.schema.limits(limits);
        let mut decoder = self.schema.decoder(limits)?.readable(self.readable);
        let (output, mut printer) = (Output::stdout(), Printer::new(self.pretty));
        let mut serializer = limits.options().serializer();
        let (mut found, mut lacking, mut first_miss) = (0, 0, None);

        input::with_flush(&self.file, &|| output.flush(), |input| {
            if output.is_terminal {
                input.hide_progress();
            }
            decoder.follow_renames(input, limits)?;
            let summary = source::for_each_batch_so_far(input, limits, |batch| {
                if self.record.is_some_and(|wanted| !batch.records().contains(&wanted)) {
                    return Ok(());
                }
                decoder.decode(&batch, |first, records| {
                    let records = (first..).zip(records.iter());
                    for (number, record) in records.filter(|(number, _)| self.wants(*number)) {
                        // As a message of its own, a record of either mode takes the library's paths.
                        match record {
                            Record::Tree(tree) => tree.serialize(&mut serializer)?,
                            Record::Large(cell) => cell.serialize(&mut serializer)?,
                        }
                        match limits.options().get(serializer.finish()?, &self.path) {
                            Ok(value) => {
                                printer.print(&Json(&value), &output).map(|()| found += 1)?
                            }
                            Err(error) => {
                                lacking += 1;
                                first_miss.get_or_insert_with(|| explain_miss(number, &error));
                            }
                        }
                    }
                    Ok(())
                })
            })?;
            match first_miss.take() {
                _ if found > 0 => Ok(()),
                Some(miss) => Err(miss),
                None => {
                    bail!("no such record: the input has {}", counted(summary.records, "record"))
                }
            }
        })?;
        output.commit()?;
        if lacking > 0 {
            note(format_args!("left out {} without this path", counted(lacking, "record")));
        }
        Ok(())
    }

    fn wants(&self, number: u64) -> bool {
        self.record.is_none_or(|wanted| wanted == number)
    }

    /// Refuses a path that is not well formed, before any input is read.
    fn check_path(&self) -> Result<()> {
        match surp::get::<IgnoredAny>(&surp::to_vec(&())?, &self.path) {
            Err(error) if error.kind() == ErrorKind::InvalidPath => bail!(Usage(error.to_string())),
            _ => Ok(()),
        }
    }
}

/// Leaves out the error's offset, which is not one in the input.
fn explain_miss(number: u64, error: &surp::Error) -> anyhow::Error {
    match error.path() {
        "" => anyhow!("record {number}: {}", error.message()),
        path => anyhow!("record {number}: {path}: {}", error.message()),
    }
}
