//! The limits that every verb works under.

use clap::value_parser;
use surp::Options;
use surp::file::Config;

/// The size of the thread that does the work, since a main thread may have as little as 1 MiB.
pub const STACK_SIZE: usize = 64 << 20;

/// How many containers the library lets nest by default.
pub const DEFAULT_DEPTH: usize = 256;

/// Deeper than the default, for data from programs that raised their own limit.
pub fn deep_options() -> Options {
    Options::new().max_depth(1024).max_stack(STACK_SIZE / 2)
}

/// The limits that the user can set.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub struct Limits {
    /// The largest block to read or write, before compression
    #[arg(long, global = true, value_name = "MIB", default_value_t = 256)]
    #[arg(value_parser = value_parser!(u16).range(1..2048))]
    max_block_mib: u16,

    /// The most memory that a block or message may decode to [default: 64 plus 4,096 times its size,
    /// and past 1,024 its compressed size]
    #[arg(long, global = true, value_name = "MIB")]
    max_alloc_mib: Option<usize>,

    #[arg(skip)]
    tags_unknown: bool,

    #[arg(skip)]
    goes_by_ids: bool,
}

impl Limits {
    /// Reads what a schema lacks so that it can be written back. See [`Options::tag_unknown`].
    pub fn tag_unknown(self) -> Self {
        Self { tags_unknown: true, ..self }
    }

    /// Reads a file's blocks without their name checks.
    pub fn by_ids_alone(self, goes_by_ids: bool) -> Self {
        Self { goes_by_ids, ..self }
    }

    pub fn block_size(self) -> usize {
        usize::from(self.max_block_mib) << 20
    }

    pub fn options(self) -> Options {
        let options = deep_options().tag_unknown(self.tags_unknown);
        self.max_alloc_mib.map_or(options, |mib| options.max_alloc(mib.saturating_mul(1 << 20)))
    }

    pub fn config(self) -> Config {
        let config = Config::new().options(self.options()).max_block_size(self.block_size());
        config.check_ids(!self.goes_by_ids)
    }
}
