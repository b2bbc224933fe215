//! The text form: what it prints, what it reads back and what it refuses.

use std::net::IpAddr;
use std::num::NonZero;

use proptest::prelude::*;
use surp::schema::Kind;
use surp::{Encode, ErrorKind, Schema};

use crate::support::{Row, encoded, row, seeded};

#[derive(Encode)]
#[surp(reserved(2, 7))]
struct Evolved {
    #[surp(id = 9, default)]
    reserved: Wrapper<u8>,
    #[surp(id = 1)]
    r#type: Wrapper<Option<Box<Evolved>>>,
    #[surp(id = 3)]
    größe: (Event, Marker, Set, (NonZero<u8>,), NonZero<u64>, ()),
    #[surp(id = 4)]
    outcome: Result<IpAddr, Forest>,
}

#[derive(Encode, Default)]
struct Wrapper<T>(T);

#[derive(Encode)]
struct Marker;

/// Has the name of a built-in type.
#[derive(Encode)]
struct Set {}

#[derive(Encode)]
#[expect(dead_code, reason = "only its schema is used")]
enum Event {
    #[surp(id = 5, reserved(0))]
    Moved {
        #[surp(id = 1)]
        to: i128,
    },
    #[surp(id = 0, other)]
    Unknown,
}

/// Holds itself through its conversion alone.
#[derive(Encode, Clone)]
#[surp(into = Vec<Forest>)]
struct Forest(Vec<Forest>);

impl From<Forest> for Vec<Forest> {
    fn from(forest: Forest) -> Self {
        forest.0
    }
}

#[test]
fn every_kind_of_type_prints_and_reads_back() {
    let schema = Schema::of::<(Row, Evolved)>();
    insta::assert_snapshot!(schema);
    assert_eq!(schema.to_string().parse::<Schema>().unwrap(), schema);
}

#[test]
fn the_fingerprint_is_fixed() {
    assert_eq!(Schema::of::<u8>().to_string(), "root u8;\n");
    assert_eq!(Schema::of::<u8>().fingerprint(), 0x3621_c965_b8e4_8b13);
}

#[test]
fn types_that_share_a_full_name_stay_apart() {
    fn of_pair<A: Encode, B: Encode>(_: A, _: B) -> Schema {
        Schema::of::<(A, B, A)>()
    }
    let schema = of_pair(
        {
            #[derive(Encode)]
            struct Twin(u8);
            Twin(0)
        },
        {
            #[derive(Encode)]
            struct Twin(bool);
            Twin(true)
        },
    );
    let text = "root (Twin, Twin#2, Twin); struct Twin { 0: u8 } struct Twin#2 { 0: bool }";
    assert_eq!(schema, text.parse().unwrap());
}

#[test]
fn layout_comments_and_order_do_not_matter() {
    let tidy = "root A; struct A { x @0: B, y @1: u8, reserved(2, 3) } enum B { C }";
    let untidy = "\u{feff}// Ours.\r\nroot A#4;\r\nenum B{C,}struct Unused {}\r\n\
                  struct A#4 {\treserved(3), y @1: u8, // why\r\n x @0: B, reserved(2) } // end";
    assert_eq!(untidy.parse::<Schema>().unwrap(), tidy.parse().unwrap());
}

#[test]
fn only_names_that_need_quotes_print_with_them() {
    let schema: Schema = r#"root "my table"; struct "my table" {
        "plain": u8, "price (€)": u8, "": u8, "a\"b\\": u8, "two\nlines // no comment": u8,
        "2024": u8, "reserved": "State" } enum State { "on hold" }"#
        .parse()
        .unwrap();
    let expected = r#"root "my table";

struct "my table" {
    plain: u8,
    "price (€)": u8,
    "": u8,
    "a\"b\\": u8,
    "two\u{a}lines // no comment": u8,
    "2024": u8,
    reserved: State,
}

enum State {
    "on hold",
}
"#;
    assert_eq!(schema.to_string(), expected);
}

