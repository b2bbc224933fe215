//! Holds one JSON record as a flat list of tokens, which keeps order and repeated keys and needs
//! no allocation for each value.

use std::cell::Cell;
use std::io::Read;

use json_event_parser::JsonEvent;
use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::error::{Error, ErrorKind, Place, Result};
use crate::events::Events;
use crate::number::{self, Number};

/// Surp's default limit, less the list that holds a block's records.
const MAX_DEPTH: usize = 255;
/// A shorter key may be stored once for many objects, so it can cost nothing.
const LONG_KEY: usize = 64;

/// How JSON is read.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Settings {
    split_array: bool,
    may_round: bool,
    max_size: usize,
    keeps_digits: bool,
}

impl Settings {
    /// Each document is a record, of any size, and no number is rounded.
    pub const fn new() -> Self {
        Self { split_array: false, may_round: false, max_size: usize::MAX, keeps_digits: false }
    }

    /// Makes the items of each document the records, without loading the whole array.
    pub const fn split_array(self, split_array: bool) -> Self {
        Self { split_array, ..self }
    }

    /// Takes the nearest 64-bit float for a number with too many digits.
    pub const fn round(self, may_round: bool) -> Self {
        Self { may_round, ..self }
    }

    /// Keeps the text of each float, for [`Record::digits`].
    pub const fn keep_digits(self, keeps_digits: bool) -> Self {
        Self { keeps_digits, ..self }
    }

