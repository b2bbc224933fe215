//! Borrowed forms write what owned forms do, and point into the message when read.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use surp::{Decode, Encode, ErrorKind, Options};

use crate::support::*;

#[track_caller]
fn assert_all_lists_agree<T: Encode + Clone>(samples: &[T]) {
    for len in LENGTHS {
        let owned = cycle(samples, len);
        let deque = VecDeque::from(owned.clone());
        let references: Vec<&T> = owned.iter().collect();
        let boxes: Vec<Box<T>> = owned.iter().cloned().map(Box::new).collect();
        for found in [
            bytes(&owned[..]),
            bytes(&Cow::from(&owned)),
            bytes(&Rc::<[T]>::from(&owned[..])),
            bytes(&deque),
            bytes(&references),
            bytes(&boxes),
        ] {
            assert_eq!(found, bytes(&owned), "{len} items");
        }
        assert_eq!(bytes(&[&deque; 3]), bytes(&[&owned; 3]));
        assert_eq!(bytes(&[&references; 3]), bytes(&[&owned; 3]));
    }
}

#[test]
fn every_kind_of_list_gives_the_same_bytes() {
    assert_all_lists_agree(&[1u8, 200]);
    assert_all_lists_agree(&[1000i32, 1003, 1001]);
    assert_all_lists_agree(&[true, true]);
    assert_all_lists_agree(&[Point { x: 1.0, y: 2.0, layer: 3 }]);
    assert_all_lists_agree(&modes());
}

#[test]
fn sets_maps_strings_and_sizes_give_the_bytes_of_their_plain_forms() {
    for len in LENGTHS {
        let numbers: Vec<u64> = (0..len as u64).collect();
        assert_eq!(bytes(&BTreeSet::from_iter(&numbers)), bytes(&numbers));
        assert_eq!(bytes(&Vec::from_iter(0..len)), bytes(&numbers));
        assert_eq!(bytes(&rows(&[-1isize, 7], len)), bytes(&rows(&[-1i64, 7], len)));

        let pairs: Vec<(u64, String)> = numbers.iter().map(|&n| (n, n.to_string())).collect();
        let map: BTreeMap<&u64, &str> = pairs.iter().map(|(n, text)| (n, &text[..])).collect();
        assert_eq!(bytes(&map), bytes(&pairs));
        assert_eq!(DEDUP.encode(&map).unwrap(), DEDUP.encode(&pairs).unwrap());
    }
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct Borrowed<'a, 'b> {
    text: &'a str,
    data: &'b [u8],
    cow_text: Cow<'a, str>,
    cow_data: Cow<'b, [u8]>,
    nested: Option<Vec<&'a str>>,
    #[surp(serde)]
    foreign: &'a str,
}

#[test]
fn text_and_bytes_point_into_the_message() {
    let sample = Borrowed {
        text: "text",
        data: &[0, 0],
        cow_text: "cow".into(),
        cow_data: vec![1].into(),
        nested: Some(vec!["nested"]),
        foreign: "foreign",
    };
    for (options, len) in [Options::new(), DEDUP].into_iter().flat_map(|o| LENGTHS.map(|n| (o, n)))
    {
        let written = vec![sample.clone(); len];
        let message = options.encode(&written).unwrap();
        let read: Vec<Borrowed<'_, '_>> = surp::decode(&message).unwrap();
        assert_eq!(read, written);
        for row in read {
            let texts = [row.text, &row.cow_text, row.nested.unwrap()[0], row.foreign];
            for part in texts.map(str::as_bytes).into_iter().chain([row.data, &row.cow_data]) {
                assert!(message.as_ptr_range().contains(&part.as_ptr()));
            }
        }
    }
}

#[test]
fn integers_that_are_not_laid_out_as_bytes_can_be_copied_but_not_borrowed() {
    let message = bytes(&[1u16; 20]);
    assert_eq!(surp::decode::<Cow<'_, [u8]>>(&message).unwrap(), &[1; 20][..]);
    assert_eq!(surp::decode::<&[u8]>(&message).unwrap_err().kind(), ErrorKind::TypeMismatch);
}

#[test]
fn a_static_cow_field_is_read_as_owned() {
    #[derive(Clone, Debug, PartialEq, Encode, Decode)]
    struct Named(Cow<'static, str>, Cow<'static, [u16]>);

    everywhere(&[Named("a".into(), vec![300].into())]);
}
