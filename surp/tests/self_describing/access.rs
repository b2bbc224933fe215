//! `get` and `set`.

use std::net::Ipv4Addr;

use serde_bytes::ByteBuf;
use surp::{ErrorKind, Options, Value};

use crate::support::*;

#[test]
fn get_finds_fields_items_payloads_and_keys() {
    let message = DEDUP.to_vec(&Field { it: orders() }).unwrap();
    assert_eq!(surp::get::<&str>(&message, "it[3].lines[1].sku").unwrap(), "sku-1");
    assert_eq!(surp::get::<i16>(&message, "it[2].mode.Range[1]").unwrap(), 300);
    assert_eq!(surp::get::<Order>(&message, r#"["it"][1]"#).unwrap(), orders()[1]);
    assert_eq!(surp::get::<Field<Vec<Order>>>(&message, "").unwrap().it, orders());

    let message =
        bytes(&map([(Value::from("a key.with dots"), 1), ((-5).into(), 2), ("z".into(), 3)]));
    let found = [r#"["a key.with dots"]"#, "[-5]", "z"]
        .map(|path| surp::get::<u8>(&message, path).unwrap());
    assert_eq!(found, [1, 2, 3]);
}

#[test]
fn each_way_to_miss_has_its_own_error_and_changes_nothing() {
    let original = bytes(&orders());
    let cases = [
        ("[0].colour", ErrorKind::MissingKey, "[0]"),
        ("[1].mode.Timer", ErrorKind::MissingKey, "[1].mode"),
        ("[0].note.text", ErrorKind::MissingKey, "[0].note"),
        ("[0].lines[3]", ErrorKind::IndexOutOfRange, "[0].lines"),
        ("[-1]", ErrorKind::IndexOutOfRange, ""),
        ("[0].id[0]", ErrorKind::TypeMismatch, "[0].id"),
        ("id", ErrorKind::TypeMismatch, ""),
    ];
    let malformed = ["[", "[]", "[x]", ".a", "a.", "a..b", "[0]id", "a b", r#"["a]"#, r#"["\q"]"#];
    for (path, kind, at) in
        cases.into_iter().chain(malformed.map(|path| (path, ErrorKind::InvalidPath, "")))
    {
        let mut message = original.clone();
        for error in [
            surp::get::<Value>(&message, path).unwrap_err(),
            surp::set(&mut message, path, &1).unwrap_err(),
        ] {
            assert_eq!((error.kind(), error.path()), (kind, at), "{path}");
        }
        assert_eq!(message, original);
    }
}

#[test]
fn a_value_that_fails_leaves_the_message_as_it_was() {
    let mut message = bytes(&orders());
    let error = surp::set(&mut message, "[1].id", &Field { it: Refuses }).unwrap_err();
    assert_eq!((error.path(), message), ("[1].id.it", bytes(&orders())));
}

#[test]
fn get_checks_neither_skipped_text_nor_later_values() {
    let message = message(&[0xa3, 0x41, 0xff, 7, 0xdf], &[]);
    assert_eq!(surp::get::<u8>(&message, "[1]").unwrap(), 7);
    for path in ["[0]", "[2]"] {
        assert_eq!(surp::get::<Value>(&message, path).unwrap_err().kind(), ErrorKind::Malformed);
    }
}

#[test]
fn set_takes_a_value_of_any_size_and_shape() {
    let (mut expected, mut message) = (orders(), bytes(&orders()[..1]));
    expected.truncate(1);
    for (len, mode) in [100_000, 0, 200, 3].into_iter().zip(modes().into_iter().rev()) {
        (expected[0].note, expected[0].mode) = (Some("x".repeat(len)), mode);
        surp::set(&mut message, "[0].note", &expected[0].note).unwrap();
        surp::set(&mut message, "[0].mode", &expected[0].mode).unwrap();
        assert_eq!(surp::from_slice::<Vec<Order>>(&message).unwrap(), expected);
    }
}

#[test]
fn set_reuses_the_shapes_and_names_that_the_message_has() {
    let mut message = bytes(&orders());
    for (index, order) in orders().iter().enumerate() {
        surp::set(&mut message, &format!("[{index}]"), order).unwrap();
    }
    assert_eq!(message, bytes(&orders()));
}

#[test]
fn set_can_add_many_shapes_to_a_deduplicated_message() {
    let rows: Value = (0..60)
        .map(|row| map([("shared".to_owned(), 0), (format!("k{row}"), 0)]))
        .collect::<Vec<_>>()
        .into();
    let mut message = DEDUP.to_vec(&(orders(), ())).unwrap();
    surp::set(&mut message, "[1]", &rows).unwrap();
    assert_eq!(surp::from_slice::<(Vec<Order>, Value)>(&message).unwrap(), (orders(), rows));
}

#[test]
fn an_item_of_a_run_is_changed_in_place_or_splits_the_run() {
    let items: [Value; 6] =
        [true.into(), 1000.into(), (-1000).into(), 0.5f32.into(), 0.5.into(), false.into()];
    for old in &items {
        for new in items.iter().chain(&[Value::Null, u64::MAX.into()]) {
            for index in [0, 9, 19] {
                let mut expected = vec![old.clone(); 20];
                let mut message = bytes(&expected);
                let old_len = message.len();
                surp::set(&mut message, &format!("[{index}]"), new).unwrap();
                expected[index] = new.clone();
                assert_eq!(surp::from_slice::<Vec<Value>>(&message).unwrap(), expected);
                assert!(old != new || message.len() == old_len);
            }
        }
    }
}

#[test]
fn bytes_are_reached_by_index_and_still_borrow_after_set() {
    let mut message = bytes(&(ByteBuf::from("abc"), b"abc"));
    surp::set(&mut message, "[0][1]", &b'x').unwrap();
    surp::set(&mut message, "[1][2]", &255).unwrap();
    assert_eq!(
        surp::set(&mut message, "[0][1]", &256).unwrap_err().kind(),
        ErrorKind::TypeMismatch
    );
    assert_eq!(surp::get::<u8>(&message, "[0][1]").unwrap(), b'x');
    assert_eq!(surp::from_slice::<[&[u8]; 2]>(&message).unwrap(), [b"axc", b"ab\xff"]);
}

#[test]
fn set_follows_the_compact_types_of_the_message() {
    let mut message = Options::new().compact_types(true).to_vec(&[Ipv4Addr::LOCALHOST]).unwrap();
    surp::set(&mut message, "[0]", &Ipv4Addr::BROADCAST).unwrap();
    assert_eq!(surp::get::<Ipv4Addr>(&message, "[0]").unwrap(), Ipv4Addr::BROADCAST);
}

#[test]
fn ever_new_keys_do_not_grow_the_message() {
    let keyed = |key: usize| map([("shared".to_owned(), 0), (format!("key {key}"), 1)]);
    for kept in [0, 3, 200] {
        let mixed = [vec![Value::from(900); 9], vec![Some(Value::Null).into(), keyed(0)]].concat();
        let with_pairs = map([(Value::from("a"), keyed(1)), (keyed(2), mixed.into())]);
        let mut expected = vec![Value::Null, keyed(9000), with_pairs, map([(1, 2)])];
        expected.extend((0..kept).map(keyed).chain([surp::to_value(&orders()).unwrap()]));
        let mut message = DEDUP.to_vec(&expected).unwrap();
        let first_len = message.len();
        for key in 1000..1600 {
            expected[key % 2] = vec![keyed(key); 2].into();
            surp::set(&mut message, &format!("[{}]", key % 2), &expected[key % 2]).unwrap();
            assert_eq!(surp::from_slice::<Vec<Value>>(&message).unwrap(), expected);
            assert!(message.len() < 2 * first_len + 256, "{} bytes", message.len());
        }
    }
}

#[test]
fn set_stays_blind_to_later_damage_while_the_table_grows() {
    let mut message = message(&[0xa2, 0, 0xdf], &[]);
    for key in 0..100 {
        let value = map([(format!("key {key}"), key)]);
        surp::set(&mut message, "[0]", &value).unwrap();
        assert_eq!(surp::get::<Value>(&message, "[0]").unwrap(), value);
    }
}
