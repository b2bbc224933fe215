//! Depth, stack and memory, through every container.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use surp::{ErrorKind, Options, Value, ValueRef};

use crate::support::*;

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn nest<T>(levels: usize, leaf: T, wrap: impl Fn(T) -> T) -> T {
    (0..levels).fold(leaf, |inner, _| wrap(inner))
}

/// Checks that `deepest` passes and `too_deep` fails, when writing, reading and skipping.
#[track_caller]
fn check_depth<T: Serialize + DeserializeOwned + PartialEq + Debug>(deepest: T, too_deep: T) {
    round_trip(&deepest);
    let message = Options::new().max_depth(300).to_vec(&too_deep).unwrap();
    let errors = [
        surp::to_vec(&too_deep).unwrap_err(),
        surp::from_slice::<T>(&message).unwrap_err(),
        surp::from_slice::<ValueRef<'_>>(&message).unwrap_err(),
        surp::from_slice::<IgnoredAny>(&message).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::DepthLimit);
        assert!(error.to_string().contains("max_depth"), "{error}");
    }
    assert_eq!(Options::new().max_depth(300).from_slice::<T>(&message).unwrap(), too_deep);
}

#[test]
fn trees_nest_256_deep_through_every_container() {
    on_a_small_stack(|| {
        let wrappers: [fn(Value) -> Value; 5] = [
            |inner| vec![inner].into(),
            |inner| map([("key", inner)]),
            |inner| map([(1, inner)]),
            |inner| map([(inner, 1)]),
            |inner| map([(Value::from("key"), Value::Null), (1.into(), inner)]),
        ];
        for wrap in wrappers {
            let run = || Value::from(vec![1000; 8]);
            check_depth(nest(255, run(), wrap), nest(256, run(), wrap));
        }
    });
}

#[test]
fn json_trees_nest_256_deep() {
    use serde_json::{Map, Value};
    on_a_small_stack(|| {
        let wrap = |inner| Value::Object(Map::from_iter([("key".into(), inner)]));
        check_depth(nest(256, Value::Null, wrap), nest(257, Value::Null, wrap));
    });
}

#[test]
fn derived_enums_nest_256_deep_through_every_variant() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Tree {
        Leaf,
        Newtype(Box<Tree>),
        Tuple(u8, Box<Tree>),
        Struct { inner: Option<Box<Tree>> },
        List(Vec<Tree>),
        Map(BTreeMap<u8, Tree>),
    }
    on_a_small_stack(|| {
        let check = |levels, wrap: fn(Tree) -> Tree| {
            check_depth(nest(levels, Tree::Leaf, wrap), nest(levels + 1, Tree::Leaf, wrap));
        };
        check(256, |inner| Tree::Newtype(inner.into()));
        check(128, |inner| Tree::Tuple(1, inner.into()));
        check(128, |inner| Tree::Struct { inner: Some(inner.into()) });
        check(128, |inner| Tree::List(vec![inner]));
        check(128, |inner| Tree::Map([(1, inner)].into()));
    });
}

#[test]
fn a_derived_struct_nests_256_deep() {
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Node {
        id: u64,
        name: String,
        score: f64,
        active: bool,
        note: Option<String>,
        created: i64,
        updated: i64,
        owner: u32,
        group: u32,
        next: Option<Box<Node>>,
    }
    on_a_small_stack(|| {
        let wrap = |inner| Node { next: Some(Box::new(inner)), ..Node::default() };
        check_depth(nest(255, Node::default(), wrap), nest(256, Node::default(), wrap));
    });
}

#[test]
fn a_type_that_recurses_without_reading_is_stopped() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
    struct Chain(Option<Box<Chain>>);
    on_a_small_stack(|| {
        let errors = [
            read_as::<Chain>(&1).unwrap_err(),
            read_as::<Vec<Chain>>(&[1u8; 9]).unwrap_err(),
            read_as::<BTreeMap<Chain, u8>>(&map([("key", 1)])).unwrap_err(),
            read_as::<BTreeMap<Chain, u8>>(&map([(1, 1)])).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [ErrorKind::DepthLimit; 4]);
    });
}

