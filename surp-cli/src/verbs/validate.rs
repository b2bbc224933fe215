//! `surp validate`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::limits::Limits;
use crate::output::print;
use crate::records::Decoder;
use crate::terminal::{counted, printable};
use crate::{failure, input, source};

#[derive(clap::Args)]
pub struct Args {
    /// Surp files or bare messages, in either mode
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        if let [path] = &self.files[..] {
            return print(verdict(path, limits)?);
        }
        let mut failures = 0;
        for path in &self.files {
            match verdict(path, limits) {
                Ok(text) => {
                    print(format_args!("{}: {text}", printable(&path.display().to_string())))?
                }
                Err(error) => {
                    failure::report(&error);
                    failures += 1;
                }
            }
        }
        ensure!(failures == 0, "{failures} of {} files failed", self.files.len());
        Ok(())
    }
}

fn verdict(path: &Path, limits: Limits) -> Result<String> {
    let mut decoder = Decoder::new(limits);
    let summary = input::with(path, |input| {
        let mut summary =
            source::for_each_batch(input, limits, |batch| decoder.decode(&batch, |_, _| Ok(())))?;
        summary.early_end.take().map_or(Ok(summary), |error| Err(error.into()))
    })?;
    Ok(if summary.is_bare {
        let messages = counted(summary.records, "bare message");
        format!("well formed: {messages}, with no checksums to show changed values")
    } else {
        format!("valid: {}", counted(summary.records, "record"))
    })
}
