//! The file that a replacement writes, in the directory where it is to end up.

use core::sync::atomic::{AtomicU32, Ordering};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{format, io, process};

use crate::file::blocking::disk::{create_options, sync_all};

/// It is deleted when dropped, unless it was renamed.
pub(super) struct Draft {
    pub(super) file: File,
    /// The temporary name, while the file has one.
    path: Option<PathBuf>,
    /// A forked child must leave its parent's draft alone.
    process: u32,
}

impl Draft {
    /// Only its owner can open a draft that `is_private`.
    #[inline]
    pub(super) fn beside(target: &Path, is_private: bool) -> io::Result<Self> {
        let mut options = create_options(is_private);
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(target, options.clone()) {
            return Ok(Self { file, path: None, process: process::id() });
        }
        let (file, path) = with_free_name(target, |path| options.create_new(true).open(path))?;
        Ok(Self { file, path: Some(path), process: process::id() })
    }

    #[inline]
    pub(super) fn rename_to(&mut self, target: &Path) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.path.is_none() {
            // A link cannot take the place of a file, so a temporary name comes first.
            self.path = Some(with_free_name(target, |path| unnamed::link(&self.file, path))?.1);
        }
        self.path.iter().try_for_each(|path| fs::rename(path, target))?;
        self.path = None;
        // This stores the new name on Windows. And btrfs does not sync a file that has no name.
        sync_all(&self.file)
    }
}

impl Drop for Draft {
    #[inline]
    fn drop(&mut self) {
        if let Some(path) = self.path.as_ref().filter(|_| self.process == process::id()) {
            _ = fs::remove_file(path);
        }
    }
}

/// Calls `create` with names beside `target`, until one is not taken.
fn with_free_name<T>(
    target: &Path,
    mut create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, PathBuf)> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    loop {
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let path = target.with_file_name(format!(".surp-{}-{number}", process::id()));
        match create(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
}

/// A file that has no name vanishes with its process, however that ends.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::{File, OpenOptions};
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};
    use std::{format, io};

    use crate::wire::raw::files::hard_link_to_target;

    /// `None` if the file system has no such files, or there is no `/proc` to link one through.
    #[inline]
    pub(super) fn create(target: &Path, mut options: OpenOptions) -> Option<File> {
        let file = options.custom_flags(libc::O_TMPFILE).open(target.parent()?).ok()?;
        descriptor_path(&file).exists().then_some(file)
    }

    #[inline]
    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        hard_link_to_target(&descriptor_path(file), name)
    }

    #[inline]
    fn descriptor_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
