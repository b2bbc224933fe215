//! Splits a schema's text into words, quoted names and marks, and makes errors that name the line.

use core::fmt::Display;
use core::str::FromStr;

use super::names::{is_in_word, quoted_len, unquote};
use crate::error::place::line_breaks;
use crate::schema::model::Name;
use crate::{Error, ErrorKind, Result};

/// Names are copied into every change and error that mentions them.
const MAX_WORD_LEN: usize = 1024;

pub(super) struct Tokens<'a> {
    /// The token that is next, which is empty at the end.
    next: &'a str,
    rest: &'a str,
    /// The line of `next`.
    pub(super) line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut tokens =
            Self { next: "", rest: text.strip_prefix('\u{feff}').unwrap_or(text), line: 1 };
        tokens.advance();
        tokens
    }

    fn advance(&mut self) {
        loop {
            let blank_len = self.rest.len() - self.rest.trim_ascii_start().len();
            self.line += line_breaks(&self.rest[..blank_len]);
            self.rest = &self.rest[blank_len..];
            if !self.rest.starts_with("//") {
                break;
            }
            self.rest = self.rest.trim_start_matches(|c| !matches!(c, '\n' | '\r'));
        }
        let len = match self.rest.chars().next() {
            Some('"') => quoted_len(self.rest),
            Some(mark) if !is_in_word(mark) => mark.len_utf8(),
            _ => self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len()),
        };
        (self.next, self.rest) = self.rest.split_at(len);
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.next.is_empty()
    }

    pub(super) fn is_at(&self, token: &str) -> bool {
        self.next == token
    }

    /// Takes `token` if it is next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.is_at(token);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(format_args!("`{token}`"))) }
    }

    /// Takes a word, or any name in quotes.
    pub(super) fn name(&mut self, expected: &str) -> Result<Name> {
        let name = match self.next {
            word if word.starts_with(is_in_word) => Some(Name::bare(word)),
            other => unquote(other).map(Name::quoted),
        };
        let name = name.filter(|name| name.len() <= MAX_WORD_LEN);
        let name = name.ok_or_else(|| self.unexpected(expected))?;
        self.advance();
        Ok(name)
    }

    pub(super) fn number<T: FromStr>(&mut self, expected: &str) -> Result<T> {
        let number = self.next.parse().map_err(|_| self.unexpected(expected))?;
        self.advance();
        Ok(number)
    }

    pub(super) fn unexpected(&self, expected: impl Display) -> Error {
        let found = match self.next.len() {
            0 => "the end".into(),
            1..=MAX_WORD_LEN => alloc::format!("`{}`", self.next.escape_debug()),
            _ => alloc::format!("a word of more than {MAX_WORD_LEN} bytes"),
        };
        invalid(self.line, format_args!("expected {expected}, found {found}"))
    }
}

pub(super) fn invalid(line: usize, cause: impl Display) -> Error {
    Error::new(ErrorKind::InvalidSchema, format_args!("line {line} of the schema: {cause}"))
}
