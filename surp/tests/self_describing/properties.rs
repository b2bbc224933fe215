//! What holds for any value, on seeded samples.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde::de::IgnoredAny;
use surp::{ErrorKind, Options, Value, ValueRef};

use crate::runs::headed_len;
use crate::support::*;

fn integer() -> impl Strategy<Value = i64> {
    (any::<i64>(), 0..64).prop_map(|(bits, shift)| bits >> shift)
}

fn scalar() -> impl Strategy<Value = Value> {
    prop_oneof![
        any::<Option<Option<bool>>>().prop_map(Value::from),
        integer().prop_map(Value::from),
        any::<i128>().prop_map(Value::from),
        any::<u128>().prop_map(Value::from),
        any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        any::<u64>().prop_map(|bits| f64::from_bits(bits).into()),
        (0..4usize, 0..40usize).prop_map(|(n, len)| ["ab", "é", "word", ""][n].repeat(len).into()),
        vec(any::<u8>(), 0..5).prop_map(Value::Bytes),
    ]
}

fn tree() -> impl Strategy<Value = Value> {
    let flatten = |groups: Vec<(Value, usize)>| {
        groups.into_iter().flat_map(|(item, count)| vec![item; count]).collect::<Vec<_>>().into()
    };
    let leaf = prop_oneof![
        3 => scalar(),
        1 => vec(integer(), 0..20).prop_map(Value::from),
        1 => vec((scalar(), 1..10usize), 0..4).prop_map(flatten),
    ];
    leaf.prop_recursive(4, 40, 6, |inner| {
        let key = prop_oneof![
            6 => (0..6).prop_map(|n| Value::from(format!("k{n}"))),
            1 => (-3..3).prop_map(Value::from),
            1 => scalar(),
        ];
        prop_oneof![
            vec(inner.clone(), 0..6).prop_map(Value::from),
            vec((key, inner), 0..6).prop_map(map)
        ]
    })
}

/// A tree and its message, written with or without dedup.
fn written() -> impl Strategy<Value = (Value, Vec<u8>)> {
    (tree(), any::<bool>()).prop_map(|(tree, dedup)| {
        let message = Options::new().dedup(dedup).to_vec(&tree).unwrap();
        (tree, message)
    })
}

/// Follows `choices` down the tree for as long as a path can, and returns that path and its value.
fn walk<'a>(tree: &'a mut Value, choices: &[Index]) -> (String, &'a mut Value) {
    let steps: Vec<(usize, String)> = match &*tree {
        Value::List(items) => (0..items.len()).map(|index| (index, format!("[{index}]"))).collect(),
        Value::Map(entries) => (entries.iter().enumerate())
            .filter(|(index, (key, _))| entries[..*index].iter().all(|entry| entry.0 != *key))
            .filter(|(_, (key, _))| matches!(key, Value::String(_) | Value::Int(_)))
            .map(|(index, (key, _))| (index, format!("[{key}]")))
            .collect(),
        _ => Vec::new(),
    };
    let Some((choice, rest)) = choices.split_first().filter(|_| !steps.is_empty()) else {
        return (String::new(), tree);
    };
    let (index, step) = choice.get(&steps);
    let (path, found) = match tree {
        Value::List(items) => walk(&mut items[*index], rest),
        Value::Map(entries) => walk(&mut entries[*index].1, rest),
        _ => unreachable!("only containers have steps"),
    };
    (format!("{step}{path}"), found)
}

fn choices() -> impl Strategy<Value = Vec<Index>> {
    vec(any::<Index>(), 0..5)
}

