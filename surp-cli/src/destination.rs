//! Decides how to write to the path that `-o` names, so that no link and no log is lost.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    Stdout,
    /// A device, a pipe or a file that is already open, which is added to and not replaced.
    Direct(File),
    Draft(Draft),
}

/// A temporary file beside its target, so that a rename can put it in place.
pub struct Draft {
    pub file: File,
    path: TempPath,
    target: PathBuf,
}

impl Destination {
    pub fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let is_file = existing.as_ref().is_some_and(|it| it.is_file());
        let handle = is_file.then(|| Handle::from_path(path).ok()).flatten();
        if handle.is_some() && handle == Handle::stdout().ok() {
            return Ok(Self::Stdout);
        }
        let target = follow_links(path)?
            .filter(|_| existing.is_none() || is_file && !is_inherited_for_writing(path));
        let Some(target) = target else {
            return File::options().append(true).open(path).map(Self::Direct);
        };
        // An appender would go on writing to the file that was replaced.
        if handle.is_some_and(|it| surp::file::is_locked(it.as_file())) {
            return Err(io::Error::other("another program has locked it, and may be appending"));
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // Unlike tempfile's own files, this one gets the permissions of any new file.
        let create = |path: &Path| File::create_new(path);
        let draft =
            tempfile::Builder::new().prefix(".surp-").make_in(directory_of(&target)?, create);
        let (file, path) = draft?.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self::Draft(Draft { file, path, target }))
    }
}

impl Draft {
    /// Puts the draft in place, and waits until the disk has it.
    pub fn commit(mut self) -> io::Result<()> {
        if has_other_names(&self.target) {
            let mut target = File::create(&self.target)?;
            self.file.rewind()?;
            return io::copy(&mut self.file, &mut target).and_then(|_| target.sync_all());
        }
        self.file.sync_all()?;
        self.path.persist(&self.target)?;
        // Only Unix can sync a directory, and not on every file system or without leave to list it.
        use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        match File::open(directory_of(&self.target)?).and_then(|it| it.sync_all()) {
            Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
                Ok(())
            }
            synced => synced,
        }
    }
}

/// Whether both paths lead to one plain file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Opening a pipe would block.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Where the links end, even if nothing is there yet. `None` if one is a process's open file.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let directory = directory_of(&path)?.canonicalize()?;
        if directory == Path::new("/dev/fd") || directory.starts_with("/proc") {
            return Ok(None);
        }
        let Ok(next) = fs::read_link(&path) else { return Ok(Some(path)) };
        path = directory.join(next);
    }
    Err(io::Error::other("it is a loop of links"))
}

fn directory_of(path: &Path) -> io::Result<&Path> {
    let directory = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    Ok(if directory == Path::new("") { Path::new(".") } else { directory })
}

/// Whether the shell opened the file for this command, as with `3>>log`.
fn is_inherited_for_writing(path: &Path) -> bool {
    fs::read_dir("/dev/fd").into_iter().flatten().flatten().any(|entry| {
        entry.metadata().is_ok_and(|it| !it.permissions().readonly())
            && is_same_file(&entry.path(), path)
    })
}

/// A rename would part a file from its hard links.
fn has_other_names(_path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(_path).is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1);
    #[cfg(not(unix))]
    false
}
