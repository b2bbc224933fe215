//! `surp from-json`

use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use surp::Options;
use surp::file::{Compression, Config, Writer};

use crate::input;
use crate::json::{Documents, Settings};
use crate::limits::Limits;
use crate::output::{Output, counted, note};

#[derive(clap::Args)]
pub struct Args {
    /// JSON documents, one after another, in UTF-8, UTF-16 or UTF-32
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Store repeated strings once in each block
    #[arg(long)]
    dedup: bool,
    /// How to compress blocks
    #[arg(long, value_enum, default_value_t = Codec::None, conflicts_with = "bare")]
    compression: Codec,
    /// Write a bare message for each record: no blocks, and no checksums
    #[arg(long)]
    bare: bool,
    /// Make each item of a top-level array a record, without loading the whole array
    #[arg(long)]
    split_array: bool,
    /// Store the nearest 64-bit float for a number with too many digits, instead of refusing it
    #[arg(long)]
    round: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Codec {
    None,
    Lz4,
    Zstd,
}

impl Args {
    pub fn run(self, limits: Limits) -> Result<()> {
        let options = limits.options().dedup(self.dedup);
        let config = limits.config().options(options).compression(match self.compression {
            Codec::None => Compression::None,
            Codec::Lz4 => Compression::Lz4,
            Codec::Zstd => Compression::Zstd,
        });
        let settings = Settings {
            split_array: self.split_array,
            may_round: self.round,
            max_size: if self.bare { usize::MAX } else { limits.block_size() },
        };

        let mut output = Output::binary(&self.output, &self.input)?;
        let (records, before) = input::with(&self.input, |input| {
            let documents = Documents::new(&mut *input, settings)?;
            let records = if self.bare {
                write_bare(documents, &mut output, options)?
            } else {
                write_file(documents, &mut output, config)?
            };
            Ok((records, input.bytes_read()))
        })?;
        let after = output.commit()?;

        let share = (100 * after + before / 2).checked_div(before);
        note(format_args!(
            "{}: {} of JSON to {} of Surp{}",
            counted(records, "record"),
            counted(before, "byte"),
            counted(after, "byte"),
            share.map(|percent| format!(" ({percent}%)")).unwrap_or_default()
        ));
        Ok(())
    }
}

fn write_file(
    mut documents: Documents<impl Read>,
    out: &mut Output,
    config: Config,
) -> Result<u64> {
    let mut writer = Writer::new(out, config)?;
    let mut count = 0;
    while let Some(record) = documents.next_record()? {
        writer.write(record).with_context(|| format!("record {count}"))?;
        count += 1;
    }
    writer.finish()?;
    Ok(count)
}

fn write_bare(
    mut documents: Documents<impl Read>,
    out: &mut Output,
    options: Options,
) -> Result<u64> {
    let mut serializer = options.serializer();
    let mut count = 0;
    while let Some(record) = documents.next_record()? {
        record.serialize(&mut serializer).with_context(|| format!("record {count}"))?;
        out.write_all(serializer.finish()?)?;
        count += 1;
    }
    ensure!(count > 0, "there is no record to make a bare message of");
    Ok(count)
}
