//! How the text spells a name: as a bare word where it is one, and else in quotes.

use alloc::string::String;
use core::fmt::{self, Display, Formatter, Write};

use crate::error::place::is_unsafe_to_show;
use crate::schema::model::Name;

/// Takes every Rust identifier, and nothing that could drive a terminal or reorder its text.
#[inline]
pub(super) fn is_in_word(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric() || c == '_',
        '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => false,
        '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => false,
        _ => !c.is_control() && !c.is_whitespace(),
    }
}

#[inline]
pub(super) fn print_name(name: &str, f: &mut Formatter<'_>) -> fmt::Result {
    let is_word = !name.is_empty() && name.chars().all(is_in_word);
    if is_word { f.write_str(name) } else { print_quoted(name, f) }
}

#[inline]
fn print_quoted(name: &str, f: &mut Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for c in name.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            _ if matches!(c, ' '..='~') || is_in_word(c) => f.write_char(c)?,
            _ => write!(f, "\\u{{{:x}}}", u32::from(c))?,
        }
    }
    f.write_char('"')
}

/// As the text spells it, which is safe to show in a message.
impl Display for Name {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Without quotes, a name that starts with a digit would be read as a position.
        if *self == Self::bare(self) { print_name(self, f) } else { print_quoted(self, f) }
    }
}

/// The length of the quoted name that `text` starts with. One that is not closed ends with its line.
#[inline]
pub(super) fn quoted_len(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return at,
            b'"' if !is_escaped => return at + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    text.len()
}

/// The name that a token in quotes stands for.
#[inline]
pub(super) fn unquote(token: &str) -> Option<String> {
    let (mut name, mut rest) = (String::new(), token.strip_prefix('"')?.strip_suffix('"')?);
    if rest.contains(is_unsafe_to_show) {
        return None;
    }
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (c, after) = match escape.split_at_checked(1)? {
            ("u", after) => {
                let (hex, after) = after.strip_prefix('{')?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, after)
            }
            ("n", after) => ('\n', after),
            ("r", after) => ('\r', after),
            ("t", after) => ('\t', after),
            (itself @ ("\"" | "'" | "\\"), after) => (itself.chars().next()?, after),
            _ => return None,
        };
        name.push_str(plain);
        name.push(c);
        rest = after;
    }
    Some(name + rest)
}
