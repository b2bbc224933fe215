//! Prints the figures for heap memory: `memory [FILTER]`. `surp-bench figures` runs this.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::{env, io};

use surp_bench::figures::memory::{self, Usage};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    // Constant and without a destructor, so using it never allocates.
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, peak: 0, kept: 0 }) };
}

/// The system allocator, keeping count in `USAGE`.
struct Counting;

fn record(freed: usize, allocated: usize) {
    let mut usage = USAGE.get();
    usage.allocations += usize::from(allocated > 0);
    // What is freed may have been allocated before the count began.
    usage.kept = usage.kept.saturating_sub(freed) + allocated;
    usage.peak = usage.peak.max(usage.kept);
    USAGE.set(usage);
}

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each method passes its arguments to `System` unchanged and returns what that returns.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(0, layout.size());
        // SAFETY: our caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(layout.size(), 0);
        // SAFETY: our caller upholds the same contract, and the block came from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        record(layout.size(), new_size);
        // SAFETY: our caller upholds the same contract, and the block came from `System`.
        unsafe { System.realloc(pointer, layout, new_size) }
    }
}

fn probe(work: &mut dyn FnMut()) -> Usage {
    USAGE.take();
    work();
    USAGE.get()
}

fn main() -> anyhow::Result<()> {
    let filter = env::args().nth(1).unwrap_or_default();
    memory::figures(probe).matching(&filter).print(&mut io::stdout())
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn the_probe_tells_scratch_from_what_is_kept() {
        let mut result = Vec::new();
        let usage = super::probe(&mut || {
            let scratch = black_box(vec![1u8; 1000]);
            result = black_box(scratch[..10].to_vec());
        });
        assert_eq!((usage.allocations, usage.peak, usage.kept), (2, 1010, 10));
    }
}
