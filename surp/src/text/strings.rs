//! Strings and bytes.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;

use super::cursor::{Cursor, mistake};
use crate::Result;
use crate::error::place::is_unsafe_to_show;

pub(super) const BASE64_PREFIX: &str = "b64#";

impl Cursor<'_> {
    /// Reads a string, after its opening quote.
    #[inline]
    pub(super) fn string(&mut self) -> Result<String> {
        let mut string = String::new();
        while self.piece(|piece| string.push_str(piece))? {
            string.push(self.escape()?);
        }
        Ok(string)
    }

    /// Reads bytes as Rust spells them, after the opening `b"`.
    #[inline]
    pub(super) fn byte_string(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while self.piece(|piece| bytes.extend(piece.bytes()))? {
            let start = self.pos - 1;
            if self.eat("x") {
                let byte = self
                    .hex(2)
                    .ok_or_else(|| mistake("expected `\\x` and two hex digits", start))?;
                bytes.push(byte as u8);
            } else {
                bytes.extend(self.escape()?.encode_utf8(&mut [0; 4]).bytes());
            }
        }
        Ok(bytes)
    }

    /// Takes text up to the closing quote or a backslash, and says whether an escape follows.
    fn piece(&mut self, keep: impl FnOnce(&str)) -> Result<bool> {
        keep(self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n' | b'\r')));
        if self.eat("\"") {
            Ok(false)
        } else if self.eat("\\") {
            Ok(true)
        } else {
            Err(self.expected("`\"` to end the string"))
        }
    }

    #[inline]
    fn escape(&mut self) -> Result<char> {
        let (start, letter) = (self.pos - 1, self.peek());
        self.pos += usize::from(letter.is_some_and(|it| it.is_ascii()));
        Ok(match letter {
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'0') => '\0',
            Some(itself @ (b'"' | b'\'' | b'\\' | b'/')) => itself.into(),
            Some(b'u') => self.unicode().ok_or_else(|| {
                mistake("expected the code of a character, as in `\\u{e9}` or `\\u00e9`", start)
            })?,
            _ => {
                let message = "expected an escape such as `\\n`; a backslash itself is `\\\\`";
                return Err(mistake(message, start));
            }
        })
    }

    #[inline]
    fn unicode(&mut self) -> Option<char> {
        if self.eat("{") {
            let code = u32::from_str_radix(self.word(), 16).ok().filter(|_| self.eat("}"))?;
            return char::from_u32(code);
        }
        let first = self.hex(4)?;
        char::from_u32(first).or_else(|| {
            let second = self.eat("\\u").then(|| self.hex(4))??;
            char::decode_utf16([first as u16, second as u16]).next()?.ok()
        })
    }

    #[inline]
    fn hex(&mut self, len: usize) -> Option<u32> {
        let digits = self.rest().get(..len)?;
        self.pos += len;
        digits.chars().try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))
    }

    /// Reads base64, after its prefix.
    #[inline]
    pub(super) fn base64(&mut self) -> Result<Vec<u8>> {
        let start = self.pos;
        let digits = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte));
        if digits.ends_with('/') && self.peek() == Some(b'*') {
            // That slash starts a comment.
            self.pos -= 1;
        }
        self.take_while(|byte| byte == b'=');
        from_base64(&self.text[start..self.pos])
            .ok_or_else(|| mistake("expected base64, as in `b64#aGk=`", start))
    }
}

/// Reads the standard alphabet, with or without padding.
#[inline]
pub(crate) fn from_base64(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text).ok()
}

#[inline]
pub(super) fn print_bytes(bytes: &[u8], out: &mut String) {
    out.push_str(BASE64_PREFIX);
    BASE64.encode_string(bytes, out);
}

#[inline]
pub(super) fn print_string(mut text: &str, out: &mut String) -> fmt::Result {
    out.push('"');
    while let Some((at, c)) =
        text.char_indices().find(|&(_, c)| matches!(c, '"' | '\\') || is_unsafe_to_show(c))
    {
        out.push_str(&text[..at]);
        write!(out, "{}", c.escape_default())?;
        text = &text[at + c.len_utf8()..];
    }
    out.push_str(text);
    out.write_char('"')
}
