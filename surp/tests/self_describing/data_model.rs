//! Each type of serde's data model, and the hand-written visitors that read them.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_bytes::ByteBuf;
use surp::{ErrorKind, Value};

use crate::support::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Wrap<T>(T);

#[test]
fn integers_round_trip_at_every_boundary() {
    for power in (0..128).map(|bit| 1u128 << bit) {
        for value in [power - 1, power, power + 1, !power] {
            round_trip(&(value, value as i128, !value as i128));
            // The padding moves the integers away from the end, where reads take another path.
            round_trip(&(value as u64, value as i64, !value as i64, [(); 9]));
            round_trip(&(value as u32, value as i32, value as u16, value as i16, value as i8));
        }
    }
    assert_eq!(bytes(&7usize), bytes(&7u8));
}

#[test]
fn an_integer_that_does_not_fit_is_out_of_range() {
    let errors = [
        read_as::<u8>(&256).unwrap_err(),
        read_as::<u64>(&-1).unwrap_err(),
        read_as::<i64>(&u64::MAX).unwrap_err(),
        read_as::<u64>(&u128::MAX).unwrap_err(),
        read_as::<i64>(&i128::MIN).unwrap_err(),
        read_as::<i128>(&u128::MAX).unwrap_err(),
        read_as::<u128>(&i128::MIN).unwrap_err(),
        read_as::<Vec<i64>>(&[u64::MAX; 9]).unwrap_err(),
        read_as::<Vec<u128>>(&[-1; 9]).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::OutOfRange, "{error}");
    }
}

#[test]
fn a_visitor_gets_the_integer_type_it_asked_for_however_it_is_stored() {
    macro_rules! check {
        ($($hint:ident $visit:ident $type:ty;)*) => {$({
            struct Only($type);
            impl Visitor<'_> for Only {
                type Value = Self;
                fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.write_str(stringify!($type))
                }
                fn $visit<E>(self, value: $type) -> Result<Self, E> {
                    Ok(Self(value))
                }
            }
            impl<'de> Deserialize<'de> for Only {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    from.$hint(Only(0))
                }
            }
            assert_eq!(read_as::<Only>(&5).unwrap().0, 5);
            assert_eq!(read_as::<(Only, String)>(&(5, "padding padding")).unwrap().0.0, 5);
            assert_eq!(read_as::<Vec<Only>>(&[500; 9]).unwrap()[8].0, 500);
            assert_eq!(surp::get::<Only>(&bytes(&[500, -500, 500, 500]), "[2]").unwrap().0, 500);
        })*};
    }
    check! {
        deserialize_u64 visit_u64 u64;
        deserialize_i64 visit_i64 i64;
        deserialize_u128 visit_u128 u128;
        deserialize_i128 visit_i128 i128;
    }
}

#[test]
fn floats_keep_their_bits_alone_and_in_runs() {
    for bits in [0x8000_0000, 0xff80_0123, 0x7fc0_0000, 1] {
        let value = f32::from_bits(bits);
        let (one, run) = read_as::<(f32, [f32; 5])>(&(value, [value; 5])).unwrap();
        assert_eq!((one.to_bits(), run.map(f32::to_bits)), (bits, [bits; 5]));
        assert_eq!(surp::to_value(&value).unwrap(), Value::F32(value));
    }
    for bits in [1 << 63, 0xfff0_0000_0000_0123, 1] {
        let value = f64::from_bits(bits);
        let (one, run) = read_as::<(f64, [f64; 5])>(&(value, [value; 5])).unwrap();
        assert_eq!((one.to_bits(), run.map(f64::to_bits)), (bits, [bits; 5]));
    }
}

#[test]
fn text_round_trips_at_every_length() {
    for len in 0..140 {
        round_trip(&("a".repeat(len), "é".repeat(len), '🦀', "z".repeat(60)));
        let text = "x".repeat(len);
        assert_eq!(bytes(&format_args!("{text}{}", text.len())), bytes(&format!("{text}{len}")));
    }
}

#[test]
fn an_inner_none_is_not_the_outer_none() {
    let options = || {
        let nested = [None, Some(None), Some(Some(None)), Some(Some(Some(1u8)))];
        (nested, Some(()), None::<()>, Some(Marker), Some(Wrap(None::<u8>)))
    };
    round_trip(&options());
    round_trip(&flat(options()));
    assert_eq!(bytes(&Some(Some(5))), bytes(&5));
}

#[test]
fn items_that_hold_nothing_still_cost_a_byte() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct AllSkipped {
        #[serde(skip)]
        cache: u8,
    }
    round_trip(&(vec![(); 3], vec![AllSkipped::default(); 3], [[0u8; 0]; 3]));
    assert_eq!((body(&[(); 3]).len(), body(&vec![AllSkipped::default(); 3]).len()), (4, 4));
}

