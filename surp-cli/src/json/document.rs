//! Holds one JSON record as a flat list of tokens, which keeps order and repeated keys and needs
//! no allocation for each value.

use std::cell::Cell;
use std::io::Read;

use anyhow::{Result, ensure};
use json_event_parser::JsonEvent;
use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use super::events::Events;
use super::number::{self, Number};

/// Surp's default limit, less the list that holds a block's records.
const MAX_DEPTH: usize = 255;
/// A shorter key may be stored once for many objects, so it can cost nothing.
const LONG_KEY: usize = 64;

#[derive(Clone, Copy)]
pub struct Settings {
    /// Whether the records are the items of each document, not the documents.
    pub split_array: bool,
    pub may_round: bool,
    /// Parsing stops once a record cannot fit in this many bytes.
    pub max_size: usize,
}

/// The records of a JSON input.
pub struct Documents<R> {
    events: Events<R>,
    settings: Settings,
    is_in_array: bool,
    record: Record,
}

#[derive(Default)]
pub struct Record {
    tokens: Vec<Token>,
    /// All strings and keys, in order.
    text: String,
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
    pub fn new(reader: R, settings: Settings) -> Result<Self> {
        let mut events = Events::new(reader, settings.max_size)?;
        // A failed export leaves an empty file, which should not replace a good output.
        ensure!(events.start_document()?, "the input is empty");
        Ok(Self { events, settings, is_in_array: false, record: Record::default() })
    }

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

    fn enter_array_if_split(&mut self) -> Result<()> {
        self.is_in_array = self.settings.split_array;
        if !self.is_in_array {
            return Ok(());
        }
        self.events.next(|event| match event {
            JsonEvent::StartArray => Ok(()),
            _ => Err("--split-array needs an array, and this document is not one".into()),
        })
    }

    /// Says whether there was a value, and not the end of the array being split.
    fn parse_value(&mut self) -> Result<bool> {
        let Self { events, settings, record, .. } = self;
        record.tokens.clear();
        record.text.clear();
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
    #[inline]
    fn push(&mut self, event: JsonEvent<'_>, settings: &Settings) -> Result<(), String> {
        let (token, min_bits) = match event {
            JsonEvent::Null => (Token::Null, 8),
            JsonEvent::Boolean(value) => (Token::Bool(value), 1),
            JsonEvent::Number(text) => match number::parse(&text, settings.may_round)? {
                Number::Unsigned(value) => (Token::Unsigned(value), 8),
                Number::Signed(value) => (Token::Signed(value), 8),
                Number::BigUnsigned(value) => (Token::BigUnsigned(value.into()), 64),
                Number::BigSigned(value) => (Token::BigSigned(value.into()), 64),
                Number::Float(value) => (Token::Float(value), 64),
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
                return Err(format!("more than {MAX_DEPTH} arrays and objects are nested"));
            }
            self.open.push((self.tokens.len(), 0));
        }
        self.tokens.push(token);
        self.min_bits += min_bits;
        if self.min_bits / 8 > settings.max_size as u64 {
            return Err("this record is too large for a block; \
                see --split-array, --max-block-mib and --bare"
                .into());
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
