//! What both modes share: the header, lengths, limits and the unsafe primitives.

pub(crate) mod buffer;
pub(crate) mod header;
pub(crate) mod input;
pub(crate) mod limits;
#[allow(unsafe_code)]
pub(crate) mod raw;
pub(crate) mod stack;
#[cfg(feature = "std")]
pub(crate) mod stream;
pub(crate) mod varint;
pub(crate) mod wide;

/// Marks the caller's branch as the unlikely one.
#[cold]
pub(crate) fn rarely() {}
