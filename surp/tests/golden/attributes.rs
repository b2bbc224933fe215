//! Derived types in schema mode, with every attribute that bears on the bytes.

use std::collections::BTreeMap;

use surp::{Decode, Encode};

use crate::support::{Golden, ROWS, messages};

macro_rules! derived {
    ($($item:item)*) => {$(
        #[derive(Encode, Decode, Clone, Debug, PartialEq)]
        $item
    )*};
}

derived! {
    struct Unit;
    struct Newtype(u8);
    struct Named { number: i16, text: String }
    struct Tree { label: u8, children: Vec<Tree> }
    enum Plain { First, Second, Third }
    enum Mixed { Unit, Tuple(u8, bool), Struct { text: String } }

    #[surp(reserved(1, 2))]
    struct Sparse {
        #[surp(id = 4294967295)] last: u8,
        #[surp(id = 3)] middle: u8,
        #[surp(id = 0)] first: u8,
    }
    enum Numbered {
        #[surp(id = 4294967295)] Last,
        #[surp(id = 300, reserved(0))] Middle(#[surp(id = 1)] u8),
        #[surp(id = 1)] First,
    }
    struct Skipping(u8, #[surp(skip)] String, bool);
    #[surp(transparent)]
    struct Transparent<T>(T);

    #[surp(packed)]
    struct Point { x: f32, y: f32, layer: u8 }
    #[surp(packed)]
    struct Shape { id: u128, corners: [Point; 2], #[surp(skip)] cache: u8, z: i16, area: f64 }

    struct With(#[surp(with = as_text)] u32);
    struct FieldInto(#[surp(into = u32, try_from = u32)] char);
    #[surp(into = Option<u8>, try_from = Option<u8>)]
    struct Level(u8);
    struct Carried(#[surp(serde)] BTreeMap<String, Option<f64>>, #[surp(serde)] Option<u8>);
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

impl From<Level> for Option<u8> {
    fn from(Level(level): Level) -> Self {
        level.checked_sub(1)
    }
}

impl From<Option<u8>> for Level {
    fn from(stored: Option<u8>) -> Self {
        Self(stored.map_or(0, |level| level + 1))
    }
}

#[test]
fn structs_and_enums() {
    let leaf = |label| Tree { label, children: vec![] };
    Golden::check("schema-derived", |golden| {
        golden.decodes([(Unit, Newtype(7))]);
        golden.decodes(
            [(-1, "a"), (300, "bc")].map(|(number, text)| Named { number, text: text.into() }),
        );
        golden.decodes([leaf(1), Tree { label: 2, children: vec![leaf(3), leaf(4)] }]);
        golden.decodes([Plain::First, Plain::Third, Plain::Second]);
        golden.decodes([Mixed::Unit, Mixed::Tuple(7, true), Mixed::Struct { text: "a".into() }]);
        golden.decodes([Mixed::Tuple(1, false), Mixed::Tuple(2, true)]);
    });
}

#[test]
fn attributes() {
    let point = |x, layer| Point { x, y: -2.0, layer };
    let corners = [point(1.0, 3), point(4.0, 5)];
    Golden::check("schema-attributes", |golden| {
        golden.decodes([Sparse { last: 1, middle: 2, first: 3 }]);
        golden.decodes([Numbered::Last, Numbered::Middle(7), Numbered::First]);
        golden.decodes([Skipping(7, String::new(), true)]);
        golden.decodes([Transparent(7_u8), Transparent(200)]);
        golden.decodes([None, Some(Transparent(None)), Some(Transparent(Some(7_u8)))]);
        golden.decodes(corners.clone());
        golden.decodes([Shape { id: 1 << 100, corners, cache: 0, z: -300, area: 0.5 }]);
        golden.decodes([With(7), With(4000)]);
        golden.decodes([FieldInto('a'), FieldInto('é')]);
        golden.decodes([None, Some(Level(0)), Some(Level(8))]);
        let map = BTreeMap::from([("a".into(), Some(1.5)), ("b".into(), None)]);
        golden.decodes([Carried(map, None), Carried(BTreeMap::new(), Some(7))]);
    });
}

#[test]
fn a_later_type_reads_what_an_earlier_one_wrote() {
    derived! {
        struct Before { kept: u8, ratio: f32, dropped: Vec<String>, kind: Mixed }
        struct After {
            #[surp(id = 0)] kept: Option<i64>,
            #[surp(id = 1)] ratio: f64,
            #[surp(id = 3)] kind: Fewer,
            #[surp(id = 4)] optional: Option<u8>,
            #[surp(id = 5, default)] text: String,
            #[surp(id = 6, default = nine)] number: u8,
        }
        enum Fewer { #[surp(other)] Unknown, Tuple(u8) }
    }
    fn nine() -> u8 {
        9
    }
    let before = |kind| Before { kept: 200, ratio: 1.5, dropped: vec!["gone".into()], kind };
    Golden::check("schema-evolution", |golden| {
        golden.decodes([Mixed::Tuple(7, true), Mixed::Struct { text: "a".into() }].map(before));
    });

    let after = [Fewer::Tuple(7), Fewer::Unknown].map(|kind| After {
        kept: Some(200),
        ratio: 1.5,
        kind,
        optional: None,
        text: String::new(),
        number: 9,
    });
    let [first, second, list] = &messages("schema-evolution")[..] else { panic!() };
    assert_eq!([first, second].map(|message| surp::decode::<After>(message).unwrap()), after);
    let rows = Vec::from_iter(after.into_iter().cycle().take(ROWS));
    assert_eq!(surp::decode::<Vec<After>>(list).unwrap(), rows);
}
