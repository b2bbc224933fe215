//! Watches which file has a log's name, for a reader that follows the log through rotations.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};

use same_file::Handle;

use super::lock::is_locked;

pub(super) struct Rotation {
    path: PathBuf,
    /// The file that is being read.
    current: Handle,
    /// The files that have had the name since then, oldest first. They are kept open, so that a
    /// reader which is behind loses none to a later rotation.
    later: VecDeque<Handle>,
}

impl Rotation {
    #[inline]
    pub(super) fn new(path: &Path, file: &File) -> io::Result<Self> {
        let current = Handle::from_file(file.try_clone()?)?;
        Ok(Self { path: path::absolute(path)?, current, later: VecDeque::new() })
    }

    /// Looks for a new file, and says whether the current one has all that it will ever get: it has
    /// lost the name, and no writer is left on it.
    #[inline]
    pub(super) fn is_over(&mut self) -> io::Result<bool> {
        match Handle::from_path(&self.path) {
            Ok(named) if named != self.current && !self.later.contains(&named) => {
                self.later.push_back(named);
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        Ok(!self.later.is_empty() && !is_locked(self.current.as_file()))
    }

    #[inline]
    pub(super) fn current(&self) -> &File {
        self.current.as_file()
    }

    /// Makes the next file the current one.
    #[inline]
    pub(super) fn advance(&mut self) {
        if let Some(next) = self.later.pop_front() {
            self.current = next;
        }
    }
}
