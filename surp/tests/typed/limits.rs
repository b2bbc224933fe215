//! Depth, stack and memory, through every container.

use std::collections::BTreeMap;

use surp::view::Serde;
use surp::{Decode, DecodeOwned, Encode, Error, ErrorKind, Options, Value};

use crate::support::*;

derived! {
    pub enum Deep {
        End,
        Boxed(Box<Deep>),
        Optional(Option<Option<Box<Deep>>>),
        List(Vec<Deep>),
        Array(Box<[Deep; 1]>),
        Map(BTreeMap<u8, Deep>),
        Tuple(Box<(u8, Deep)>),
        Tried(Box<Result<Deep, u8>>),
    }
}

type Wrap = fn(Deep) -> Deep;

/// Each way to wrap a value, with the containers that it adds.
pub const WRAPPERS: [(Wrap, usize); 7] = [
    (|inner| Deep::Boxed(inner.into()), 1),
    (|inner| Deep::Optional(Some(Some(inner.into()))), 1),
    (|inner| Deep::List(vec![inner]), 2),
    (|inner| Deep::Array([inner].into()), 2),
    (|inner| Deep::Map([(1, inner)].into()), 3),
    (|inner| Deep::Tuple((1, inner).into()), 2),
    (|inner| Deep::Tried(Ok(inner).into()), 2),
];

pub fn nest(wrap: fn(Deep) -> Deep, times: usize) -> Deep {
    (0..times).fold(Deep::End, |inner, _| wrap(inner))
}

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, option: &str) {
    let error = result.err().expect("a limit should be reached");
    assert!(error.kind() == kind && error.to_string().contains(option), "{error:?}");
}

/// Checks that `value` needs exactly `depth` to write and read, and no more to skip.
#[track_caller]
fn assert_depth<T: Encode + DecodeOwned + PartialEq>(value: &T, depth: usize) {
    let [too_low, enough, with_record] =
        [depth - 1, depth, depth + 1].map(|n| Options::new().max_depth(n));
    let last_words = |error: Error| error.to_string().rsplit(": ").next().map(String::from);
    let message = enough.encode(value).map_err(last_words).unwrap();
    assert!(enough.decode::<T>(&message).map_err(last_words).unwrap() == *value);
    enough.decode::<Value>(&message).map_err(last_words).unwrap();
    skip(content(&message), with_record).map_err(last_words).unwrap();
    assert_fails(too_low.encode(value), ErrorKind::DepthLimit, "max_depth");
    assert_fails(too_low.decode::<T>(&message), ErrorKind::DepthLimit, "max_depth");
    assert_fails(too_low.decode::<Value>(&message), ErrorKind::DepthLimit, "max_depth");
}

#[test]
fn writers_and_readers_count_depth_alike() {
    for (wrap, levels) in WRAPPERS {
        assert_depth(&nest(wrap, 5), 5 * levels);
        assert_depth(&vec![nest(wrap, 5); 300], 5 * levels + 1);
    }
    assert_depth(&vec![vec![1u16]], 2);
    assert_depth(&vec![vec![1u8]], 1);
    assert_depth(&vec![Vec::<String>::new(); 2], 2);
    assert_depth(&vec![(1u8,); 2], 2);
}

#[test]
fn a_serde_field_shares_the_depth_of_its_message() {
    assert_depth(&(Serde(vec![vec![true]]),), 3);
    assert_depth(&vec![Serde(vec![vec![true]]); 300], 3);
}

