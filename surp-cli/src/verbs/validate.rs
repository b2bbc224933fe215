//! `surp validate`

use std::path::PathBuf;

use anyhow::Result;

use crate::limits::Limits;
use crate::output::print;
use crate::records::Decoder;
use crate::terminal::counted;
use crate::{input, source};

#[derive(clap::Args)]
pub struct Args {
    /// A Surp file or bare messages, in either mode
    file: PathBuf,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let mut decoder = Decoder::new(limits);
        let summary = input::with(&self.file, |input| {
            let mut summary = source::for_each_batch(input, limits, |batch| {
                decoder.decode(&batch, |_, _| Ok(()))
            })?;
            summary.early_end.take().map_or(Ok(summary), |error| Err(error.into()))
        })?;
        print(if summary.is_bare {
            let messages = counted(summary.records, "bare message");
            format!("well formed: {messages}, with no checksums to show changed values")
        } else {
            format!("valid: {}", counted(summary.records, "record"))
        })
    }
}
