//! A file or standard input, with a progress bar once reading it has taken a while.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use same_file::Handle;

use crate::failure::Usage;
use crate::pipe::{Flush, Pipe};

const QUIET_TIME: Duration = Duration::from_millis(500);

/// How packed files start, what they are called, and the command that unpacks them.
const PACKINGS: [(&[u8], &str, &str); 6] = [
    (b"\x1F\x8B", "gzip", "gzip -dc"),
    (b"\x28\xB5\x2F\xFD", "zstd", "zstd -dc"),
    (b"\xFD7zX", "xz", "xz -dc"),
    (b"BZh", "bzip2", "bzip2 -dc"),
    (b"\x04\x22\x4D\x18", "lz4", "lz4 -dc"),
    (b"PK\x03\x04", "zip", "unzip -p"),
];
const START_LEN: usize = 4;

pub struct Input<'a> {
    origin: Origin,
    flush: Flush<'a>,
    /// The first bytes, to name a packed input by.
    start: Vec<u8>,
    position: u64,
    progress: Progress,
}

enum Origin {
    File(File),
    Pipe(Pipe),
}

enum Progress {
    Hidden,
    DueAt(Instant),
    Shown(ProgressBar),
}

/// Opens `path`, runs `read` on it, and names it in any error.
pub fn with<T>(path: &Path, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
    with_flush(path, &|| Ok(()), read)
}

/// Like [`with`], and calls `flush` before it waits for more input.
pub fn with_flush<T>(
    path: &Path,
    flush: Flush<'_>,
    read: impl FnOnce(&mut Input<'_>) -> Result<T>,
) -> Result<T> {
    let name = if is_standard(path) { Path::new("standard input") } else { path };
    Input::open(path, flush)
        .and_then(|mut input| read(&mut input).map_err(|error| input.explain(error)))
        .context(name.display().to_string())
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl<'a> Input<'a> {
    fn open(path: &Path, flush: Flush<'a>) -> Result<Self> {
        let file = if is_standard(path) {
            Handle::stdin().and_then(|stdin| stdin.as_file().try_clone()).ok()
        } else {
            Some(File::open(path).map_err(|error| Usage(format!("cannot open: {error}")))?)
        };
        let kind = file.as_ref().map(File::metadata).transpose()?.map(|it| it.file_type());
        ensure!(!kind.is_some_and(|it| it.is_dir()), Usage("this is a directory".into()));
        let origin = match file {
            Some(file)
                if kind.is_some_and(|it| it.is_file()) && (&file).stream_position()? == 0 =>
            {
                Origin::File(file)
            }
            Some(file) if !is_standard(path) => Origin::Pipe(Pipe::new(file)?),
            _ => Origin::Pipe(Pipe::new(io::stdin())?),
        };
        let progress = Progress::DueAt(Instant::now() + QUIET_TIME);
        Ok(Self { origin, flush, start: Vec::new(), position: 0, progress })
    }

    pub fn bytes_read(&self) -> u64 {
        self.position
    }

    pub fn can_seek(&self) -> bool {
        matches!(self.origin, Origin::File(_))
    }

    /// Another handle to the input, if that is a plain file.
    pub fn try_clone_file(&self) -> io::Result<File> {
        match &self.origin {
            Origin::File(file) => file.try_clone(),
            Origin::Pipe(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    /// Whether an appender has the file, or has added to it since it was read to its end.
    pub fn is_being_written(&self) -> bool {
        let Origin::File(file) = &self.origin else { return false };
        surp::file::is_locked(file) || file.metadata().is_ok_and(|now| now.len() != self.position)
    }

    /// Passes on what has been made of the input so far.
    pub fn flush_output(&self) -> io::Result<()> {
        (self.flush)()
    }

    /// Keeps the bar off a terminal that shows the command's output.
    pub fn hide_progress(&mut self) {
        self.progress = Progress::Hidden;
    }

    fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let packing = PACKINGS.iter().find(|(magic, ..)| self.start.starts_with(magic));
        packing.map_or(error, |(_, name, command)| {
            anyhow!("this is {name} data; unpack it first, as in `{command} FILE | surp VERB -`")
        })
    }

    /// A bar draws only on a terminal, and clears itself when dropped.
    fn new_bar(&self) -> io::Result<ProgressBar> {
        let (bar, template) = match &self.origin {
            Origin::File(file) => (
                ProgressBar::new(file.metadata()?.len()),
                "{wide_bar} {bytes} of {total_bytes}, {eta} left",
            ),
            Origin::Pipe(_) => (ProgressBar::no_length(), "{spinner} {bytes} read"),
        };
        Ok(bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid")))
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = match &mut self.origin {
            Origin::File(file) => file.read(buffer)?,
            Origin::Pipe(pipe) => pipe.read(buffer, self.flush)?,
        };
        self.start.extend(buffer[..len].iter().take(START_LEN - self.start.len()));
        self.position += len as u64;
        match &self.progress {
            Progress::Shown(bar) => bar.set_position(self.position),
            Progress::DueAt(time) if Instant::now() >= *time => {
                self.progress = Progress::Shown(self.new_bar()?.with_position(self.position));
            }
            _ => {}
        }
        Ok(len)
    }
}

impl Seek for Input<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let Origin::File(file) = &mut self.origin else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        file.seek(to).inspect(|&position| self.position = position)
    }
}
