//! The limits that every verb works under.

use surp::Options;
use surp::file::Config;

/// The size of the thread that does the work, since a main thread may have as little as 1 MiB.
pub const STACK_SIZE: usize = 64 << 20;

/// Deeper than the default, for data from programs that raised their own limit.
pub const OPTIONS: Options = Options::new().max_depth(1024).max_stack(STACK_SIZE / 2);

#[derive(Clone, Copy)]
pub struct Limits {
    pub block_size: usize,
}

impl Limits {
    pub fn config(self) -> Config {
        Config::new().options(OPTIONS).max_block_size(self.block_size)
    }
}
