//! Keeps a second appender out.

use core::time::Duration;
use std::fs::{File, TryLockError};
use std::thread;

use crate::{Error, ErrorKind, Result};

/// How many milliseconds to wait for a reader that takes the lock to see if a writer has it.
const PATIENCE: usize = 100;

/// Unlocks when dropped. Closing the file is not enough: a child process that another thread is
/// starting would keep the lock alive for a moment.
pub(super) struct Lock {
    file: File,
    /// False where the file system has no locks.
    is_held: bool,
    /// How long the file is if no other writer is at work.
    pub(super) file_len: u64,
}

impl Lock {
    pub(super) fn take(file: &File) -> Result<Self> {
        let file = file.try_clone()?;
        for _ in 0..PATIENCE {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if file.try_lock_shared().is_err() => break,
                Err(TryLockError::WouldBlock) => file.unlock()?,
                // Systems disagree on the error for "no locks here".
                taken => return Ok(Self { file, is_held: taken.is_ok(), file_len: 0 }),
            }
            thread::sleep(Duration::from_millis(1));
        }
        Err(locked())
    }

    /// Without a lock, a change of length is the only sign of another writer.
    pub(super) fn before_adding(&mut self, len: usize) -> Result<()> {
        if !self.is_held && self.file.metadata()?.len() != self.file_len {
            return Err(locked());
        }
        self.file_len += len as u64;
        Ok(())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.file.unlock();
    }
}

/// Whether an appender has the file now, so that an early end may only be a block on its way.
/// It is false where the file system has no locks.
///
/// This shares the lock for a moment, so do not pass a handle that holds the lock itself.
pub fn is_locked(file: &File) -> bool {
    let probe = file.try_lock_shared().inspect(|()| _ = file.unlock());
    matches!(probe, Err(TryLockError::WouldBlock))
}

fn locked() -> Error {
    Error::new(ErrorKind::Locked, "another writer is appending to this file")
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn without_a_lock_another_writer_is_noticed() {
        let mut file = tempfile::tempfile().unwrap();
        let mut lock = Lock { file: file.try_clone().unwrap(), is_held: false, file_len: 0 };
        for bytes in [&b"ours"[..], b"ours, and theirs"] {
            lock.before_adding(4).unwrap();
            file.write_all(bytes).unwrap();
        }
        assert_eq!(lock.before_adding(4).unwrap_err().kind(), ErrorKind::Locked);
    }
}
