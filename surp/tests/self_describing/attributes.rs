//! serde's attributes, including those that go through its buffer.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use serde::{Deserialize, Serialize};
use surp::{ErrorKind, Options};
use uuid::Uuid;

use crate::support::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    First(T),
    Name(String),
    Number(f64),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "k")]
enum Internal<T> {
    Empty,
    Holds { it: T },
    Wraps(Field<T>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Idle,
    Move { dx: i8 },
    Say(String),
    Pair(u8, u8),
}

#[test]
fn addresses_survive_every_buffered_form() {
    let ip = IpAddr::from([10, 1, 2, 3]);
    let all = (ip, SocketAddr::new(ip, 443), Uuid::nil());
    round_trip(&Untagged::First(ip));
    round_trip(&Untagged::First(all));
    round_trip(&Internal::Holds { it: all });
    round_trip(&flat(all));
    round_trip(&Flat { inner: Some(Field { it: all }) });
}

#[test]
fn compact_types_are_recorded_and_reach_keys_items_and_trees() {
    let options = Options::new().compact_types(true);
    let hosts = BTreeMap::from([(Uuid::from_u128(7), vec![Some(Ipv4Addr::LOCALHOST)])]);
    let compact = options.to_vec(&hosts).unwrap();

    assert!(compact.len() + 20 < round_trip(&hosts).len());
    assert_eq!(surp::from_slice::<BTreeMap<_, _>>(&compact).unwrap(), hosts);
    assert_eq!(options.from_slice::<BTreeMap<_, _>>(&bytes(&hosts)).unwrap(), hosts);
    let tree = options.to_value(&hosts).unwrap();
    assert_eq!(options.from_value::<BTreeMap<_, _>>(tree).unwrap(), hosts);
}

#[test]
fn compact_types_in_a_buffer_are_an_error() {
    let message = Options::new().compact_types(true).to_vec(&flat(Ipv4Addr::LOCALHOST)).unwrap();
    let error = surp::from_slice::<Flat<Field<Ipv4Addr>>>(&message).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TypeMismatch);
}

#[test]
fn wide_integers_in_a_buffer_are_a_named_error() {
    let error = read_as::<Flat<Field<u128>>>(&flat(1u128)).unwrap_err();
    assert!(error.to_string().contains("u128"), "{error}");
    assert_eq!(read_as::<Flat<Field<u64>>>(&flat(1u128)).unwrap(), flat(1));
}

#[test]
fn a_flattened_map_keeps_its_integer_keys() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Open {
        id: u8,
        #[serde(flatten)]
        rest: BTreeMap<i16, bool>,
    }
    let open = Open { id: 1, rest: BTreeMap::from([(-4, true), (0, false), (300, true)]) };
    round_trip(&open);
    assert_eq!(shown(&open), r#"{"id": 1, -4: true, 0: false, 300: true}"#);
}

#[test]
fn every_kind_of_variant_survives_the_buffer() {
    for mode in modes() {
        round_trip(&Untagged::First(mode.clone()));
        round_trip(&Internal::Wraps(Field { it: mode.clone() }));
        round_trip(&flat(mode));
    }
    round_trip(&Flat { inner: Mode::Level(3) });
    round_trip(&Internal::<u8>::Empty);
    round_trip(&vec![Untagged::<Mode>::Number(0.5), Untagged::Name("other".into())]);
}

#[test]
fn scalars_and_runs_survive_the_buffer() {
    round_trip(&flat(('é', 1.5f32, i64::MIN, u64::MAX, vec![true; 20], vec![-300i16; 9])));
}

#[test]
fn adjacently_tagged_variants_round_trip() {
    use Adjacent::*;
    for variant in [Idle, Move { dx: -1 }, Say("hi".into()), Pair(1, 2)] {
        round_trip(&variant);
        round_trip(&flat(variant));
    }
    assert_eq!(shown(&Move { dx: -1 }), r#"{"t": "Move", "c": {"dx": -1}}"#);
}

#[test]
fn a_flattened_untagged_variant_needs_braces() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Bare {
        Has { k: u8 },
        Empty,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Braced {
        Has { k: u8 },
        Empty {},
    }
    assert!(read_as::<Flat<Bare>>(&Flat { inner: Bare::Empty }).is_err());
    round_trip(&Flat { inner: Braced::Empty {} });
}

#[test]
fn a_field_left_out_does_not_shift_the_others() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        a: Option<u8>,
        b: u8,
    }
    let rows = [None, Some(1), None].map(|a| Sparse { a, b: 7 });
    round_trip(&rows);
    assert_eq!(shown(&rows), r#"[{"b": 7}, {"a": 1, "b": 7}, {"b": 7}]"#);
}

#[test]
fn a_skipped_variant_does_not_renumber_the_others() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Colour {
        #[serde(skip)]
        Unset,
        Red,
        Blue,
    }
    round_trip(&[Colour::Red, Colour::Blue]);
    assert!(surp::to_vec(&Colour::Unset).is_err());
}

#[test]
fn renames_aliases_defaults_and_skips_go_by_name() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct User {
        #[serde(alias = "login")]
        user_name: String,
        #[serde(default, rename = "n")]
        visits: u32,
        #[serde(skip)]
        cache: u8,
    }
    let user = User { user_name: "ada".into(), visits: 0, cache: 0 };
    round_trip(&user);
    assert_eq!(shown(&user), r#"{"userName": "ada", "n": 0}"#);
    assert_eq!(read_as::<User>(&map([("login", "ada")])).unwrap(), user);

    let kind = |value| read_as::<User>(&value).unwrap_err().kind();
    assert_eq!(kind(map([("cache", 1)])), ErrorKind::UnknownField);
    assert_eq!(kind(map([("n", 1)])), ErrorKind::MissingField);
    assert_eq!(kind(map([("n", 1), ("n", 2)])), ErrorKind::DuplicateKey);
}

#[test]
fn conversions_are_invisible_in_the_message() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(into = "u8", try_from = "u8")]
    struct Even(u8);
    impl From<Even> for u8 {
        fn from(even: Even) -> u8 {
            even.0
        }
    }
    impl TryFrom<u8> for Even {
        type Error = &'static str;
        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number & 1 == 0 { Ok(Self(number)) } else { Err("odd") }
        }
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(transparent)]
    struct Blob {
        #[serde(with = "serde_bytes")]
        data: Vec<u8>,
    }
    let pair = (Even(4), Blob { data: b"hi".into() });
    round_trip(&pair);
    assert_eq!(shown(&pair), r#"[4, b"hi"]"#);
    assert_eq!(read_as::<Vec<Even>>(&[2u8, 3]).unwrap_err().to_string(), "[1]: odd (byte 6)");
}

#[test]
fn a_nested_struct_can_gain_a_field() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Grown {
        it: u8,
        extra: Option<Vec<u8>>,
    }
    let old = (vec![Field { it: 1u8 }], 9u8);
    let new = |extra| (vec![Grown { it: 1, extra }], 9u8);
    assert_eq!(read_as::<(Vec<Grown>, u8)>(&old).unwrap(), new(None));
    assert_eq!(read_as::<(Vec<Field<u8>>, u8)>(&new(Some(vec![2, 3]))).unwrap(), old);
}

#[test]
fn other_stands_for_later_variants_of_any_kind() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Old {
        Level(u8),
        #[serde(other)]
        Other,
    }
    let read = read_as::<(Vec<Old>, u8)>(&(modes(), 9)).unwrap();
    assert_eq!(read, (vec![Old::Other, Old::Level(2), Old::Other, Old::Other], 9));
}
