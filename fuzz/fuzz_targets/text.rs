//! Prints arbitrary values as text and parses them back, and parses arbitrary text.

#![no_main]

use libfuzzer_sys::fuzz_target;
use surp::text::print;
use surp::{Error, Value};
use surp_fuzz::draw::Dice;
use surp_fuzz::message::{ROOMY, TIGHT};

fuzz_target!(|input: &[u8]| {
    let dice = &mut Dice::new(input);
    let indent = dice.below(5);
    assert_survives(&dice.draw(), indent);
    parse(&String::from_utf8_lossy(input), indent);
});

fn assert_survives(value: &Value, indent: usize) {
    let text = print(value, indent);
    assert_eq!(&ROOMY.parse_text(&text).unwrap(), value);
    assert!(!text.contains(|c: char| c.is_control() && (c != '\n' || indent == 0)));

    let saved_on_windows = format!("\u{feff}{text}\n{text}\n").replace('\n', "\r\n");
    let documents = ROOMY.text_documents(&saved_on_windows).map(Result::unwrap);
    assert!(documents.eq([value.clone(), value.clone()]));
}

fn parse(text: &str, indent: usize) {
    let documents = Vec::from_iter(TIGHT.text_documents(text));
    for document in &documents {
        match document {
            Ok(value) => assert_survives(value, indent),
            Err(error) => assert_placed(error, text),
        }
    }
    match (TIGHT.parse_text(text), &documents[..]) {
        (Ok(only), [Ok(first)]) => assert_eq!(&only, first),
        (Ok(_), _) | (Err(_), [Ok(_)]) => panic!("`parse` and `documents` disagree"),
        (Err(error), _) => assert_placed(&error, text),
    }
}

fn assert_placed(error: &Error, text: &str) {
    let (line, column) = error.line_and_column().expect("every mistake has a place");
    assert!(line <= text.matches(['\n', '\r']).count() + 1 && column <= text.len() + 1);

    let shown = error.to_string();
    assert_eq!(shown.lines().count(), 3, "the message, the source line and the caret");
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
}
