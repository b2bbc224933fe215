//! Decides how to write to the path that `-o` names, so that no link and no log is lost.

use std::error::Error;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use same_file::Handle;
use surp::file::{Replacement, is_locked, sync_all};

pub enum Destination {
    Stdout,
    /// A device, a pipe or a file that is already open, which is added to and not replaced.
    Direct(File),
    Draft(Draft),
}

/// The output, until it is whole.
pub struct Draft {
    replacement: Replacement,
    target: PathBuf,
}

impl Destination {
    pub fn open(path: &Path) -> surp::Result<Self> {
        let handle = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        if handle.is_some() && handle == Handle::stdout().ok() {
            return Ok(Self::Stdout);
        }
        let direct = || Ok(Self::Direct(File::options().append(true).open(path)?));
        if is_inherited_for_writing(path) {
            return direct();
        }
        match Replacement::new(path) {
            Err(error) if is_no_plain_file(&error) => direct(),
            replacement => {
                Ok(Self::Draft(Draft { replacement: replacement?, target: path.into() }))
            }
        }
    }
}

impl Draft {
    pub fn file(&self) -> &File {
        self.replacement.as_file()
    }

    /// Puts the draft in place, and waits until the disk has it.
    pub fn commit(self) -> surp::Result<()> {
        // A replacement would part the file from its hard links. It is left to refuse a live log.
        if has_other_names(&self.target) && !is_locked(&File::open(&self.target)?) {
            let (mut draft, mut target) = (self.file(), File::create(&self.target)?);
            draft.rewind()?;
            io::copy(&mut draft, &mut target)?;
            return Ok(sync_all(&target)?);
        }
        self.replacement.commit()
    }
}

fn is_no_plain_file(error: &surp::Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::InvalidInput)
}

/// Whether both paths lead to one plain file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Opening a pipe would block.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Whether the shell opened the file for this command, as with `3>>log`.
#[cfg(unix)]
fn is_inherited_for_writing(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let Some(target) = std::fs::metadata(path).ok().filter(|it| it.is_file()) else { return false };
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| duplicate_if_writable(entry.file_name().to_str()?.parse().ok()?))
        .filter_map(|file| file.metadata().ok())
        .any(|open| (open.dev(), open.ino()) == (target.dev(), target.ino()))
}

/// Asks the descriptor itself. On macOS the mode of `/dev/fd/N` is the file's, and says nothing of
/// how it was opened.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call takes a descriptor that is known only by its number")]
fn duplicate_if_writable(descriptor: std::os::fd::RawFd) -> Option<File> {
    // SAFETY: neither request takes a pointer, and both fail cleanly if the descriptor is not open.
    // The second makes a new descriptor, which nothing else owns.
    unsafe {
        let flags = libc::fcntl(descriptor, libc::F_GETFL);
        if flags < 0 || flags & libc::O_ACCMODE == libc::O_RDONLY {
            return None;
        }
        let duplicate = libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0);
        (duplicate >= 0).then(|| std::os::fd::FromRawFd::from_raw_fd(duplicate))
    }
}

#[cfg(not(unix))]
fn is_inherited_for_writing(_path: &Path) -> bool {
    false
}

fn has_other_names(_path: &Path) -> bool {
    #[cfg(unix)]
    return std::fs::metadata(_path).is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1);
    #[cfg(not(unix))]
    false
}
