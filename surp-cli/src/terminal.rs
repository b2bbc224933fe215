//! Text for people, in which stored text cannot drive a terminal.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints one line to standard error, with no control character raw.
pub fn note(line: impl Display) {
    // There is nowhere left to report a failure.
    _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// A count with its noun, as in "1 record" and "2 records".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
