//! Replaces a file whole or not at all.

mod draft;

use core::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use self::draft::Draft;
use super::disk::{copy_access, sync_all, sync_directory_of};
use super::lock::Lock;
use crate::Result;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// A new file that takes the place of an old one, whole or not at all.
///
/// Until [`commit`](Self::commit), the path has the old file or none, through any crash. Dropping
/// the replacement discards what was written.
///
/// ```
/// use surp::file::{Config, Replacement, Writer};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("index.surp");
/// let mut writer = Writer::new(Replacement::new(&path)?, Config::new())?;
/// writer.write("the only record")?;
/// assert!(!path.exists());
///
/// writer.finish()?.commit()?;
/// assert!(path.exists());
/// # Ok::<(), surp::Error>(())
/// ```
///
/// - The new file gets the old one's owner, group and mode, as far as this process may give them.
///   If it may not give the group, the new group gets no more rights than everybody else.
/// - A symbolic link stays, and its target is replaced. Other hard links keep the old file.
/// - On Linux the new file has no name before the commit, if the file system allows that. Elsewhere
///   a process that is killed can leave a `.surp-*` draft beside the path.
pub struct Replacement {
    draft: Draft,
    /// Absolute, and no symbolic link.
    target: PathBuf,
    /// Keeps other writers off the old file until the commit.
    pub(super) reservation: Option<Lock>,
}

impl Replacement {
    /// Starts a file that is to replace the one at `path`, or to be the first there.
    ///
    /// | `path` names | Error |
    /// |---|---|
    /// | a log that has an appender | [`Locked`](crate::ErrorKind::Locked) |
    /// | a file that is read-only, or that this process may not write | `Io`, from [`PermissionDenied`](io::ErrorKind::PermissionDenied) |
    /// | a directory, a device, a pipe, or an open descriptor such as `/dev/stdout` | `Io`, from [`InvalidInput`](io::ErrorKind::InvalidInput) |
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        Self::start(path.as_ref(), Lock::shared).map(|it| Self { reservation: None, ..it })
    }

    #[inline]
    pub(super) fn start(path: &Path, lock: fn(File) -> Result<Lock>) -> Result<Self> {
        let target = follow_links(path)?;
        let old = open_old(&target)?.map(lock).transpose()?;
        let draft = Draft::beside(&target, old.is_some())?;
        if let Some(old) = &old {
            copy_access(&old.file, &draft.file)?;
        }
        Ok(Self { draft, target, reservation: old })
    }

    /// The new file, which is open for reading too. On Unix every write goes to its end.
    #[inline]
    pub fn as_file(&self) -> &File {
        &self.draft.file
    }

    /// Puts the new file in place, and waits until the disk has it.
    ///
    /// It fails as [`new`](Self::new) does if the old file has since been locked or protected.
    #[inline]
    pub fn commit(mut self) -> Result<()> {
        sync_all(&self.draft.file)?;
        self.reservation = None;
        let old = open_old(&self.target)?.map(Lock::shared).transpose()?;
        if let Some(old) = &old {
            copy_access(&old.file, &self.draft.file)?;
        }
        // The lock keeps an appender from starting on a file that is about to lose its name. But
        // not every file system of Windows can replace a file that is open.
        let _held_until_renamed = old.filter(|_| !cfg!(windows));
        self.draft.rename_to(&self.target)?;
        Ok(sync_directory_of(&self.target)?)
    }
}

impl Write for Replacement {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.file.write(bytes)
    }

    #[inline]
    fn flush(&mut self) -> io::Result<()> {
        self.draft.file.flush()
    }
}

impl fmt::Debug for Replacement {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replacement").field("target", &self.target).finish_non_exhaustive()
    }
}

/// The file at `target`, if there is one. It is an error if that must not be replaced.
#[inline]
fn open_old(target: &Path) -> io::Result<Option<File>> {
    let opened = fs::metadata(target).and_then(|metadata| {
        if !metadata.is_file() {
            Err(not_a_plain_file())
        } else if metadata.permissions().readonly() {
            // The superuser could open it all the same.
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        } else {
            File::options().read(true).write(true).open(target)
        }
    });
    match opened {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

/// Where the symbolic links end, even if nothing is there yet.
#[inline]
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let directory = path.parent().ok_or_else(not_a_plain_file)?;
        if cfg!(unix) && holds_descriptors(&directory.canonicalize()?) {
            return Err(not_a_plain_file());
        }
        let Ok(next) = path.read_link() else { return Ok(path) };
        path = directory.join(next);
    }
    Err(io::Error::other("the path is a loop of links"))
}

/// A descriptor's link may lead to a plain file, such as a log that the shell adds output to.
#[inline]
fn holds_descriptors(directory: &Path) -> bool {
    directory == Path::new("/dev/fd") || directory.starts_with("/proc")
}

#[inline]
fn not_a_plain_file() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "only a plain file can be replaced")
}
