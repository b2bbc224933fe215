//! Reads Surp input, whether it is a file of blocks or bare messages one after another.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use surp::file::{Block, Reader};
use surp::{ErrorKind, Mode};

use crate::input::Input;
use crate::limits::Limits;
use crate::terminal::{counted, note};

/// The first byte of a file of blocks. No message and no text starts with it.
const FILE_START: u8 = surp::file::MAGIC[0];

/// The unit that is decoded at once.
pub enum Batch<'a> {
    Block(Block<'a>),
    /// A bare message, which is one record.
    Bare {
        message: &'a [u8],
        number: u64,
    },
}

/// What is known of an input once it has been read.
#[derive(Default)]
pub struct Summary {
    pub is_bare: bool,
    pub records: u64,
    /// The text of a file's last schema.
    pub schema: Option<String>,
    /// The error of a file that stops before its end mark.
    pub early_end: Option<surp::Error>,
}

impl Summary {
    /// Makes an early end an error, unless the file is still being written.
    pub fn allow_growing(&mut self, input: &Input<'_>) -> Result<()> {
        if let Some(error) = self.early_end.take() {
            ensure!(input.is_being_written(), error);
            input.flush_output()?;
            let records = counted(self.records, "record");
            note(format_args!(
                "the file is unfinished: it is still being written, and has {records} so far"
            ));
        }
        Ok(())
    }

    pub fn end_early<T>(&mut self, error: surp::Error) -> surp::Result<Option<T>> {
        if !matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::Truncated) {
            return Err(error);
        }
        self.early_end = Some(error);
        Ok(None)
    }
}

pub fn is_file(start: &[u8]) -> bool {
    start.first() == Some(&FILE_START)
}

/// Like [`for_each_batch`], but a file that is still being written gives what it has so far.
pub fn for_each_batch_so_far(
    input: &mut Input<'_>,
    limits: Limits,
    visit: impl FnMut(Batch<'_>) -> Result<()>,
) -> Result<Summary> {
    let mut summary = for_each_batch(input, limits, visit)?;
    summary.allow_growing(input).map(|()| summary)
}

pub fn for_each_batch(
    input: &mut Input<'_>,
    limits: Limits,
    mut visit: impl FnMut(Batch<'_>) -> Result<()>,
) -> Result<Summary> {
    let can_seek = input.can_seek();
    let mut input = BufReader::new(input);
    let mut summary = Summary::default();
    // An appender creates its file a moment before it writes the header.
    let is_new_file = input.fill_buf()?.is_empty() && input.get_ref().is_being_written();
    let start = input.buffer();
    // A file whose first byte is damaged should be reported as that.
    if is_new_file
        || is_file(start)
        || start.get(1..5) == surp::file::MAGIC.get(1..5) && Mode::of(start).is_err()
    {
        let mut reader = if can_seek {
            Reader::range(input, 0..u64::MAX, limits.config())?
        } else {
            Reader::new(input, limits.config())
        };
        while let Some(block) = reader.next_block().or_else(|error| summary.end_early(error))? {
            summary.records = block.record_range().end;
            visit(Batch::Block(block))?;
        }
        summary.schema = reader.schema_text().map(String::from);
        return Ok(summary);
    }

    ensure!(!start.is_empty(), "the input is empty");
    Mode::of(start)?;
    summary.is_bare = true;
    let (mut message, mut offset) = (Vec::new(), 0);
    while !input.fill_buf()?.is_empty() {
        let number = summary.records;
        read_message(&mut input, &mut message)
            .and_then(|()| visit(Batch::Bare { message: &message, number }))
            .with_context(|| format!("in the message at byte {offset}"))?;
        offset += message.len() as u64;
        summary.records += 1;
    }
    Ok(summary)
}

fn read_message(input: &mut impl Read, message: &mut Vec<u8>) -> Result<()> {
    message.clear();
    loop {
        let missing = surp::message_len(message)?.map_or(1, |len| len - message.len());
        if missing == 0 {
            return Ok(());
        }
        if input.by_ref().take(missing as u64).read_to_end(message)? < missing {
            bail!("it is cut short after {} bytes", message.len());
        }
    }
}

impl<'a> Batch<'a> {
    pub fn message(&self) -> &'a [u8] {
        match self {
            Self::Block(block) => block.message(),
            Self::Bare { message, .. } => message,
        }
    }

    pub fn schema_text(&self) -> Option<&'a str> {
        if let Self::Block(block) = self { block.schema_text() } else { None }
    }

    /// The numbers of the records.
    pub fn records(&self) -> Range<u64> {
        match self {
            Self::Block(block) => block.record_range(),
            Self::Bare { number, .. } => *number..number + 1,
        }
    }
}
