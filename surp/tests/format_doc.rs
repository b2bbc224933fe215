//! Decodes every example in the tables of `docs/format.md`.

use surp::Value;

const DOCUMENT: &str = include_str!("../../docs/format.md");

fn decode(message: &[u8]) -> surp::Result<Value> {
    surp::from_slice(message)
}

/// The rows whose first cell is bytes in hexadecimal, with their second cell.
fn examples() -> impl Iterator<Item = (Vec<u8>, &'static str)> {
    DOCUMENT.lines().filter_map(|line| {
        let (hex, outcome) = line.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        if !hex.get(..2)?.bytes().all(|digit| digit.is_ascii_hexdigit()) {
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
    assert!(accepted >= 30 && rejected >= 20, "found only {accepted} and {rejected} examples");
}
