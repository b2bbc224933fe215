//! Memory that the file layer cannot have is an error, and no abort.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Cursor;
use std::{fs, ptr};

use surp::ErrorKind;
use surp::file::{Compression, Config, Encoder, Reader, Writer};

use crate::support::*;

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(usize::MAX) });

/// Refuses what is larger than the thread's limit.
struct Scarce;

#[global_allocator]
static ALLOCATOR: Scarce = Scarce;

// SAFETY: it passes each call on to the system, or else reports a failure.
unsafe impl GlobalAlloc for Scarce {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST.get() {
            ptr::null_mut()
        } else {
            // SAFETY: the caller's promise.
            unsafe { System.alloc(layout) }
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

fn with_little_memory<T>(work: impl FnOnce() -> surp::Result<T>) -> Result<(), ErrorKind> {
    LARGEST.set(1 << 19);
    let outcome = work();
    LARGEST.set(usize::MAX);
    outcome.map(drop).map_err(|error| error.kind())
}

#[test]
fn a_block_that_does_not_fit_is_refused() {
    let (_directory, path) = scratch();
    let too_large = Err(ErrorKind::MemoryLimit);
    for &compression in COMPRESSIONS {
        let config = Config::new().compression(compression);
        config.to_path(&path, &"x".repeat(1 << 20)).unwrap();
        let file = fs::read(&path).unwrap();
        assert_eq!(with_little_memory(|| reader(&file).next_block().map(drop)), too_large);
        if compression == Compression::None {
            assert_eq!(with_little_memory(|| Writer::append(&path, config)), too_large);
        }
    }

    let large = vec![0; 1 << 20];
    let start = || Encoder::with_metadata(None, &large, Config::new());
    let file = Cursor::new(start().unwrap().finish());
    assert_eq!(with_little_memory(start), too_large);
    assert_eq!(with_little_memory(|| Reader::metadata(file, Config::new())), too_large);
}

#[test]
fn a_writer_does_without_compression_but_not_without_escaping() {
    let plain = surp::to_vec(&["x".repeat(1 << 20)][..]).unwrap();
    let nested_files = serde_bytes::ByteBuf::from(file_of(1, Compression::None).repeat(4000));
    let with_marks = surp::to_vec(&[nested_files][..]).unwrap();
    for &compression in COMPRESSIONS {
        let mut encoder = Encoder::new(None, Config::new().compression(compression)).unwrap();
        let mut encode = |message| with_little_memory(|| encoder.block(message, 1).map(drop));
        assert_eq!((encode(&with_marks), encode(&plain)), (Err(ErrorKind::MemoryLimit), Ok(())));
    }
}
