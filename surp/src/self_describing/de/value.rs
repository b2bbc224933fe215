//! Maps heads onto serde's data model.
//!
//! Each hint has a short inlined path for the heads that its type writes, and leaves the rest to
//! a general path that is not inlined.

use core::hint::select_unpredictable;

use serde_core::de::value::BorrowedStrDeserializer;
use serde_core::de::{Deserializer, Expected, Visitor};

use super::by_ref::ByRef;
use super::decoder::{Decoder, MapHead, Token};
use super::integer::Hint;
use super::lookalikes::{visit_as_f32, visit_as_name};
use super::map::Entries;
use super::positional::Fields;
use super::run::Run;
use crate::self_describing::heads::{self, LISTS, RECORDS, STRINGS, TEXTS};
use crate::wire::input::{Input, window};
use crate::{Error, Result};

impl<'de> Decoder<'de> {
    /// The next integer's magnitude and whether it is negative, if it is in the 64-bit form that
    /// `SIGNED` allows. No branch depends on its width or sign.
    #[inline(always)]
    fn quick_integer<const SIGNED: bool>(&mut self) -> Option<(u64, bool)> {
        const MASKS: [u64; 8] = {
            let (mut masks, mut index) = ([0; 8], 0);
            while index < 8 {
                masks[index] = u64::MAX >> (56 - 8 * index);
                index += 1;
            }
            masks
        };
        let [head, word @ ..] = *window::<9>(self.input.data, self.input.pos)?;
        let is_small = head < heads::SMALL_LIMIT;
        let extra = usize::from(head & 7);
        let magnitude =
            select_unpredictable(is_small, head.into(), u64::from_le_bytes(word) & MASKS[extra]);
        let family = select_unpredictable(is_small, 0, head.wrapping_sub(heads::UNSIGNED));
        if family >= if SIGNED { 16 } else { 8 } || (SIGNED && magnitude >> 63 != 0) {
            return None;
        }
        self.input.pos += select_unpredictable(is_small, 1, 2 + extra);
        Some((magnitude, family >= 8))
    }

    #[inline]
    pub(super) fn quick_unsigned(&mut self) -> Option<u64> {
        Some(self.quick_integer::<false>()?.0)
    }

    #[inline]
    pub(super) fn quick_signed(&mut self) -> Option<i64> {
        let (magnitude, negative) = self.quick_integer::<true>()?;
        Some(magnitude as i64 ^ -i64::from(negative))
    }

    #[inline]
    pub(super) fn quick_bool(&mut self) -> Option<bool> {
        let head = self.input.peek().filter(|head| matches!(*head, heads::FALSE | heads::TRUE))?;
        self.input.pos += 1;
        Some(head == heads::TRUE)
    }

    /// The `N` bytes after the next head, if it is `head`.
    #[inline]
    pub(super) fn quick_payload<const N: usize>(&mut self, head: u8) -> Option<[u8; N]> {
        let Input { data, pos } = self.input;
        let (&found, payload) = data.get(pos..pos.wrapping_add(1 + N))?.split_first()?;
        let payload = payload.first_chunk().filter(|_| found == head)?;
        self.input.pos += 1 + N;
        Some(*payload)
    }

    /// The number in the next head, if it is an inline head of `family`.
    #[inline]
    pub(super) fn peek_number(&self, family: heads::Family) -> Option<usize> {
        family.inline_number(self.input.peek()?)
    }

    #[inline]
    fn quick_record(&mut self) -> Option<MapHead> {
        let shape = *self.table.shapes.get(self.peek_number(RECORDS)?)?;
        self.input.pos += 1;
        Some(MapHead { shape, has_pairs: false })
    }

