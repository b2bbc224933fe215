//! What a new file needs besides its bytes: the right owner and mode, and a place on the disk.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use super::guard;
use crate::wire::raw::files::sync;

/// Options for creating a file. One that `is_private` is never open to others, even for a moment,
/// until [`copy_access`] says who may open it.
#[inline]
pub(super) fn create_options(_is_private: bool) -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = guard::open_options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if _is_private { 0o600 } else { 0o666 });
    options
}

/// Gives `new` the owner, group and mode of `old`, as far as this process and the file system can.
#[inline]
#[cfg(unix)]
pub(super) fn copy_access(old: &File, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    const SET_USER_ID: u32 = 0o4000;
    const GROUP_RIGHTS: u32 = 0o2070;

    let old = old.metadata()?;
    // Apart, because any member can give a group, and only the superuser an owner.
    _ = fchown(new, None, Some(old.gid()));
    _ = fchown(new, Some(old.uid()), None);

    // What the old owner and group were granted is not for others who stand in their place.
    let (given, mut mode) = (new.metadata()?, old.mode());
    if given.uid() != old.uid() {
        mode &= !SET_USER_ID;
    }
    if given.gid() != old.gid() {
        mode &= !GROUP_RIGHTS | (mode & 0o007) << 3;
    }
    _ = new.set_permissions(PermissionsExt::from_mode(mode));
    Ok(())
}

/// Other systems give a new file the rights that its directory passes on.
#[inline]
#[cfg(not(unix))]
pub(super) fn copy_access(_old: &File, _new: &File) -> io::Result<()> {
    Ok(())
}

/// Like [`File::sync_all`], but it also works on those volumes of macOS that refuse `F_FULLFSYNC`,
/// such as network shares.
#[inline]
pub fn sync_all(file: &File) -> io::Result<()> {
    sync(file, File::sync_all)
}

/// Makes a new file's name durable. Only Unix has a call for that, and not on every file system or
/// in a directory that may not be listed.
#[inline]
pub(super) fn sync_directory_of(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    if cfg!(unix)
        && let Some(directory) = path.canonicalize()?.parent()
        && let Err(error) = File::open(directory).and_then(|it| sync_all(&it))
        && !matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported)
    {
        return Err(error);
    }
    Ok(())
}
