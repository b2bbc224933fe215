//! Reads map keys. As in JSON, a number and its text stand for each other there.

use alloc::string::ToString;

use serde_core::de::value::BorrowedStrDeserializer;
use serde_core::de::{DeserializeSeed, Deserializer, Visitor};

use super::decoder::{Decoder, Token};
use super::forward::{forward_to_decoder, unwrap_to_self};
use super::lookalikes::visit_as_name;
use crate::wire::limits;
use crate::{Error, Result};

/// A key that is a string.
#[derive(Clone, Copy)]
pub(super) struct TextKey<'de> {
    text: &'de str,
    is_readable: bool,
    wrappers: u8,
}

impl<'de> TextKey<'de> {
    #[inline]
    pub(super) fn new(text: &'de str, is_readable: bool) -> Self {
        Self { text, is_readable, wrappers: 0 }
    }
}

macro_rules! parse_text {
    ($($method:ident => $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.text.parse() {
                Ok(value) => visitor.$visit(value),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*};
}

/// Like `parse_text`. Parsing gives infinity for the digits of too large a number.
macro_rules! parse_float {
    ($($method:ident => $type:ty, $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.text.parse::<$type>() {
                Ok(value) if value.is_infinite() && self.text.bytes().any(|it| it.is_ascii_digit()) => {
                    Err(Error::out_of_range("the number in this key", stringify!($type)))
                }
                Ok(value) => visitor.$visit(value),
                Err(_) => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for TextKey<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.text)
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.text)
    }

    parse_float! { deserialize_f32 => f32, visit_f32, deserialize_f64 => f64, visit_f64, }

    parse_text! {
        deserialize_bool => visit_bool,
        deserialize_u8 => visit_u64, deserialize_u16 => visit_u64, deserialize_u32 => visit_u64,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128,
        deserialize_i8 => visit_i64, deserialize_i16 => visit_i64, deserialize_i32 => visit_i64,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
    }

    unwrap_to_self!();

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.text))
    }

    serde_core::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct ignored_any
    }
}

/// Reads the key of a pair if it is a string, and else stays in front of it.
#[inline(never)]
pub(super) fn text_key<'de>(decoder: &mut Decoder<'de>) -> Result<Option<&'de str>> {
    let start = decoder.input.pos;
    if let Token::Str(text) = decoder.token()? {
        return Ok(Some(text));
    }
    decoder.input.pos = start;
    Ok(None)
}

/// Reads a key that is not a string.
#[inline(never)]
pub(super) fn other_key<'de, S: DeserializeSeed<'de>>(
    decoder: &mut Decoder<'de>,
    seed: S,
) -> Result<S::Value> {
    decoder.read_with(|decoder| seed.deserialize(OtherKey(decoder)))
}

/// A key that is not a string.
struct OtherKey<'a, 'de>(&'a mut Decoder<'de>);

impl<'de> OtherKey<'_, 'de> {
    fn read<T>(self, read: impl FnOnce(&mut Decoder<'de>) -> Result<T>) -> Result<T> {
        read(self.0)
    }
}

impl<'de> Deserializer<'de> for OtherKey<'_, 'de> {
    forward_to_decoder!();

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let start = self.0.input.pos;
        let text = match self.0.token()? {
            Token::Bool(value) => value.to_string(),
            Token::U64(value) => value.to_string(),
            Token::I64(value) => value.to_string(),
            Token::U128(value) => value.to_string(),
            Token::I128(value) => value.to_string(),
            _ => {
                self.0.input.pos = start;
                return self.0.deserialize_str(visitor);
            }
        };
        visitor.visit_string(text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    /// Leaving out `visit_str` gives a derived struct's field matcher one caller, so that it is
    /// inlined into the loop over its fields.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let start = self.0.input.pos;
        match self.0.token()? {
            Token::Null => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::U64(value) => visit_as_name(value, visitor),
            Token::I64(value) => visitor.visit_i64(value),
            Token::U128(value) => visitor.visit_u128(value),
            Token::I128(value) => visitor.visit_i128(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            token => Err(self.0.refuse(start, &token, &visitor)),
        }
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_readable
    }
}