proptest! {
    #![proptest_config(ProptestConfig {
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_tree_round_trips(tree in tree()) {
        let message = round_trip(&tree);
        prop_assert_eq!(bytes(&surp::from_slice::<ValueRef<'_>>(&message).unwrap()), message);
    }

    #[test]
    fn any_typed_value_round_trips(
        lists in any::<(Vec<u8>, Vec<i8>, Vec<u16>, Vec<i32>, Vec<bool>, Vec<Option<u32>>)>(),
        tuple in any::<(u8, u8, u8, u16, u16, bool, bool, i8, char, u8)>(),
        map in btree_map(any::<Option<i16>>(), any::<Result<String, ()>>(), 0..5),
    ) {
        round_trip(&(lists, tuple, map));
    }

    #[test]
    fn runs_never_enlarge_a_list(groups in vec((scalar(), 1..10usize), 0..6), numbers in vec(integer(), 0..40)) {
        let items: Vec<Value> = groups.into_iter().flat_map(|(item, count)| vec![item; count]).collect();
        prop_assert!(body(&items).len() <= headed_len(&items));
        prop_assert!(body(&numbers).len() <= headed_len(&numbers));
    }

    #[test]
    fn reading_skipping_and_refusing_consume_the_same_bytes(tree in tree(), last in any::<u64>()) {
        let message = bytes(&(&tree, last));
        prop_assert_eq!(surp::from_slice::<(Value, u64)>(&message).unwrap().1, last);
        prop_assert_eq!(surp::from_slice::<(IgnoredAny, u64)>(&message).unwrap().1, last);
        macro_rules! typed {
            ($($type:ty),*) => {$(
                prop_assert_eq!(surp::from_slice::<(Lenient<$type>, u64)>(&message).unwrap().1, last);
            )*};
        }
        typed!(Vec<i16>, (u8, bool), &[u8], Option<Order>, Mode, BTreeMap<String, Vec<Option<i64>>>);
    }

    #[test]
    fn every_prefix_is_refused((_, whole) in written()) {
        for len in 0..whole.len() {
            let error = surp::from_slice::<Value>(&whole[..len]).unwrap_err();
            prop_assert_eq!(error.kind(), ErrorKind::Truncated);
        }
    }

    #[test]
    fn a_changed_byte_gives_a_sound_value_or_an_error_with_an_offset(
        (mut tree, original) in written(),
        changes in vec(any::<(Index, u8)>(), 24),
        choices in choices(),
    ) {
        let (path, _) = walk(&mut tree, &choices);
        for (at, byte) in changes {
            let mut message = original.clone();
            *at.get_mut(&mut message) = byte;
            let errors = [
                surp::from_slice::<Value>(&message).map(|tree| drop(round_trip(&tree))).err(),
                surp::from_slice::<IgnoredAny>(&message).err(),
                surp::from_slice::<Vec<Lenient<BTreeMap<i8, Lenient<Mode>>>>>(&message).err(),
                surp::get::<Value>(&message, &path).err(),
                surp::set(&mut message.clone(), &path, &Mode::Level(1)).err(),
            ];
            prop_assert!(errors[0].is_some() || errors[1].is_none(), "what decodes can be skipped");
            for error in errors.into_iter().flatten() {
                prop_assert!(error.offset().is_some_and(|at| at <= message.len() as u64), "{error}");
            }
        }
    }

    #[test]
    fn get_equals_a_full_decode((mut tree, message) in written(), choices in choices()) {
        let (path, expected) = walk(&mut tree, &choices);
        prop_assert_eq!(&surp::get::<Value>(&message, &path).unwrap(), expected);
    }

    #[test]
    fn set_equals_decode_change_encode(
        (mut expected, mut message) in written(),
        changes in vec((choices(), tree()), 1..4),
    ) {
        for (choices, new) in changes {
            let (path, old) = walk(&mut expected, &choices);
            surp::set(&mut message, &path, &new).unwrap();
            *old = new;
            prop_assert_eq!(&surp::from_slice::<Value>(&message).unwrap(), &expected);
        }
    }

    #[test]
    fn a_printed_path_parses_back(keys in any::<[Vec<char>; 2]>(), number in any::<i128>()) {
        let [outer, inner] = keys.map(|key| String::from_iter(key.iter().take(key.len() % 6)));
        let message = bytes(&map([(outer, map([(number, map([(inner, "found")]))]))]));
        type Reader = BTreeMap<String, BTreeMap<i128, BTreeMap<String, u8>>>;
        let error = surp::from_slice::<Reader>(&message).unwrap_err();
        prop_assert_eq!(surp::get::<&str>(&message, error.path()).unwrap(), "found");
    }
}

#[test]
fn every_change_of_one_byte_in_a_typed_message_is_read_or_refused() {
    let original = DEDUP.to_vec(&orders()[2..]).unwrap();
    for at in 0..original.len() {
        for byte in 0..=u8::MAX {
            let mut message = original.clone();
            message[at] = byte;
            match surp::from_slice::<Vec<Order>>(&message) {
                Ok(read) => assert_eq!(read_as::<Vec<Order>>(&read).unwrap(), read),
                Err(error) => assert!(error.offset().is_some(), "{error}"),
            }
        }
    }
}
