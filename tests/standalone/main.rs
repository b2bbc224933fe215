//! Every type here must compile without a warning, and with no attribute to help it.

#![deny(warnings)]

mod forms;
mod generics;
mod lints;

use std::fmt::Debug;

use surp::{DecodeOwned, Encode};

/// Checks `value` alone, in a column and read over itself, and returns the first two messages.
#[track_caller]
fn round_trip<T: Encode + DecodeOwned + PartialEq + Debug>(value: T) -> [Vec<u8>; 2] {
    let (one, column) = (surp::encode(&value).unwrap(), surp::encode(&[&value; 40]).unwrap());
    let mut read: T = surp::decode(&one).unwrap();
    assert_eq!(read, value);
    surp::decode_into(&one, &mut read).unwrap();
    assert_eq!(read, value);
    assert_eq!(Vec::from_iter(&surp::decode::<Vec<T>>(&column).unwrap()), [&value; 40]);
    [one, column]
}

/// What `messages` store, apart from their name checks.
fn values(messages: &[Vec<u8>; 2]) -> [surp::Value; 2] {
    messages.each_ref().map(|message| surp::decode(message).unwrap())
}
