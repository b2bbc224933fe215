//! `surp from-json`

use std::cell::RefCell;
use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use surp::Options;
use surp::file::{Compression, Writer};
use surp_json::{Documents, Record, Settings};

use crate::input;
use crate::limits::Limits;
use crate::output::Output;
use crate::terminal::{counted, note};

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
        let max_size = if self.bare { usize::MAX } else { limits.block_size() };
        let settings =
            Settings::new().split_array(self.split_array).round(self.round).max_size(max_size);

        let output = Output::binary(&self.output, &self.input)?;
        let writer = RefCell::new(None::<Writer<&Output>>);
        // In a plain file, blocks do not depend on when the input paused.
        let flush = || match &mut *writer.borrow_mut() {
            Some(writer) if !output.is_file => Ok(writer.flush()?),
            _ => output.flush(),
        };
        let (records, before) = input::with_flush(&self.input, &flush, |input| {
            let documents = Documents::new(&mut *input, settings)?;
            let records = if self.bare {
                write_bare(documents, &output, options)?
            } else {
                writer.replace(Some(Writer::new(&output, config)?));
                write_each(documents, |record| {
                    writer.borrow_mut().iter_mut().try_for_each(|it| it.write(record))
                })?
            };
            Ok((records, input.bytes_read()))
        })?;
        writer.into_inner().map(Writer::finish).transpose()?;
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

/// Returns the count of records.
fn write_each(
    mut documents: Documents<impl Read>,
    mut write: impl FnMut(&Record) -> surp::Result<()>,
) -> Result<u64> {
    let mut count = 0;
    while let Some(record) = documents.next_record()? {
        write(record).with_context(|| format!("record {count}"))?;
        count += 1;
    }
    Ok(count)
}

fn write_bare(documents: Documents<impl Read>, mut out: &Output, options: Options) -> Result<u64> {
    let mut serializer = options.serializer();
    let count = write_each(documents, |record| {
        record.serialize(&mut serializer)?;
        Ok(out.write_all(serializer.finish()?)?)
    })?;
    ensure!(count > 0, "there is no record to make a bare message of");
    Ok(count)
}
