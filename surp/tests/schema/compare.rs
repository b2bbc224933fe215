//! Comparisons: their wording, and that the decoder bears their verdicts out.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::ops::{Range, RangeInclusive};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use surp::schema::{Change, Comparison, Verdict};
use surp::{Decode, DecodeOwned, Encode, Schema};

use crate::support::{encoded, seeded};

fn compare(old: &str, new: &str) -> Comparison {
    let schema = |text: &str| format!("root A; {text}").parse::<Schema>().unwrap();
    schema(old).compare(&schema(new))
}

fn worst(comparison: &Comparison, direction: fn(&Change) -> Verdict) -> Verdict {
    comparison.changes().iter().map(direction).max().unwrap_or(Verdict::Safe)
}

#[test]
fn each_kind_of_change_has_its_verdicts() {
    let pairs = [
        ("struct A { x: u8 }", "struct A { x: u8, a: Option<u8>, b: u8 = default, c: u8 }"),
        ("struct A { x @0: u8, y @1: Option<u8> }", "struct A { reserved(0) }"),
        ("struct A { x @0: u8, y @1: u8 }", "struct A { y @0: u8, x @1: u8 }"),
        ("struct A { x @0: u8 }", "struct A { old_x @0: u8, x @1: Option<f32> }"),
        ("struct A { x: u8, y: u8 }", "struct A { y: u8, x: u8 }"),
        ("struct A { x: u8, y: u8 }", "struct A { y: u8 }"),
        ("struct A { x: u8 }", "struct A { w: u8, x: u8 }"),
        ("struct A { x: u8, y: u8 }", "struct A { y @1: u8, x @0: u8 }"),
        ("struct A { reserved(1, 2) }", "struct A { x @1: Option<u8> }"),
        ("struct A { x: u8, y: u8 = default }", "struct A { x: u8 = default, y: u8 }"),
        ("struct A { x: Vec<(u8, f32)> }", "struct A { x: Vec<B> } struct B { 0: i8, 1: f64 }"),
        ("struct A { x: B, y: B } struct B { a: A }", "struct A { x: C, y: C } struct C { a: A }"),
        ("struct A { x: char, y: [u8; 2] }", "struct A { x: u32, y: [u8; 3] }"),
        ("struct A { x: u8 }", "struct A { x: B } transparent B = u8;"),
        ("struct A { x: u8 }", "struct A { x: B } struct B { 0: u8 }"),
        ("transparent A = Option<Option<u8>>;", "transparent A = Option<Option<Option<u8>>>;"),
        ("transparent A = String;", "checked A = String;"),
        ("transparent A = Map<(u8,), (u8,)>;", "transparent A = Map<(), ()>;"),
        ("enum A { X, Y }", "enum A { X { n: Option<u8> }, Y = other, Z }"),
        ("enum A { X, Y }", "enum A { Y, X }"),
        ("enum A { X @0, reserved(1) }", "enum A { Y @1 }"),
        ("packed A { x: [u8; 2], y: f32 }", "packed A { x: [u16; 2], z: f32, w: u8 }"),
        ("struct A { x: u8 }", "packed A { x: u8 }"),
        ("transparent A = Option<A>;", "transparent A = Option<u8>;"),
    ];
    let report = pairs.map(|(old, new)| format!("{old}\n{new}\n{}\n", compare(old, new)));
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn types_that_store_the_same_with_another_meaning_are_breaking() {
    assert!(Schema::of::<Range<u8>>().compare(&Schema::of::<RangeInclusive<u8>>()).is_breaking());
}

#[test]
fn schemas_whose_definitions_all_meet_are_given_up_on() {
    let ring = |len: usize| {
        let links =
            (0..len).map(|n| format!("struct T#{} {{ next: T#{} }}", n + 1, (n + 1) % len + 1));
        format!("transparent A = T; {}", links.collect::<String>())
    };
    assert_eq!(compare(&ring(10), &ring(11)).changes(), []);

    let comparison = compare(&ring(1000), &ring(1001));
    assert!(comparison.is_breaking());
    assert_eq!(comparison.changes()[0].description(), "the schemas differ too much to be compared");
}

#[derive(Encode, Decode, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct First {
    a: u8,
}

