//! Files of checksummed blocks.

#![cfg(feature = "std")]

mod appending;
mod crashes;
mod damage;
mod format;
mod ranges;
mod support;
mod writing;
