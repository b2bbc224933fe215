//! How much each mode allocates. A binary of its own, for the counting allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use surp::{ErrorKind, Options, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Usage {
    calls: usize,
    live: isize,
    peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { calls: 0, live: 0, peak: 0 }) };
    /// An allocation fails if it would take this thread's live bytes past this.
    static AVAILABLE: Cell<isize> = const { Cell::new(isize::MAX) };
}

struct Counting;

#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: a call fails or goes unchanged to the system's allocator. Counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { calls, live, peak } = USAGE.get();
        let live = live + layout.size().cast_signed();
        if live > AVAILABLE.get() {
            return std::ptr::null_mut();
        }
        USAGE.set(Usage { calls: calls + 1, live, peak: peak.max(live) });
        // SAFETY: the caller meets the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USAGE.set(Usage { live: USAGE.get().live - layout.size().cast_signed(), ..USAGE.get() });
        // SAFETY: `alloc` got this pointer from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// What `work` allocates on this thread.
fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.set(Usage::default());
    (work(), USAGE.get())
}

/// A message below 2 MiB, with both lengths padded to three bytes.
fn message(body: &[u8], table: &[u8]) -> Vec<u8> {
    let padded = |len: usize| [len as u8 | 0x80, (len >> 7) as u8 | 0x80, (len >> 14) as u8];
    [&[0x88][..], &padded(3 + body.len() + table.len()), &padded(table.len()), body, table].concat()
}

#[derive(Serialize, Deserialize)]
struct Row<'a> {
    name: &'a str,
    data: &'a [u8],
}

fn rows(count: usize) -> Vec<Row<'static>> {
    (0..count).map(|_| Row { name: "a name", data: b"data" }).collect()
}

#[test]
fn a_borrowed_decode_allocates_nothing_per_string() {
    for options in [Options::new(), Options::new().dedup(true)] {
        let calls = [10, 10_000].map(|count| {
            let message = options.to_vec(&rows(count)).unwrap();
            measure(|| surp::from_slice::<Vec<Row<'_>>>(&message).unwrap()).1.calls
        });
        assert_eq!(calls[0], calls[1]);
    }
}

#[test]
fn memory_grows_in_step_with_the_records() {
    let [small, large] = [2000, 20_000].map(|count| {
        let message = surp::to_vec(&rows(count)).unwrap();
        measure(|| surp::from_slice::<Value>(&message).unwrap()).1.peak
    });
    assert!(large <= 12 * small, "{small} grew to {large}");
}

#[test]
fn a_reused_serializer_allocates_nothing_even_for_formatted_text() {
    let value = (rows(100), chrono::DateTime::from_timestamp(1 << 30, 5).unwrap());
    let mut serializer = surp::Serializer::new();
    let mut write = || {
        value.serialize(&mut serializer).unwrap();
        serializer.finish().unwrap().len()
    };
    write();
    assert_eq!(measure(write).1, Usage::default());
}

#[test]
fn a_huge_claim_in_a_tiny_message_allocates_next_to_nothing() {
    let two_to_the_60 = [0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x10];
    let just_past_32_bits = [0x81, 0x80, 0x80, 0x80, 0x10];
    for claim in [&two_to_the_60[..], &just_past_32_bits] {
        let bodies =
            [0xd8, 0xd9, 0xda, 0xdd].map(|head| message(&[&[head], claim, &[0]].concat(), &[]));
        let others = [message(&[0], claim), [&[0x88], claim, &[0]].concat()];
        for input in bodies.iter().chain(&others) {
            let (refused, usage) = measure(|| {
                surp::from_slice::<Value>(input).is_err()
                    && surp::from_slice::<Vec<()>>(input).is_err()
                    && surp::from_slice::<IgnoredAny>(input).is_err()
                    && surp::from_reader::<_, String>(&input[..]).is_err()
            });
            assert!(refused && usage.peak < 100_000, "{input:02x?}: {usage:?}");
        }
    }
}

#[test]
fn nested_lists_cannot_each_claim_the_same_bytes() {
    let claims = [0xda, 0x80, 0x20].repeat(250);
    let input = message(&[claims, vec![0xdf; 4096]].concat(), &[]);
    let (result, usage) = measure(|| surp::from_slice::<Value>(&input));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Malformed);
    assert!(usage.peak < 2 << 20, "{usage:?}");
}

#[test]
fn a_text_used_many_times_is_bounded_by_max_alloc() {
    let text = [&[0xd1, 0x0f][..], &[b'x'; 1000]].concat();
    let options = Options::new().max_alloc(1 << 20);

    let strings = message(&[&[0xda, 0x90, 0x4e][..], &[0xb0; 10_000]].concat(), &text);
    let (result, usage) = measure(|| options.from_slice::<Vec<String>>(&strings));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert!(usage.peak < 2 << 20, "{usage:?}");

    let mut keys = message(&[0], &[&text[..], &[0xa0, 0x9c, 0x01], &[0; 10_000]].concat());
    let (result, usage) = measure(|| options.set(&mut keys, "", &1));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert!(usage.peak < 2 << 20, "{usage:?}");
}

#[cfg(feature = "derive")]
#[path = "allocation/views.rs"]
mod views;

#[cfg(feature = "derive")]
#[path = "allocation/rewriting.rs"]
mod rewriting;

#[cfg(feature = "derive")]
#[path = "allocation/running_out.rs"]
mod running_out;

#[cfg(feature = "derive")]
#[path = "allocation/schema_mode.rs"]
mod schema_mode;