    /// Stops as soon as a record cannot be encoded in this many bytes.
    pub const fn max_size(self, max_size: usize) -> Self {
        Self { max_size, ..self }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

/// The records of a JSON input.
pub struct Documents<R> {
    events: Events<R>,
    settings: Settings,
    is_in_array: bool,
    record: Record,
}

/// One JSON value, which any serde serializer takes.
#[derive(Default)]
pub struct Record {
    tokens: Vec<Token>,
    /// All strings and keys, in order.
    text: String,
    /// The text of all floats if that is kept, and where each ends.
    digits: String,
    digit_ends: Vec<usize>,
    /// The least that the record takes when encoded without dedup.
    min_bits: u64,
    /// The containers that are open, each with its token's index and its count of values.
    open: Vec<(usize, usize)>,
}

enum Token {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    /// Boxed, to keep the common tokens small.
    BigUnsigned(Box<u128>),
    BigSigned(Box<i128>),
    Text {
        len: usize,
    },
    Array {
        len: usize,
    },
    Object {
        len: usize,
    },
}

impl<R: Read> Documents<R> {
    /// Starts on documents that follow each other, in UTF-8, or in UTF-16 with a byte order mark.
    pub fn new(reader: R, settings: Settings) -> Result<Self> {
        let mut events = Events::new(reader, settings.max_size);
        // A failed export leaves an empty file, which should not replace a good output.
        if !events.start_document()? {
            return Err(Error::new(ErrorKind::Syntax, "the input is empty"));
        }
        Ok(Self { events, settings, is_in_array: false, record: Record::default() })
    }

    /// The next record, or `None` at the end of the input.
    pub fn next_record(&mut self) -> Result<Option<&Record>> {
        loop {
            if !self.is_in_array {
                if !self.events.start_document()? {
                    return Ok(None);
                }
                self.enter_array_if_split()?;
            }
            if self.parse_value()? {
                return Ok(Some(&self.record));
            }
            self.is_in_array = false;
        }
    }

    /// Where the last record ended. Lines are counted for this, so ask only to report an error.
    pub fn end_of_record(&self) -> Place {
        self.events.end()
    }

    fn enter_array_if_split(&mut self) -> Result<()> {
        self.is_in_array = self.settings.split_array;
        if !self.is_in_array {
            return Ok(());
        }
        self.events.next(|event| match event {
            JsonEvent::StartArray => Ok(()),
            _ => Err(Error::new(ErrorKind::NotAnArray, "this document is not an array")),
        })
    }

    /// Says whether there was a value, and not the end of the array being split.
    fn parse_value(&mut self) -> Result<bool> {
        let Self { events, settings, record, .. } = self;
        record.tokens.clear();
        record.text.clear();
        record.digits.clear();
        record.digit_ends.clear();
        record.min_bits = 0;
        loop {
            events.next(|event| record.push(event, settings))?;
            if record.open.is_empty() {
                break;
            }
        }
        match record.tokens[..] {
            [] => return Ok(false),
            [Token::Text { .. } | Token::Array { .. } | Token::Object { .. }, ..] => {}
            _ if self.is_in_array => {}
            _ => events.require_break()?,
        }
        Ok(true)
    }
}

impl Record {
    /// Whether this is a JSON array.
    pub fn is_array(&self) -> bool {
        matches!(self.tokens.first(), Some(Token::Array { .. }))
    }

    /// How the float with this number was written, counting from 0 in the order of the text. It
    /// needs [`Settings::keep_digits`].
    pub fn digits(&self, float: usize) -> Option<&str> {
        let end = *self.digit_ends.get(float)?;
        Some(&self.digits[float.checked_sub(1).map_or(0, |before| self.digit_ends[before])..end])
    }

    #[inline]
    fn push(&mut self, event: JsonEvent<'_>, settings: &Settings) -> Result<()> {
        let (token, min_bits) = match event {
            JsonEvent::Null => (Token::Null, 8),
            JsonEvent::Boolean(value) => (Token::Bool(value), 1),
            JsonEvent::Number(text) => match number::parse(&text, settings.may_round)? {
                Number::Unsigned(value) => (Token::Unsigned(value), 8),
                Number::Signed(value) => (Token::Signed(value), 8),
                Number::BigUnsigned(value) => (Token::BigUnsigned(value.into()), 64),
                Number::BigSigned(value) => (Token::BigSigned(value.into()), 64),
                Number::Float(value) => {
                    if settings.keeps_digits {
                        self.digits.push_str(&text);
                        self.digit_ends.push(self.digits.len());
                    }
                    (Token::Float(value), 64)
                }
            },
            JsonEvent::String(text) => (self.add_text(&text), 8 + 8 * text.len() as u64),
            JsonEvent::StartArray => (Token::Array { len: 0 }, 8),
            JsonEvent::StartObject => (Token::Object { len: 0 }, 8),
            JsonEvent::ObjectKey(key) => {
                let token = self.add_text(&key);
                self.tokens.push(token);
                self.min_bits += if key.len() > LONG_KEY { 8 * key.len() as u64 } else { 0 };
                return Ok(());
            }
            JsonEvent::EndArray | JsonEvent::EndObject => {
                if let Some((index, count)) = self.open.pop()
                    && let Token::Array { len } | Token::Object { len } = &mut self.tokens[index]
                {
                    *len = count;
                }
                return Ok(());
            }
        };

        if let Some((_, count)) = self.open.last_mut() {
            *count += 1;
        }
        if let Token::Array { .. } | Token::Object { .. } = token {
            if self.open.len() == MAX_DEPTH {
                let message = format!("more than {MAX_DEPTH} arrays and objects are nested");
                return Err(Error::new(ErrorKind::TooDeep, message));
            }
            self.open.push((self.tokens.len(), 0));
        }
        self.tokens.push(token);
        self.min_bits += min_bits;
        if self.min_bits / 8 > settings.max_size as u64 {
            return Err(Error::new(ErrorKind::TooLarge, "this record is too large for a block"));
        }
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Token {
        self.text.push_str(text);
        Token::Text { len: text.len() }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Cursor { record: self, token: Cell::new(0), text: Cell::new(0) }.serialize(serializer)
    }
}

/// Serializes as the record's next value, and moves past it.
struct Cursor<'a> {
    record: &'a Record,
    token: Cell<usize>,
    text: Cell<usize>,
}

impl Serialize for Cursor<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.record.tokens[self.token.replace(self.token.get() + 1)] {
            Token::Null => serializer.serialize_unit(),
            Token::Bool(value) => serializer.serialize_bool(value),
            Token::Unsigned(value) => serializer.serialize_u64(value),
            Token::Signed(value) => serializer.serialize_i64(value),
            Token::Float(value) => serializer.serialize_f64(value),
            Token::BigUnsigned(ref value) => serializer.serialize_u128(**value),
            Token::BigSigned(ref value) => serializer.serialize_i128(**value),
            Token::Text { len } => {
                let start = self.text.replace(self.text.get() + len);
                serializer.serialize_str(&self.record.text[start..start + len])
            }
            Token::Array { len } => {
                let mut array = serializer.serialize_seq(Some(len))?;
                (0..len).try_for_each(|_| array.serialize_element(self))?;
                array.end()
            }
            Token::Object { len } => {
                let mut object = serializer.serialize_map(Some(len))?;
                (0..len).try_for_each(|_| object.serialize_entry(self, self))?;
                object.end()
            }
        }
    }
}
