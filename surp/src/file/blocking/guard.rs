//! Checks that a log is still as its writer left it. A lock is no proof of that: `logrotate` and
//! `rm` take none, a forked child shares it, and some file systems have none.

use core::cmp::Ordering;
use std::fs::{File, Metadata, OpenOptions};
use std::io::{Seek, SeekFrom};

use super::lock::{Lock, locked};
use crate::{Error, ErrorKind, Result};

/// Opens a file so that a [`Guard`] can watch it.
///
/// On Unix each write goes to the end, so one that races with a cut leaves no hole, and its offset
/// shows the cut. On Windows a file that is opened in that way cannot be shortened.
#[inline]
pub(super) fn open_options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).append(cfg!(unix));
    options
}

pub(super) struct Guard {
    lock: Lock,
    /// How long the file is if nothing else has changed it.
    len: u64,
    /// Whether the file has been seen with a name. A draft has none at first, and some file systems
    /// count no names.
    was_named: bool,
}

impl Guard {
    /// Locks the file, and takes it as it is now.
    #[inline]
    pub(super) fn new(file: &File) -> Result<Self> {
        let lock = Lock::exclusive(file.try_clone()?)?;
        let metadata = file.metadata()?;
        Ok(Self { lock, len: metadata.len(), was_named: is_named(&metadata) })
    }

    #[inline]
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub(super) fn is_named(&self) -> bool {
        self.was_named
    }

    /// Cuts the file at `len`, where the next write then goes.
    #[inline]
    pub(super) fn cut(&mut self, len: u64) -> Result<()> {
        self.check()?;
        self.lock.file.set_len(len)?;
        self.len = self.lock.file.seek(SeekFrom::Start(len))?;
        Ok(())
    }

    /// Fails if a reader would not reach what is written next.
    #[inline]
    pub(super) fn check(&mut self) -> Result<()> {
        if self.lock.is_inherited() {
            let message = "this writer belongs to the process that opened it, not to a forked one";
            return Err(Error::new(ErrorKind::Locked, message));
        }
        let metadata = self.lock.file.metadata()?;
        if core::mem::replace(&mut self.was_named, is_named(&metadata)) && !self.was_named {
            return Err(lost("deleted or replaced"));
        }
        compare(metadata.len(), self.len)
    }

    /// Fails unless the `added` bytes that were just written went where they were due.
    #[inline]
    pub(super) fn confirm(&mut self, added: u64) -> Result<()> {
        let end = self.lock.file.stream_position()?;
        self.len += added;
        if end <= added && end < self.len {
            // The file was emptied just after the check. A block with no file header before it
            // would keep every later appender out.
            self.lock.file.set_len(0)?;
        }
        compare(end, self.len)
    }
}

#[inline]
fn compare(found_len: u64, due_len: u64) -> Result<()> {
    match found_len.cmp(&due_len) {
        Ordering::Equal => Ok(()),
        Ordering::Less => Err(lost("cut")),
        Ordering::Greater => Err(locked()),
    }
}

#[inline]
fn is_named(_metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(_metadata) > 0;
    #[cfg(not(unix))]
    true
}

#[cold]
fn lost(how: &str) -> Error {
    let message =
        format_args!("the file was {how} while it was written; open it again with `append`");
    Error::new(ErrorKind::WrongFile, message)
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_cut_between_the_check_and_the_write_leaves_an_empty_file() {
        let named = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&named, "header").unwrap();
        let mut file = open_options().open(&named).unwrap();
        let mut guard = Guard::new(&file).unwrap();

        guard.check().unwrap();
        named.as_file().set_len(0).unwrap();
        file.write_all(b"block").unwrap();
        assert_eq!(guard.confirm(5).unwrap_err().kind(), ErrorKind::WrongFile);
        assert_eq!(file.metadata().unwrap().len(), 0);
    }
}
