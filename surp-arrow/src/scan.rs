//! Reads one range of one file as batches.

use std::fs::{File, TryLockError};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_select::concat::concat_batches;
use surp::file::{Block, Reader};
use surp::{ErrorKind, Mode};

use crate::budget::Budget;
use crate::typed::Plan;
use crate::unify::conform_columns;
use crate::{Error, Options, Result, Table, untyped};

/// Blocks are joined until they take this much memory. One that does so alone is not copied.
const LEAST_BATCH_BYTES: usize = 128 << 10;

/// Ends a batch of few or no columns.
const MOST_JOINED_ROWS: usize = 1 << 16;

/// A part of a file, as it was when its table was opened.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) path: Arc<Path>,
    pub(crate) bytes: Range<u64>,
    pub(crate) file_len: u64,
    /// `None` if the file is self-describing.
    pub(crate) plan: Option<Arc<Plan>>,
}

impl Source {
    /// Ranges of about equal length.
    pub(crate) fn split(&self, max_bytes: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        let Range { start, end } = self.bytes;
        let len = end.saturating_sub(start);
        let count = len.div_ceil(max_bytes.max(1));
        let edge =
            move |i: u64| start + (u128::from(len) * u128::from(i) / u128::from(count)) as u64;
        (0..count).map(move |i| edge(i)..edge(i + 1))
    }
}

/// The blocks of a range, up to where a live file has been written.
pub(crate) struct Blocks {
    reader: Reader<File>,
    source: Source,
    allows_unfinished: bool,
}

impl Blocks {
    pub(crate) fn open(source: &Source, bytes: Range<u64>, options: &Options) -> Result<Self> {
        let open = || -> Result<_> {
            let file = File::open(&source.path)?;
            if file.metadata()?.len() < bytes.end {
                let message = "the file was cut or replaced after it was opened";
                return Err(Error::new(ErrorKind::WrongFile, message));
            }
            Ok(Reader::range(file, bytes, options.config)?)
        };
        let reader = open().map_err(|error| error.in_file(&source.path))?;
        Ok(Self { reader, source: source.clone(), allows_unfinished: options.allows_unfinished })
    }

    /// What `read` makes of the next block.
    pub(crate) fn next<T>(
        &mut self,
        read: impl FnOnce(Block<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let outcome = match self.reader.next_block() {
            Ok(None) => Ok(None),
            Ok(Some(block)) => read(block).map(Some).map_err(|error| {
                error.in_records(block.record_range().start).at(block.byte_range().start)
            }),
            Err(error) if matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::Truncated) => {
                if self.allows_unfinished || self.is_being_written() {
                    return Ok(None);
                }
                Err(Error::from(error).advise("`allow_unfinished` reads the records before that"))
            }
            Err(error) => Err(error.into()),
        };
        outcome.map_err(|error| error.in_file(&self.source.path))
    }

    fn is_being_written(&self) -> bool {
        File::open(&self.source.path).is_ok_and(|file| {
            let probe = file.try_lock_shared().inspect(|()| _ = file.unlock());
            matches!(probe, Err(TryLockError::WouldBlock))
                || file.metadata().is_ok_and(|now| now.len() > self.source.file_len)
        })
    }
}

pub(crate) struct Scan {
    blocks: Blocks,
    table: Table,
    plan: Option<Arc<Plan>>,
    /// What follows the batch that was handed out last.
    held: Option<Result<RecordBatch>>,
}

impl Scan {
    pub(crate) fn open(table: &Table, source: &Source, bytes: Range<u64>) -> Result<Self> {
        let blocks = Blocks::open(source, bytes, &table.options)?;
        Ok(Self { blocks, table: table.clone(), plan: source.plan.clone(), held: None })
    }

    fn next_block(&mut self) -> Option<Result<RecordBatch>> {
        let Table { schema, is_one_value, .. } = &self.table;
        let read = |block: Block<'_>| {
            let (fields, budget) = (schema.fields(), &mut Budget::new());
            let columns = match (&self.plan, block.mode()) {
                (Some(plan), _) => {
                    conform_columns(&plan.read(block, fields, budget)?, fields, budget)?
                }
                (None, Mode::Schema) => {
                    let message = "the file has no schema for these records";
                    return Err(Error::new(ErrorKind::InvalidSchema, message));
                }
                (None, _) => untyped::read(block, fields, *is_one_value, budget)?,
            };
            let Range { start, end } = block.record_range();
            let rows = RecordBatchOptions::new().with_row_count(Some((end - start) as usize));
            Ok(RecordBatch::try_new_with_options(schema.clone(), columns, &rows)?)
        };
        self.held.take().or_else(|| self.blocks.next(read).transpose())
    }
}

impl Iterator for Scan {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut small, mut bytes, mut rows) = (Vec::new(), 0, 0);
        while bytes < LEAST_BATCH_BYTES
            && rows < MOST_JOINED_ROWS
            && let Some(next) = self.next_block()
        {
            match (next.as_ref().map_or(usize::MAX, RecordBatch::get_array_memory_size), next) {
                (size @ ..LEAST_BATCH_BYTES, Ok(batch)) => {
                    (bytes, rows) = (bytes + size, rows + batch.num_rows().max(1));
                    small.push(batch);
                }
                (_, next) if small.is_empty() => return Some(next),
                (_, next) => {
                    self.held = Some(next);
                    break;
                }
            }
        }
        if small.len() <= 1 {
            return small.pop().map(Ok);
        }
        Some(concat_batches(&self.table.schema, &small).map_err(Error::from))
    }
}
