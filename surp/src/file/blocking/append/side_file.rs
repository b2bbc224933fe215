//! Keeps the bytes that an append removes.

use std::format;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// Copies `file` from `start` on to a new file beside it, and waits until the disk has that.
pub(super) fn save(mut file: &File, path: &Path, start: u64) -> io::Result<(File, PathBuf)> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    {
        // The records are no less private here.
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(file.metadata()?.mode() & 0o777);
    }
    let mut ordinal = 1;
    let (mut side, side_path) = loop {
        let mut name = path.as_os_str().to_os_string();
        name.push(format!(".torn-{start}"));
        if ordinal > 1 {
            name.push(format!("-{ordinal}"));
        }
        match options.open(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => ordinal += 1,
            side => break (side?, PathBuf::from(name)),
        }
    };
    file.seek(SeekFrom::Start(start))
        .and_then(|_| io::copy(&mut file, &mut side))
        .and_then(|_| side.sync_all())
        .and_then(|()| sync_directory_of(&side_path))
        .inspect_err(|_| _ = fs::remove_file(&side_path))?;
    Ok((side, side_path))
}

/// Makes a new file's name durable. Only Unix has a call for that, and not on every file system or
/// in a directory that may not be listed.
pub(in crate::file) fn sync_directory_of(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    if cfg!(unix)
        && let Some(directory) = path.canonicalize()?.parent()
        && let Err(error) = File::open(directory).and_then(|it| it.sync_all())
        && !matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported)
    {
        return Err(error);
    }
    Ok(())
}
