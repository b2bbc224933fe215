//! Decides whether integers are smaller as a run, and at which width.

use alloc::vec::Vec;
use core::array::from_fn;

use super::scalar::{self, widen};
use crate::self_describing::heads::{SIGNED_RUN, SMALL_LIMIT, UNSIGNED_RUN};
use crate::wire::input::load;
use crate::wire::raw;

/// Up to this many items are looked at one by one.
pub(super) const FEW: usize = 24;
const BLOCK: usize = 64;

/// What a pass learns about integers of `SIZE` bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary<const SIZE: usize, const SIGNED: bool> {
    /// The union of the values' bits.
    values: u64,
    /// The union of the bits that differ from the one below, the last of which is a sign.
    changes: u64,
    /// At least this many bytes would follow the items' heads.
    payload: usize,
}

impl<const SIZE: usize, const SIGNED: bool> Summary<SIZE, SIGNED> {
    #[inline]
    pub(super) fn exact(items: &[[u8; SIZE]]) -> Self {
        items.iter().fold(Self::default(), |all, item| {
            let value = widen::<SIZE, SIGNED>(item);
            let sign = if SIGNED { (value as i64 >> 63) as u64 } else { 0 };
            let is_large = value >= SMALL_LIMIT.into();
            Self {
                values: all.values | value,
                changes: all.changes | value ^ value << 1,
                payload: all.payload + usize::from(is_large) * scalar::width(value ^ sign),
            }
        })
    }

    /// A vectorised pass, which can copy the bytes on its way. For each place in an integer, it
    /// counts the items whose byte there proves that they need it.
    #[inline(never)]
    pub(super) fn scan(bytes: &[u8], mut copy: Option<&mut Vec<u8>>) -> Self {
        let (blocks, rest) = bytes.as_chunks::<BLOCK>();
        let (mut all, mut needed) = (Self::exact(rest.as_chunks().0), [0; SIZE]);
        for blocks in blocks.chunks(u8::MAX.into()) {
            let Lanes { values, changes, counts } = raw::widely_vectorised(
                #[inline(always)]
                || {
                    let mut lanes = Lanes::<SIZE, SIGNED>::EMPTY;
                    match &mut copy {
                        Some(out) => raw::push_blocks(
                            out,
                            blocks,
                            #[inline(always)]
                            |block| lanes.add(block),
                        ),
                        None => {
                            for block in blocks {
                                lanes.add(block);
                            }
                        }
                    }
                    lanes
                },
            );
            all.values |= Self::union(from_fn(|at| load(&values, 8 * at)));
            all.changes |= Self::union(changes);
            for counts in counts.as_chunks::<SIZE>().0 {
                needed = from_fn(|place| needed[place] + usize::from(counts[place]));
            }
        }
        if let Some(out) = copy {
            raw::extend_short(out, rest);
        }
        // An item that needs a byte needs those below it.
        let mut most = 0;
        for count in needed.into_iter().rev() {
            most = count.max(most);
            all.payload += most;
        }
        all
    }

    /// The union of the integers in `words`.
    #[inline]
    fn union(words: [u64; BLOCK / 8]) -> u64 {
        let word = words.into_iter().fold(0, |all, word| all | word);
        (0..8 / SIZE).fold(0, |all, item| all | word << (8 * SIZE * item)) >> (64 - 8 * SIZE)
    }

    #[inline]
    fn has_negative(self) -> bool {
        SIGNED && self.values >> (8 * SIZE - 1) != 0
    }

    #[inline]
    pub(super) fn width(self) -> usize {
        scalar::width(if self.has_negative() { self.changes } else { self.values })
    }

    /// Whether these bytes alone pay for a run, and decide its sign.
    #[inline]
    pub(super) fn settles_bytes(self, overhead: usize) -> bool {
        self.payload >= overhead && self.has_negative() == SIGNED
    }

    /// The head and the width of a run of `items`, unless they take less with a head each.
    #[inline]
    pub(super) fn run(self, items: &[[u8; SIZE]], overhead: usize) -> Option<(u8, usize)> {
        let width = self.width();
        let is_worth = |all: Self| items.len() + all.payload >= overhead + items.len() * width;
        let family = if self.has_negative() { SIGNED_RUN } else { UNSIGNED_RUN };
        (is_worth(self) || (items.len() > FEW && is_worth(Self::exact(items))))
            .then_some((family + (width - 1) as u8, width))
    }
}

/// A [`Summary`] for each position in a block.
struct Lanes<const SIZE: usize, const SIGNED: bool> {
    values: [u8; BLOCK],
    /// An item's lowest bit is compared with its neighbour's highest, which changes no width.
    changes: [u64; BLOCK / 8],
    counts: [u8; BLOCK],
}

impl<const SIZE: usize, const SIGNED: bool> Lanes<SIZE, SIGNED> {
    const EMPTY: Self = Self { values: [0; BLOCK], changes: [0; BLOCK / 8], counts: [0; BLOCK] };

    #[inline(always)]
    fn add(&mut self, block: &[u8; BLOCK]) {
        for (at, &byte) in block.iter().enumerate() {
            self.values[at] |= byte;
        }
        for (at, &word) in block.as_chunks().0.iter().enumerate().filter(|_| SIGNED && SIZE > 1) {
            let word = u64::from_le_bytes(word);
            self.changes[at] |= word ^ word << 1;
        }
        for (at, &byte) in block.iter().enumerate() {
            let (least, most) =
                if at % SIZE == 0 { (SMALL_LIMIT, 0xFF) } else { (1, 0xFF - u8::from(SIGNED)) };
            self.counts[at] += u8::from(byte.wrapping_sub(least) <= most - least);
        }
    }
}
