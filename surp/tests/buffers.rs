//! A message's length in advance, and a message in the caller's slice.

#![cfg(all(feature = "derive", feature = "serde"))]

use std::cell::RefCell;

use surp::{ErrorKind, Options};

type ToSlice<'f> = &'f dyn Fn(&mut [u8]) -> surp::Result<&mut [u8]>;

fn assert_fits_exactly(message: &[u8], len: usize, to_slice: ToSlice<'_>) {
    assert_eq!(len, message.len());
    for room in [0, len - 1, len, len + 1] {
        let mut buffer = vec![0xAA; room];
        match to_slice(&mut buffer) {
            Ok(written) => assert_eq!(written, message),
            Err(error) => {
                assert!(room < len);
                assert_eq!(
                    (error.kind(), error.needed_len()),
                    (ErrorKind::BufferTooSmall, Some(len))
                );
            }
        }
        assert!(buffer[if room < len { 0 } else { len }..].iter().all(|&byte| byte == 0xAA));
    }
}

#[test]
fn a_slice_takes_a_message_exactly_when_its_length_fits() {
    for options in [Options::new(), Options::new().dedup(true)] {
        for count in [0, 1, 9, 40, 300, 700, 30_000] {
            let rows = Vec::from_iter((0..count).map(|row: u32| (row, "some text")));
            let (message, len) =
                (options.encode(&rows).unwrap(), options.encoded_len(&rows).unwrap());
            assert_fits_exactly(&message, len, &|buffer| options.encode_to_slice(&rows, buffer));
            let (message, len) =
                (options.to_vec(&rows).unwrap(), options.serialized_len(&rows).unwrap());
            assert_fits_exactly(&message, len, &|buffer| options.to_slice(&rows, buffer));
        }
    }
}

#[test]
fn a_value_that_fails_gives_its_own_error_and_spoils_no_later_call() {
    let cell = RefCell::new(7);
    let borrowed = cell.borrow_mut();
    let error = surp::encode_to_slice(&("text", &cell), &mut []).unwrap_err();
    assert_eq!((error.kind(), error.needed_len()), (ErrorKind::InvalidValue, None));
    assert_eq!(surp::to_slice(&("text", &cell), &mut []).unwrap_err().kind(), ErrorKind::Custom);
    drop(borrowed);

    assert_eq!(surp::encode_to_slice(&cell, &mut [0; 9]).unwrap(), surp::encode(&7).unwrap());
    assert_eq!(surp::to_slice(&cell, &mut [0; 9]).unwrap(), surp::to_vec(&7).unwrap());
}
