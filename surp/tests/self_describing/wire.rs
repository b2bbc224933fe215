//! The bytes that this version writes. Readers must go on accepting every line of the snapshot.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::net::Ipv4Addr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use surp::{Options, Value};

use crate::support::*;

fn line<T>(out: &mut String, options: Options, value: T)
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let message = options.to_vec(&value).unwrap();
    assert_eq!(surp::from_slice::<T>(&message).unwrap(), value);
    writeln!(out, "{value:?}\n    {}", hex(&message)).unwrap();
}

#[test]
fn every_kind_of_value() {
    let mut out = String::new();
    macro_rules! lines {
        ($($value:expr),* $(,)?) => { $(line(&mut out, Options::new(), $value);)* };
    }
    lines! {
        (), Some(()), false, true, 63, 64, u64::MAX, -1, i64::MIN, u128::MAX, i128::MIN, 1.5f32, 1.5f64,
        'é', "x".repeat(48), ByteBuf::from("hi"),
        [0u8; 0], [7u8], [1, 2, 3], [(); 16], [true; 9], [1.5f32; 2], [1.5f64; 2], [300; 4], [-300; 4],
        (300, 300, 300, 300, ()),
        Mode::Off, Mode::Level(2), Mode::Range(-1, 1), Mode::Timer { seconds: 9 },
        [Field { it: 1 }, Field { it: 2 }],
        BTreeMap::<u8, u8>::new(), BTreeMap::from([(1, 2)]), map([(Value::from("a"), 1), (2.into(), 3)]),
    }
    line(&mut out, DEDUP, vec![String::from("again"); 3]);
    line(&mut out, Options::new(), Ipv4Addr::LOCALHOST);
    line(&mut out, Options::new().compact_types(true), Ipv4Addr::LOCALHOST);
    insta::assert_snapshot!(out);
}

#[test]
fn a_large_message_pads_its_lengths() {
    insta::assert_snapshot!(hex(&bytes(&"x".repeat(5000))[..13]), @"88 8e a7 80 80 00 80 80 00 d8 88 27 78");
}