#[test]
fn a_number_in_quotes_is_a_name_and_not_a_position() {
    let shown = |name: &str| {
        let schema: Schema = format!("root A; struct A {{ {name} @0: u8 }}").parse().unwrap();
        schema.decode(&encoded(&(7u8,))).unwrap().to_string()
    };
    assert_eq!(shown("0"), "7");
    assert_eq!(shown("\"0\""), r#"{"0": 7}"#);
}

#[test]
fn a_change_shows_a_name_with_its_escapes() {
    let old: Schema = "root A; struct A {}".parse().unwrap();
    let new = r#"root A; struct A { "\u{1b}[2J": u8 }"#.parse().unwrap();
    assert_eq!(old.compare(&new).changes()[0].path(), r#"A."\u{1b}[2J""#);
}

#[test]
fn faults_are_named_with_their_line() {
    let faults = [
        "".into(),
        "root u8".into(),
        "root\n\nMissing;".into(),
        "root Map<u8>;".into(),
        "root [u8; -1];".into(),
        "root A;\nunion A {}".into(),
        "root A;\nstruct A {}\nstruct A {}".into(),
        "root u8;\nstruct Vec {}".into(),
        "root A; struct A {\n x: u8\n y: u8 }".into(),
        "root A; struct A {\n x: u8,\n x: u8 }".into(),
        "root A; struct A {\n x @1: u8,\n y @1: u8 }".into(),
        "root A; struct A {\n x @1: u8,\n reserved(1) }".into(),
        "root A; struct A {\n x @1: u8,\n y: u8 }".into(),
        "root A; struct A { x @4294967296: u8 }".into(),
        "root A; struct A { x: u8 = 5 }".into(),
        "root A; struct A { x\u{1b}: u8 }".into(),
        "root A; struct A { x\u{9b}: u8 }".into(),
        "root A; struct A { x\u{202e}: u8 }".into(),
        "root A; struct A { \"x: u8,\n y\": u8 }".into(),
        "root A; struct A { \"x\u{1b}\": u8 }".into(),
        r#"root A; struct A { "x\q": u8 }"#.into(),
        r#"root A; struct A { "\u{d800}": u8 }"#.into(),
        r#"root A; struct A { "x": u8, x: u8 }"#.into(),
        r#"root "\u{1b}";"#.into(),
        format!("root \"{}\";", " ".repeat(1025)),
        format!("root {};", "n".repeat(1025)),
        format!("root {}", "Vec<([".repeat(100_000)),
    ];
    let errors = faults.map(|text: String| text.parse::<Schema>().unwrap_err());
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::InvalidSchema));
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}

#[test]
fn a_long_chain_of_definitions_needs_no_stack() {
    let chain = |last: &str| -> Schema {
        let links: String =
            (0..20_000).map(|n| format!("struct T{n} {{ next: T{} }}", n + 1)).collect();
        format!("root T0; {links} transparent T20000 = {last};").parse().unwrap()
    };
    let (old, new) = (chain("u8"), chain("u16"));
    assert_eq!(old.clone().compare(&new).changes()[0].path(), "T19999.next");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_name_prints_and_reads_back(name in prop::collection::vec(any::<char>(), 0..6)) {
        let name = String::from_iter(name);
        let text = format!("root A; struct A {{ \"{}\": u8 }}", name.escape_default());
        let schema: Schema = text.parse().unwrap();
        let Ok(Kind::Struct(fields)) = schema.root().kind() else { panic!() };
        prop_assert_eq!(fields.get(0).unwrap().name(), name);
        prop_assert!(!schema.to_string().contains(|c: char| c.is_control() && c != '\n'));
        prop_assert_eq!(&schema.to_string().parse::<Schema>().unwrap(), &schema);
    }

    #[test]
    fn a_damaged_text_is_refused_or_usable(at: prop::sample::Index, len in 0..9usize, new in "[a-z0-9<>(),;@#= ]{0,2}") {
        let schema = Schema::of::<Row>();
        let mut text = schema.to_string();
        let start = at.index(text.len() - len);
        text.replace_range(start..start + len, &new);
        match text.parse::<Schema>() {
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::InvalidSchema),
            Ok(damaged) => {
                prop_assert_eq!(&damaged.to_string().parse::<Schema>().unwrap(), &damaged);
                let is_read = damaged.decode(&encoded(&row(1))).is_ok();
                prop_assert!(is_read || schema.compare(&damaged).is_breaking());
            }
        }
    }
}
