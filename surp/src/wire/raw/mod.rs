//! All of the crate's unsafe code. Each function that leaves this module is safe to call with any
//! arguments.

mod append;
#[cfg(feature = "derive")]
mod arena;
mod bounds;
#[cfg(feature = "serde")]
mod cast;
mod copy;
#[cfg(feature = "std")]
pub(crate) mod files;
#[cfg(feature = "derive")]
mod floats;
mod forever;
mod join;
mod open_column;
#[cfg(all(target_arch = "x86_64", feature = "std", feature = "derive"))]
mod padded;
mod pool;
mod resize;
mod scratch;
mod stack;
#[cfg(test)]
mod tests;
mod text;
#[cfg(feature = "derive")]
mod transpose;
mod vector;

pub(crate) use self::append::{
    extend_mapped, extend_rows, push_blocks, push_chunks, push_each, push_prefix, push_short,
    push_word,
};
#[cfg(feature = "derive")]
pub use self::arena::{Arena, RowSize};
#[cfg(feature = "derive")]
pub(crate) use self::arena::{ArenaMemory, CHUNK};
pub(crate) use self::bounds::narrow_bounds;
#[cfg(feature = "serde")]
pub(crate) use self::cast::{cast_to_slice, cast_vec};
pub(crate) use self::copy::{
    as_bytes, copy_if_short, extend_short, push_numbers, rebuilt, some_or_default, to_vec,
};
#[cfg(feature = "derive")]
pub use self::floats::OnlyFloats;
#[cfg(feature = "derive")]
pub(crate) use self::floats::{Heads, MOST_FLOATS};
pub(crate) use self::forever::Forever;
pub(crate) use self::join::push_slices;
pub(crate) use self::open_column::OpenColumn;
pub(crate) use self::pool::Pool;
pub(crate) use self::resize::resize_most;
pub use self::scratch::Scratch;
pub(crate) use self::scratch::appending;
pub(crate) use self::stack::{stack_address, thread_stack};
pub(crate) use self::text::{overwrite, short_ascii, split_ascii, string_from, to_string, utf8};
#[cfg(all(target_arch = "x86_64", feature = "std"))]
pub(crate) use self::vector::Avx2;
pub(crate) use self::vector::{
    low_bits, low_bits_of_word, prefetch, prefetch_start_of, vectorised, widely_vectorised,
};
