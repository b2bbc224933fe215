//! Where results go: standard output, or a file that appears whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use crate::failure::Usage;
use crate::input::is_standard;

/// Nothing replaces a file until [`commit`](Self::commit).
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    draft: Option<Draft>,
    name: String,
    is_terminal: bool,
    bytes_written: u64,
}

/// A temporary file beside its destination, so that a rename can put it in place.
struct Draft {
    file: File,
    path: TempPath,
    destination: PathBuf,
}

impl Output {
    pub fn stdout() -> Self {
        let stdout = io::stdout();
        Self::on(stdout.is_terminal(), stdout.lock(), "standard output".into())
    }

    /// An output for text that is made from the file at `input`.
    pub fn text(path: &Path, input: &Path) -> Result<Self> {
        if is_standard(path) {
            return Ok(Self::stdout());
        }
        // Following links first keeps a link from being replaced by a file.
        let destination = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = path.display().to_string();
        ensure!(
            !destination.is_file() || input.canonicalize().ok().as_ref() != Some(&destination),
            Usage(format!("{name} is both input and output; write to another file"))
        );
        Self::file(destination, name.clone())
            .map_err(|error| Usage(format!("cannot write to {name}: {error}")).into())
    }

    /// Like [`text`](Self::text), but never a terminal.
    pub fn binary(path: &Path, input: &Path) -> Result<Self> {
        let output = Self::text(path, input)?;
        let advice = "binary data is not written to a terminal; name a file or use a pipe";
        ensure!(!output.is_terminal, Usage(advice.into()));
        Ok(output)
    }

    fn file(destination: PathBuf, name: String) -> io::Result<Self> {
        let existing = fs::metadata(&destination).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A device or a pipe must be written to, not replaced.
            let file = File::options().write(true).open(destination)?;
            return Ok(Self::on(file.is_terminal(), file, name));
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let directory = destination.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        // Unlike tempfile's own files, this one gets the permissions of any new file.
        let create = |path: &Path| File::create_new(path);
        let (file, path) =
            tempfile::Builder::new().prefix(".surp-").make_in(directory, create)?.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        let output = Self::on(false, file.try_clone()?, name);
        Ok(Self { draft: Some(Draft { file, path, destination }), ..output })
    }

    fn on(is_terminal: bool, writer: impl Write + 'static, name: String) -> Self {
        let writer = BufWriter::with_capacity(64 << 10, Box::new(writer) as _);
        Self { writer, draft: None, name, is_terminal, bytes_written: 0 }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Completes the output, and returns its size.
    pub fn commit(mut self) -> Result<u64> {
        self.flush()?;
        drop(self.writer);
        if let Some(Draft { file, path, destination }) = self.draft {
            file.sync_all()
                .and_then(|()| Ok(path.persist(destination)?))
                .with_context(|| format!("cannot write to {}", self.name))?;
        }
        Ok(self.bytes_written)
    }

    fn explain(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.writer.write(bytes).map_err(|error| self.explain(error))?;
        self.bytes_written += len as u64;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.explain(error))
    }
}

/// Prints lines to standard output, with no other control character raw.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = Output::stdout();
    for line in text.to_string().lines() {
        writeln!(output, "{}", printable(line))?;
    }
    output.commit().map(drop)
}

/// Prints one line to standard error, with no control character raw.
pub fn note(line: impl Display) {
    // There is nowhere left to report a failure.
    _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// A count with its noun, as in "1 record" and "2 records".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
