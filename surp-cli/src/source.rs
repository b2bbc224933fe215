//! Reads Surp input, whether it is a file of blocks or bare messages one after another.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use surp::file::{Block, Reader};
use surp::{Mode, ValueRef};

use crate::input::Input;
use crate::limits::Limits;
use crate::names::Names;

/// The first byte of a file of blocks. No message and no text starts with it.
const FILE_START: u8 = surp::file::MAGIC[0];

/// The unit that is decoded at once.
pub enum Chunk<'a> {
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
}

pub fn is_file(start: &[u8]) -> bool {
    start.first() == Some(&FILE_START)
}

pub fn for_each_chunk(
    input: &mut Input,
    limits: Limits,
    mut visit: impl FnMut(Chunk<'_>) -> Result<()>,
) -> Result<Summary> {
    let mut input = BufReader::new(input);
    let mut summary = Summary::default();
    let start = input.fill_buf()?;
    // A file whose first byte is damaged should be reported as that.
    if is_file(start) || start.get(1..5) == surp::file::MAGIC.get(1..5) && Mode::of(start).is_err()
    {
        let mut reader = Reader::new(input, limits.config());
        while let Some(block) = reader.next_block()? {
            summary.records = block.record_range().end;
            visit(Chunk::Block(block))?;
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
            .and_then(|()| visit(Chunk::Bare { message: &message, number }))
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

impl<'a> Chunk<'a> {
    pub fn message(&self) -> &'a [u8] {
        match self {
            Self::Block(block) => block.message(),
            Self::Bare { message, .. } => message,
        }
    }

    /// The numbers of the records.
    pub fn records(&self) -> Range<u64> {
        match self {
            Self::Block(block) => block.record_range(),
            Self::Bare { number, .. } => *number..number + 1,
        }
    }

    pub fn decode<'b>(&self, names: &'b mut Names) -> Result<Vec<ValueRef<'b>>>
    where
        'a: 'b,
    {
        Ok(match (self, Mode::of(self.message())?) {
            (Self::Block(block), Mode::SelfDescribing) => block.deserialize()?,
            (Self::Bare { message, .. }, Mode::SelfDescribing) => {
                vec![names.options.from_slice(message)?]
            }
            _ => names.decode(self)?,
        })
    }
}
