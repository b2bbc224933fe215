//! The calls on files that the standard library lacks, or makes in a way that does not suit a log.

use std::fs::File;
use std::io;

#[cfg(target_os = "android")]
pub(crate) use self::android_locks::{try_lock, unlock};
#[cfg(not(any(windows, target_os = "android")))]
pub(crate) use self::standard_locks::{try_lock, unlock};
#[cfg(windows)]
pub(crate) use self::windows_locks::{try_lock, unlock};

/// Whether others may hold a lock at the same time. Neither kind keeps a reader out.
#[derive(Clone, Copy)]
pub(crate) enum Sharing {
    Shared,
    Exclusive,
}

#[cfg(not(any(windows, target_os = "android")))]
mod standard_locks {
    use std::fs::{File, TryLockError};
    use std::io;

    use super::Sharing;

    pub(crate) fn try_lock(file: &File, sharing: Sharing) -> Result<(), TryLockError> {
        match sharing {
            Sharing::Shared => file.try_lock_shared(),
            Sharing::Exclusive => file.try_lock(),
        }
    }

    pub(crate) fn unlock(file: &File) -> io::Result<()> {
        file.unlock()
    }
}

/// Android has `flock`, but its standard library reports locks as unsupported.
#[cfg(target_os = "android")]
mod android_locks {
    use std::fs::{File, TryLockError};
    use std::io;
    use std::os::fd::AsRawFd;

    use super::Sharing;

    pub(crate) fn try_lock(file: &File, sharing: Sharing) -> Result<(), TryLockError> {
        let operation = match sharing {
            Sharing::Shared => libc::LOCK_SH,
            Sharing::Exclusive => libc::LOCK_EX,
        };
        flock(file, operation | libc::LOCK_NB).map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => TryLockError::WouldBlock,
            _ => TryLockError::Error(error),
        })
    }

    pub(crate) fn unlock(file: &File) -> io::Result<()> {
        flock(file, libc::LOCK_UN)
    }

    fn flock(file: &File, operation: libc::c_int) -> io::Result<()> {
        // SAFETY: the call takes no pointer, and `file` keeps the descriptor open.
        super::check(unsafe { libc::flock(file.as_raw_fd(), operation) })
    }
}

/// On Windows no other handle can read bytes that are locked, and the standard library locks them
/// all. These functions lock one byte that no file reaches, which still collides with such a lock.
#[cfg(windows)]
mod windows_locks {
    use std::fs::{File, TryLockError};
    use std::io;
    use std::os::windows::io::{AsRawHandle, RawHandle};

    use super::Sharing;

    /// The upper half of the locked byte's offset, 2^62. The lower half is 0.
    const OFFSET_HIGH: u32 = 1 << 30;
    const LOCKFILE_FAIL_IMMEDIATELY: u32 = 1;
    const LOCKFILE_EXCLUSIVE_LOCK: u32 = 2;
    const ERROR_LOCK_VIOLATION: i32 = 33;

    /// `OVERLAPPED` in the Windows API, with the event's handle as a number.
    #[derive(Default)]
    #[repr(C)]
    struct Overlapped {
        internal: [usize; 2],
        offset_low: u32,
        offset_high: u32,
        event: usize,
    }

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn LockFileEx(
            file: RawHandle,
            flags: u32,
            reserved: u32,
            len_low: u32,
            len_high: u32,
            place: &mut Overlapped,
        ) -> i32;
        fn UnlockFile(
            file: RawHandle,
            offset_low: u32,
            offset_high: u32,
            len_low: u32,
            len_high: u32,
        ) -> i32;
    }

    pub(crate) fn try_lock(file: &File, sharing: Sharing) -> Result<(), TryLockError> {
        let flags = match sharing {
            Sharing::Shared => LOCKFILE_FAIL_IMMEDIATELY,
            Sharing::Exclusive => LOCKFILE_FAIL_IMMEDIATELY | LOCKFILE_EXCLUSIVE_LOCK,
        };
        let mut place = Overlapped { offset_high: OFFSET_HIGH, ..Overlapped::default() };
        // SAFETY: `file` keeps the handle open. With `LOCKFILE_FAIL_IMMEDIATELY` the call does not
        // wait for the lock, so `place` is not used after it returns.
        if unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) } != 0 {
            return Ok(());
        }
        match io::Error::last_os_error() {
            error if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION) => {
                Err(TryLockError::WouldBlock)
            }
            error => Err(TryLockError::Error(error)),
        }
    }

    pub(crate) fn unlock(file: &File) -> io::Result<()> {
        // SAFETY: the call takes no pointer, and `file` keeps the handle open.
        match unsafe { UnlockFile(file.as_raw_handle(), 0, OFFSET_HIGH, 1, 0) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

/// Waits until the disk has the file, by way of `File::sync_all` or `File::sync_data`.
///
/// On Apple's systems both ask for `F_FULLFSYNC`, which network shares and some other volumes
/// refuse. `fsync` is the most that those offer.
pub(crate) fn sync(file: &File, how: fn(&File) -> io::Result<()>) -> io::Result<()> {
    let synced = how(file);
    #[cfg(target_vendor = "apple")]
    if let Err(error) = &synced
        && let Some(libc::ENOTSUP | libc::EOPNOTSUPP | libc::ENOTTY | libc::EINVAL) =
            error.raw_os_error()
    {
        use std::os::fd::AsRawFd;
        // SAFETY: the call takes no pointer, and `file` keeps the descriptor open.
        return check(unsafe { libc::fsync(file.as_raw_fd()) });
    }
    synced
}

/// Gives the file that the symbolic link `source` leads to the further name `name`.
/// `fs::hard_link` would name the link itself.
#[cfg(target_os = "linux")]
pub(crate) fn hard_link_to_target(
    source: &std::path::Path,
    name: &std::path::Path,
) -> io::Result<()> {
    use std::ffi::CString;
    use std::os::unix::ffi::OsStrExt;

    let source = CString::new(source.as_os_str().as_bytes())?;
    let name = CString::new(name.as_os_str().as_bytes())?;
    let (here, follow) = (libc::AT_FDCWD, libc::AT_SYMLINK_FOLLOW);
    // SAFETY: both strings end in a NUL and outlive the call, which only reads them.
    check(unsafe { libc::linkat(here, source.as_ptr(), here, name.as_ptr(), follow) })
}

#[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple"))]
fn check(status: libc::c_int) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