#[test]
fn the_default_depth_fits_a_small_stack_in_a_debug_build() {
    on_small_stack(|| {
        for (wrap, levels) in WRAPPERS {
            let (alone, listed) = (256 / levels, 255 / levels);
            assert_depth(&nest(wrap, alone), alone * levels);
            assert_depth(&vec![nest(wrap, listed); 2], listed * levels + 1);
        }
        derived! { #[surp(transparent)] struct Lists(Vec<Lists>); }
        assert_depth(&(1..256).fold(Lists(vec![]), |inner, _| Lists(vec![inner])), 256);
    });
}

#[test]
fn endless_nesting_is_refused_when_read_or_skipped() {
    on_small_stack(|| {
        let unlimited = Options::new().max_depth(usize::MAX);
        for level in [&[0x21][..], &[0xb6, 0x01, 0x21]] {
            let column = [level.repeat(100_000), vec![0xb5, 0]].concat();
            for (options, option) in [(Options::new(), "max_depth"), (unlimited, "max_stack")] {
                assert_fails(
                    options.decode::<Value>(&message(&column)),
                    ErrorKind::DepthLimit,
                    option,
                );
                assert_fails(skip(&column, options), ErrorKind::DepthLimit, option);
            }
        }
        let options = [[0xb4, 0xa9].repeat(100_000), vec![0]].concat();
        assert_fails(surp::decode::<Value>(&message(&options)), ErrorKind::DepthLimit, "Options");
        skip(&options, Options::new()).unwrap();
    });
}

#[test]
fn recursion_that_consumes_no_input_is_stopped() {
    derived! { #[surp(transparent)] struct Chain(Option<Box<Chain>>); }
    on_small_stack(|| {
        assert_fails(read_as::<Chain>(&1u8), ErrorKind::DepthLimit, "Options");
        assert_fails(read_as::<Vec<Chain>>(&[1u8; 40]), ErrorKind::DepthLimit, "Options");
    });
}

#[test]
fn huge_structs_reach_the_stack_guard_before_the_end_of_the_stack() {
    #[derive(Decode)]
    #[allow(dead_code)]
    struct Huge {
        #[surp(skip)]
        ballast: [[[u64; 16]; 16]; 16],
        next: Vec<Huge>,
    }
    derived! { struct Small(Vec<Small>); }
    let deep = (0..120).fold(Small(vec![]), |inner, _| Small(vec![inner]));
    on_small_stack(move || {
        assert_fails(read_as::<Huge>(&deep), ErrorKind::DepthLimit, "max_stack")
    });
}

#[test]
fn writing_has_the_stack_guard_too() {
    let cramped = Options::new().max_stack(1000);
    for (wrap, _) in WRAPPERS {
        assert_fails(cramped.encode(&nest(wrap, 80)), ErrorKind::DepthLimit, "max_stack");
    }
}

#[test]
fn the_memory_limit_counts_through_every_container() {
    #[track_caller]
    fn check<T: Encode + DecodeOwned>(value: T) {
        let (message, tight) = (DEDUP.encode(&value).unwrap(), Options::new().max_alloc(20_000));
        assert_fails(tight.decode::<T>(&message), ErrorKind::MemoryLimit, "max_alloc");
        assert_fails(tight.decode::<Value>(&message), ErrorKind::MemoryLimit, "max_alloc");
        assert!(Options::new().max_alloc(2_000_000).decode::<T>(&message).is_ok());
    }
    check("x".repeat(30_000));
    check(vec![0u8; 30_000]);
    check(vec![0u64; 3000]);
    check(vec![vec![0u64; 30]; 100]);
    check(vec!["x".repeat(300); 100]);
    check(vec![Some(Box::new([0u64; 30])); 100]);
    check((0..3000u64).map(|key| (key, true)).collect::<BTreeMap<_, _>>());
    check(vec![Serde("x".repeat(300)); 100]);
}

#[test]
fn items_without_content_still_cost_a_bit_each() {
    round_trip(&vec![(); 10_000]);
    assert!(bytes(&vec![(); 10_000]).len() >= 1250);
    assert!(bytes(&vec![0u32; 10_000]).len() >= 1250);
    let two_to_the_40 = [0x85, 0, 0, 0, 0, 0, 1];
    for (head, items) in [(0xb8, &[0][..]), (0xb9, &[1, 0x20]), (0xba, &[1, 0x20])] {
        let claim = message(&[&[head], &two_to_the_40[..], items].concat());
        assert_eq!(surp::decode::<Vec<()>>(&claim).unwrap_err().kind(), ErrorKind::Malformed);
    }
}
