//! What each attribute does.

use std::collections::BTreeMap;
use std::path::PathBuf;

use surp::{Decode, Encode, ErrorKind};

use crate::support::*;

#[test]
fn ids_can_be_sparse_and_in_any_order() {
    derived! {
        #[surp(reserved(1, 2))]
        struct Sparse {
            #[surp(id = 4294967295)] last: u8,
            #[surp(id = 3)] middle: u8,
            #[surp(id = 0)] first: u8,
        }
        enum Cases {
            #[surp(id = 4294967295)] Last,
            #[surp(id = 300, reserved(0))] Middle(#[surp(id = 1)] u8),
            #[surp(id = 1)] First,
        }
    }
    let sparse = Sparse { last: 1, middle: 2, first: 3 };
    assert_eq!(shown(&sparse), "{0: 3, 3: 2, 4294967295: 1}");
    everywhere(&[sparse]);
    let cases = [Cases::Last, Cases::Middle(7), Cases::First];
    assert_eq!(shown(&cases), "[4294967295, {300: {1: 7}}, 1]");
    everywhere(&cases);
}

#[test]
fn a_default_fills_in_for_a_missing_field_but_never_for_a_written_none() {
    fn some() -> Option<u8> {
        Some(9)
    }
    derived! { struct Defaults(#[surp(default = "some")] Option<u8>, #[surp(default)] String); }
    for len in LENGTHS {
        let read = read_as::<Vec<Defaults>>(&vec![(); len]).unwrap();
        assert_eq!(read, vec![Defaults(Some(9), String::new()); len]);
    }
    everywhere(&[Defaults(None, "a".into())]);
}

#[test]
fn a_skipped_field_takes_no_number_and_reads_as_its_default() {
    fn seven() -> u8 {
        7
    }
    derived! {
        struct Cached(#[surp(skip)] PathBuf, u8, #[surp(skip, default = seven)] u8, bool);
        enum AllSkipped { Off(#[surp(skip)] u8) }
    }
    let written = Cached("cache".into(), 1, 2, true);
    assert_eq!(bytes(&written), bytes(&(1u8, true)));
    assert_eq!(read_as::<Cached>(&written).unwrap(), Cached(PathBuf::new(), 1, 7, true));
    assert_eq!(bytes(&AllSkipped::Off(5)), bytes(&Mode::Off));
    everywhere(&[AllSkipped::Off(0)]);
}

#[test]
fn a_transparent_struct_has_the_bytes_of_its_field() {
    derived! { #[surp(transparent)] struct Wrapper<T> { #[surp(skip)] cache: (), inner: T } }
    fn wrap<T>(inner: T) -> Wrapper<T> {
        Wrapper { cache: (), inner }
    }
    for len in LENGTHS {
        assert_eq!(bytes(&vec![wrap(7u8); len]), bytes(&vec![7u8; len]));
        assert_eq!(bytes(&rows(&[wrap("a")], len)), bytes(&rows(&["a"], len)));
    }
    everywhere(&[wrap(1u8), wrap(200)]);
    everywhere(&[None, Some(wrap(None)), Some(wrap(Some(1u8)))]);
}

#[test]
fn packed_rows_have_no_padding_and_no_heads() {
    derived! {
        #[surp(packed)]
        struct Shape { id: u128, corners: [Point; 2], none: [u16; 0], #[surp(skip)] cache: String, z: i8 }
        #[derive(Copy)] #[repr(C, packed)] #[surp(packed)]
        struct Unaligned(u8, u64);
    }
    let point = Point { x: 1.0, y: -2.0, layer: 3 };
    everywhere(&[Shape {
        id: 1 << 100,
        corners: [point; 2],
        none: [],
        cache: String::new(),
        z: -1,
    }]);
    everywhere(&[vec![point; 3], vec![], vec![point; 300]]);
    everywhere(&[Unaligned(1, u64::MAX)]);
    assert!(bytes(&vec![point; 1000]).len() <= 9000 + 32);
}

#[test]
fn a_packed_layout_is_checked_by_its_numbers_alone() {
    derived! {
        #[surp(packed)] struct Regrouped([f32; 2], u8);
        #[surp(packed)] struct Signed(f32, f32, i8);
        #[surp(packed)] struct Shorter(f32, f32);
        #[surp(packed)] struct Longer(f32, f32, u8, u8);
    }
    let point = Point { x: 1.0, y: 2.0, layer: 3 };
    assert_eq!(read_as::<Regrouped>(&point).unwrap(), Regrouped([1.0, 2.0], 3));
    for error in [
        read_as::<Signed>(&point).err(),
        read_as::<Vec<Shorter>>(&[point]).err(),
        read_as::<Longer>(&point).err(),
        read_as::<(f32, f32, u8)>(&point).err(),
    ] {
        assert_eq!(error.unwrap().kind(), ErrorKind::TypeMismatch);
    }
}

mod as_text {
    pub type Stored = String;

    pub fn to_stored(number: &u32) -> String {
        number.to_string()
    }

    pub fn from_stored(text: String) -> Result<u32, std::num::ParseIntError> {
        text.parse()
    }
}

#[test]
fn with_stores_a_field_through_a_module() {
    derived! { enum Code { #[surp(id = 0)] Text(#[surp(with = as_text, default)] u32) } }
    assert_eq!(shown(&Code::Text(42)), r#"{0: {0: "42"}}"#);
    everywhere(&[Code::Text(1), Code::Text(4000)]);
    assert_eq!(read_as::<Code>(&Mode::Off).unwrap(), Code::Text(0));
    assert_eq!(read_as::<Code>(&Ok::<_, ()>("x")).unwrap_err().kind(), ErrorKind::InvalidValue);
}

#[test]
fn into_and_try_from_convert_a_type_or_a_field() {
    derived! {
        #[surp(into = Vec<T>, try_from = "Vec<T>")]
        struct NonEmpty<T>(T, Vec<T>);
        struct Narrow(#[surp(into = u32, try_from = u32)] char);
    }
    impl<T> From<NonEmpty<T>> for Vec<T> {
        fn from(NonEmpty(first, rest): NonEmpty<T>) -> Self {
            [first].into_iter().chain(rest).collect()
        }
    }
    impl<T> TryFrom<Vec<T>> for NonEmpty<T> {
        type Error = &'static str;

        fn try_from(items: Vec<T>) -> Result<Self, Self::Error> {
            let mut items = items.into_iter();
            Ok(Self(items.next().ok_or("no items")?, items.collect()))
        }
    }
    assert_eq!(bytes(&NonEmpty(1u8, vec![2])), bytes(&[1u8, 2]));
    everywhere(&[NonEmpty(Narrow('a'), vec![]), NonEmpty(Narrow('b'), vec![Narrow('é')])]);
    let error = read_as::<NonEmpty<Narrow>>(&[(); 0]).unwrap_err();
    assert_eq!(error.to_string(), "no items (byte 2)");
}

#[test]
fn a_serde_field_can_hold_what_only_a_self_describing_format_can() {
    derived! {
        struct Foreign<T> {
            #[surp(serde)] price: rust_decimal::Decimal,
            #[surp(serde)] meta: T,
        }
    }
    let foreign = |meta| Foreign { price: "1.50".parse().unwrap(), meta };
    let samples = [foreign(serde_json::json!({"a": [null, 2]})), foreign(true.into())];
    everywhere(&samples);
    assert_eq!(shown(&samples[0]), r#"{0: "1.50", 1: {"a": [null, 2]}}"#);

    let older = rows(&[surp::view::Serde("2")], 300).into_iter().map(|row| (row.it,));
    let older: Vec<_> = older.collect();
    assert_eq!(read_as::<Vec<Foreign<Option<u8>>>>(&older).unwrap()[299].meta, None);
    assert_eq!(read_as::<Vec<Foreign<u8>>>(&older).unwrap_err().kind(), ErrorKind::MissingField);
}

#[test]
fn bound_replaces_the_inferred_bounds() {
    type Marker<T> = std::marker::PhantomData<T>;
    derived! {
        #[surp(bound(encode = "K: Encode", decode = "K: Decode<'de> + Ord"))]
        struct Keyed<K>(BTreeMap<K, u8>);
        struct Tagged<T>(#[surp(bound = "")] Marker<T>);
    }
    round_trip(&Keyed([(1u8, 2)].into()));
    round_trip(&Tagged::<PathBuf>(Marker::default()));
}

#[test]
fn serdes_attributes_pass_once_they_are_settled_or_if_they_are_harmless() {
    use serde::{Deserialize, Serialize};

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
    #[serde(rename(serialize = "skip", deserialize = "into"), bound(serialize = ""), default)]
    struct Account {
        #[serde(rename = "skip", alias = "with", skip_serializing_if = "String::is_empty")]
        user: String,
        #[serde(skip)]
        #[surp(skip)]
        password: String,
        #[serde(skip)]
        #[surp(as_is)]
        visits: u8,
        #[serde(skip)]
        #[surp(default)]
        added: u8,
        #[serde(with = "serde_bytes")]
        photo: Vec<u8>,
        #[serde(serialize_with = "::serde_bytes::serialize")]
        key: Vec<u8>,
        #[serde(with = "u8")]
        #[surp(into = u16, try_from = u16)]
        age: u8,
        #[serde(with = "u8")]
        #[surp(serde, as_is)]
        level: u8,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
    #[serde(into = "Self")]
    #[surp(as_is)]
    enum State {
        #[serde(skip)]
        #[surp(as_is)]
        Busy,
        #[serde(skip)]
        #[surp(other)]
        Other,
    }
    #[derive(Clone, Serialize, Encode)]
    #[surp(into = u8)]
    struct Converted(#[serde(skip)] u8, u8);

    impl From<Converted> for u8 {
        fn from(converted: Converted) -> Self {
            converted.0 + converted.1
        }
    }

    let stored = Account { visits: 1, added: 2, photo: vec![3], level: 4, ..Account::default() };
    let account = Account { password: "secret".into(), ..stored.clone() };
    let bytes = surp::encode(&(account, State::Busy, Converted(1, 2))).unwrap();
    assert_eq!(surp::decode::<(Account, State, u8)>(&bytes).unwrap(), (stored, State::Busy, 3));
}
