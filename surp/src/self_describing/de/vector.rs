//! Reads a `Vec` of numbers or booleans whole, where serde would ask for each item.
//!
//! This path takes only what is sound and within the limits. It leaves all else, untouched, to the
//! general one, which so gives every error.

use alloc::vec::Vec;
use core::any::TypeId;

use bytemuck::Pod;
use serde_core::de::{self, Deserialize, Visitor};

use super::decoder::Decoder;
use super::run::Run;
use crate::self_describing::heads::*;
use crate::wire::input::load;
use crate::wire::raw;

impl<'de> Decoder<'de> {
    /// What `V` would make of the next value, if it is serde's own visitor for such a `Vec`.
    #[inline]
    pub(super) fn whole_vector<V: Visitor<'de>>(&mut self) -> Option<V::Value> {
        macro_rules! try_each {
            ($($type:ty)*) => {$(
                if typeid::of::<V::Value>() == TypeId::of::<Vec<$type>>() {
                    let is_serdes = Some(typeid::of::<V>()) == visitor_of::<Vec<$type>>();
                    return if is_serdes { raw::cast_vec(<$type>::vector(self)?) } else { None };
                }
            )*};
        }
        if const { size_of::<V>() == 0 && size_of::<V::Value>() == size_of::<Vec<u8>>() } {
            try_each!(bool f32 f64 u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
        }
        None
    }

    #[inline]
    fn vector_or_rewind<T: Item>(&mut self) -> Option<Vec<T>> {
        let (pos, budget) = (self.input.pos, self.budget);
        let items = self.vector();
        if items.is_none() {
            (self.input.pos, self.budget) = (pos, budget);
        }
        items
    }

    #[inline]
    fn vector<T: Item>(&mut self) -> Option<Vec<T>> {
        let head = self.input.byte().ok()?;
        let count = match LISTS.inline_number(head) {
            Some(count) => count,
            None if matches!(head, LONG_LIST | BYTES) => self.input.varint().ok()?,
            None => return None,
        };
        self.budget.spend_on::<T>(count).ok()?;
        if head == BYTES {
            self.budget.spend(count).ok()?;
            return T::from_run(UNSIGNED_RUN, self.input.take(count).ok()?, count);
        }
        self.nesting.enter().ok()?;
        self.nesting.leave();
        if count == 0 {
            return Some(Vec::new());
        }
        if let Some(BOOL_RUN..) = self.input.peek() {
            let run = Run::read(&mut self.input, count).ok()?;
            return T::from_run(run.head, &self.input.data[run.items_at..self.input.pos], count);
        }
        let mut items = Vec::with_capacity(self.size_hint(count)?);
        for _ in 0..count {
            items.push(T::headed(self)?);
        }
        Some(items)
    }
}

