//! Picks one value from each row of a block, with no allocation.

use core::mem::MaybeUninit;

use super::heads::BLOCK;
use crate::wire::raw::Scratch;

/// Calls `work` with what `get` picks from up to a block of rows. This is for leaves, and is not
/// inlined so that its scratch is never part of a frame that recurses.
#[inline(never)]
pub(crate) fn gather_leaf<P, T: Copy, R>(
    rows: &[P],
    get: impl Fn(&P) -> T,
    work: impl FnOnce(&[T]) -> R,
) -> R {
    work(Scratch::mapped(&mut [const { MaybeUninit::uninit() }; BLOCK], rows, get).as_slice())
}
