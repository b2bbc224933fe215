//! Lends each call the encoder that its thread used last.
//!
//! For one small record, allocating buffers and learning its keys takes longer than writing it.

use super::encoder::Encoder;
use crate::{Options, Result};

/// Runs `work` on an encoder that has begun a message.
#[cfg(not(feature = "std"))]
#[inline]
pub(crate) fn with_encoder<R>(
    options: &Options,
    work: impl FnOnce(&mut Encoder) -> Result<R>,
) -> Result<R> {
    let mut encoder = Encoder::new(*options);
    encoder.begin();
    work(&mut encoder)
}

/// Runs `work` on an encoder that has begun a message.
///
/// The thread has no encoder meanwhile. So a `Serialize` impl that calls Surp gets a new one, and
/// one that panics leaves none behind that is half used.
#[cfg(feature = "std")]
#[inline]
pub(crate) fn with_encoder<R>(
    options: &Options,
    work: impl FnOnce(&mut Encoder) -> Result<R>,
) -> Result<R> {
    let mut encoder = of_thread::take(options);
    let result = work(&mut encoder);
    of_thread::give_back(encoder);
    result
}

#[cfg(feature = "std")]
mod of_thread {
    use alloc::boxed::Box;
    use core::cell::Cell;

    use super::{Encoder, Options};
    use crate::wire::limits::{Nesting, drop_if_large};

    std::thread_local!(static KEPT: Cell<Option<Box<Encoder>>> = const { Cell::new(None) });

    pub(super) fn take(options: &Options) -> Box<Encoder> {
        let kept = KEPT.try_with(Cell::take).ok().flatten();
        let mut encoder = kept.unwrap_or_else(|| Box::new(Encoder::new(*options)));
        (encoder.options, encoder.nesting) = (*options, Nesting::new(options));
        encoder.begin();
        encoder
    }

    pub(super) fn give_back(mut encoder: Box<Encoder>) {
        encoder.clear();
        drop_if_large(&mut encoder.out);
        drop_if_large(&mut encoder.spare);
        drop_if_large(&mut encoder.insertions);
        drop_if_large(&mut encoder.strings);
        // A thread that is ending keeps nothing.
        _ = KEPT.try_with(|kept| kept.set(Some(encoder)));
    }
}