#[test]
fn a_type_that_recurses_without_writing_is_stopped() {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct Endless;
    impl Serialize for Endless {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_newtype_struct("Endless", self)
        }
    }
    on_a_small_stack(|| {
        let key = BTreeMap::from([(Endless, 1)]);
        for result in [surp::to_vec(&Endless), surp::to_vec(&[Endless]), surp::to_vec(&key)] {
            assert_eq!(result.unwrap_err().kind(), ErrorKind::DepthLimit);
        }
    });
}

#[test]
fn very_deep_input_is_an_error_even_with_no_limit_on_depth() {
    on_a_small_stack(|| {
        for level in [&[0xa1][..], &[0x70], &[0xdd, 1], &[0xd1, 0xa1], &[0xde, 0]] {
            let message = message(&[level.repeat(100_000), vec![0]].concat(), b"\x02\x03k");
            for options in [Options::new(), Options::new().max_depth(usize::MAX)] {
                let errors = [
                    options.from_slice::<Value>(&message).unwrap_err(),
                    options.from_slice::<IgnoredAny>(&message).unwrap_err(),
                    options.set(&mut message.clone(), "", &1).unwrap_err(),
                ];
                assert_eq!(errors.map(|error| error.kind()), [ErrorKind::DepthLimit; 3]);
            }
        }
        let somes = message(&[vec![0xd1; 100_000], vec![0xd0]].concat(), &[]);
        assert_eq!(surp::from_slice::<Value>(&somes).unwrap_err().kind(), ErrorKind::DepthLimit);
    });
}

#[test]
fn a_million_levels_fail_to_encode_and_drop_safely() {
    on_a_small_stack(|| {
        let tree = nest(500_000, Value::Null, |inner| map([("key", vec![inner])]));
        assert_eq!(surp::to_vec(&tree).unwrap_err().kind(), ErrorKind::DepthLimit);
        let error = Options::new().max_depth(usize::MAX).to_vec(&tree).unwrap_err();
        assert!(error.to_string().contains("max_stack"));
    });
}

#[test]
fn set_counts_the_containers_around_the_new_value() {
    let (options, mut message) = (Options::new().max_depth(3), bytes(&[["x"]]));
    let error = options.set(&mut message, "[0][0]", &[["x"]]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DepthLimit);
    options.set(&mut message, "[0][0]", &["x"]).unwrap();
    assert_eq!(options.get::<&str>(&message, "[0][0][0]").unwrap(), "x");
}

#[test]
fn max_alloc_counts_every_kind_of_content() {
    #[track_caller]
    fn check<T: Serialize + DeserializeOwned + Debug>(value: T) {
        let message = DEDUP.to_vec(&value).unwrap();
        let error = Options::new().max_alloc(5000).from_slice::<T>(&message).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::MemoryLimit);
        assert!(error.to_string().contains("max_alloc"));
        Options::new().max_alloc(50_000).from_slice::<T>(&message).unwrap();
        // A type cannot hide a limit by ignoring its error.
        assert!(Options::new().max_alloc(5000).from_slice::<Lenient<T>>(&message).is_err());
    }
    check("x".repeat(10_000));
    check(ByteBuf::from(vec![0; 10_000]));
    check(vec![true; 10_000]);
    check(vec![None::<u64>; 1000]);
    check(vec!["x".repeat(1000); 10]);
    check(vec![BTreeMap::from([("k".repeat(60), ())]); 60]);
    check((0..1000u64).map(|key| (key, ())).collect::<BTreeMap<_, _>>());
}

#[test]
fn a_long_key_at_every_level_does_not_make_a_huge_error() {
    let table = [vec![2], varint(2 * 100_000 + 1), vec![b'k'; 100_000]].concat();
    let error = surp::from_slice::<ValueRef<'_>>(&message(&[0x70; 300], &table)).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::DepthLimit, "[?]".repeat(256).as_str()));
}
