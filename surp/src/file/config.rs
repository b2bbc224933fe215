//! Settings and limits for files.

use super::compression::Compression;
use crate::wire::limits::default_budget;
use crate::{Error, Limit, Options, Result};

/// Keeps every length in a block's header within 32 bits.
const LARGEST_BLOCK: usize = (1 << 31) - 1;

/// Compression cannot raise a block's default budget past this.
const COMPRESSED_BUDGET: usize = 1 << 30;

/// Settings and limits for writing and reading a file.
///
/// A file records how it was written, so a reader needs only the limits.
///
/// ```
/// use surp::file::{Config, Writer};
///
/// let config = Config::new().block_size(1 << 20).options(surp::Options::new().dedup(true));
/// let writer = Writer::new(Vec::new(), config)?;
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Config {
    pub(super) options: Options,
    pub(super) compression: Compression,
    block_size: usize,
    pub(super) max_block_size: usize,
    pub(super) repair: bool,
    pub(super) check_ids: bool,
}

impl Config {
    /// The defaults.
    #[inline]
    pub const fn new() -> Self {
        Self {
            options: Options::new(),
            compression: Compression::None,
            block_size: 128 << 10,
            max_block_size: 256 << 20,
            repair: false,
            check_ids: true,
        }
    }

    /// The options for each block's message. Its list of records counts as one level of depth.
    ///
    /// Unless they set [`max_alloc`](Options::max_alloc), a block may decode to what its message
    /// may, but past 1 GiB only its size in the file counts. So compression cannot make a small
    /// file take all memory.
    #[inline]
    pub const fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// How a writer compresses blocks. The default is not to.
    ///
    /// A block that does not shrink is stored plain. So is one that would shrink too far for a
    /// reader's [memory limit](Self::options).
    #[inline]
    pub const fn compression(mut self, compression: Compression) -> Self {
        self.compression = compression;
        self
    }

    /// About how many bytes a writer gathers in a block, before compression. The default is
    /// 128 KiB.
    ///
    /// Larger blocks compress better. Smaller ones lose less to damage.
    #[inline]
    pub const fn block_size(mut self, bytes: usize) -> Self {
        self.block_size = bytes;
        self
    }

    /// How many bytes a block may hold before compression. The default is 256 MiB, and no setting
    /// allows 2 GiB or more.
    ///
    /// A writer refuses a record that would take its block past this. A reader refuses a larger
    /// block by its header, before it reads or decompresses any of it.
    #[inline]
    pub const fn max_block_size(mut self, bytes: usize) -> Self {
        self.max_block_size = if bytes < LARGEST_BLOCK { bytes } else { LARGEST_BLOCK };
        self
    }

    /// Lets [`append`](super::Writer::append) go on when it finds damage with sound blocks after
    /// it, which is an error by default.
    ///
    /// Everything from the damage on moves to a side file, and the sound blocks are written back.
    /// Their records get new numbers, and the file no longer shows that any were lost.
    #[inline]
    pub const fn repair(mut self, enabled: bool) -> Self {
        self.repair = enabled;
        self
    }

    /// Whether to refuse a type that would misread the file: one in which a name has another
    /// position or id, or a built-in type stands for another, as `RangeInclusive` for `Range`. It also
    /// keeps `append` from taking a type after which neither that type nor the old one reads the
    /// whole file. On by default.
    ///
    /// Turn it off if you made such a change on purpose. Records are then read by ids alone.
    ///
    /// ```
    /// use surp::file::{Config, Reader, SchemaWriter};
    ///
    /// #[derive(surp::Encode)]
    /// struct Before { payer: u32, payee: u32 }
    /// #[derive(surp::Decode, Debug)]
    /// struct After { payee: u32, payer: u32 }
    ///
    /// let mut writer = SchemaWriter::new(Vec::new(), Config::new())?;
    /// writer.write(Before { payer: 1, payee: 2 })?;
    /// let file = writer.finish()?;
    ///
    /// let read = |config| Reader::new(&file[..], config).decode::<After>().next().unwrap();
    /// assert_eq!(read(Config::new()).unwrap_err().kind(), surp::ErrorKind::MovedId);
    /// assert_eq!(read(Config::new().check_ids(false))?.payee, 1);
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub const fn check_ids(mut self, enabled: bool) -> Self {
        self.check_ids = enabled;
        self
    }

    /// The options for reading a block whose payload has `stored_len` bytes.
    #[inline]
    pub(super) fn options_for(&self, stored_len: usize, message_len: usize) -> Options {
        let ceiling = default_budget(stored_len).max(COMPRESSED_BUDGET);
        let options = Options { ignores_names: !self.check_ids, ..self.options };
        match options.max_alloc {
            None if ceiling < default_budget(message_len) => {
                Options { max_alloc: Some(ceiling), ..options }
            }
            _ => options,
        }
    }

    /// The size at which a writer ends a block. It leaves room for the record that crosses it.
    #[inline]
    pub(super) fn target_size(&self) -> usize {
        self.block_size.min(self.max_block_size / 2)
    }

    #[inline]
    pub(super) fn check_block_size(&self, size: usize) -> Result<()> {
        if size <= self.max_block_size { Ok(()) } else { Err(self.too_large(size)) }
    }

    #[cold]
    fn too_large(&self, size: usize) -> Error {
        let message = format_args!(
            "a block of {size} bytes is past the limit of {}; \
             `Config::max_block_size` raises the limit",
            self.max_block_size
        );
        Error::over_limit(Limit::BlockSize, message)
    }
}

impl Default for Config {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}
