//! Reads text in UTF-8, UTF-16 or UTF-32 as UTF-8.
//!
//! The transcoding crates put U+FFFD in place of what is invalid, which would change data without
//! a word. Here it becomes a byte that is then refused, with its line and column.

use std::io::{self, Read};

use crate::error::{Error, ErrorKind, Result};
use crate::position::Position;

pub const NOT_UNICODE: &str = "the text is not valid UTF-8 or UTF-16; save it as UTF-8";
const NEVER_UTF8: u8 = 0xFF;
const READ_SIZE: usize = 64 << 10;

/// Reads all of a text of any syntax, in the encodings that [`Documents`](crate::Documents) takes.
/// A byte order mark is kept.
///
/// ```
/// assert_eq!(surp_json::read_text(&b"h\0i\0"[..])?, "hi");
/// assert_eq!(surp_json::read_text(&b"caf\xE9"[..]).unwrap_err().place().unwrap().column, 4);
/// # Ok::<(), surp_json::Error>(())
/// ```
pub fn read_text(reader: impl Read) -> Result<String> {
    let (mut text, mut utf8) = (Text::new(reader)?, Vec::new());
    while text.read_some(&mut utf8)? {}
    String::from_utf8(utf8).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::new(ErrorKind::Syntax, NOT_UNICODE).at(Position::START.after(valid).place)
    })
}

pub struct Text<R> {
    reader: R,
    /// `None` for UTF-8.
    wide: Option<Wide>,
    /// Bytes that were read but not yet handed on.
    held: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Wide {
    unit_len: usize,
    is_big_endian: bool,
}

impl<R: Read> Text<R> {
    pub fn new(mut reader: R) -> io::Result<Self> {
        let mut held = Vec::new();
        reader.by_ref().take(2).read_to_end(&mut held)?;
        // A whole document in UTF-8 may be this short, and more may not come for a while.
        if !matches!(held[..], [1..0x80, 1..0x80]) {
            reader.by_ref().take(2).read_to_end(&mut held)?;
        }
        // Without a byte order mark, the zeros around JSON's first character tell.
        let wide = match held[..] {
            [0xFF, 0xFE, 0, 0] | [_, 0, 0, 0] => Some((4, false)),
            [0, 0, 0xFE, 0xFF] | [0, 0, 0, _] => Some((4, true)),
            [0xFF, 0xFE, ..] | [_, 0, ..] => Some((2, false)),
            [0xFE, 0xFF, ..] | [0, _, ..] => Some((2, true)),
            _ => None,
        };
        let wide = wide.map(|(unit_len, is_big_endian)| Wide { unit_len, is_big_endian });
        Ok(Self { reader, wide, held })
    }

    /// Appends some more text to `utf8`, and says whether yet more may follow.
    pub fn read_some(&mut self, utf8: &mut Vec<u8>) -> io::Result<bool> {
        if self.wide.is_none() && matches!(self.held[..], [_, b'\0'..=b' ' | b'"' | b']' | b'}']) {
            // As in `new`.
            utf8.append(&mut self.held);
            return Ok(true);
        }
        let old_len = self.held.len();
        self.held.resize(old_len + READ_SIZE, 0);
        let len = loop {
            match self.reader.read(&mut self.held[old_len..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.held.truncate(old_len + len);

        let Some(wide) = self.wide else {
            utf8.append(&mut self.held);
            return Ok(len > 0);
        };
        let mut rest = &self.held[..];
        while let Some((c, after)) = wide.split_char(rest) {
            match c {
                Some(c) => utf8.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                None => utf8.push(NEVER_UTF8),
            }
            rest = after;
        }
        if len == 0 && !rest.is_empty() {
            utf8.push(NEVER_UTF8);
        }
        self.held.drain(..self.held.len() - rest.len());
        Ok(len > 0)
    }
}

impl Wide {
    /// The first character if it is valid, and what follows. `None` if more bytes are needed.
    fn split_char(self, bytes: &[u8]) -> Option<(Option<char>, &[u8])> {
        let (first, rest) = self.split_unit(bytes)?;
        if self.unit_len == 2 && (0xD800..0xDC00).contains(&first) {
            let (second, after) = self.split_unit(rest)?;
            let pair = char::decode_utf16([first as u16, second as u16]).next()?;
            return Some(pair.map_or((None, rest), |c| (Some(c), after)));
        }
        Some((char::from_u32(first), rest))
    }

    fn split_unit(self, bytes: &[u8]) -> Option<(u32, &[u8])> {
        let (unit, rest) = bytes.split_at_checked(self.unit_len)?;
        let append = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
        let value = if self.is_big_endian {
            unit.iter().fold(0, append)
        } else {
            unit.iter().rfold(0, append)
        };
        Some((value, rest))
    }
}
