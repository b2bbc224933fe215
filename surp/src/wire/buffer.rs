//! Buffers for a message that is only measured, or copied to the caller's slice.
//!
//! Writers patch lengths and store whole words past a message's end, so they cannot work in a
//! slice that fits exactly.

use alloc::vec::Vec;

use crate::{Error, Result};

/// Copies `message` to the start of `buffer`, and gives that part.
pub(crate) fn copy_to<'a>(message: &[u8], buffer: &'a mut [u8]) -> Result<&'a mut [u8]> {
    let (needed, available) = (message.len(), buffer.len());
    let part =
        buffer.get_mut(..needed).ok_or_else(|| Error::buffer_too_small(needed, available))?;
    part.copy_from_slice(message);
    Ok(part)
}

/// Lends `work` an empty buffer.
#[cfg(not(feature = "std"))]
pub(crate) fn with_buffer<R>(work: impl FnOnce(&mut Vec<u8>) -> R) -> R {
    work(&mut Vec::new())
}

/// Lends `work` the empty buffer that this thread keeps. A call inside `work` gets a new one.
#[cfg(feature = "std")]
pub(crate) fn with_buffer<R>(work: impl FnOnce(&mut Vec<u8>) -> R) -> R {
    use core::cell::Cell;
    std::thread_local!(static KEPT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

    let mut buffer = KEPT.try_with(Cell::take).unwrap_or_default();
    let result = work(&mut buffer);
    buffer.clear();
    super::limits::drop_if_large(&mut buffer);
    _ = KEPT.try_with(|kept| kept.set(buffer));
    result
}
