//! A place in a text, and what lies between values: white space, comments and punctuation.

use core::fmt::Display;

use crate::{Error, ErrorKind, Result};

/// How much of a word or a number a message quotes.
pub(super) const QUOTED: usize = 48;

pub(super) struct Cursor<'a> {
    pub(super) text: &'a str,
    /// Always between two characters.
    pub(super) pos: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.pos..]
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.pos).copied()
    }

    /// Moves past `token` if it comes next.
    #[inline]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.text.as_bytes()[self.pos..].starts_with(token.as_bytes());
        self.pos += if is_next { token.len() } else { 0 };
        is_next
    }

    /// `wanted` must say the same of all bytes past ASCII.
    #[inline]
    pub(super) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let len = rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len());
        self.pos += len;
        &rest[..len]
    }

    /// Takes letters, digits and underscores, if any come next.
    #[inline]
    pub(super) fn word(&mut self) -> &'a str {
        let word = word_at(self.rest());
        self.pos += word.len();
        word
    }

    /// Moves past white space and comments. Joined files have byte order marks in the middle.
    #[inline]
    pub(super) fn skip_space(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\n' | b'\r') => self.pos += 1,
                Some(b'/') if self.eat("//") => {
                    self.take_while(|byte| !matches!(byte, b'\n' | b'\r'));
                }
                Some(b'/') if self.eat("/*") => self.skip_block_comment()?,
                Some(0xEF) if self.eat("\u{feff}") => {}
                _ => return Ok(()),
            }
        }
    }

    #[inline]
    fn skip_block_comment(&mut self) -> Result<()> {
        let (start, mut open) = (self.pos - 2, 1usize);
        while open > 0 {
            self.take_while(|byte| !matches!(byte, b'/' | b'*'));
            if self.eat("*/") {
                open -= 1;
            } else if self.eat("/*") {
                open += 1;
            } else if !self.eat("/") && !self.eat("*") {
                return Err(mistake("expected `*/` to end the comment that starts here", start));
            }
        }
        Ok(())
    }

    /// Says that `what` should stand here, and what does.
    #[cold]
    pub(super) fn expected(&self, what: impl Display) -> Error {
        let found = match (word_at(self.rest()), self.rest().chars().next()) {
            (_, None) => "the end of the text".into(),
            (_, Some('\n' | '\r')) => "the end of the line".into(),
            (_, Some('"')) => "a string".into(),
            ("", Some(c)) if c.is_ascii_graphic() => alloc::format!("`{c}`"),
            ("", Some(c)) => alloc::format!("`{}` (U+{:04X})", c.escape_debug(), u32::from(c)),
            (word, _) => alloc::format!("`{word:.QUOTED$}`"),
        };
        mistake(format_args!("expected {what}, found {found}"), self.pos)
    }
}

#[cold]
pub(super) fn mistake(message: impl Display, offset: usize) -> Error {
    Error::new(ErrorKind::InvalidText, message).at(offset)
}

#[inline]
pub(super) fn word_at(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// Whether `word` is a string where it stands as a key.
#[inline]
pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !matches!(word, "null" | "true" | "false" | "inf" | "NaN")
}