#[derive(Encode, Decode, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Grown {
    a: u16,
    b: Option<bool>,
    #[surp(default)]
    c: String,
}

#[derive(Encode, Decode, Debug)]
#[surp(reserved(0))]
struct Shrunk {
    #[surp(id = 1)]
    b: Option<bool>,
}

#[derive(Encode, Decode, Debug)]
enum Bare {
    Ok,
}

#[derive(Encode, Decode, Debug)]
#[surp(transparent)]
struct Byte(u8);

/// One real type, with random messages of it: alone, and as the rows of a list.
struct Subject {
    schema: Schema,
    messages: Vec<[Vec<u8>; 2]>,
    read: fn(&[Vec<u8>; 2]) -> surp::Result<()>,
}

fn subject<T: Encode + DecodeOwned + std::fmt::Debug>(values: impl Strategy<Value = T>) -> Subject {
    let (lists, mut runner) = (prop::collection::vec(values, 1..20), TestRunner::new(seeded(1)));
    let messages = (0..12).map(|_| {
        let list = lists.new_tree(&mut runner).unwrap().current();
        [encoded(&list[0]), encoded(&list)]
    });
    Subject {
        schema: Schema::of::<T>(),
        messages: messages.collect(),
        read: |[one, list]| surp::decode::<T>(one).and(surp::decode::<Vec<T>>(list)).map(drop),
    }
}

macro_rules! arbitrary {
    ($($type:ty),*) => { [$(subject(any::<$type>())),*] };
}

#[test]
fn what_is_called_safe_decodes() {
    let first = || any::<u8>().prop_map(|a| First { a });
    let grown =
        || (0..3u16, any::<Option<bool>>(), "[ab]?").prop_map(|(a, b, c)| Grown { a, b, c });
    let mut subjects = Vec::from(arbitrary![
        u8, i8, u16, i16, u64, i64, u128, i128, f32, f64, bool, char, String, (), (u8,), (u8, u8),
        Option<u8>, Option<Option<u16>>, Option<Option<Option<u16>>>, Result<u8, ()>,
        Vec<u8>, Vec<i16>, Vec<Option<u8>>, Vec<(u8, u8)>, [u8; 2], [u16; 2], BTreeSet<u8>,
        BTreeMap<u8, u8>, BTreeMap<u16, Option<u8>>
    ]);
    subjects.extend([
        subject((1..=u8::MAX).prop_map(|n| NonZero::new(n).unwrap())),
        subject(any::<u8>().prop_map(Byte)),
        subject(any::<()>().prop_map(|()| Bare::Ok)),
        subject(any::<Option<bool>>().prop_map(|b| Shrunk { b })),
        subject(first()),
        subject(grown()),
        subject(prop::collection::btree_set(first(), 0..5)),
        subject(prop::collection::btree_set(grown(), 0..5)),
    ]);

    let mut safe_pairs = 0;
    for (old, new) in subjects.iter().flat_map(|old| subjects.iter().map(move |new| (old, new))) {
        let comparison = old.schema.compare(&new.schema);
        let directions = [
            (worst(&comparison, Change::new_reading_old), new, old),
            (worst(&comparison, Change::old_reading_new), old, new),
        ];
        for (_, reader, writer) in
            directions.iter().filter(|direction| direction.0 == Verdict::Safe)
        {
            if let Err(error) = writer.messages.iter().try_for_each(reader.read) {
                panic!("{}cannot read\n{}{error}\n{comparison}", reader.schema, writer.schema);
            }
            safe_pairs += 1;
        }
    }
    assert!(safe_pairs > 4 * subjects.len(), "only {safe_pairs} pairs are safe");
}
