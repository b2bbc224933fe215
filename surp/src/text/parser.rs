//! Reads values from text, and finds the place that a path leads to.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::cursor::{Cursor, is_name, mistake, word_at};
use super::numbers::check_suffix;
use super::printer::segment_of;
use super::strings::BASE64_PREFIX;
use crate::error::segment::Segment;
use crate::wire::limits::{Budget, Nesting};
use crate::{Error, ErrorKind, Options, Result, Value};

const SOME: &str = "Some(";

/// Each method starts at a token, and leaves the cursor at the next.
pub(super) struct Parser<'a> {
    cursor: Cursor<'a>,
    nesting: Nesting,
    budget: Budget,
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn new(text: &'a str, pos: usize, options: &Options) -> Self {
        let (nesting, budget) = (Nesting::new(options), Budget::new(options, text.len()));
        Self { cursor: Cursor { text, pos }, nesting, budget }
    }

    #[inline]
    pub(super) fn position(&self) -> usize {
        self.cursor.pos
    }

    /// The next document, unless the text has ended.
    #[inline]
    pub(super) fn document(&mut self) -> Result<Option<Value>> {
        self.cursor.skip_space()?;
        if self.cursor.peek().is_none() {
            return Ok(None);
        }
        let value = self.value()?;
        self.separator(&value, ";").map(|_| Some(value))
    }

    #[inline]
    pub(super) fn only_document(&mut self) -> Result<Value> {
        let value = self.document()?.ok_or_else(|| self.cursor.expected("a value"))?;
        self.cursor.peek().map_or(Ok(value), |_| Err(self.cursor.expected("the end of the text")))
    }

    #[inline]
    fn value(&mut self) -> Result<Value> {
        let start = self.cursor.pos;
        let value = match self.cursor.peek() {
            Some(b'[') => self.list(),
            Some(b'{') => self.map(),
            Some(b'S') if self.cursor.eat(SOME) => self.some(),
            _ => self.scalar(),
        };
        value.and_then(|value| self.end_value(value, start)).map_err(|error| error.at(start))
    }

    #[inline]
    fn end_value(&mut self, value: Value, start: usize) -> Result<Value> {
        let owned = match &value {
            Value::String(text) => text.len(),
            Value::Bytes(bytes) => bytes.len(),
            _ => 0,
        };
        self.budget.spend(size_of::<Value>() + owned)?;
        // A number has read its own suffix, and takes no second one.
        if !matches!(value, Value::Int(_) | Value::BigUint(_) | Value::F32(_) | Value::F64(_)) {
            check_suffix(&value, self.cursor.suffix()?).map_err(|error| error.at(start))?;
        }
        Ok(value)
    }

    #[inline]
    fn scalar(&mut self) -> Result<Value> {
        let cursor = &mut self.cursor;
        if cursor.eat("\"") {
            return cursor.string().map(Value::String);
        } else if let Some(b'0'..=b'9' | b'-' | b'+') = cursor.peek() {
            return cursor.number();
        } else if cursor.eat(BASE64_PREFIX) {
            return cursor.base64().map(Value::Bytes);
        } else if cursor.eat("b\"") {
            return cursor.byte_string().map(Value::Bytes);
        }
        let word = word_at(cursor.rest());
        let value = match word {
            "null" => Value::Null,
            "true" | "false" => Value::Bool(word == "true"),
            "inf" | "NaN" => return cursor.number(),
            "None" => return Err(cursor.expected("a value, such as `null`")),
            "Infinity" => return Err(cursor.expected("a value, such as `inf`")),
            "" if cursor.rest().starts_with("```") => {
                return Err(mistake("expected a value, found a Markdown fence", cursor.pos));
            }
            _ if is_name(word)
                || matches!(cursor.rest().chars().next(), Some('\'' | '“' | '”')) =>
            {
                return Err(cursor.expected("a value, such as a string in `\"`"));
            }
            _ => return Err(cursor.expected("a value")),
        };
        cursor.pos += word.len();
        Ok(value)
    }

    #[inline]
    fn some(&mut self) -> Result<Value> {
        self.nesting.enter_wrapper()?;
        self.cursor.skip_space()?;
        let inner = self.value()?;
        self.nesting.leave_wrapper();
        let is_closed = self.cursor.eat(")");
        is_closed.then(|| Value::Some(Box::new(inner))).ok_or_else(|| self.cursor.expected("`)`"))
    }

    #[inline]
    fn list(&mut self) -> Result<Value> {
        let (start, mut items) = (self.open()?, Vec::new());
        while !self.close("]", start)? {
            let item = self.value()?;
            self.end_item(&item, "]", "`,` or `]`")?;
            push(&mut items, item)?;
        }
        Ok(Value::List(items.into()))
    }

    #[inline]
    fn map(&mut self) -> Result<Value> {
        let (start, mut entries) = (self.open()?, Vec::new());
        while !self.close("}", start)? {
            let entry = (self.key()?, self.value()?);
            self.end_item(&entry.1, "}", "`;` or `}`")?;
            push(&mut entries, entry)?;
        }
        Ok(Value::Map(entries.into()))
    }

    /// Reads a key and its colon.
    #[inline]
    fn key(&mut self) -> Result<Value> {
        let (start, rest) = (self.cursor.pos, self.cursor.rest());
        let word = word_at(rest);
        let key = if is_name(word)
            && ![SOME, BASE64_PREFIX, "b\""].iter().any(|it| rest.starts_with(it))
        {
            self.cursor.pos += word.len();
            self.end_value(word.into(), start)?
        } else if rest.starts_with([';', ',', ':', ']', ')']) {
            return Err(self.cursor.expected("a key or `}`"));
        } else {
            self.value()?
        };
        if !self.cursor.eat(":") {
            return Err(self.cursor.expected("`:` after the key"));
        }
        self.cursor.skip_space().map(|()| key)
    }

    /// Moves into a list or a map, and says where it started.
    #[inline]
    fn open(&mut self) -> Result<usize> {
        let start = self.cursor.pos;
        self.nesting.enter()?;
        self.cursor.pos += 1;
        self.cursor.skip_space().map(|()| start)
    }

    /// Moves out of the list or map that began at `start`, if it ends here.
    #[inline]
    fn close(&mut self, bracket: &str, start: usize) -> Result<bool> {
        if self.cursor.peek().is_none() {
            let message =
                format_args!("expected `{bracket}` to close this, found the end of the text");
            return Err(mistake(message, start));
        }
        let is_closed = self.cursor.eat(bracket);
        if is_closed {
            self.nesting.leave();
        }
        Ok(is_closed)
    }

    #[inline]
    fn end_item(&mut self, item: &Value, bracket: &str, expected: &str) -> Result<()> {
        let is_ended = self.separator(item, ",")? || self.cursor.peek().is_none();
        if is_ended || self.cursor.rest().starts_with(bracket) {
            return Ok(());
        }
        Err(self.cursor.expected(expected))
    }

    /// Moves past a `;` or the `other` separator, if one follows. Bytes may end in a `;` of their
    /// own before that.
    #[inline]
    fn separator(&mut self, after: &Value, other: &str) -> Result<bool> {
        let ends_bytes = matches!(after, Value::Bytes(_)) && self.cursor.eat(";");
        self.cursor.skip_space()?;
        let is_there = self.cursor.eat(";") || self.cursor.eat(other);
        self.cursor.skip_space().map(|()| is_there || ends_bytes)
    }

    /// Where the path of `error` leads in the next document, as far as it can be followed.
    #[inline]
    pub(super) fn find(&mut self, error: &Error) -> usize {
        _ = self.cursor.skip_space();
        let (mut place, segments) = (self.cursor.pos, error.segments());
        for (index, segment) in segments.iter().enumerate() {
            let is_key = index + 1 == segments.len() && error.is_about_key();
            let earlier = usize::from(is_key && error.kind() == ErrorKind::DuplicateKey);
            let Ok(Some(start)) = self.step(segment, earlier) else { break };
            place = if is_key { start } else { self.cursor.pos };
        }
        place
    }

    /// Moves to the value at `segment`, past so many `earlier` ones with that key, and says where
    /// its key starts.
    #[inline]
    fn step(&mut self, segment: &Segment<'_>, mut earlier: usize) -> Result<Option<usize>> {
        while self.cursor.eat(SOME) {
            self.cursor.skip_space()?;
        }
        let is_map = match self.cursor.peek() {
            Some(bracket @ (b'[' | b'{')) => bracket == b'{',
            _ => return Ok(None),
        };
        self.open()?;
        // The closing bracket is an error, which ends the search.
        for index in 0usize.. {
            let start = self.cursor.pos;
            let key = if is_map { self.key()? } else { index.into() };
            if segment_of(&key) == *segment {
                let Some(fewer) = earlier.checked_sub(1) else { return Ok(Some(start)) };
                earlier = fewer;
            }
            let passed = self.value()?;
            self.separator(&passed, ",")?;
        }
        Ok(None)
    }
}

/// A tree is many times its text's size, so the system may well refuse it.
fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    items.try_reserve(1).map(|()| items.push(item)).map_err(Error::out_of_memory)
}
