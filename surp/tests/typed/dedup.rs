//! Dictionaries of repeated strings. Every round trip elsewhere checks `dedup` too.

use crate::support::*;

#[test]
fn repeated_strings_are_stored_once_a_block() {
    let words = ["a fairly long string", "and another long one"];
    assert!(DEDUP.encode(&cycle(&words, 256)).unwrap().len() < 100);
    assert!(DEDUP.encode(&cycle(&words, 4)).unwrap().len() < 60);
}

#[test]
fn a_short_list_with_nothing_to_share_does_not_grow() {
    assert_eq!(DEDUP.encode(&["a", "bc"]).unwrap(), bytes(&["a", "bc"]));
    let skewed = [(u64::MAX,), (1,), (2,)];
    assert_eq!(DEDUP.encode(&skewed).unwrap(), bytes(&skewed));
}

#[test]
fn the_most_repetitive_message_is_within_the_default_limits() {
    let text = "x".repeat(1 << 20);
    let message = DEDUP.encode(&[&text[..]; 256]).unwrap();
    assert!(message.len() < text.len() + 100);
    let read: Vec<&str> = surp::decode(&message).unwrap();
    assert_eq!((read.len(), read[255]), (256, &text[..]));
}
