//! Decodes every example in the tables of `docs/format.md`.

use surp::{Mode, Value};

const DOCUMENT: &str = include_str!("../../docs/format.md");

fn decode(message: &[u8]) -> surp::Result<Value> {
    match Mode::of(message)? {
        Mode::Schema => surp::decode(message),
        _ => surp::from_slice(message),
    }
}

/// The rows whose first cell is bytes in hexadecimal, with their second cell.
fn examples() -> impl Iterator<Item = (Vec<u8>, &'static str)> {
    DOCUMENT.lines().filter_map(|line| {
        let (hex, outcome) = line.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        let first = hex.split(' ').next()?;
        if first.len() != 2 || !first.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let byte =
            |pair| u8::from_str_radix(pair, 16).unwrap_or_else(|_| panic!("bad hex: {line}"));
        Some((hex.split(' ').map(byte).collect(), outcome))
    })
}

#[test]
fn every_example_reads_as_the_document_says() {
    let (mut accepted, mut rejected) = (0, 0);
    for (message, outcome) in examples() {
        let found = match decode(&message) {
            Ok(value) => {
                accepted += 1;
                format!("`{value}`")
            }
            Err(error) => {
                rejected += 1;
                format!("error `{:?}`", error.kind())
            }
        };
        let expected = match outcome.split_once(": ") {
            Some((error, _why)) if error.starts_with("error ") => error,
            _ => outcome,
        };
        assert_eq!(found, expected, "{message:02x?}");
    }
    assert!(accepted >= 80 && rejected >= 60, "found only {accepted} and {rejected} examples");
}

#[test]
fn schema_mode_accepts_exactly_the_heads_that_the_document_assigns() {
    for head in 0..=u8::MAX {
        let error = decode(&[0x8c, 1, head]).err().map(|error| error.to_string());
        let is_unassigned = error.is_some_and(|error| error.contains("has no meaning"));
        assert_eq!(is_unassigned, head == 0xb1 || head > 0xe1, "{head:#04x}");
    }
}

#[test]
fn each_type_reads_or_refuses_its_example_of_name_checks() {
    let table = DOCUMENT.split("| Type | Message | Outcome |").nth(1).unwrap();
    let rows = Vec::from_iter(table.lines().skip(2).take_while(|line| !line.is_empty()));
    assert!(rows.len() >= 9);
    for row in rows {
        let [_, definition, _, hex, outcome] = Vec::from_iter(row.splitn(5, '`'))[..] else {
            panic!("{row}")
        };
        let schema: surp::Schema = format!("root S; {definition}").parse().unwrap();
        let message = Vec::from_iter(hex.split(' ').map(|it| u8::from_str_radix(it, 16).unwrap()));
        let expected = outcome.contains("refused").then_some(surp::ErrorKind::MovedId);
        assert_eq!(schema.decode(&message).err().map(|error| error.kind()), expected, "{row}");
    }
}
