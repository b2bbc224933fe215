//! Reads one range of one file as batches.

use std::fs::{File, Metadata};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use surp::ErrorKind;
use surp::file::{Block, Reader};

use crate::gather::Gatherer;
use crate::typed::Plan;
use crate::{Error, Options, Result};

/// A part of a file, as it was when its table was opened.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) path: Arc<Path>,
    pub(crate) bytes: Range<u64>,
    pub(crate) file_len: u64,
    pub(crate) identity: Identity,
    /// `None` if the file is self-describing.
    pub(crate) plan: Option<Arc<Plan>>,
}

/// Tells a file from one that has taken its name, as when a log is rotated.
#[derive(Clone, PartialEq)]
pub(crate) struct Identity {
    #[cfg(unix)]
    inode: u64,
    /// The inode of a deleted file is used again.
    created: Option<SystemTime>,
}

impl Identity {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self {
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
            created: metadata.created().ok(),
        }
    }
}

impl Source {
    pub(crate) fn len(&self) -> u64 {
        self.bytes.end.saturating_sub(self.bytes.start)
    }

    /// Ranges of about equal length.
    pub(crate) fn split(&self, max_bytes: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        let (start, len) = (self.bytes.start, self.len());
        let count = len.div_ceil(max_bytes.max(1));
        let edge =
            move |i: u64| start + (u128::from(len) * u128::from(i) / u128::from(count)) as u64;
        (0..count).map(move |i| edge(i)..edge(i + 1))
    }

    /// Passes over an early end, if it is allowed or the file is still being written.
    pub(crate) fn excuse(&self, error: surp::Error, allows_unfinished: bool) -> Result<()> {
        if !matches!(error.kind(), ErrorKind::Unfinished | ErrorKind::Truncated) {
            Err(error.into())
        } else if allows_unfinished || self.is_being_written() {
            Ok(())
        } else {
            Err(Error::from(error).advise("`allow_unfinished` reads the records before that"))
        }
    }

    fn is_being_written(&self) -> bool {
        File::open(&self.path).is_ok_and(|file| {
            surp::file::is_locked(&file)
                || file.metadata().is_ok_and(|now| now.len() > self.file_len)
        })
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
            let now = file.metadata()?;
            if now.len() < bytes.end || Identity::of(&now) != source.identity {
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
            Ok(Some(block)) => read(block).map(Some),
            Err(error) => self.source.excuse(error, self.allows_unfinished).map(|()| None),
        };
        outcome.map_err(|error| error.in_file(&self.source.path))
    }
}

pub(crate) struct Scan {
    blocks: Blocks,
    gatherer: Gatherer,
    /// It follows the records that were gathered before it.
    error: Option<Error>,
}

impl Scan {
    pub(crate) fn open(dataset: &Dataset, source: &Source, bytes: Range<u64>) -> Result<Self> {
        let gatherer =
            Gatherer::new(&dataset.schema, dataset.is_one_value, source.plan.clone(), bytes.end);
        Ok(Self { blocks: Blocks::open(source, bytes, &dataset.options)?, gatherer, error: None })
    }
}

impl Iterator for Scan {
    type Item = Result<RecordBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.error.is_none() {
            match self.blocks.next(|block| self.gatherer.add(block)) {
                Ok(Some(Some(batch))) => return Some(Ok(batch)),
                Ok(Some(None)) => {}
                Ok(None) => break,
                Err(error) => self.error = Some(error),
            }
        }
        let rest = self.gatherer.finish().map_err(|error| error.in_file(&self.blocks.source.path));
        rest.transpose().or_else(|| self.error.take().map(Err))
    }
}

/// Some files, and the columns that they are read as.
#[derive(Clone)]
pub(crate) struct Dataset {
    pub(crate) sources: Arc<[Source]>,
    pub(crate) schema: SchemaRef,
    /// Whether each self-describing record is one column, unless only the records can tell.
    pub(crate) is_one_value: Option<bool>,
    pub(crate) options: Options,
}
