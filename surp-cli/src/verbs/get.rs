//! `surp get`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::IgnoredAny;
use surp::ErrorKind;
use surp_json::{Json, Printer};

use crate::failure::Usage;
use crate::limits::Limits;
use crate::output::Output;
use crate::records::{Record, SchemaOption};
use crate::source;
use crate::terminal::{counted, note};

// One list holds the files and the path, because clap would take no option between two.
#[derive(clap::Args)]
#[command(override_usage = "surp get [OPTIONS] <FILE>... <PATH>")]
pub struct Args {
    /// Surp files or bare messages, and last a path within a record, such as 'orders[3].sku' or
    /// '["a key.with dots"]'
    #[arg(value_name = "FILE|PATH", required = true)]
    files_and_path: Vec<OsString>,
    /// Look only in this record, counted from 0 through all the files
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
        let (files, path) = self.files_and_path()?;
        let limits = self.schema.limits(limits);
        let mut decoder = self.schema.decoder(limits)?.readable(self.readable);
        let (output, mut printer) = (Output::stdout(), Printer::new(self.pretty));
        let mut serializer = limits.options().serializer();
        let (mut found, mut lacking, mut first_miss) = (0, 0, None);
        let (mut earlier, mut files_left) = (0, files.len());

        output.read_each(&files, |input| {
            decoder.follow_renames(input, limits)?;
            let summary = source::for_each_batch_so_far(input, limits, |batch| {
                let numbers = earlier + batch.records().start..earlier + batch.records().end;
                if self.record.is_some_and(|wanted| !numbers.contains(&wanted)) {
                    return Ok(());
                }
                decoder.decode(&batch, |first, records| {
                    let records = (earlier + first..).zip(records.iter());
                    for (number, record) in records.filter(|(number, _)| self.wants(*number)) {
                        // As a message of its own, a record of either mode takes the library's paths.
                        match record {
                            Record::Tree(tree) => tree.serialize(&mut serializer)?,
                            Record::Large(cell) => cell.serialize(&mut serializer)?,
                        }
                        match limits.options().get(serializer.finish()?, path) {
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
            (earlier, files_left) = (earlier + summary.records, files_left - 1);
            if found > 0 || files_left > 0 {
                return Ok(());
            }
            let no_record =
                || anyhow!("no such record: the input has {}", counted(earlier, "record"));
            Err(first_miss.take().unwrap_or_else(no_record))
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
    fn files_and_path(&self) -> Result<(Vec<PathBuf>, &str)> {
        let [files @ .., path] = &self.files_and_path[..] else { unreachable!("clap needs one") };
        ensure!(!files.is_empty(), Usage("`get` needs a file and then a path".into()));
        let path = path.to_str().ok_or_else(|| Usage("the path is not UTF-8".into()))?;
        match surp::get::<IgnoredAny>(&surp::to_vec(&())?, path) {
            Err(error) if error.kind() == ErrorKind::InvalidPath => bail!(Usage(error.to_string())),
            _ => Ok((files.iter().map(PathBuf::from).collect(), path)),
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
