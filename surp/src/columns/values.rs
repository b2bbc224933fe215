//! The values of a run, which may lie in one slice, in several, or behind an iterator.

use core::mem::MaybeUninit;

use crate::wire::raw::Scratch;

/// A multiple of eight, so that each chunk of narrow values ends on a byte.
const STAGE: usize = 1024;

/// Takes a chunk, and says whether it wants more.
type Sink<'a, T> = dyn FnMut(&[T]) -> bool + 'a;

/// Values that can be gone through more than once: first to choose a width, then to write.
pub trait Values<T> {
    /// Every chunk but the last has a multiple of eight values.
    fn for_each_chunk(&self, sink: &mut Sink<'_, T>);
}

/// Takes `sink` by value, so that a caller can have it inlined where `values` is a slice.
#[inline(always)]
pub(crate) fn visit<T>(values: &(impl Values<T> + ?Sized), mut sink: impl FnMut(&[T]) -> bool) {
    values.for_each_chunk(&mut sink);
}

impl<T> Values<T> for [T] {
    #[inline(always)]
    fn for_each_chunk(&self, sink: &mut Sink<'_, T>) {
        sink(self);
    }
}

/// The items of several slices.
pub(super) struct Joined<'a, T>(pub(super) &'a [&'a [T]]);

impl<T: Copy> Values<T> for Joined<'_, T> {
    fn for_each_chunk(&self, sink: &mut Sink<'_, T>) {
        // Only what is left over at a slice's end, fewer than eight items, has to be copied.
        let mut room = [const { MaybeUninit::uninit() }; 8];
        let mut carry = Scratch::new(&mut room);
        for &(mut items) in self.0 {
            if !carry.as_slice().is_empty() {
                let (completing, rest) = items.split_at(carry.spare().min(items.len()));
                carry.extend(completing.iter().copied());
                items = rest;
                if carry.spare() > 0 {
                    continue;
                }
                if !sink(carry.as_slice()) {
                    return;
                }
                carry.clear();
            }
            let (whole, left_over) = items.split_at(items.len() / 8 * 8);
            if !sink(whole) {
                return;
            }
            carry.extend(left_over.iter().copied());
        }
        sink(carry.as_slice());
    }
}

/// The items of an iterator.
pub(crate) struct Iterated<I>(pub(crate) I);

impl<T: Copy, I: Iterator<Item = T> + Clone> Values<T> for Iterated<I> {
    fn for_each_chunk(&self, sink: &mut Sink<'_, T>) {
        let mut room = [const { MaybeUninit::uninit() }; STAGE];
        let (mut stage, mut items) = (Scratch::new(&mut room), self.0.clone());
        loop {
            stage.extend(&mut items);
            if !sink(stage.as_slice()) || stage.spare() > 0 {
                return;
            }
            stage.clear();
        }
    }
}
