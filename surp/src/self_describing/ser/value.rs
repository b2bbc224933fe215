//! Maps serde's data model onto heads.

use alloc::vec::Vec;
use core::fmt::{self, Display, Write};

use serde_core::ser::{self, Serialize};

use super::encoder::{Encoder, display_failed};
use super::list::List;
use super::map::Map;
use super::record::{Record, Variant};
use super::{scalar, vector};
use crate::self_describing::heads;
use crate::wire::varint;
use crate::{Error, Result};

macro_rules! scalars {
    ($out:ident; $($method:ident($($value:ident: $type:ty)?) => $write:expr;)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $($value: $type)?) -> Result<()> {
            let $out = &mut self.out;
            $write;
            Ok(())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = List<'a>;
    type SerializeTuple = List<'a>;
    type SerializeTupleStruct = List<'a>;
    type SerializeTupleVariant = Variant<List<'a>>;
    type SerializeMap = Map<'a>;
    type SerializeStruct = Record<'a>;
    type SerializeStructVariant = Variant<Record<'a>>;

    scalars! { out;
        serialize_bool(value: bool) => scalar::boolean(out, value);
        serialize_u8(value: u8) => scalar::unsigned(out, value.into());
        serialize_u16(value: u16) => scalar::unsigned(out, value.into());
        serialize_u32(value: u32) => scalar::unsigned(out, value.into());
        serialize_u64(value: u64) => scalar::unsigned(out, value);
        serialize_u128(value: u128) => scalar::integer_128(out, value, false);
        serialize_i8(value: i8) => scalar::signed(out, value.into());
        serialize_i16(value: i16) => scalar::signed(out, value.into());
        serialize_i32(value: i32) => scalar::signed(out, value.into());
        serialize_i64(value: i64) => scalar::signed(out, value);
        serialize_i128(value: i128) => scalar::integer_128(out, (value ^ value >> 127) as u128, value < 0);
        serialize_f32(value: f32) => scalar::float_32(out, value.to_bits());
        serialize_f64(value: f64) => scalar::float_64(out, value.to_bits());
        serialize_bytes(value: &[u8]) => scalar::with_length(out, heads::BYTES, value);
        serialize_none() => out.push(heads::NULL);
        serialize_unit() => out.push(heads::NULL);
        serialize_unit_struct(_name: &'static str) => out.push(heads::NULL);
    }

    #[inline]
    fn serialize_char(self, value: char) -> Result<()> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<()> {
        scalar::string(&mut self.out, value.as_bytes());
        self.note_string(value.len());
        Ok(())
    }

    /// Formats straight into the message, where serde's default would allocate a `String`.
    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<()> {
        let head_at = self.out.len();
        self.out.push(heads::STRING);
        if write!(Appender(&mut self.out), "{value}").is_err() {
            return Err(self.fail(display_failed()));
        }
        let len = self.out.len() - head_at - 1;
        let head = scalar::numbered_prefix(heads::STRINGS, len, 1);
        varint::replace(&mut self.out, head_at, 1, &head);
        self.note_string(len);
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        let start = self.out.len();
        self.serialize_newtype_struct("", value)?;
        // Only a null, behind any number of `Some` heads, could be mistaken for `None`.
        if let [heads::NULL | heads::SOME, ..] = self.out[start..] {
            self.out.insert(self.out.len() - 1, heads::SOME);
        }
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<()> {
        self.nesting.enter_wrapper().map_err(|error| self.fail(error))?;
        let result = value.serialize(&mut *self);
        self.nesting.leave_wrapper();
        result.map_err(|error| self.fail(error))
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
    ) -> Result<()> {
        let node = self.keys.variant(name, index, variant);
        scalar::numbered(&mut self.out, heads::TEXTS, self.keys.text(node));
        Ok(())
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        let outer_place = self.enter_variant(name, index, variant)?;
        value.serialize(&mut *self).map_err(|error| self.fail(error.in_field(variant)))?;
        self.leave_variant(outer_place);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_seq(self, len: Option<usize>) -> Result<List<'a>> {
        List::begin(self, len)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<()> {
        match vector::primitives(&items) {
            Some((kind, bytes)) => self.write_primitives(kind, bytes),
            None => List::collect(self, items),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple(self, len: usize) -> Result<List<'a>> {
        List::begin(self, Some(len))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<List<'a>> {
        List::begin(self, Some(len))
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Variant<List<'a>>> {
        let outer_place = self.enter_variant(name, index, variant)?;
        Ok(Variant { payload: List::begin(self, Some(len))?, name: variant, outer_place })
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Map<'a>> {
        Map::begin(self, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Record<'a>> {
        Record::begin(self)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Variant<Record<'a>>> {
        let outer_place = self.enter_variant(name, index, variant)?;
        Ok(Variant { payload: Record::begin(self)?, name: variant, outer_place })
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_readable()
    }
}

struct Appender<'a>(&'a mut Vec<u8>);

impl Write for Appender<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}
