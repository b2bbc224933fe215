//! Remembers where a long list's blocks are, so that a loop of `get` is not quadratic.
//!
//! A view is `Copy` and owns nothing, so the places are kept by the thread, under a number that no
//! other view has. The view borrows its message, which therefore cannot change under that number.

use super::cell::Cell;
use crate::columns::{Blocks, Items};

/// So few jumps cost no more than a look-up.
const FEW_JUMPS: usize = 8;

/// The number of a view, or zero if its list is short.
#[derive(Clone, Copy)]
pub(super) struct Bookmarks(u64);

impl Bookmarks {
    #[inline]
    pub(super) fn new(items: &Items) -> Self {
        match items {
            Items::Blocks(blocks) if blocks.rows_left > FEW_JUMPS * blocks.next_rows() => {
                Self(kept::new_number())
            }
            _ => Self(0),
        }
    }

    /// Moves `blocks`, which are all those of `list`, towards the one that holds `item`.
    #[inline]
    pub(super) fn advance(self, blocks: &mut Blocks, item: usize, list: &Cell<'_>) {
        if self.0 != 0 {
            self.look_up(blocks, item, list);
        }
    }

    #[inline(never)]
    fn look_up(self, blocks: &mut Blocks, item: usize, list: &Cell<'_>) {
        let (rows, total) = (blocks.next_rows(), blocks.rows_left);
        let jump = |blocks: &mut Blocks, starts: &[usize], block: usize| {
            (blocks.pos, blocks.rows_left) = (starts[block], total - block * rows);
        };
        kept::with_starts(self.0, |starts| {
            starts.extend(starts.is_empty().then_some(blocks.pos));
            jump(blocks, starts, (item / rows).min(starts.len() - 1));
            // A block that cannot be passed is left for the caller to report.
            while starts.len() <= item / rows && blocks.skip(&mut list.source()).is_ok() {
                starts.push(blocks.pos);
            }
            jump(blocks, starts, (item / rows).min(starts.len() - 1));
        });
    }
}

#[cfg(all(feature = "std", target_has_atomic = "64"))]
mod kept {
    use alloc::vec::Vec;
    use core::cell::RefCell;
    use core::sync::atomic::{AtomicU64, Ordering};

    std::thread_local! {
        /// Views' numbers and the starts of their blocks. The last one used comes first.
        static LISTS: RefCell<[(u64, Vec<usize>); 8]> = const { RefCell::new([const { (0, Vec::new()) }; 8]) };
    }

    #[inline]
    pub(super) fn new_number() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    /// A view's first use is only noted, since most views have no second.
    pub(super) fn with_starts(number: u64, work: impl FnOnce(&mut Vec<usize>)) {
        _ = LISTS.try_with(|lists| {
            let lists = &mut *lists.borrow_mut();
            let place = lists.iter().position(|list| list.0 == number);
            let last = lists.len() - 1;
            lists[..=place.unwrap_or(last)].rotate_right(1);
            match place {
                Some(_) => work(&mut lists[0].1),
                None => lists[0] = (number, Vec::new()),
            }
        });
    }
}

#[cfg(not(all(feature = "std", target_has_atomic = "64")))]
mod kept {
    #[inline]
    pub(super) fn new_number() -> u64 {
        0
    }

    pub(super) fn with_starts(_: u64, _: impl FnOnce(&mut alloc::vec::Vec<usize>)) {}
}
