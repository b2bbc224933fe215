//! Writes a chain of blocks to a writer, and nothing after a block that is torn.

use core::ops::Range;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use super::lock::Lock;
use crate::file::config::Config;
use crate::file::encoder::Chain;
use crate::file::header::Header;
use crate::{Error, ErrorKind, Result};

pub(super) struct Sink<W> {
    out: Destination<W>,
    chain: Chain,
    pub(super) removed: Removed,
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
        let mut sink = Self::on(out, None, Chain::new());
        sink.out.write([sink.chain.take_queue()]).map(|()| sink)
    }

    pub(super) fn on(out: W, lock: Option<Lock>, chain: Chain) -> Self {
        Self { out: Destination(Some((out, lock))), chain, removed: Removed::default() }
    }

    /// How many records the blocks so far hold.
    pub(super) fn records(&self) -> u64 {
        self.chain.link.records
    }

    /// Labels the blocks that follow with the schema `id`, and writes its `text` if that is due.
    pub(super) fn use_schema(&mut self, id: u64, text: Option<&str>) -> Result<()> {
        self.chain.use_schema(id, text);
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
        if self.out.0.is_some() { Ok(()) } else { Err(closed()) }
    }

    #[cfg(feature = "tokio")]
    pub(super) fn output(&mut self) -> Result<&mut W> {
        self.out.0.as_mut().map(|(out, _lock)| out).ok_or_else(closed)
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.out.attempt(0, W::flush)
    }

    /// Writes the end mark, and gives the writer back.
    pub(super) fn finish(&mut self) -> Result<W> {
        self.out.write([self.chain.end()])?;
        self.flush()?;
        self.out.0.take().map(|(out, _lock)| out).ok_or_else(closed)
    }
}

impl Sink<File> {
    /// A failed sync may have dropped data that a later one would not report, so it is final too.
    pub(super) fn sync(&mut self) -> Result<()> {
        self.out.attempt(0, |file| file.sync_data())
    }
}

/// `None` once finished, or after a failure.
struct Destination<W>(Option<(W, Option<Lock>)>);

impl<W: Write> Destination<W> {
    fn write<const N: usize>(&mut self, parts: [&[u8]; N]) -> Result<()> {
        let len = parts.iter().map(|part| part.len()).sum();
        self.attempt(len, |out| parts.iter().try_for_each(|part| out.write_all(part)))
    }

    /// Runs a `step` that adds `len` bytes, and is left empty if that fails or panics.
    fn attempt(&mut self, len: usize, step: impl FnOnce(&mut W) -> io::Result<()>) -> Result<()> {
        let (mut out, mut lock) = self.0.take().ok_or_else(closed)?;
        lock.iter_mut().try_for_each(|lock| lock.before_adding(len))?;
        step(&mut out)?;
        self.0 = Some((out, lock));
        Ok(())
    }
}

#[cold]
fn closed() -> Error {
    let message = "an earlier write to this file failed; open it again with `append` to go on";
    Error::new(ErrorKind::Io, message)
}
