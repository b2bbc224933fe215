//! Reads text in UTF-8, or in UTF-16 with a byte order mark, as UTF-8.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::error::{Error, ErrorKind, Result};
use crate::position::Position;

pub const NOT_UNICODE: &str =
    "the text is not valid UTF-8, or UTF-16 with a byte order mark; save it as UTF-8";
const READ_SIZE: usize = 64 << 10;

/// Reads all of a text of any syntax, in the encodings that [`Documents`](crate::Documents) takes.
///
/// ```
/// assert_eq!(surp_json::read_text(&b"\xFF\xFEh\0i\0"[..])?, "hi");
/// assert_eq!(surp_json::read_text(&b"caf\xE9"[..]).unwrap_err().place().unwrap().column, 4);
/// # Ok::<(), surp_json::Error>(())
/// ```
pub fn read_text(reader: impl Read) -> Result<String> {
    let (mut source, mut text) = (Text::new(reader), String::new());
    let mut more = More::Follows;
    while more == More::Follows {
        more = source.read_some(&mut text)?;
    }
    // Wider encodings can pass for UTF-8, but for the zeros around their first character.
    let zero = text.bytes().take(2).position(|byte| byte == 0);
    match zero.or((more == More::Invalid).then_some(text.len())) {
        Some(at) => Err(Error::new(ErrorKind::Syntax, NOT_UNICODE)
            .at(Position::START.after(&text.as_bytes()[..at]).place)),
        None => Ok(text),
    }
}

pub struct Text<R> {
    reader: BufReader<R>,
    decoder: Decoder,
}

/// What comes after the text so far.
#[derive(Clone, Copy, PartialEq)]
pub enum More {
    Follows,
    Nothing,
    /// Bytes that are not text. They are not replaced, which would change data without a word.
    Invalid,
}

impl<R: Read> Text<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(READ_SIZE, reader), decoder: UTF_8.new_decoder() }
    }

    /// Appends what one read gives to `text`.
    pub fn read_some(&mut self, text: &mut String) -> Result<More> {
        let bytes = self.reader.fill_buf()?;
        let is_last = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        text.try_reserve(room.unwrap_or(usize::MAX)).map_err(std::io::Error::from)?;
        let (outcome, len) =
            self.decoder.decode_to_string_without_replacement(bytes, text, is_last);
        self.reader.consume(len);
        Ok(match outcome {
            DecoderResult::Malformed(..) => More::Invalid,
            _ if is_last => More::Nothing,
            _ => More::Follows,
        })
    }
}
