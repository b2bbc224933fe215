//! `Options::sort_maps`: the same bytes for values that differ only in the order of their maps.

#![cfg(feature = "file")]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use proptest::collection::{hash_map, hash_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use surp::file::{Config, SchemaWriter, Writer};
use surp::{Decode, Encode, ErrorKind, Options, Schema, Value};

const SORTED: Options = Options::new().sort_maps(true);

/// It has no order of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode, Serialize, Deserialize)]
enum Key {
    Unit,
    Number(i64),
    Pair { z: String, a: Option<Option<u8>> },
}

#[derive(Clone, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
struct Maps {
    by_text: HashMap<String, HashMap<u128, Key>>,
    by_key: Vec<Option<HashMap<Key, Vec<u8>>>>,
    #[surp(as = HashMap<_, _>)]
    adapted: HashMap<(i8, bool), f32>,
    #[surp(serde)]
    embedded: HashMap<String, u8>,
}

type Sets = (HashSet<u8>, Vec<HashSet<Key>>, HashMap<BTreeSet<String>, HashSet<i32>>);

fn key() -> impl Strategy<Value = Key> {
    let pair = ("[ab]{0,2}", any::<Option<Option<u8>>>()).prop_map(|(z, a)| Key::Pair { z, a });
    prop_oneof![Just(Key::Unit), any::<i64>().prop_map(Key::Number), pair]
}

prop_compose! {
    fn maps()(
        by_text in hash_map("[a-z]{0,4}", hash_map(any::<u128>(), key(), 0..4), 0..150),
        by_key in vec(proptest::option::of(hash_map(key(), vec(any::<u8>(), 0..4), 0..6)), 0..4),
        adapted in hash_map(any::<(i8, bool)>(), -9f32..9.0, 0..40),
        embedded in hash_map("[a-z]", any::<u8>(), 0..5),
    ) -> Maps {
        Maps { by_text, by_key, adapted, embedded }
    }
}

fn sets() -> impl Strategy<Value = Sets> {
    let names = proptest::collection::btree_set("[ab]{0,2}", 0..3);
    (
        any::<HashSet<u8>>(),
        vec(hash_set(key(), 0..9), 0..4),
        hash_map(names, any::<HashSet<i32>>(), 0..5),
    )
}

/// Every way to write `value` in schema mode.
fn encodings<T: Encode>(value: &T, options: Options) -> [Vec<u8>; 3] {
    let schema = Schema::of::<T>();
    let tree = schema.decode(&surp::encode(value).unwrap()).unwrap();
    let mut file = SchemaWriter::new(Vec::new(), Config::new().options(options)).unwrap();
    (0..2).for_each(|_| file.write(value).unwrap());
    [
        options.encode(value).unwrap(),
        options.encode_with_schema(&schema, &tree).unwrap(),
        file.finish().unwrap(),
    ]
}

fn serializations(value: &impl Serialize, options: Options) -> [Vec<u8>; 2] {
    let mut file = Writer::new(Vec::new(), Config::new().options(options)).unwrap();
    (0..2).for_each(|_| file.write(value).unwrap());
    [options.to_vec(value).unwrap(), file.finish().unwrap()]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    // Each map that is decoded gets a new seed for its hasher, and so another order.
    #[test]
    fn equal_maps_have_equal_bytes_in_both_modes(maps in maps(), dedup: bool) {
        let options = SORTED.dedup(dedup);
        let (encoded, serialized) = (encodings(&maps, options), serializations(&maps, options));
        for twin in [surp::decode::<Maps>(&encoded[0])?, surp::decode(&encoded[1])?, surp::from_slice(&serialized[0])?] {
            prop_assert_eq!(&twin, &maps);
            prop_assert_eq!(&encodings(&twin, options), &encoded);
            prop_assert_eq!(&serializations(&twin, options), &serialized);
        }
    }

    #[test]
    fn equal_sets_have_equal_bytes_in_schema_mode(sets in sets()) {
        let encoded = encodings(&sets, SORTED);
        let twin: Sets = surp::decode(&encoded[0])?;
        prop_assert_eq!(&twin, &sets);
        prop_assert_eq!(encodings(&twin, SORTED), encoded);
    }
}

#[test]
fn integers_and_strings_go_in_their_usual_order() {
    let numbers = HashMap::<i32, u8>::from_iter((-300..300).map(|key| (key, 0)));
    let texts = HashMap::<String, u8>::from_iter((0..300).map(|key| (key.to_string(), 0)));
    let ordered = (BTreeMap::from_iter(numbers.clone()), BTreeMap::from_iter(texts.clone()));
    let value = (numbers, texts);
    assert_eq!(SORTED.encode(&value).unwrap(), surp::encode(&ordered).unwrap());
    assert_eq!(SORTED.to_vec(&value).unwrap(), surp::to_vec(&ordered).unwrap());
}

#[test]
fn a_struct_keeps_its_order_and_a_flattened_map_is_sorted() {
    #[derive(Serialize)]
    struct Flat {
        z: Key,
        #[serde(flatten)]
        rest: HashMap<&'static str, Value>,
    }
    let rest =
        [("b", surp::text::parse("{null: 1; y: 2; 7: 3}").unwrap()), ("a", Value::Null)].into();
    let tree = SORTED.to_value(&Flat { z: Key::Pair { z: "z".into(), a: None }, rest }).unwrap();
    let expected = r#"{a: null; b: {null: 1; 7: 3; y: 2}; z: {Pair: {z: "z"; a: null}}}"#;
    assert_eq!(surp::text::print(&tree, 0), expected);
}

#[test]
fn sets_within_sets_do_not_take_exponential_time() {
    #[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
    struct Nest(BTreeSet<Nest>);

    let nest = (0..60).fold(Nest::default(), |inner, _| Nest([Nest::default(), inner].into()));
    assert_eq!(surp::decode::<Nest>(&SORTED.encode(&nest).unwrap()).unwrap(), nest);
}

#[test]
fn an_error_in_a_sorted_map_has_its_path() {
    let deep = HashMap::from([("outer", HashMap::from([(7, [["deep"]])]))]);
    let error = SORTED.max_depth(3).to_vec(&deep).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::DepthLimit, "outer[7][0]"));
    assert!(SORTED.max_depth(4).to_vec(&deep).is_ok());
}
