//! Makes random edits to random types without ids, and counts the values that read as others.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use surp::{ErrorKind, Schema, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Insert,
    Remove,
    Swap,
    Replace,
    Append,
}

fn new_name(rng: &mut TestRng) -> String {
    (0..rng.random_range(6..12)).map(|_| rng.random_range('a'..='z')).collect()
}

fn edited(mut names: Vec<String>, edit: Edit, rng: &mut TestRng) -> Vec<String> {
    let at = rng.random_range(0..names.len() - 1);
    match edit {
        Edit::Insert => names.insert(at, new_name(rng)),
        Edit::Remove => _ = names.remove(at),
        Edit::Swap => {
            let other = rng.random_range(at + 1..names.len());
            names.swap(at, other);
        }
        Edit::Replace => names[at] = new_name(rng),
        Edit::Append => names.push(new_name(rng)),
    }
    names
}

/// A list of a struct or an enum. All members hold the same type, so only names tell them apart.
fn schema(names: &[String], is_enum: bool) -> Schema {
    let (keyword, content) = if is_enum { ("enum", "") } else { ("struct", ": Option<u32>") };
    let members = String::from_iter(names.iter().map(|name| format!("{name}{content},")));
    format!("root Vec<T>; {keyword} T {{ {members} }}").parse().unwrap()
}

fn value(names: &[String], is_enum: bool, rng: &mut TestRng) -> Value {
    if is_enum {
        return names[rng.random_range(0..names.len())].as_str().into();
    }
    Value::Map(names.iter().zip(0u32..).map(|(name, n)| (name.as_str().into(), n.into())).collect())
}

/// Whether all that `read` shows under a name was written under it. What the reader's type lacks
/// shows under an id.
fn is_right(read: &Value, written: &Value) -> bool {
    match (read.as_map(), written.as_map()) {
        (Some(read), Some(written)) => {
            read.iter().all(|entry| entry.0.as_str().is_none() || written.contains(entry))
        }
        _ => read.as_str().is_none() || read == written,
    }
}

/// How many of `trials` edits were refused, and how many gave a wrong value.
fn outcomes(edit: Edit, trials: usize) -> (usize, usize) {
    let rng = &mut TestRng::from_seed(RngAlgorithm::XorShift, &[edit as u8 + 1; 16]);
    let (mut refused, mut wrong) = (0, 0);
    for _ in 0..trials {
        let old = Vec::from_iter((0..rng.random_range(2..12)).map(|_| new_name(rng)));
        let new = edited(old.clone(), edit, rng);
        let (writer, reader) = if rng.random() { (old, new) } else { (new, old) };
        let (is_enum, len) = (rng.random(), [1, 5][rng.random_range(0..2)]);
        let written = Vec::from_iter((0..len).map(|_| value(&writer, is_enum, rng)));

        let bytes = schema(&writer, is_enum).encode(&written.clone().into()).unwrap();
        match schema(&reader, is_enum).decode(&bytes) {
            Ok(read) => {
                let mut pairs = read.as_list().unwrap().iter().zip(&written);
                wrong += usize::from(!pairs.all(|(read, written)| is_right(read, written)));
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::MovedId, "{error}");
                refused += 1;
            }
        }
    }
    (refused, wrong)
}

#[test]
fn at_most_one_edit_in_256_gives_a_wrong_value() {
    const TRIALS: usize = 2560;
    let all =
        [Edit::Insert, Edit::Remove, Edit::Swap, Edit::Replace].map(|it| outcomes(it, TRIALS));
    assert!(all.iter().all(|&(refused, _)| refused > TRIALS / 2), "{all:?}");
    let wrong: usize = all.iter().map(|outcome| outcome.1).sum();
    assert!(wrong <= all.len() * TRIALS / 256, "{all:?}");
}

#[test]
fn appending_is_never_refused() {
    assert_eq!(outcomes(Edit::Append, 1000), (0, 0));
}
