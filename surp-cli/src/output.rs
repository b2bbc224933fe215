//! Where results go: standard output, or a file that appears whole or not at all.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::destination::{Destination, Draft, is_same_file};
use crate::failure::Usage;
use crate::input::{self, Input, is_standard};
use crate::terminal::printable;

/// Nothing replaces a file until [`commit`](Self::commit). It is written through a shared
/// reference, so that the input can flush it.
pub struct Output {
    writer: RefCell<BufWriter<Box<dyn Write>>>,
    draft: Option<Draft>,
    name: String,
    pub is_terminal: bool,
    /// Whether this is a plain file, and not a stream that someone waits on.
    pub is_file: bool,
    bytes_written: Cell<u64>,
}

impl Output {
    pub fn stdout() -> Self {
        let is_file = Handle::stdout().is_ok_and(|it| is_file(it.as_file()));
        Self::on(io::stdout().lock(), is_file, "standard output".into())
    }

    /// An output for text that is made from the files at `inputs`.
    pub fn text(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if is_standard(path) {
            return Ok(Self::stdout());
        }
        let name = path.display();
        ensure!(
            !inputs.iter().any(|input| is_same_file(path, input.as_ref())),
            Usage(format!("{name} is both input and output; write to another file"))
        );
        Self::open(path).map_err(|error| Usage(format!("cannot write to {name}: {error}")).into())
    }

    /// Like [`text`](Self::text), but never a terminal.
    pub fn binary(path: &Path, input: &Path) -> Result<Self> {
        let output = Self::text(path, &[input])?;
        let advice = "binary data is not written to a terminal; name a file or use a pipe";
        ensure!(!output.is_terminal, Usage(advice.into()));
        Ok(output)
    }

    fn open(path: &Path) -> surp::Result<Self> {
        let (file, draft) = match Destination::open(path)? {
            Destination::Stdout => return Ok(Self::stdout()),
            Destination::Direct(file) => (file, None),
            Destination::Draft(draft) => (draft.file().try_clone()?, Some(draft)),
        };
        let is_file = is_file(&file);
        Ok(Self { draft, ..Self::on(file, is_file, path.display().to_string()) })
    }

    fn on(writer: impl Write + IsTerminal + 'static, is_file: bool, name: String) -> Self {
        let is_terminal = writer.is_terminal();
        let writer = BufWriter::with_capacity(64 << 10, Box::new(writer) as _).into();
        Self { writer, draft: None, name, is_terminal, is_file, bytes_written: Cell::new(0) }
    }

    /// Runs `read` on each input in turn. This output is flushed whenever one of them pauses.
    pub fn read_each<T>(
        &self,
        paths: &[PathBuf],
        mut read: impl FnMut(&mut Input<'_>) -> Result<T>,
    ) -> Result<()> {
        paths.iter().try_for_each(|path| {
            input::with_flush(path, &|| self.flush(), |input| {
                if self.is_terminal {
                    input.hide_progress();
                }
                read(input).map(drop)
            })
        })
    }

    pub fn flush(&self) -> io::Result<()> {
        self.writer.borrow_mut().flush().map_err(|error| self.explain(error))
    }

    /// Completes the output, and returns its size.
    pub fn commit(self) -> Result<u64> {
        self.flush()?;
        drop(self.writer);
        let committed = self.draft.map_or(Ok(()), Draft::commit);
        committed.with_context(|| format!("cannot write to {}", self.name))?;
        Ok(self.bytes_written.get())
    }

    fn explain(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.name))
    }
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.writer.borrow_mut().write(bytes).map_err(|error| self.explain(error))?;
        self.bytes_written.update(|total| total + len as u64);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Output::flush(self)
    }
}

fn is_file(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Prints lines to standard output, with no other control character raw.
pub fn print(text: impl Display) -> Result<()> {
    let output = Output::stdout();
    for line in text.to_string().lines() {
        writeln!(&output, "{}", printable(line))?;
    }
    output.commit().map(drop)
}
