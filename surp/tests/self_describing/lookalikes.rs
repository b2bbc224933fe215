//! Values that serde's own visitors would take for something else.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use surp::ErrorKind::{OutOfRange, TypeMismatch};
use surp::Value;

use crate::support::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Inside<T> {
    Empty,
    Full {
        #[serde(flatten)]
        rest: T,
    },
}

#[test]
fn a_number_is_not_the_name_of_a_field() {
    #[derive(Debug, Default, Deserialize)]
    #[serde(default)]
    struct Generic<T> {
        _it: T,
    }
    #[derive(Debug, Deserialize)]
    #[serde(tag = "t", content = "c")]
    enum Beside {
        Point { _x: u8 },
    }
    let numbered = map([(0, Value::from("sku")), (1, 2.into())]);
    let errors = [
        read_as::<Line>(&numbered).unwrap_err(),
        surp::from_value::<Line>(&numbered).unwrap_err(),
        surp::get::<Line>(&bytes(&[&numbered]), "[0]").unwrap_err(),
        read_as::<Line>(&map([(Value::from("sku"), Value::from("a")), (1.into(), 2.into())]))
            .unwrap_err(),
        read_as::<Generic<Vec<u8>>>(&map([(700, 1)])).unwrap_err(),
        read_as::<Mode>(&map([("Timer", map([(0, 1)]))])).unwrap_err(),
        read_as::<Beside>(&map([(0, Value::from("Point")), (1, map([("_x", 1)]))])).unwrap_err(),
        read_as::<Beside>(&map([("t", Value::from("Point")), ("c", map([(0, 1)]))])).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [TypeMismatch; 8]);
}

#[test]
fn a_number_is_not_the_name_of_a_variant() {
    let errors = [
        read_as::<Mode>(&map([(1, 2)])).unwrap_err(),
        read_as::<Result<u8, u8>>(&map([(1, 2)])).unwrap_err(),
        read_as::<std::ops::Bound<u8>>(&map([(1, 2)])).unwrap_err(),
        read_as::<Inside<()>>(&map([("kind", 0)])).unwrap_err(),
        read_as::<Inside<()>>(&[0u8; 20]).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [TypeMismatch; 5]);
}

#[test]
fn a_flattened_map_keeps_its_integer_keys() {
    let counts = || BTreeMap::from([(0u8, 500u32), (1, 20)]);
    round_trip(&Flat { inner: counts() });
    round_trip(&Flat { inner: Flat { inner: counts() } });
    round_trip(&Inside::Full { rest: counts() });
    assert!(read_as::<Flat<Field<u32>>>(&counts()).is_err());
}

#[test]
fn a_handwritten_identifier_may_be_a_number() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
    struct Key(u8);

    impl<'de> Deserialize<'de> for Key {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            from.deserialize_identifier(Key(0))
        }
    }

    impl Visitor<'_> for Key {
        type Value = Self;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a number")
        }

        fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
            Ok(Self(number as u8))
        }
    }

    round_trip(&BTreeMap::from([(Key(1), Key(200))]));
    round_trip(&Vec::from_iter((0..20).map(Key)));
}

#[test]
fn a_finite_number_does_not_become_infinite() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
    struct Key(#[serde(deserialize_with = "bits")] u32);

    fn bits<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
        f32::deserialize(from).map(f32::to_bits)
    }

    // From half a step above the largest `f32`, a number rounds to infinity.
    let least = f64::from(f32::MAX) + 2f64.powi(103);
    for large in [1e300, -1e300, least] {
        let run = [vec![0.5; 19], vec![large]].concat();
        let errors = [
            read_as::<f32>(&large).unwrap_err(),
            read_as::<Field<Option<f32>>>(&Field { it: large }).unwrap_err(),
            read_as::<Vec<f32>>(&run).unwrap_err(),
            read_as::<[f32; 20]>(&run).unwrap_err(),
            read_as::<Vec<Option<f32>>>(&[None, Some(large)]).unwrap_err(),
            read_as::<BTreeMap<Key, u8>>(&map([(large, 1)])).unwrap_err(),
            read_as::<BTreeMap<Key, u8>>(&map([(format!("{large:.0}"), 1)])).unwrap_err(),
            surp::get::<f32>(&bytes(&run), "[19]").unwrap_err(),
            surp::from_value::<f32>(Value::from(large)).unwrap_err(),
            surp::text::parse(&format!("{large:.1}::f32")).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [OutOfRange; 10]);
    }
    assert!(read_as::<f32>(&u128::MAX).is_err());

    for (wide, narrow) in
        [(0.1, 0.1), (1e-300, 0.0), (least.next_down(), f32::MAX), (f64::INFINITY, f32::INFINITY)]
    {
        assert_eq!(read_as::<f32>(&wide).unwrap(), narrow);
        assert_eq!(read_as::<Vec<f32>>(&[wide; 20]).unwrap(), [narrow; 20]);
    }
    let keys = read_as::<BTreeMap<Key, u8>>(&map([("inf", 1)])).unwrap();
    assert_eq!(keys[&Key(f32::INFINITY.to_bits())], 1);
}
