//! The lock that keeps a second appender out.

use std::fs::{File, TryLockError};

use crate::{Error, ErrorKind, Result};

/// Unlocks when dropped. Closing the file is not enough: a child process that another thread is
/// starting would keep the lock alive for a moment.
pub(super) struct Lock(File);

impl Lock {
    pub(super) fn take(file: &File) -> Result<Self> {
        let file = file.try_clone()?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => {
                Err(Error::new(ErrorKind::Locked, "another writer is appending to this file"))
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
