//! The lock that an appender holds, which keeps out other appenders and replacements.

use core::time::Duration;
use std::fs::{File, TryLockError};
use std::{process, thread};

use crate::wire::raw::files::{Sharing, try_lock, unlock};
use crate::{Error, ErrorKind, Result};

/// How many milliseconds an appender waits for those who share the lock for a moment.
const PATIENCE: usize = 100;

/// Unlocks when dropped. Closing the file is not enough: a child process that another thread is
/// starting would keep the lock alive for a moment.
///
/// Where the file system has no locks, it holds nothing. Systems disagree on the error for that
/// case, so only `WouldBlock` is a refusal.
pub(super) struct Lock {
    pub(super) file: File,
    /// A forked child shares its parent's lock, and must leave it alone.
    process: u32,
}

impl Lock {
    /// The lock of the file's one writer.
    #[inline]
    pub(super) fn exclusive(file: File) -> Result<Self> {
        for _ in 0..PATIENCE {
            match try_lock(&file, Sharing::Exclusive) {
                Err(TryLockError::WouldBlock) if is_locked(&file) => break,
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
                _ => return Ok(Self { file, process: process::id() }),
            }
        }
        Err(locked())
    }

    /// A lock that only keeps writers out.
    #[inline]
    pub(super) fn shared(file: File) -> Result<Self> {
        match try_lock(&file, Sharing::Shared) {
            Err(TryLockError::WouldBlock) => Err(locked()),
            _ => Ok(Self { file, process: process::id() }),
        }
    }

    #[inline]
    pub(super) fn is_inherited(&self) -> bool {
        self.process != process::id()
    }
}

impl Drop for Lock {
    #[inline]
    fn drop(&mut self) {
        if !self.is_inherited() {
            _ = unlock(&self.file);
        }
    }
}

/// Whether an appender has the file now, so that an early end may only be a block on its way.
/// It is false where the file system has no locks.
///
/// This shares the lock for a moment, so do not pass a handle that holds the lock itself.
#[inline]
pub fn is_locked(file: &File) -> bool {
    let probe = try_lock(file, Sharing::Shared).inspect(|()| _ = unlock(file));
    matches!(probe, Err(TryLockError::WouldBlock))
}

#[inline]
pub(super) fn locked() -> Error {
    Error::new(ErrorKind::Locked, "the file is locked: another writer is appending to it")
}
