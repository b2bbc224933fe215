//! `#[surp(as = ...)]`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::ParseIntError;

use surp::{Adapter, Decode, Encode, ErrorKind, Schema, View};

use crate::support::stored_as;

/// Has neither Surp's traits nor `Clone`.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

struct Hex;

impl Adapter<Id> for Hex {
    type Stored = String;
    type Error = ParseIntError;

    fn to_stored(id: &Id) -> String {
        format!("{:x}", id.0)
    }

    fn from_stored(text: String) -> Result<Id, ParseIntError> {
        u32::from_str_radix(&text, 16).map(Id)
    }
}

#[derive(Encode, Decode, View, Debug, Default, PartialEq)]
pub struct Nested {
    #[surp(as = Vec<Option<Hex>>)]
    list: Vec<Option<Id>>,
    #[surp(as = HashMap<Hex, _>)]
    map: HashMap<Id, u8>,
    #[surp(as = BTreeSet<Hex>, default)]
    set: BTreeSet<Id>,
    #[surp(as = Option<Box<(_, [Hex; 1])>>)]
    rest: Option<Box<(u8, [Id; 1])>>,
}

mod plain {
    use super::*;

    #[derive(Encode, Default)]
    pub struct Nested {
        pub list: Vec<Option<&'static str>>,
        pub map: BTreeMap<&'static str, u8>,
        #[surp(default)]
        pub set: BTreeSet<&'static str>,
        pub rest: Option<(u8, [&'static str; 1])>,
    }
}

fn sample() -> Nested {
    Nested {
        list: vec![None, Some(Id(10))],
        map: [(Id(11), 1)].into(),
        set: [Id(12)].into(),
        rest: Some(Box::new((2, [Id(13)]))),
    }
}

#[test]
fn adapters_nest_and_leave_no_trace() {
    let twin = plain::Nested {
        list: vec![None, Some("a")],
        map: [("b", 1)].into(),
        set: ["c"].into(),
        rest: Some((2, ["d"])),
    };
    stored_as(&[Nested::default(), sample()], &[plain::Nested::default(), twin]);
    assert_eq!(Schema::of::<Nested>(), Schema::of::<plain::Nested>());
}

#[test]
fn a_view_converts_and_an_edit_takes_the_stored_form() {
    let mut bytes = surp::encode(&sample()).unwrap();
    surp::edit::<Nested>(&mut bytes).set(|it| it.list(), &vec![Some("ff".to_owned())]).unwrap();
    assert_eq!(surp::view::<Nested>(&bytes).unwrap().list().unwrap(), [Some(Id(255))]);
}

#[test]
fn missing_fields_are_none_or_their_default() {
    let bytes = surp::encode(&([(); 0], [(); 0])).unwrap();
    assert_eq!(surp::decode::<Nested>(&bytes).unwrap(), Nested::default());
}

#[test]
fn a_refusal_names_its_place() {
    let read = |twin| surp::decode::<Nested>(&surp::encode::<plain::Nested>(&twin).unwrap());
    let error =
        read(plain::Nested { list: vec![None, Some("z")], ..Default::default() }).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::InvalidValue, "list[1]"));

    // The keys differ as stored, and are equal once read.
    let map = [("a", 1), ("A", 2)].into();
    let error = read(plain::Nested { map, ..Default::default() }).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::DuplicateKey, "map"));
}

#[test]
fn a_part_that_stays_can_be_generic_borrowed_or_recursive() {
    #[derive(Encode, Decode, Debug, PartialEq)]
    enum Tree<'a, T> {
        Leaf(#[surp(as = (Hex, _, _))] (Id, &'a str, T)),
        Branch(#[surp(as = BTreeMap<Hex, _>)] BTreeMap<Id, Self>),
    }
    let leaves = (0..3).map(|number| (Id(number), Tree::Leaf((Id(7), "a", 1u8))));
    let tree = Tree::Branch(leaves.collect());
    assert_eq!(surp::decode::<Tree<u8>>(&surp::encode(&tree).unwrap()).unwrap(), tree);
}

#[test]
fn a_public_wrapper_can_have_a_private_adapter() {
    stored_as(&[Wrapper(Id(10))], &["a"]);
}

#[derive(Encode, Decode, View)]
#[surp(transparent)]
pub struct Wrapper(#[surp(as = Hex)] Id);

#[test]
fn what_an_adapter_makes_counts_against_the_limit() {
    struct Page;

    impl Adapter<[u8; 4096]> for Page {
        type Stored = u8;
        type Error = std::convert::Infallible;

        fn to_stored(page: &[u8; 4096]) -> u8 {
            page[0]
        }

        fn from_stored(byte: u8) -> Result<[u8; 4096], Self::Error> {
            Ok([byte; 4096])
        }
    }

    #[derive(Decode)]
    struct Book(#[surp(as = Vec<Page>)] Vec<[u8; 4096]>);

    let bytes = surp::encode(&(vec![0u8; 1000],)).unwrap();
    assert_eq!(surp::decode::<Book>(&bytes).unwrap().0.len(), 1000);
    let error = surp::Options::new().max_alloc(1 << 20).decode::<Book>(&bytes).err().unwrap();
    assert!(error.limit().is_some(), "{error}");
}
