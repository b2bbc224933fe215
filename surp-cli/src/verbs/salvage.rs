//! `surp salvage`

use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Result, bail};
use surp::ErrorKind;
use surp::file::Reader;

use crate::input;
use crate::limits::Limits;
use crate::output::Output;
use crate::terminal::{counted, note};

#[derive(clap::Args)]
pub struct Args {
    /// A Surp file, which is left as it is
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write the repaired file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let output = Output::binary(&self.output, &self.input)?;
        let (records, damage) = input::with_flush(&self.input, &|| output.flush(), |input| {
            let mut reader = Reader::new(BufReader::new(input), limits.config()).salvage();
            let records = reader.copy_to(&output)?;
            match reader.damage() {
                [first, ..] if records == 0 && first.kind() != ErrorKind::Unfinished => {
                    bail!("no record could be recovered: {first}")
                }
                damage => Ok((records, damage.to_vec())),
            }
        })?;
        output.commit()?;

        damage.iter().for_each(note);
        note(format_args!(
            "recovered {}; found {}",
            counted(records, "record"),
            counted(damage.len() as u64, "damaged place")
        ));
        Ok(())
    }
}
