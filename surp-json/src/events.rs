//! Parses a stream of JSON documents into events, and places errors by line and column.

use std::io::Read;

use json_event_parser::{JsonEvent, JsonSyntaxError, LowLevelJsonParser};

use crate::encoding::{More, NOT_UNICODE, Text};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::position::{BOM, Position};

/// A shorter token is cheap to parse again after every read.
const LONG_TOKEN: usize = 4096;

pub struct Events<R> {
    text: Text<R>,
    more: More,
    /// The last piece of text, on its way to `buffer`.
    piece: String,
    buffer: Vec<u8>,
    /// Where `buffer` starts in the input.
    position: Position,
    /// How much of `buffer` has been parsed.
    parsed: usize,
    parser: LowLevelJsonParser,
    /// How much the parser has consumed, which its errors count from.
    document_len: u64,
    max_token_len: usize,
}

impl<R: Read> Events<R> {
    pub fn new(reader: R, max_token_len: usize) -> Self {
        Self {
            text: Text::new(reader),
            more: More::Follows,
            piece: String::new(),
            buffer: Vec::new(),
            position: Position::START,
            parsed: 0,
            parser: LowLevelJsonParser::new(),
            document_len: 0,
            max_token_len,
        }
    }

    /// Moves to the next document, and says whether there is one.
    pub fn start_document(&mut self) -> Result<bool> {
        (self.parser, self.document_len) = (LowLevelJsonParser::new(), 0);
        loop {
            let len = if self.peek(1)? == &BOM[..1] { BOM.len() } else { 1 };
            self.parsed += match self.peek(len)? {
                [] => return Ok(false),
                [b' ' | b'\t' | b'\n' | b'\r'] => 1,
                // Files that were joined have one each.
                BOM => BOM.len(),
                _ => return Ok(true),
            };
        }
    }

    /// Checks that a document that is only a number or a word ends here. Otherwise `2031-04-05`
    /// would pass as five documents.
    pub fn require_break(&mut self) -> Result<()> {
        match self.peek(1)? {
            [] | [b' ' | b'\t' | b'\n' | b'\r'] => Ok(()),
            [0] => Err(self.invalid_at(self.parsed, NOT_UNICODE)),
            _ => Err(self.invalid_at(self.parsed, "expected white space after a value")),
        }
    }

    /// Hands the next event to `take`. Its error is placed at a number's start, or after any
    /// other token.
    #[inline]
    pub fn next<T>(&mut self, take: impl FnOnce(JsonEvent<'_>) -> Result<T>) -> Result<T> {
        loop {
            let is_last = self.more == More::Nothing;
            let step = self.parser.parse_next(&self.buffer[self.parsed..], is_last);
            self.parsed += step.consumed_bytes;
            self.document_len += step.consumed_bytes as u64;
            match step.event {
                Some(Ok(event)) => {
                    let back = if let JsonEvent::Number(text) = &event { text.len() } else { 0 };
                    return take(event).map_err(|error| error.at(self.place(self.parsed - back)));
                }
                Some(Err(error)) => return Err(self.explain(&error)),
                None => self.refill()?,
            }
        }
    }

    /// Where the last event ended.
    pub fn end(&self) -> Place {
        self.place(self.parsed)
    }

    fn place(&self, at: usize) -> Place {
        self.position.after(&self.buffer[..at]).place
    }

    fn invalid_at(&self, at: usize, cause: &str) -> Error {
        Error::new(ErrorKind::Syntax, format!("invalid JSON: {cause}")).at(self.place(at))
    }

    #[cold]
    fn explain(&self, error: &JsonSyntaxError) -> Error {
        let in_buffer = error.location().start.offset + self.parsed as u64;
        let at = (in_buffer.saturating_sub(self.document_len) as usize).min(self.buffer.len());
        let cause = match &self.buffer[at..] {
            // Wider encodings can pass for UTF-8, but for their zeros.
            [0, ..] | [_, 0, ..] => NOT_UNICODE,
            [b'\n' | b'\r', ..] if error.message().contains("string") => {
                "a string is still open at the end of the line"
            }
            [b'/', b'/' | b'*', ..] | [b'#', ..] => "JSON has no comments",
            [b'\'', ..] | [0xE2, 0x80, 0x98 | 0x99 | 0x9C | 0x9D, ..] => {
                "strings need straight double quotes"
            }
            [b'`', b'`', b'`', ..] => "remove the Markdown fence around it",
            [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', b'i', ..] => {
                "JSON has no NaN or infinity; use null or a string"
            }
            _ => error.message(),
        };
        self.invalid_at(at, cause)
    }

    /// The next `len` bytes, or all that are left.
    fn peek(&mut self, len: usize) -> Result<&[u8]> {
        while self.more != More::Nothing && self.buffer.len() - self.parsed < len {
            self.refill()?;
        }
        Ok(&self.buffer[self.parsed..self.buffer.len().min(self.parsed + len)])
    }

    /// The parser starts a cut token anew, so doubling what it has keeps long ones linear.
    fn refill(&mut self) -> Result<()> {
        let pending = self.buffer.len() - self.parsed;
        match self.more {
            More::Follows => {}
            More::Nothing => return Err(self.invalid_at(self.parsed, "the text ends too soon")),
            More::Invalid => return Err(self.invalid_at(self.buffer.len(), NOT_UNICODE)),
        }
        if pending > self.max_token_len {
            let error = Error::new(ErrorKind::TooLarge, "this value is too long for a block");
            return Err(error.at(self.place(self.parsed)));
        }
        self.position = self.position.after(&self.buffer[..self.parsed]);
        self.buffer.drain(..self.parsed);
        self.parsed = 0;
        let enough = (2 * pending).min(self.max_token_len);
        while self.more == More::Follows && self.buffer.len() <= enough {
            self.piece.clear();
            self.more = self.text.read_some(&mut self.piece)?;
            self.buffer.extend_from_slice(self.piece.as_bytes());
            // The record may be whole now, and must not wait for more input.
            if pending < LONG_TOKEN || self.piece.contains('\n') {
                break;
            }
        }
        Ok(())
    }
}
