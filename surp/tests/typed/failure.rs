//! What a failed call leaves behind.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::ser::Error as _;
use surp::view::Serde;
use surp::{Decode, ErrorKind};

use crate::support::*;

thread_local! {
    static MADE: Cell<usize> = const { Cell::new(0) };
    static DROPPED: Cell<usize> = const { Cell::new(0) };
}

#[derive(Debug, Decode)]
#[surp(try_from = u8)]
struct Counted;

impl From<u8> for Counted {
    fn from(_: u8) -> Self {
        MADE.set(MADE.get() + 1);
        Self
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        DROPPED.set(DROPPED.get() + 1);
    }
}

#[test]
fn rows_built_before_a_failure_are_each_dropped_once() {
    type Read =
        (Counted, Vec<Box<Counted>>, [Counted; 2], BTreeMap<u8, Counted>, Option<Vec<Counted>>);
    for (len, place) in LENGTHS[1..].iter().flat_map(|&len| (0..4).map(move |place| (len, place))) {
        let row = |[a, b, c, d]: [u16; 4]| (1u8, vec![1, a], [1, b], vec![(1u8, c)], vec![1, d]);
        let (mut list, mut bad) = (vec![row([1; 4]); len], [1; 4]);
        bad[place] = 300;
        list[len - 1] = row(bad);
        let made_before = MADE.get();
        assert_eq!(read_as::<Vec<Read>>(&list).unwrap_err().kind(), ErrorKind::OutOfRange);
        assert!(MADE.get() >= made_before + len);
        assert_eq!(DROPPED.get(), MADE.get());
    }
}

#[derive(Clone, Copy)]
enum Behaviour {
    Writes,
    Fails,
    Panics,
}

impl serde::Serialize for Behaviour {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Writes => serializer.serialize_unit(),
            Self::Fails => Err(S::Error::custom("refused")),
            Self::Panics => panic!("the value panics"),
        }
    }
}

#[test]
fn a_failed_encode_names_the_row_and_leaves_the_buffer_as_it_was() {
    let row = |behaviour| Some(Ok::<_, u8>(BTreeMap::from([(1u8, vec![Serde(behaviour)])])));
    for len in LENGTHS {
        let mut list = cycle(&[None, Some(Err(1)), row(Behaviour::Writes)], len);
        list.push(row(Behaviour::Fails));
        let mut out = b"kept".to_vec();
        let error = surp::encode_into(&list, &mut out).unwrap_err();
        assert_eq!(error.to_string(), format!("[{len}].Ok[0][0][1][0]: refused"));
        assert_eq!(surp::encode_to_writer(&mut out, &list).unwrap_err().kind(), ErrorKind::Custom);
        assert_eq!(out, b"kept");
    }
}

#[test]
fn a_panic_while_encoding_leaves_the_buffer_as_it_was() {
    let mut out = b"kept".to_vec();
    let write = || surp::encode_into(&("first", Serde(Behaviour::Panics)), &mut out);
    assert!(catch_unwind(AssertUnwindSafe(write)).is_err());
    assert_eq!(out, b"kept");
}
