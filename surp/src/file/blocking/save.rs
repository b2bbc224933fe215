//! Stores one value as a file, which replaces the old one whole or not at all.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::file::{Block, Compression, Config, Encoder, Reader, Replacement};
use crate::{DecodeOwned, Encode, Error, ErrorKind, Result, Schema};

/// Saves `value` in schema mode, as a checksummed file of one record.
///
/// It is a [`Replacement`], so after a crash or a full disk at any moment `path` holds the old save
/// or the new one. A save may take up to 2 GiB.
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
        let mut file = Replacement::new(path)?;
        encoder.block(message, 1)?.iter().try_for_each(|bytes| file.write_all(bytes))?;
        file.write_all(&encoder.finish())?;
        file.commit()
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
