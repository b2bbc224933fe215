//! `Value`, the tree for data that has no Rust type.

use serde_bytes::Bytes;
use surp::{ErrorKind, Value};

use crate::support::*;

#[test]
fn a_tree_prints_every_kind() {
    let kinds =
        ((), Some(()), true, i128::MIN, u128::MAX, 1f32, f64::NAN, "a\n", Bytes::new(b"\xff"));
    insta::assert_snapshot!(shown(&kinds), @r#"[null, Some(null), true, -170141183460469231731687303715884105728, 340282366920938463463374607431768211455, 1.0, NaN, "a\n", b"\xff"]"#);
    assert_eq!(format!("{:#}", map([(1, vec![2])])), "{\n    1: [\n        2,\n    ],\n}");
}

#[test]
fn a_map_keeps_its_order_and_repeated_keys() {
    let tree = map([("b", 1), ("a", 2), ("b", 3)]);
    round_trip(&tree);
    assert_eq!(tree["b"], Value::from(1));
    assert_ne!(map([("a", 1), ("b", 2)]), map([("b", 2), ("a", 1)]));
}

#[test]
fn indexing_gives_null_for_what_is_not_there() {
    let mut tree = surp::to_value(&orders()).unwrap();
    assert_eq!(tree[1]["mode"]["Level"].as_u64(), Some(2));
    assert!(tree[9]["lines"][0].is_null() && tree["id"].is_null());
    assert_eq!(map([(7, true)])[7].as_bool(), Some(true));

    *tree.get_mut(0).unwrap().get_mut("id").unwrap() = 5.into();
    assert_eq!(surp::from_value::<Vec<Order>>(tree).unwrap()[0].id, 5);
}

#[test]
fn accessors_give_only_what_fits() {
    let (negative, large) = (Value::from(-1), Value::from(u64::MAX));
    assert_eq!(
        (negative.as_u64(), negative.as_i64(), negative.as_f64()),
        (None, Some(-1), Some(-1.0))
    );
    assert_eq!((large.as_u64(), large.as_i64(), large.as_str()), (Some(u64::MAX), None, None));
}

#[test]
fn floats_compare_by_their_bits_and_integers_by_value() {
    assert_eq!(Value::F64(f64::NAN), Value::F64(f64::NAN));
    assert_ne!(Value::F64(0.0), Value::F64(-0.0));
    assert_ne!(Value::F64(1.0), Value::F32(1.0));
    assert_eq!(Value::BigUint(1), Value::Int(1));
}

#[test]
fn a_tree_works_with_other_formats() {
    let json = r#"{"b":[1,-2,0.5,null],"a":"x"}"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Value>(json).unwrap()).unwrap(), json);
}

#[test]
fn an_error_from_a_tree_has_a_path_and_no_offset() {
    let error = surp::from_value::<Field<Vec<u8>>>(map([("it", vec![1, 300])])).unwrap_err();
    assert_eq!(
        (error.kind(), error.path(), error.offset()),
        (ErrorKind::OutOfRange, "it[1]", None)
    );
}
