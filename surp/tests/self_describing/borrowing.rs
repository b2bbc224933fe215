//! Text and bytes point into the message.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use surp::ValueRef;

use crate::support::*;

#[track_caller]
fn assert_inside(message: &[u8], part: impl AsRef<[u8]>) {
    assert!(message.as_ptr_range().contains(&part.as_ref().as_ptr()));
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Borrower<'a> {
    text: &'a str,
    #[serde(borrow)]
    cow: Cow<'a, str>,
    #[serde(borrow, with = "serde_bytes")]
    blob: &'a [u8],
    #[serde(borrow)]
    keyed: BTreeMap<&'a str, u8>,
}

#[test]
fn strings_keys_and_bytes_borrow_also_when_flattened_or_deduplicated() {
    let long = "long ".repeat(30);
    let keyed = BTreeMap::from([("a key", 1), (long.as_str(), 2)]);
    let value = Borrower { text: &long, cow: long.as_str().into(), blob: b"blob", keyed };
    for message in [bytes(&value), DEDUP.to_vec(&value).unwrap()] {
        let flattened: Flat<Borrower<'_>> = surp::from_slice(&message).unwrap();
        for read in [surp::from_slice(&message).unwrap(), flattened.inner] {
            assert_eq!(read, value);
            assert_inside(&message, read.text);
            assert_inside(&message, &*read.cow);
            assert_inside(&message, read.blob);
            read.keyed.keys().for_each(|key| assert_inside(&message, key));
        }
    }
}

#[test]
fn a_slice_of_bytes_borrows_at_every_length_however_it_was_declared() {
    for len in 0..40 {
        for data in [vec![1u8; len], vec![200; len]] {
            for declared in [None, Some(0), Some(len), Some(500)] {
                let message = bytes(&(DeclaredList(declared, &data), 7u8, 8u8));
                assert_eq!(surp::from_slice::<(&[u8], u8, u8)>(&message).unwrap(), (&*data, 7, 8));
            }
        }
    }
}

#[test]
fn a_borrowed_tree_borrows_keys_and_values() {
    let message = bytes(&orders());
    let tree: ValueRef<'_> = surp::from_slice(&message).unwrap();
    assert_inside(&message, tree[0]["lines"][1]["sku"].as_str().unwrap());
    assert_inside(&message, tree[0].as_map().unwrap()[0].0.as_str().unwrap());
    assert_eq!(surp::Value::from(tree), surp::to_value(&orders()).unwrap());
}
