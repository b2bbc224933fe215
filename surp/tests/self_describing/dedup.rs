//! Repeated strings, stored once.

use surp::Value;

use crate::support::*;

#[test]
fn a_repeated_string_costs_one_byte_a_use() {
    let words = vec!["a string of thirty-two bytes ..."; 100];
    assert_eq!(DEDUP.to_vec(&words).unwrap().len(), 4 + 2 + 100 + 1 + 32);
}

#[test]
fn strings_that_do_not_profit_stay_where_they_are() {
    let words = ["", "", "a", "a", "unique", "other"];
    assert_eq!(DEDUP.to_vec(&words).unwrap(), bytes(&words));
}

#[test]
fn strings_past_the_inline_numbers_round_trip() {
    for distinct in [16, 17, 129, 3000] {
        let words: Vec<String> =
            (0..3 * distinct).map(|n| format!("word{}", n % distinct)).collect();
        let plain = round_trip(&(modes(), words.clone()));
        assert!(DEDUP.to_vec(&(modes(), words)).unwrap().len() < plain.len());
    }
}

#[test]
fn small_savings_do_not_cost_more_in_the_keys_that_shapes_share() {
    let shapes = (0..1000).map(|row| map([("shared".to_owned(), 0), (format!("k{row}"), 0)]));
    let words = (0..140).map(|n| Value::from(format!("w{:03}", n % 70)));
    round_trip(&shapes.chain(words).collect::<Vec<_>>());
}

#[test]
fn each_string_is_stored_once_at_any_length_and_however_rare() {
    let word = |n: usize| format!("<{:x<1$}>", n % 5000, 4 + n % 5000 % 70);
    let words: Vec<String> = (0..10_000).map(word).collect();
    round_trip(&words);
    let message = DEDUP.to_vec(&words).unwrap();
    let long_words = |bytes: &[u8]| bytes.windows(9).filter(|end| end == b"xxxxxxxx>").count();
    assert_eq!(2 * long_words(&message), long_words(&bytes(&words)));
}
