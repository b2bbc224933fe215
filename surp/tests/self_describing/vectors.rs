//! Vectors of numbers are copied whole, with the results that they would give item by item.

use std::fmt::Debug;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surp::{Options, Value};

use crate::support::*;

/// Has the bytes and the size of `T`, and is a type that Surp cannot know.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Opaque<T>(T);

trait Number: Copy + Debug + Serialize + DeserializeOwned {
    fn from_word(word: u64) -> Self;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            fn from_word(word: u64) -> Self {
                word as i64 as Self
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

impl Number for bool {
    fn from_word(word: u64) -> Self {
        word & 1 == 1
    }
}

macro_rules! for_each_type {
    ($check:ident $arguments:tt) => {
        for_each_type!($check $arguments: bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64)
    };
    ($check:ident $arguments:tt: $($type:ty)*) => {{ $($check::<$type> $arguments;)* }};
}

/// Mostly of one width and sign, with a few outliers or none.
fn words(rng: &mut TestRng, count: usize) -> Vec<u64> {
    let [usual, rare, mixed_signs, outliers] = [64, 64, 2, 3].map(|end| rng.next_u32() % end);
    let word = |_| {
        let spare = if rng.next_u32() % 16 < outliers { rare } else { usual };
        let word = rng.next_u64();
        if mixed_signs == 1 { (word as i64 >> spare) as u64 } else { word >> spare }
    };
    (0..count).map(word).collect()
}

#[track_caller]
fn reads_alike<T: Number>(options: Options, message: &[u8]) {
    let describe = |error: surp::Error| (error.kind(), error.to_string());
    let whole = options.from_slice::<(Vec<T>, u8)>(message).map(|read| bytes(&read));
    let by_item = options.from_slice::<(Vec<Opaque<T>>, u8)>(message).map(|read| bytes(&read));
    assert_eq!(whole.map_err(describe), by_item.map_err(describe), "{}", hex(message));
}

#[test]
fn bytes_and_values_are_those_of_the_items_one_by_one() {
    fn check<T: Number>(words: &[u64]) {
        let items: Vec<T> = words.iter().copied().map(T::from_word).collect();
        let message = bytes(&(items.iter().copied().map(Opaque).collect::<Vec<_>>(), 7));
        assert_eq!(bytes(&(&items, 7)), message, "{items:?}");
        assert_eq!(bytes(&(&items[..], 7)), message);
        assert_eq!(bytes(&surp::from_slice::<(Vec<T>, u8)>(&message).unwrap()), message);
        if words.len() < 100 {
            for_each_type!(reads_alike(Options::new(), &message));
        }
    }
    let mut rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for count in (0..6).chain([24, 25, 70, 300]).cycle().take(400).chain(6..70).chain([9000; 6]) {
        let words = words(&mut rng, count);
        for_each_type!(check(&words));
    }
}

#[test]
fn damage_and_limits_give_the_errors_of_the_items_one_by_one() {
    let lists: [Value; 7] = [
        vec![Value::from(300); 5].into(),
        vec![Value::from(true); 11].into(),
        vec![Value::from(0.5); 2].into(),
        vec![Value::from(1), (-2).into()].into(),
        [vec![Value::from(900); 6], vec![Value::from("x")]].concat().into(),
        Value::Bytes(vec![1, 200, 3]),
        Vec::<Value>::new().into(),
    ];
    for list in lists {
        let message = bytes(&(list, 7));
        for limit in 0..130 {
            for_each_type!(reads_alike(Options::new().max_alloc(limit), &message));
        }
        for depth in 0..3 {
            for_each_type!(reads_alike(Options::new().max_depth(depth), &message));
        }
        for (at, byte) in (4..7).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut damaged = message.clone();
            damaged[at.min(message.len() - 1)] = byte;
            for_each_type!(reads_alike(Options::new(), &damaged));
        }
    }
    assert!(Options::new().max_depth(0).to_vec(&vec![1u8]).is_err());
}

/// The fast path rests on how serde implements `Vec`. A buffer that was filled item by item has
/// doubled on the way, so its capacity shows which path ran.
#[test]
fn serde_still_lets_vectors_be_copied_whole() {
    fn check<T: Number>() {
        let count = 1_100_000 / size_of::<T>();
        let is_tight = |capacity: usize| capacity < count * size_of::<T>() * 5 / 4;
        let items = vec![T::from_word(0x7F7F_7F7F_7F7F_7F7F); count];
        let message = bytes(&items);
        assert!(is_tight(message.capacity()) && is_tight(bytes(&items[..]).capacity()));
        assert!(is_tight(
            surp::from_slice::<Vec<T>>(&message).unwrap().capacity() * size_of::<T>()
        ));

        let opaque: Vec<Opaque<T>> = surp::from_slice(&message).unwrap();
        assert!(
            !is_tight(opaque.capacity() * size_of::<T>()) && !is_tight(bytes(&opaque).capacity())
        );
    }
    for_each_type!(check());
}

#[test]
fn a_visitor_of_the_users_own_sees_every_item() {
    struct Doubling;

    impl<'de> serde::de::Visitor<'de> for Doubling {
        type Value = Vec<u32>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("numbers")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(
            self,
            mut list: A,
        ) -> Result<Vec<u32>, A::Error> {
            std::iter::from_fn(|| list.next_element::<u32>().transpose())
                .map(|item| Ok(2 * item?))
                .collect()
        }
    }
    let message = bytes(&vec![100u32; 9]);
    let mut deserializer = surp::Deserializer::new(&message).unwrap();
    assert_eq!(
        serde::Deserializer::deserialize_seq(&mut deserializer, Doubling).unwrap(),
        [200; 9]
    );
}