    /// Enters a map, or else gives the count of a list that stands in its place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn enter_map(
        &mut self,
        expected: &dyn Expected,
    ) -> Result<Result<Entries<'_, 'de>, usize>> {
        let start = self.input.pos;
        let head = match self.quick_record() {
            Some(head) => head,
            None => match self.token()? {
                Token::Map(head) => head,
                Token::List(count) => return Ok(Err(count)),
                token => return Err(self.refuse(start, &token, expected)),
            },
        };
        Entries::begin(self, head).map(Ok)
    }

    /// Like `deserialize_any`, with the code that reads a token shared between all visitors.
    #[inline(never)]
    pub(super) fn visit_unhinted<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let token = self.token()?;
        self.visit_token(token, visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_token<V: Visitor<'de>>(&mut self, token: Token<'de>, visitor: V) -> Result<V::Value> {
        match token {
            Token::Null => visitor.visit_unit(),
            Token::Some => self.visit_some(visitor),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::U64(value) => visitor.visit_u64(value),
            Token::I64(value) => visitor.visit_i64(value),
            Token::U128(value) => visitor.visit_u128(value),
            Token::I128(value) => visitor.visit_i128(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Str(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::List(count) => self.visit_list(count, visitor),
            Token::Map(head) => self.visit_map(head, visitor),
        }
    }

    #[cold]
    #[inline(never)]
    fn visit_unexpected<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        self.visit_unhinted(visitor)
    }

    #[cold]
    #[inline(never)]
    fn visit_other_as_f32<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.quick_payload(heads::F64) {
            Some(bytes) => visit_as_f32(f64::from_le_bytes(bytes), visitor),
            None => self.visit_unhinted(visitor),
        }
    }

    #[inline]
    fn wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.or_poison(|this| this.nesting.enter_wrapper())?;
        let result = read(self);
        self.nesting.leave_wrapper();
        result
    }

    #[inline(never)]
    fn visit_some<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        self.wrapped(|this| this.read_with(|this| visitor.visit_some(this)))
    }

    /// As in JSON, a struct may also be read from a list of its fields.
    #[cold]
    pub(super) fn visit_struct_as_list<V: Visitor<'de>>(
        &mut self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_items(count, visitor)
    }

    /// Visits the byte string that was just read as a list of `u8`.
    #[cold]
    fn visit_bytes_as_list<V: Visitor<'de>>(
        &mut self,
        bytes: &[u8],
        start: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.visit_run(Run::of_bytes(start, self.input.pos, bytes.len()), visitor)
    }

    /// The bytes of a list of `count` items, if it is empty or one run of `u8`.
    fn list_as_bytes(&mut self, count: usize) -> Result<Option<&'de [u8]>> {
        if count == 0 {
            return Ok(Some(&[]));
        }
        let mut input = self.input;
        if !Run::is_next(&input) {
            return Ok(None);
        }
        let run = Run::read(&mut input, count)?;
        if run.head != heads::UNSIGNED_RUN || run.count != count {
            return Ok(None);
        }
        self.budget.spend(count)?;
        self.input = input;
        Ok(Some(&input.data[run.items_at..input.pos]))
    }
}

/// Each row has hints, how to read what they expect, how to visit that, and the path for all else.
macro_rules! scalars {
    ($this:ident, $visitor:ident; $($($method:ident)* => $quick:expr, $visit:ident, $general:expr;)*) => {$($(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method<V: Visitor<'de>>($this, $visitor: V) -> Result<V::Value> {
            match $quick {
                Some(value) => $visitor.$visit(value),
                None => $general,
            }
        }
    )*)*};
}

