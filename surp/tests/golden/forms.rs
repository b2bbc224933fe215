//! Forms that the writer seldom or never chooses, read into types. `Value` takes other paths
//! through the reader, so it cannot vouch for these.

use serde::de::DeserializeOwned;
use surp::{DecodeOwned, Mode, Value};

use crate::notation::exact;
use crate::support::{assert_lines, messages, read_text};

fn list<T: DecodeOwned + DeserializeOwned>(message: &[u8]) -> surp::Result<Vec<T>> {
    match Mode::of(message)? {
        Mode::Schema => surp::decode(message),
        _ => surp::from_slice(message),
    }
}

fn line<T: Into<Value>>(items: Vec<T>) -> String {
    exact(&Vec::from_iter(items.into_iter().map(T::into)).into())
}

fn assert_lists_of<T: DecodeOwned + DeserializeOwned + Into<Value>>(name: &str) {
    assert_lines(name, messages(name).iter().map(|message| line(list::<T>(message).unwrap())));
}

/// Each list reads as `T` if and only if all its numbers fit.
fn assert_integers_as<T: DecodeOwned + DeserializeOwned + std::str::FromStr + Into<Value>>() {
    let text = read_text("lists-of-integers.txt");
    for (message, expected) in messages("lists-of-integers").iter().zip(text.lines()) {
        let mut numbers = expected.trim_matches(['[', ']']).split_terminator(", ");
        let fits = numbers.all(|number| number.parse::<T>().is_ok());
        let found = list::<T>(message).ok().map(line);
        let type_name = std::any::type_name::<T>();
        assert_eq!(found.as_deref(), fits.then_some(expected), "{message:02x?} as {type_name}");
    }
}

#[test]
fn integers_of_every_form_read_as_every_type_that_holds_them() {
    assert_integers_as::<u8>();
    assert_integers_as::<u16>();
    assert_integers_as::<u32>();
    assert_integers_as::<u64>();
    assert_integers_as::<u128>();
    assert_integers_as::<i8>();
    assert_integers_as::<i16>();
    assert_integers_as::<i32>();
    assert_integers_as::<i64>();
    assert_integers_as::<i128>();
}

#[test]
fn floats_keep_every_bit() {
    assert_lists_of::<f32>("lists-of-f32");
    assert_lists_of::<f64>("lists-of-f64");
}

#[test]
fn booleans_text_and_options_of_every_form() {
    assert_lists_of::<bool>("lists-of-booleans");
    assert_lists_of::<String>("lists-of-text");
    assert_lists_of::<Option<u16>>("lists-of-options");
    assert_lists_of::<Option<Option<u16>>>("lists-of-nested-options");
}

#[test]
fn a_lone_option_reads_as_the_inner_one_of_two() {
    for message in messages("lists-of-options") {
        let inner = list::<Option<u16>>(&message).unwrap();
        let expected = Vec::from_iter(inner.into_iter().map(Some));
        assert_eq!(list::<Option<Option<u16>>>(&message).unwrap(), expected);
    }
}