#[test]
fn variants_can_be_read_and_skipped_without_their_type() {
    #[derive(Serialize)]
    struct Both {
        mode: Mode,
        it: u8,
    }
    assert_eq!(shown(&Both { mode: Mode::Off, it: 9 }), r#"{"mode": "Off", "it": 9}"#);
    for mode in modes() {
        assert_eq!(read_as::<Field<u8>>(&Both { mode, it: 9 }).unwrap().it, 9);
    }
}

#[test]
fn keys_of_any_type_round_trip() {
    round_trip(&BTreeMap::from([(Wrap(String::from("a")), 1)]));
    round_trip(&BTreeMap::from([(Wrap(4u8), 1)]));
    round_trip(&BTreeMap::from([(None, 0), (Some(None), 1), (Some(Some(String::from("a"))), 2)]));
    round_trip(&BTreeMap::from([((1u8, 'x'), ())]));
    round_trip(&BTreeMap::from([(vec![1u8, 2], true)]));
    round_trip(&BTreeMap::from([('é', i128::MIN)]));
    round_trip(&modes().into_iter().zip(0..).collect::<BTreeMap<_, u8>>());
}

#[test]
fn a_number_and_its_text_stand_for_each_other_as_keys() {
    let (numbers, texts) = (BTreeMap::from([(-7, 1)]), BTreeMap::from([(String::from("-7"), 1)]));
    assert_eq!(read_as::<BTreeMap<i32, i32>>(&texts).unwrap(), numbers);
    assert_eq!(read_as::<BTreeMap<String, i32>>(&numbers).unwrap(), texts);
}

#[test]
fn byte_strings_and_lists_of_bytes_read_as_each_other() {
    let (list, string) = (vec![200u8; 1000], ByteBuf::from(vec![200u8; 1000]));
    assert!(round_trip(&list).len() < 1010);
    assert_eq!(read_as::<ByteBuf>(&list).unwrap(), string);
    assert_eq!(read_as::<Vec<u8>>(&string).unwrap(), list);
    assert_eq!(read_as::<ByteBuf>(&(1u32, 2u64)).unwrap(), [1, 2]);
    round_trip(&flat((list, string)));
    assert_eq!(shown(&(ByteBuf::from("hi"), b"hi")), r#"[b"hi", [104, 105]]"#);
}

#[test]
fn unread_items_are_an_error_and_never_the_next_field() {
    let errors = [
        read_as::<([u8; 2], u8)>(&([1u8, 2, 3], 9u8)).unwrap_err(),
        read_as::<([u8; 2], u8)>(&((1u8, 2u32, "x"), 9u8)).unwrap_err(),
        read_as::<([u8; 2], u8)>(&(ByteBuf::from("abc"), 9u8)).unwrap_err(),
        read_as::<([u8; 2], u8)>(&([1u8], 9u8)).unwrap_err(),
        read_as::<(Mode, u8)>(&(map([("Level", 1), ("Off", 2)]), 9u8)).unwrap_err(),
    ];
    for error in errors {
        assert_eq!((error.kind(), error.path()), (ErrorKind::InvalidLength, "[0]"));
    }
    let unknown_length = (DeclaredList(None, &[1, 2]), 9);
    assert_eq!(read_as::<((u8, u8), u8)>(&unknown_length).unwrap(), ((1, 2), 9));
}

#[test]
fn a_type_that_ignores_an_error_goes_on_with_the_next_value() {
    let mixed = ("x", [1, 2], orders(), Some(()), 300, 5u8);
    let read = read_as::<Vec<Lenient<u8>>>(&mixed).unwrap();
    assert_eq!(read.into_iter().filter_map(|item| item.0).collect::<Vec<_>>(), [5]);

    let fails_midway = (orders(), map([(1, "a"), (2, "b")]), ("a", 1, 1000, 1000, 1000, 1000), 9);
    type Reader = (Lenient<Vec<Line>>, Lenient<BTreeMap<u8, u8>>, Lenient<(char, u8, u8)>, u8);
    let read = read_as::<Reader>(&fails_midway).unwrap();
    assert_eq!(read, (Lenient(None), Lenient(None), Lenient(None), 9));
}

#[test]
fn a_type_that_reads_nothing_does_not_shift_what_follows() {
    struct Blind;
    impl<'de> Deserialize<'de> for Blind {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            Ok(Self)
        }
    }
    type Reader = (Blind, Option<Blind>, Wrap<Blind>, u8);
    assert_eq!(read_as::<Reader>(&(orders(), Some(()), "x", 9)).unwrap().3, 9);
}

#[test]
fn a_struct_reaches_a_visitor_as_a_map_whose_values_may_go_unread() {
    struct Keys(Vec<String>);
    impl<'de> Visitor<'de> for Keys {
        type Value = Self;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }
        fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
            assert!(map.next_value::<IgnoredAny>().is_err());
            while let Some(key) = map.next_key()? {
                self.0.push(key);
            }
            Ok(self)
        }
    }
    impl<'de> Deserialize<'de> for Keys {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            from.deserialize_struct("Order", &[], Keys(Vec::new()))
        }
    }
    let (keys, last) = read_as::<(Keys, u8)>(&(&orders()[3], 9)).unwrap();
    assert_eq!((keys.0.join(" ").as_str(), last), ("id note lines mode", 9));
}
