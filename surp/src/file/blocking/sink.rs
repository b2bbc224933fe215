//! Writes a chain of blocks to a writer, and nothing after a block that is torn.

use core::ops::Range;
use std::fs::File;
use std::io::{self, IoSlice, Write};
use std::path::{Path, PathBuf};

use super::guard::Guard;
use super::lock::Lock;
use super::replace::Replacement;
use crate::file::config::Config;
use crate::file::encoder::Chain;
use crate::file::header::Header;
use crate::file::metadata::Metadata;
use crate::wire::raw::files::sync;
use crate::{Error, ErrorKind, Result};

pub(super) struct Sink<W> {
    out: Destination<W>,
    chain: Chain,
    pub(super) removed: Removed,
    /// What puts the file in the place of an old one, at the first flush.
    pub(super) replacement: Option<Replacement>,
}

/// What `append` took off the end of the file.
#[derive(Default)]
pub(super) struct Removed {
    pub(super) bytes: Option<Range<u64>>,
    pub(super) side_file: Option<PathBuf>,
}

impl<W: Write> Sink<W> {
    /// Starts a file.
    pub(super) fn new(out: W) -> Result<Self> {
        Self::start(out, None)
    }

    pub(super) fn start(out: W, guard: Option<Guard>) -> Result<Self> {
        let mut sink = Self::on(out, guard, Chain::new());
        sink.out.write([sink.chain.take_queue()]).map(|()| sink)
    }

    pub(super) fn on(out: W, guard: Option<Guard>, chain: Chain) -> Self {
        let out =
            Destination { len: guard.as_ref().map_or(0, Guard::len), open: Some((out, guard)) };
        Self { out, chain, removed: Removed::default(), replacement: None }
    }

    /// How many records the blocks so far hold.
    pub(super) fn records(&self) -> u64 {
        self.chain.link.records
    }

    pub(super) fn file_len(&self) -> u64 {
        self.out.len
    }

    /// Labels the blocks that follow with the schema `id`, and writes its `text` if that is due.
    pub(super) fn use_schema(&mut self, id: u64, text: Option<&str>) -> Result<()> {
        self.chain.use_schema(id, text);
        self.out.write([self.chain.take_queue()])
    }

    pub(super) fn write_metadata(&mut self, metadata: &Metadata) -> Result<()> {
        self.chain.use_schema(metadata.schema, metadata.schema_text.as_deref());
        self.chain.metadata(&metadata.content)?;
        self.out.write([self.chain.take_queue()])
    }

    pub(super) fn write_records(
        &mut self,
        count: usize,
        message: &[u8],
        config: &Config,
    ) -> Result<()> {
        self.out.write(self.chain.records(count, message, config)?)
    }

    /// Writes a block that was in another place.
    pub(super) fn write_moved(&mut self, header: Header, payload: &[u8]) -> Result<()> {
        self.chain.push(header);
        self.out.write([self.chain.take_queue(), payload])
    }

    #[inline]
    pub(super) fn check_open(&self) -> Result<()> {
        if self.out.open.is_some() { Ok(()) } else { Err(closed()) }
    }

    /// Whether a writer that is dropped should flush. One that has not yet replaced its old file
    /// may hold only part of what was meant to.
    pub(super) fn flushes_on_drop(&self) -> bool {
        self.out.open.is_some() && self.replacement.is_none()
    }

    #[cfg(feature = "tokio")]
    pub(super) fn output(&mut self) -> Result<&mut W> {
        self.out.open.as_mut().map(|(out, _guard)| out).ok_or_else(closed)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.out.attempt(|out, guard| {
            out.flush()?;
            let Some(replacement) = self.replacement.take() else { return Ok(()) };
            check(guard)?;
            replacement.commit()?;
            check(guard)
        })
    }

    /// Writes the end mark, and gives the writer back.
    pub(super) fn finish(&mut self) -> Result<W> {
        self.out.write([self.chain.end()])?;
        self.flush()?;
        self.out.open.take().map(|(out, _guard)| out).ok_or_else(closed)
    }
}

impl Sink<File> {
    /// Starts a log that replaces the file at `path` when it is first flushed.
    #[inline]
    pub(super) fn replacing(path: &Path) -> Result<Self> {
        let replacement = Replacement::start(path, Lock::exclusive)?;
        let has_old_file = replacement.reservation.is_some();
        let file = replacement.as_file().try_clone()?;
        let guard = Guard::new(&file)?;
        let mut sink = Self::start(file, Some(guard))?;
        sink.replacement = Some(replacement);
        if !has_old_file {
            sink.flush()?;
        }
        Ok(sink)
    }

    /// A failed sync may have dropped data that a later one would not report, so it is final too.
    #[inline]
    pub(super) fn sync(&mut self) -> Result<()> {
        self.out.attempt(|file, guard| {
            sync(file, File::sync_data)?;
            check(guard)
        })
    }
}

struct Destination<W> {
    /// `None` once finished, or after a failure.
    open: Option<(W, Option<Guard>)>,
    len: u64,
}

impl<W: Write> Destination<W> {
    fn write<const N: usize>(&mut self, parts: [&[u8]; N]) -> Result<()> {
        let len = parts.iter().map(|part| part.len() as u64).sum();
        self.attempt(|out, guard| match guard {
            Some(guard) if len > 0 => {
                guard.check()?;
                write_together(out, &mut parts.map(IoSlice::new))?;
                guard.confirm(len)
            }
            _ => parts.iter().try_for_each(|part| out.write_all(part)).map_err(write_error),
        })?;
        self.len += len;
        Ok(())
    }

    /// Runs `step`, and is left empty if that fails or panics.
    fn attempt(
        &mut self,
        step: impl FnOnce(&mut W, &mut Option<Guard>) -> Result<()>,
    ) -> Result<()> {
        let (mut out, mut guard) = self.open.take().ok_or_else(closed)?;
        step(&mut out, &mut guard)?;
        self.open = Some((out, guard));
        Ok(())
    }
}

#[inline]
fn check(guard: &mut Option<Guard>) -> Result<()> {
    guard.as_mut().map_or(Ok(()), Guard::check)
}

/// Writes a block's header and payload with one system call, which pays for the guard's calls.
fn write_together(out: &mut impl Write, mut parts: &mut [IoSlice<'_>]) -> io::Result<()> {
    while !parts.is_empty() {
        match out.write_vectored(parts) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(len) => IoSlice::advance_slices(&mut parts, len),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// The destination may be memory, as that of an async writer is.
#[cold]
fn write_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => Error::new(ErrorKind::MemoryLimit, error),
        _ => error.into(),
    }
}

#[cold]
fn closed() -> Error {
    let message = "an earlier write to this file failed; open it again with `append` to go on";
    Error::new(ErrorKind::Io, message)
}
