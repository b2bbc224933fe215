//! Stores one value as a file, which replaces the old one whole or not at all.

use core::sync::atomic::{AtomicU32, Ordering};
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::vec::Vec;
use std::{format, process};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::append::side_file::sync_directory_of;
use crate::file::{Block, Compression, Config, Encoder, Reader};
use crate::{DecodeOwned, Encode, Error, ErrorKind, Result, Schema};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Saves `value` in schema mode, as a checksummed file of one record.
///
/// The file is written beside `path`, synced and then renamed, so after a crash or a full disk at
/// any moment `path` holds the old save or the new one. A save may take up to 2 GiB.
///
/// ```
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("game.surp");
/// surp::file::encode_to_path(&path, &("Ada", 3))?;
///
/// let (name, level): (String, u32) = surp::file::decode_from_path(&path)?;
/// assert_eq!((&*name, level), ("Ada", 3));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn encode_to_path<T: Encode + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<()> {
    Config::new().encode_to_path(path, value)
}

/// Loads what [`encode_to_path`] saved, or any schema-mode file of just one record.
pub fn decode_from_path<T: DecodeOwned>(path: impl AsRef<Path>) -> Result<T> {
    Config::new().decode_from_path(path)
}

/// Like [`encode_to_path`], for a serde type in self-describing mode.
pub fn to_path<T: Serialize + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<()> {
    Config::new().to_path(path, value)
}

/// Loads what [`to_path`] saved, or any self-describing file of just one record.
pub fn from_path<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T> {
    Config::new().from_path(path)
}

impl Config {
    /// Like [`encode_to_path`], with these settings. A save past
    /// [`max_block_size`](Self::max_block_size) is stored plain.
    pub fn encode_to_path<T: Encode + ?Sized>(
        &self,
        path: impl AsRef<Path>,
        value: &T,
    ) -> Result<()> {
        self.save(path.as_ref(), Some(&Schema::of::<T>()), &self.options.encode(&[value])?)
    }

    /// Like [`decode_from_path`], with these limits. A block may be as large as the file.
    pub fn decode_from_path<T: DecodeOwned>(&self, path: impl AsRef<Path>) -> Result<T> {
        self.load(path.as_ref(), |block| block.decode())
    }

    /// Like [`to_path`], with settings as for [`encode_to_path`](Self::encode_to_path).
    pub fn to_path<T: Serialize + ?Sized>(&self, path: impl AsRef<Path>, value: &T) -> Result<()> {
        self.save(path.as_ref(), None, &self.options.to_vec(&[value])?)
    }

    /// Like [`from_path`], with these limits. A block may be as large as the file.
    pub fn from_path<T: DeserializeOwned>(&self, path: impl AsRef<Path>) -> Result<T> {
        self.load(path.as_ref(), |block| block.deserialize())
    }

    fn save(mut self, path: &Path, schema: Option<&Schema>, message: &[u8]) -> Result<()> {
        if message.len() > self.max_block_size {
            self.compression = Compression::None;
        }
        let mut encoder = Encoder::new(schema, self.max_block_size(usize::MAX))?;
        let mut draft = Draft::beside(path)?;
        encoder.block(message, 1)?.iter().try_for_each(|bytes| draft.file.write_all(bytes))?;
        draft.file.write_all(&encoder.finish())?;
        Ok(draft.commit()?)
    }

    fn load<T>(self, path: &Path, read: fn(Block<'_>) -> Result<Vec<T>>) -> Result<T> {
        let file = File::open(path)?;
        let len = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        let mut reader = Reader::new(file, self.max_block_size(self.max_block_size.max(len)));
        let not_one = |found| {
            Error::new(
                ErrorKind::InvalidLength,
                format_args!("a save is one record, and this file has {found}"),
            )
        };
        let mut value = None;
        while let Some(block) = reader.next_block()? {
            if block.record_range().end > 1 {
                return Err(not_one("several; read it with a `Reader`"));
            }
            value = read(block)?.pop().or(value);
        }
        value.ok_or_else(|| not_one("none"))
    }
}

/// A file that is deleted unless it takes the place of its target.
struct Draft {
    file: File,
    path: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    fn beside(path: &Path) -> io::Result<Self> {
        static DRAFTS: AtomicU32 = AtomicU32::new(0);
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old?),
        };
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let message = "a save replaces only a plain file";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let mut target = path.to_path_buf();
        for _ in 0..MAX_LINKS {
            let Ok(link) = target.read_link() else { break };
            target = target.parent().unwrap_or(&target).join(link);
        }

        let permissions = old.as_ref().map(Metadata::permissions);
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if let Some(permissions) = &permissions {
            // A private save is never open to others, even for a moment.
            use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
            options.mode(permissions.mode() & 0o777);
        }
        let draft = loop {
            let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
            let path = target.with_file_name(format!(".surp-{}-{number}", process::id()));
            match options.open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => break Self { file: file?, path: Some(path), target },
            }
        };
        // Not every file system has permissions to set.
        _ = permissions.map(|it| draft.file.set_permissions(it));
        Ok(draft)
    }

    fn commit(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        self.path.iter().try_for_each(|path| fs::rename(path, &self.target))?;
        self.path = None;
        sync_directory_of(&self.target)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        _ = self.path.as_ref().map(fs::remove_file);
    }
}
