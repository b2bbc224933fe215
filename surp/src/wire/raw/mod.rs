//! All of the crate's unsafe code. Each function that leaves this module is safe to call with any
//! arguments.

mod append;
mod bounds;
#[cfg(feature = "serde")]
mod cast;
mod copy;
#[cfg(feature = "std")]
pub(crate) mod files;
mod forever;
mod join;
mod open_column;
mod pool;
mod resize;
mod scratch;
mod stack;
#[cfg(test)]
mod tests;
mod text;
mod vector;

pub(crate) use self::append::{
    extend_mapped, extend_rows, push_blocks, push_each, push_prefix, push_prefixes, push_short,
    push_word,
};
pub(crate) use self::bounds::narrow_bounds;
#[cfg(feature = "serde")]
pub(crate) use self::cast::{cast_to_slice, cast_vec};
pub(crate) use self::copy::{as_bytes, extend_short, push_numbers, rebuilt, to_vec};
pub(crate) use self::forever::Forever;
pub(crate) use self::join::push_slices;
pub(crate) use self::open_column::OpenColumn;
pub(crate) use self::pool::Pool;
pub(crate) use self::resize::resize_most;
pub(crate) use self::scratch::appending;
pub use self::scratch::{Arena, Scratch};
pub(crate) use self::stack::{stack_address, thread_stack};
pub(crate) use self::text::{overwrite, short_ascii, split_ascii, to_string, utf8};
pub(crate) use self::vector::{
    low_bits, low_bits_of_word, prefetch, vectorised, widely_vectorised,
};
