//! Reads arbitrary bytes as trees and as typed values, in both modes.
//!
//! The input is a byte of flags, the number of a dataset, and a message's content.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde::de::IgnoredAny;
use surp::arrays::Codec;
use surp::{ErrorKind, Mode, Result, Value, ValueRef};
use surp_bench::datasets::log::{self, Logs, LogsRef};
use surp_fuzz::datasets::{DATASETS, read};
use surp_fuzz::message::{ROOMY, TIGHT, frame};

fuzz_target!(|input: &[u8]| {
    let Some((&[flags, dataset], content)) = input.split_first_chunk() else { return };
    let mode = if flags & 1 == 0 { Mode::SelfDescribing } else { Mode::Schema };
    // One input in sixteen has to bring its own header and length.
    let bytes = if flags < 0xf0 { frame(mode, flags & 2 != 0, content) } else { content.into() };
    // With no spare capacity, a read past the end is one that the sanitizer sees.
    let bytes = bytes.into_boxed_slice();

    check_trees(mode, &bytes);
    check_borrowing(mode, &bytes);
    check_reuse(&bytes);
    check_arrays(&bytes);
    (DATASETS[usize::from(dataset) % DATASETS.len()].check)(mode, &bytes);
});

fn check_trees(mode: Mode, bytes: &[u8]) {
    let Ok(tree) = read::<Value>(TIGHT, mode, bytes) else {
        if TIGHT.from_slice::<ValueRef<'_>>(bytes).is_ok() && mode == Mode::SelfDescribing {
            ROOMY.from_slice::<Value>(bytes).expect("what can be borrowed can be owned");
        }
        return;
    };
    assert_eq!(surp::message_len(bytes).unwrap(), Some(bytes.len()));
    let written = ROOMY.to_vec(&tree).unwrap();
    assert_eq!(ROOMY.from_slice::<Value>(&written).unwrap(), tree);
    if mode == Mode::SelfDescribing {
        ROOMY.from_slice::<IgnoredAny>(bytes).unwrap();
        let borrowed: ValueRef<'_> = ROOMY.from_slice(bytes).unwrap();
        assert_eq!(ROOMY.to_vec(&borrowed).unwrap(), written);
    }
}

fn check_borrowing(mode: Mode, bytes: &[u8]) {
    let borrowed: Result<LogsRef<'_>> =
        if mode == Mode::Schema { TIGHT.decode(bytes) } else { TIGHT.from_slice(bytes) };
    match borrowed {
        Ok(borrowed) => assert_eq!(borrowed, read::<Logs>(ROOMY, mode, bytes).unwrap().borrowed()),
        Err(error) if mode == Mode::Schema && error.kind() != ErrorKind::MemoryLimit => {
            assert!(read::<Logs>(TIGHT, mode, bytes).is_err(), "only borrowing fails: {error}");
        }
        Err(_) => {}
    }

    let slices = TIGHT.decode::<Vec<(u64, &str, u64, &[u8])>>(bytes);
    if let Ok(slices) = slices {
        let message = bytes.as_ptr_range();
        for (_, text, _, data) in slices {
            assert!(str::from_utf8(text.as_bytes()).is_ok());
            assert!(data.is_empty() || message.contains(&data.as_ptr()));
        }
    }
}

/// The value is used again after any failure.
fn check_reuse(bytes: &[u8]) {
    let text = |error: surp::Error| error.to_string();
    let (mut logs, sound) = (log::generate(5), log::generate(3));
    let reused = TIGHT.decode_into(bytes, &mut logs).map(|()| logs.clone()).map_err(text);
    assert_eq!(reused, TIGHT.decode::<Logs>(bytes).map_err(text));
    surp::decode_into(&surp::encode(&sound).unwrap(), &mut logs).unwrap();
    assert_eq!(logs, sound);
}

/// Arrays with a schema accept just what its type does, and write back the same value.
fn check_arrays(bytes: &[u8]) {
    let plain = Codec::new().options(TIGHT);
    _ = plain.decode(bytes).map(|array| plain.encode(&array));

    let schema = surp::Schema::of::<Logs>();
    let codec = plain.schema(&schema);
    let through_arrays = codec
        .decode(bytes)
        .map(|array| ROOMY.decode::<Logs>(&codec.encode(&array).unwrap()).unwrap());
    match (through_arrays, TIGHT.decode::<Logs>(bytes)) {
        (Ok(again), Ok(typed)) => assert_eq!(again, typed),
        (Err(_), Err(_)) => {}
        (Err(error), _) | (_, Err(error)) => {
            assert!(error.limit().is_some(), "only one fails: {error}")
        }
    }
}
