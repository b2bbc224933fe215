//! The settings of a call. A function ignores the flags that do not concern it.

use surp::Options;
use surp::file::{Compression, Config};

use crate::SurpError;
use crate::SurpStatus::SurpMisuse;
use crate::boundary::Result;

/// Texts are JSON. This is the default.
pub const SURP_JSON: u32 = 0;
/// Texts are in Surp's text notation, which holds every value exactly.
pub const SURP_TEXT: u32 = 1 << 0;
/// Indent printed text over several lines.
pub const SURP_PRETTY: u32 = 1 << 1;
/// Store the nearest double for a JSON number with too many digits, instead of refusing it.
pub const SURP_ROUND: u32 = 1 << 2;
/// Store repeated strings once.
pub const SURP_DEDUP: u32 = 1 << 3;
/// Compress a file's blocks with LZ4.
pub const SURP_LZ4: u32 = 1 << 4;
/// Compress a file's blocks with zstd.
pub const SURP_ZSTD: u32 = 1 << 5;
/// Lift the limits on memory and on a block's size, for data of your own.
pub const SURP_TRUSTED: u32 = 1 << 6;

/// The header's `SURP_MAX_STACK` puts a number of KiB in 16 bits from this one on.
const STACK_SHIFT: u32 = 8;
const KNOWN: u32 = ((SURP_TRUSTED << 1) - 1) | (0xFFFF << STACK_SHIFT);
/// The least stack in which a call has room to refuse a value.
const LEAST_STACK_KIB: usize = 48;
/// As [`Config::max_block_size`] states it.
const DEFAULT_MAX_BLOCK: usize = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags(u32);

impl Flags {
    pub(crate) fn new(bits: u32) -> Result<Self> {
        match (bits & !KNOWN, Self(bits)) {
            (0, flags) if flags.has(SURP_LZ4 | SURP_ZSTD) => {
                Err(SurpError::new(SurpMisuse, "choose one of SURP_LZ4 and SURP_ZSTD"))
            }
            (0, flags) if (1..LEAST_STACK_KIB).contains(&flags.stack_kib()) => {
                let message = format_args!("SURP_MAX_STACK takes at least {LEAST_STACK_KIB}");
                Err(SurpError::new(SurpMisuse, message))
            }
            (0, flags) => Ok(flags),
            (unknown, _) => {
                Err(SurpError::new(SurpMisuse, format_args!("unknown flags {unknown:#x}")))
            }
        }
    }

    pub(crate) fn has(self, flags: u32) -> bool {
        self.0 & flags == flags
    }

    /// 0 unless the caller has set a limit.
    fn stack_kib(self) -> usize {
        usize::from((self.0 >> STACK_SHIFT) as u16)
    }

    pub(crate) fn options(self) -> Options {
        let mut options =
            Options::new().dedup(self.has(SURP_DEDUP)).tag_unknown(self.has(SURP_TEXT));
        if self.stack_kib() > 0 {
            // The other half is for the frames between two checks, and for printing and freeing a
            // value, which check nothing.
            options = options.max_stack((self.stack_kib() << 10) / 2);
        }
        if self.has(SURP_TRUSTED) { options.max_alloc(usize::MAX) } else { options }
    }

    pub(crate) fn config(self) -> Config {
        let compression = match self.0 & (SURP_LZ4 | SURP_ZSTD) {
            SURP_LZ4 => Compression::Lz4,
            SURP_ZSTD => Compression::Zstd,
            _ => Compression::None,
        };
        let config = Config::new().options(self.options()).compression(compression);
        if self.has(SURP_TRUSTED) { config.max_block_size(usize::MAX) } else { config }
    }

    /// A save is one block, which may be as large as its file.
    pub(crate) fn config_to_read(self, file_len: u64) -> Config {
        match usize::try_from(file_len) {
            Ok(len) if len > DEFAULT_MAX_BLOCK && !self.has(SURP_TRUSTED) => {
                self.config().max_block_size(len)
            }
            _ => self.config(),
        }
    }
}
