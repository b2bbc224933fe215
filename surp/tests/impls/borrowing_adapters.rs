//! Adapters that borrow, and that can fail while writing.

use surp::{Decode, DecodeAs, Encode, EncodeAs, ErrorKind};

/// It stands for another crate's container. It has no `Clone`, so nothing can clone it.
#[derive(Debug, PartialEq)]
struct Bag<T>(Vec<T>);

struct Pairs;

impl<T: Encode> EncodeAs<Bag<T>> for Pairs {
    type Stored<'a>
        = &'a [T]
    where
        T: 'a;
    type Error = &'static str;

    fn encode_as(bag: &Bag<T>) -> Result<&[T], Self::Error> {
        if bag.0.len() <= 2 { Ok(&bag.0) } else { Err("more than a pair") }
    }
}

impl<T> DecodeAs<Bag<T>> for Pairs {
    type Stored = Vec<T>;
    type Error = &'static str;

    fn decode_as(items: Vec<T>) -> Result<Bag<T>, Self::Error> {
        Ok(Bag(items))
    }
}

#[derive(Debug, PartialEq, Encode, Decode)]
struct Node {
    depth: u8,
    #[surp(as = Option<Pairs>)]
    children: Option<Bag<Node>>,
}

fn tree(depth: u8) -> Node {
    Node { depth, children: depth.checked_sub(1).map(|less| Bag(vec![tree(less), tree(less)])) }
}

#[test]
fn a_recursive_type_is_written_through_a_container_that_cannot_be_cloned() {
    assert_eq!(surp::decode::<Node>(&surp::encode(&tree(12)).unwrap()).unwrap(), tree(12));
    assert!(surp::Schema::of::<Node>().to_string().contains("children: Option<Vec<Node>>"));
}

#[test]
fn a_refusal_has_the_path_of_its_value() {
    #[derive(Encode)]
    struct Shelf(#[surp(as = Vec<(_, [Pairs; 1])>)] Vec<(u8, [Bag<u8>; 1])>);

    let error =
        surp::encode(&Shelf(vec![(0, [Bag(vec![])]), (1, [Bag(vec![1, 2, 3])])])).unwrap_err();
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::InvalidValue, "[0][1].1[0]: more than a pair")
    );
}
