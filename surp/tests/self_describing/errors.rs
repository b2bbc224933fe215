//! What errors say.

use std::collections::BTreeMap;

use surp::Value;

use crate::support::*;

fn lines(errors: &[surp::Error]) -> String {
    errors.iter().map(|error| format!("{:?}: {error}\n", error.kind())).collect()
}

#[test]
fn an_error_points_at_the_value_at_fault() {
    let mut message = bytes(&orders());
    surp::set(&mut message, "[1].lines[2].qty", "many").unwrap();
    let error = surp::from_slice::<Vec<Order>>(&message).unwrap_err();

    assert_eq!(error.path(), "[1].lines[2].qty");
    assert!(message[error.offset().unwrap() as usize..].starts_with(b"\x44many"));
    assert_eq!(surp::get::<&str>(&message, error.path()).unwrap(), "many");
}

#[test]
fn values_that_the_type_refuses() {
    let errors = [
        read_as::<Field<u32>>(&Field { it: "secret" }).unwrap_err(),
        read_as::<Field<Vec<u8>>>(&Field { it: () }).unwrap_err(),
        read_as::<Vec<u8>>(&[100, 200, 300, 400, 500]).unwrap_err(),
        read_as::<u64>(&u128::MAX).unwrap_err(),
        read_as::<char>(&"two").unwrap_err(),
        read_as::<(u8, u8)>(&[1, 2, 3]).unwrap_err(),
        read_as::<Line>(&map([("sku", "a")])).unwrap_err(),
        read_as::<Mode>(&"Blink\u{1b}[0m").unwrap_err(),
        read_as::<Mode>(&map([("Timer", map([("seconds", -1)]))])).unwrap_err(),
        read_as::<BTreeMap<u8, u8>>(&map([(7, "x")])).unwrap_err(),
        read_as::<BTreeMap<bool, u8>>(&map([(true, "x")])).unwrap_err(),
        read_as::<BTreeMap<String, u8>>(&map([("a.b", "x")])).unwrap_err(),
        read_as::<Field<Flat<Field<u8>>>>(&Field { it: flat("x") }).unwrap_err(),
    ];
    insta::assert_snapshot!(lines(&errors));
}

#[test]
fn input_that_is_not_one_sound_message() {
    let inputs: [&[u8]; 12] = [
        b"",
        b" {\"a\": 1}",
        b"hello",
        b"\x8c\x01\x00",
        b"\x90\x02\x00\x05",
        b"\x8a\x02\x00\x05",
        b"\x88\x05\x00",
        b"\x88\x02\x00\x05\x00",
        b"\x88\x03\x00\xa1\xdf",
        b"\x88\x03\x00\x41\xff",
        b"\x88\x02\x00\x70",
        b"\x88\x03\x00\x05\x05",
    ];
    let errors = inputs.map(|input| surp::from_slice::<Value>(input).unwrap_err());
    insta::assert_snapshot!(lines(&errors));
}

#[test]
fn values_that_fail_to_serialize() {
    let errors = [
        surp::to_vec(&Field { it: (1, Some(Refuses)) }).unwrap_err(),
        surp::to_vec(&BTreeMap::from([("a b", BTreeMap::from([(-4, Refuses)]))])).unwrap_err(),
        surp::to_vec(&Err::<(), _>(Refuses)).unwrap_err(),
        surp::Options::new().max_depth(2).to_vec(&orders()).unwrap_err(),
    ];
    insta::assert_snapshot!(lines(&errors));
}

#[test]
fn paths_that_lead_nowhere() {
    let message = bytes(&orders());
    let paths = ["[0].colour", "[0].note.text", "[4]", "[0].id.x", "[0].lines[x]", "[0]lines"];
    let errors = paths.map(|path| surp::get::<u8>(&message, path).unwrap_err());
    insta::assert_snapshot!(lines(&errors));
}

#[test]
fn an_error_gives_its_parts() {
    use surp::PathSegment::{Index, Key, Opaque};
    use surp::{Limit, Options};

    let message = surp::to_vec(&serde_json::json!({"a.b": [{"k".repeat(300): -1}]})).unwrap();
    type Counts = std::collections::BTreeMap<String, Vec<std::collections::BTreeMap<String, u8>>>;
    let error = surp::from_slice::<Counts>(&message).unwrap_err();
    assert_eq!(error.segments(), [Key("a.b".into()), Index(0), Opaque]);
    assert_eq!((error.message(), error.limit()), ("-1 is out of range for u8", None));

    for (options, limit) in [
        (Options::new().max_depth(1), Limit::Depth),
        (Options::new().max_stack(0), Limit::Stack),
        (Options::new().max_alloc(9), Limit::Alloc),
    ] {
        assert_eq!(options.from_slice::<surp::Value>(&message).unwrap_err().limit(), Some(limit));
    }
}