trait Item: Sized {
    /// Reads the next list. It is not generic, so it is compiled once for all users' types.
    fn vector(decoder: &mut Decoder<'_>) -> Option<Vec<Self>>;
    /// Reads an item that has a head of its own.
    fn headed(decoder: &mut Decoder<'_>) -> Option<Self>;
    /// The `count` items in the `bytes` of a run that has `head`.
    fn from_run(head: u8, bytes: &[u8], count: usize) -> Option<Vec<Self>>;
}

macro_rules! items {
    ($($($type:ty)* => |$decoder:ident| $headed:expr, |$head:ident, $bytes:ident, $count:pat_param| $run:expr;)*) => {$($(
        impl Item for $type {
            #[inline(never)]
            fn vector(decoder: &mut Decoder<'_>) -> Option<Vec<Self>> {
                decoder.vector_or_rewind()
            }

            #[inline]
            fn headed($decoder: &mut Decoder<'_>) -> Option<Self> {
                $headed
            }

            #[inline]
            fn from_run($head: u8, $bytes: &[u8], $count: usize) -> Option<Vec<Self>> {
                $run
            }
        }
    )*)*};
}

items! {
    bool => |decoder| decoder.quick_bool(),
        |head, bytes, count| (head == BOOL_RUN).then(|| booleans(bytes, count));
    f32 => |decoder| decoder.quick_payload(F32).map(f32::from_le_bytes),
        |head, bytes, _| (head == F32_RUN).then(|| copied(bytes));
    f64 => |decoder| decoder.quick_payload(F64).map(f64::from_le_bytes),
        |head, bytes, _| (head == F64_RUN).then(|| copied(bytes));
    u8 u16 u32 u64 usize => |decoder| fitted(decoder.quick_unsigned()?),
        |head, bytes, count| integers(head, bytes, count, false, |word| word as Self);
    i8 i16 i32 i64 isize => |decoder| fitted(decoder.quick_signed()?),
        |head, bytes, count| integers(head, bytes, count, true, |word| word as Self);
}

fn fitted<T>(integer: impl TryInto<T>) -> Option<T> {
    integer.try_into().ok()
}

#[inline]
fn copied<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let mut items = Vec::with_capacity(bytes.len() / size_of::<T>());
    raw::appending(&mut items, bytes.len() / size_of::<T>(), |out| out.extend_numbers(bytes));
    items
}

#[inline]
fn booleans(bytes: &[u8], count: usize) -> Vec<bool> {
    static SPREAD: [[bool; 8]; 256] = {
        let (mut table, mut bit) = ([[false; 8]; 256], 0);
        while bit < 8 * 256 {
            table[bit / 8][bit % 8] = (bit / 8) >> (bit % 8) & 1 == 1;
            bit += 1;
        }
        table
    };
    let mut eights = Vec::with_capacity(bytes.len());
    raw::extend_mapped(&mut eights, bytes, |&byte| SPREAD[usize::from(byte)]);
    let mut items = eights.into_flattened();
    items.truncate(count);
    items
}

#[inline]
fn integers<T: Pod>(
    head: u8,
    bytes: &[u8],
    count: usize,
    is_signed: bool,
    cut: impl Fn(u64) -> T,
) -> Option<Vec<T>> {
    let (width, has_signs) = (usize::from(head & 7) + 1, head >= SIGNED_RUN);
    if head < UNSIGNED_RUN || width > size_of::<T>() || (has_signs && !is_signed) {
        return None;
    }
    if width == size_of::<T>() {
        return (has_signs == is_signed || !has_top_bit(bytes, width)).then(|| copied(bytes));
    }
    let mut items = Vec::with_capacity(count);
    let done = raw::resize_most(&mut items, bytes, (width, size_of::<T>()), has_signs);
    let spare = 64 - 8 * width;
    items.extend((done..count).map(|index| {
        let word = load(bytes, index * width) << spare;
        cut(if has_signs { (word.cast_signed() >> spare).cast_unsigned() } else { word >> spare })
    }));
    Some(items)
}

/// Whether any integer in `bytes` is too large to be signed. `width` is a power of two.
fn has_top_bit(bytes: &[u8], width: usize) -> bool {
    let (words, rest) = bytes.as_chunks();
    let all = raw::vectorised(
        #[inline(always)]
        || words.iter().fold(load(rest, 0), |all, &word| all | u64::from_le_bytes(word)),
    );
    all.to_le_bytes().iter().skip(width - 1).step_by(width).any(|&top| top >= 0x80)
}

/// The type of the visitor that `T` reads itself with. This folds to a constant.
#[inline]
fn visitor_of<'de, T: Deserialize<'de>>() -> Option<TypeId> {
    let mut visitor = None;
    _ = T::deserialize(Probe(&mut visitor));
    visitor
}

/// A deserializer that notes the type of its visitor, and gives it an empty list.
struct Probe<'a>(&'a mut Option<TypeId>);

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = de::value::Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        *self.0 = Some(typeid::of::<V>());
        visitor.visit_seq(de::value::SeqDeserializer::new(core::iter::empty::<()>()))
    }

    serde_core::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