macro_rules! same_as {
    ($($method:ident($($type:ty),*) => $target:ident;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.inlined_token() {
            Ok(token) => self.visit_token(token, visitor),
            Err(error) => Err(self.poison(error)),
        }
    }

    scalars! { self, visitor;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 =>
            self.quick_unsigned(), visit_u64, self.visit_integer(Hint::U64, visitor);
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 =>
            self.quick_signed(), visit_i64, self.visit_integer(Hint::I64, visitor);
        deserialize_bool => self.quick_bool(), visit_bool, self.visit_unexpected(visitor);
        deserialize_f32 =>
            self.quick_payload(heads::F32).map(f32::from_le_bytes), visit_f32, self.visit_other_as_f32(visitor);
        deserialize_f64 =>
            self.quick_payload(heads::F64).map(f64::from_le_bytes), visit_f64, self.visit_unexpected(visitor);
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_integer(Hint::U128, visitor)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_integer(Hint::I128, visitor)
    }

    same_as! {
        deserialize_unit() => visit_unhinted;
        deserialize_unit_struct(&'static str) => visit_unhinted;
        deserialize_char() => deserialize_str;
        deserialize_string() => deserialize_str;
        deserialize_byte_buf() => deserialize_bytes;
        deserialize_tuple(usize) => deserialize_seq;
        deserialize_tuple_struct(&'static str, usize) => deserialize_seq;
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(len) = self.peek_number(STRINGS) else {
            return self.visit_unhinted(visitor);
        };
        self.input.pos += 1;
        match self.text(len) {
            Ok(text) => visitor.visit_borrowed_str(text),
            Err(error) => Err(self.poison(error)),
        }
    }

    /// This reads the tag of an internally tagged enum.
    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let start = self.input.pos;
        if let Some(
            ..heads::SMALL_LIMIT | heads::UNSIGNED..=heads::UNSIGNED_LAST | heads::UNSIGNED_128,
        ) = self.input.peek()
            && let Token::U64(number) = self.token()?
        {
            return visit_as_name(number, visitor);
        }
        self.input.pos = start;
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let start = self.input.pos;
        match self.token()? {
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Str(text) => visitor.visit_borrowed_str(text),
            Token::List(count) => match self.or_poison(|this| this.list_as_bytes(count))? {
                Some(bytes) => visitor.visit_borrowed_bytes(bytes),
                None => self.visit_items(count, visitor),
            },
            _ => {
                self.input.pos = start;
                self.visit_unhinted(visitor)
            }
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input.peek() {
            Some(heads::NULL) => {
                self.input.pos += 1;
                visitor.visit_none()
            }
            head => {
                self.input.pos += usize::from(head == Some(heads::SOME));
                self.wrapped(|this| this.read_with(|this| visitor.visit_some(this)))
            }
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == heads::JSON_RAW_VALUE {
            return self.deserialize_map(visitor);
        }
        self.wrapped(|this| visitor.visit_newtype_struct(this))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some(vector) = self.whole_vector::<V>() {
            return Ok(vector);
        }
        let start = self.input.pos;
        let count = if let Some(count) = self.peek_number(LISTS) {
            self.input.pos += 1;
            count
        } else {
            match self.token()? {
                Token::List(count) => count,
                Token::Bytes(bytes) => return self.visit_bytes_as_list(bytes, start, visitor),
                token => return Err(self.refuse(start, &token, &visitor)),
            }
        };
        self.visit_list(count, visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut entries = match self.enter_map(&visitor)? {
            Ok(entries) => entries,
            Err(count) => return self.visit_struct_as_list(count, visitor),
        };
        let result = visitor.visit_map(ByRef(&mut entries));
        entries.finish(result)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if size_of::<V>() == 0
            && let Some(number) = self.enter_known(fields, typeid::of::<V>())
        {
            return visitor.visit_seq(Fields { decoder: self, number, left: fields.len() });
        }
        self.visit_struct_by_name(fields, visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let start = self.input.pos;
        let token = if let Some(&name) =
            self.peek_number(TEXTS).and_then(|number| self.table.texts.get(number))
        {
            self.input.pos += 1;
            self.or_poison(|this| this.budget.spend(name.len()))?;
            Token::Str(name)
        } else if let Some(head) = self.quick_record() {
            Token::Map(head)
        } else {
            self.token()?
        };
        match token {
            Token::Str(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Token::Map(head) => {
                let mut entry = Entries::begin(self, head)?;
                let result = visitor.visit_enum(&mut entry);
                entry.finish(result)
            }
            token => Err(self.refuse(start, &token, &visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.skip_or_poison(1)?;
        visitor.visit_unit()
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_readable
    }
}
