//! Stores one value as a file, which replaces the old one whole or not at all.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::vec::Vec;

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use crate::file::{Block, Compression, Config, Encoder, Reader, Replacement};
use crate::{DecodeOwned, Encode, Error, ErrorKind, Options, Result, Schema};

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
        self.save(path.as_ref(), Some(&Schema::of::<T>()), &self.list_options(0).encode(&[value])?)
    }

    /// Like [`decode_from_path`], with these limits. A block may be as large as the file.
    pub fn decode_from_path<T: DecodeOwned>(&self, path: impl AsRef<Path>) -> Result<T> {
        self.load(path.as_ref(), |block| block.decode()).and_then(only_record)
    }

    /// Like [`to_path`], with settings as for [`encode_to_path`](Self::encode_to_path).
    pub fn to_path<T: Serialize + ?Sized>(&self, path: impl AsRef<Path>, value: &T) -> Result<()> {
        self.save(path.as_ref(), None, &self.list_options(0).to_vec(&[value])?)
    }

    /// Like [`from_path`], with these limits. A block may be as large as the file.
    pub fn from_path<T: DeserializeOwned>(&self, path: impl AsRef<Path>) -> Result<T> {
        self.load(path.as_ref(), |block| block.deserialize()).and_then(only_record)
    }

    /// The options under which a list of one value may take all that the value alone may. The list
    /// adds a level, and holds the `value_size` bytes on the heap.
    #[inline]
    fn list_options(&self, value_size: usize) -> Options {
        Options {
            max_depth: self.options.max_depth.saturating_add(1),
            max_alloc: self.options.max_alloc.map(|bytes| bytes.saturating_add(value_size)),
            ..self.options
        }
    }

    #[inline]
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

    /// The value stays in its list, so that no frame holds a copy of it while it is decoded. A large
    /// array would otherwise leave too little stack.
    fn load<T>(self, path: &Path, read: fn(Block<'_>) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let file = File::open(path)?;
        let len = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        let config = self.options(self.list_options(size_of::<T>()));
        let mut reader = Reader::new(file, config.max_block_size(self.max_block_size.max(len)));
        let mut records = Vec::new();
        while let Some(block) = reader.next_block()? {
            if block.record_range().end > 1 {
                return Err(not_one("several; read it with a `Reader`"));
            }
            let in_block = read(block)?;
            if !in_block.is_empty() {
                records = in_block;
            }
        }
        Ok(records)
    }
}

fn only_record<T>(mut records: Vec<T>) -> Result<T> {
    records.pop().ok_or_else(|| not_one("none"))
}

#[cold]
fn not_one(found: &str) -> Error {
    let message = format_args!("a save is one record, and this file has {found}");
    Error::new(ErrorKind::InvalidLength, message)
}
