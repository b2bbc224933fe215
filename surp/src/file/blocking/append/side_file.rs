//! Keeps the bytes that an append removes.

use std::format;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::file::blocking::disk::{copy_access, create_options, sync_all, sync_directory_of};

/// Copies `file` from `start` on to a new file beside it, and waits until the disk has that.
#[inline]
pub(super) fn save(mut file: &File, path: &Path, start: u64) -> io::Result<(File, PathBuf)> {
    let mut options = create_options(true);
    options.create_new(true);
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
    copy_access(file, &side)
        .and_then(|()| file.seek(SeekFrom::Start(start)))
        .and_then(|_| io::copy(&mut file, &mut side))
        .and_then(|_| sync_all(&side))
        .and_then(|()| sync_directory_of(&side_path))
        .inspect_err(|_| _ = fs::remove_file(&side_path))?;
    Ok((side, side_path))
}
