//! A file or standard input, with a progress bar once reading it has taken a while.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Usage;

const QUIET_TIME: Duration = Duration::from_millis(500);

pub struct Input {
    reader: Box<dyn Read>,
    len: Option<u64>,
    bytes_read: u64,
    progress: Progress,
}

enum Progress {
    Hidden,
    DueAt(Instant),
    Shown(ProgressBar),
}

/// Opens `path`, runs `read` on it, and names it in any error.
pub fn with<T>(path: &Path, read: impl FnOnce(&mut Input) -> Result<T>) -> Result<T> {
    let name = if is_standard(path) { Path::new("standard input") } else { path };
    Input::open(path).and_then(|mut input| read(&mut input)).context(name.display().to_string())
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Input {
    fn open(path: &Path) -> Result<Self> {
        let (reader, len): (Box<dyn Read>, _) = if is_standard(path) {
            (Box::new(io::stdin().lock()), None)
        } else {
            let file = File::open(path).map_err(|error| Usage(format!("cannot open: {error}")))?;
            let metadata = file.metadata()?;
            anyhow::ensure!(!metadata.is_dir(), Usage("this is a directory".into()));
            (Box::new(file), metadata.is_file().then_some(metadata.len()))
        };
        let progress = Progress::DueAt(Instant::now() + QUIET_TIME);
        Ok(Self { reader, len, bytes_read: 0, progress })
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// Keeps the bar off a terminal that shows the command's output.
    pub fn hide_progress(&mut self) {
        self.progress = Progress::Hidden;
    }

    /// A bar draws only on a terminal, and clears itself when dropped.
    fn new_bar(&self) -> ProgressBar {
        let (bar, template) = match self.len {
            Some(len) => (ProgressBar::new(len), "{wide_bar} {bytes} of {total_bytes}, {eta} left"),
            None => (ProgressBar::no_length(), "{spinner} {bytes} read"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        self.bytes_read += len as u64;
        match &self.progress {
            Progress::Shown(bar) => bar.set_position(self.bytes_read),
            Progress::DueAt(time) if Instant::now() >= *time => {
                self.progress = Progress::Shown(self.new_bar().with_position(self.bytes_read));
            }
            _ => {}
        }
        Ok(len)
    }
}
