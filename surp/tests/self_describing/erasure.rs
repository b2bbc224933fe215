//! What `set` replaces is gone from the bytes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use surp::{Options, Value};

use crate::support::*;

fn holds(message: &[u8], text: &str) -> bool {
    message.windows(text.len()).any(|bytes| bytes == text.as_bytes())
}

#[test]
fn keys_names_and_repeated_strings_go_with_their_last_use() {
    let secrets = [
        ("ada@example.com", map([("ada@example.com", true)])),
        ("Off", surp::to_value(&Mode::Off).unwrap()),
        ("Timer", surp::to_value(&Mode::Timer { seconds: 1 }).unwrap()),
        ("said twice", vec!["said twice"; 2].into()),
        ("beside pairs", map([(Value::from("beside pairs"), 1), (2.into(), 3)])),
        ("in a key", map([(map([("in a key", 1)]), 2)])),
    ];
    for (text, secret) in secrets {
        let mut message = DEDUP.to_vec(&(&secret, Field { it: 1 }, &secret)).unwrap();
        surp::set(&mut message, "[0]", &()).unwrap();
        assert_eq!(surp::get::<Value>(&message, "[2]").unwrap(), secret);
        surp::set(&mut message, "[2]", &()).unwrap();
        assert!(!holds(&message, text), "{text}");
        assert_eq!(message, bytes(&((), Field { it: 1 }, ())));
    }
}

#[test]
fn a_variants_name_stays_only_while_a_value_has_it() {
    let mut message = bytes(&[Mode::Off, Mode::Off]);
    surp::set(&mut message, "[0]", &Mode::Level(1)).unwrap();
    surp::set(&mut message, "[1]", &Mode::Off).unwrap();
    assert_eq!(surp::from_slice::<[Mode; 2]>(&message).unwrap(), [Mode::Level(1), Mode::Off]);
    surp::set(&mut message, "[1]", &Mode::Level(2)).unwrap();
    assert_eq!(message, bytes(&[Mode::Level(1), Mode::Level(2)]));
}

#[test]
fn limits_that_later_values_pass_do_not_stop_the_erasing() {
    let deep = (0..40).fold(Value::from("x".repeat(9000)), |inner, _| vec![inner].into());
    let mut message = bytes(&(map([("secret", 1)]), &deep));
    Options::new().max_depth(3).max_alloc(1000).set(&mut message, "[0]", &0).unwrap();
    assert!(!holds(&message, "secret"));
    assert_eq!(surp::get::<Value>(&message, "[1]").unwrap(), deep);
}

#[test]
fn a_key_that_a_damaged_value_may_use_stays() {
    let mut damaged = message(&[0xa3, 0x70, 1, 0xdf, 0x70, 2], &[2, 3, b'k']);
    surp::set(&mut damaged, "[0]", &0).unwrap();
    assert_eq!(damaged, message(&[0xa3, 0, 0xdf, 0x70, 2], &[2, 3, b'k']));
}

/// No word is part of another, so each can be searched for.
fn word(number: u8) -> String {
    format!("<word {number}>")
}

fn any_tree() -> impl Strategy<Value = Value> {
    let words = || (0..90u8).prop_map(|number| Value::from(word(number)));
    let leaf = prop_oneof![
        4 => words(),
        1 => (0..900u16).prop_map(|number| vec![number; 9].into()),
        1 => Just(Some(Value::Null).into()),
    ];
    leaf.prop_recursive(2, 24, 6, move |inner| {
        let key = prop_oneof![9 => words(), 1 => (0..9u8).prop_map(Value::from)];
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..18).prop_map(Value::from),
            3 => prop::collection::vec((key, inner), 0..4).prop_map(map),
        ]
    })
}

/// The messages have enough shapes and texts for long heads, and for keys that shapes share.
#[test]
fn after_any_edits_the_message_holds_just_the_words_of_its_values() {
    let edits = prop::collection::vec((0..40usize, any_tree()), 12);
    let cases = (prop::collection::vec(any_tree(), 40), edits);
    let config = Config { cases: 24, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let check = |(mut items, edits): (Vec<Value>, Vec<(usize, Value)>)| {
        let mut message = DEDUP.to_vec(&items).unwrap();
        for (index, new) in edits.into_iter().chain((0..40).map(|index| (index, Value::Null))) {
            surp::set(&mut message, &format!("[{index}]"), &new).unwrap();
            items[index] = new;
            prop_assert_eq!(&surp::from_slice::<Vec<Value>>(&message).unwrap(), &items);
            let (stored, wanted) = (String::from_utf8_lossy(&message), shown(&items));
            for word in (0..90).map(word) {
                prop_assert_eq!(stored.contains(&word), wanted.contains(&word), "{}", word);
            }
        }
        Ok(())
    };
    runner.run(&cases, check).unwrap();
}
