//! Reads packed runs.

use serde_core::de::{self, DeserializeSeed, Visitor};

use super::forward::unwrap_to_self;
use super::integer::Hint;
use super::lookalikes::{visit_as_f32, visit_as_name};
use crate::self_describing::heads::*;
use crate::wire::input::{Input, load};
use crate::wire::limits::{self, Budget};
use crate::{Error, Result};

/// Where a run's items are. Their bytes are known to be in the message.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub(crate) head: u8,
    /// Where the run starts, count and head included.
    pub(crate) start: usize,
    pub(crate) items_at: usize,
    pub(crate) count: usize,
    /// The width of an item.
    pub(crate) bits: usize,
}

impl Run {
    #[inline]
    pub(crate) fn is_next(input: &Input<'_>) -> bool {
        matches!(input.peek(), Some(COUNTED..))
    }

    /// Passes over a run among the last `left` items of a list.
    #[inline(always)]
    pub(crate) fn read(input: &mut Input<'_>, left: usize) -> Result<Self> {
        let start = input.pos;
        let (mut head, mut count) = (input.byte()?, left);
        if head == COUNTED {
            (count, head) = (input.varint()?, input.byte()?);
            if head <= COUNTED || !(1..=left).contains(&count) {
                return Err(Error::malformed("a run's count or type does not fit its list", start));
            }
        }
        let bits = match head {
            BOOL_RUN => 1,
            F32_RUN => 32,
            F64_RUN => 64,
            _ => integer_bits(head),
        };
        let run = Self { head, start, items_at: input.pos, count, bits };
        input.take_bits(count, bits)?;
        Ok(run)
    }

    /// The `len` bytes that end at `end`, as a run of `u8`.
    pub(crate) fn of_bytes(start: usize, end: usize, len: usize) -> Self {
        Self { head: UNSIGNED_RUN, start, items_at: end - len, count: len, bits: 8 }
    }

    pub(crate) fn offset_of(&self, index: usize) -> usize {
        self.items_at + if self.head == BOOL_RUN { index / 8 } else { index * (self.bits / 8) }
    }

    /// Reads item `index` with `seed`.
    #[inline(always)]
    pub(crate) fn item<'de, S: DeserializeSeed<'de>>(
        &self,
        data: &[u8],
        index: usize,
        is_readable: bool,
        seed: S,
    ) -> Result<S::Value> {
        let bit = index as u64 * self.bits as u64;
        let word = load(&data[self.items_at..], (bit / 8) as usize) >> (bit % 8);
        let item = Item { word, head: self.head, is_readable, wrappers: 0 };
        seed.deserialize(item).map_err(|error| error.at(self.offset_of(index)))
    }
}

#[inline]
fn integer_bits(head: u8) -> usize {
    8 * (usize::from(head & 7) + 1)
}

/// A list that is one run. This is the loop that vectors of numbers go through.
pub(super) struct WholeRun<'a> {
    pub(super) data: &'a [u8],
    pub(super) run: Run,
    pub(super) next: usize,
    pub(super) budget: Budget,
    pub(super) is_over_budget: bool,
    pub(super) is_readable: bool,
}

impl<'de> de::SeqAccess<'de> for WholeRun<'_> {
    type Error = Error;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let index = self.next;
        if index == self.run.count {
            return Ok(None);
        }
        self.next += 1;
        self.budget.spend(size_of::<S::Value>()).inspect_err(|_| self.is_over_budget = true)?;
        self.run
            .item(self.data, index, self.is_readable, seed)
            .map(Some)
            .map_err(|error| error.in_item(index))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.run.count - self.next)
    }
}

/// One item. It is small and its hints are short, so that reading it is inlined into any loop.
#[derive(Clone, Copy)]
struct Item {
    /// The item is in the low bits, and its neighbours above it.
    word: u64,
    head: u8,
    is_readable: bool,
    wrappers: u8,
}

impl Item {
    #[inline]
    fn unsigned(self) -> u64 {
        self.word & u64::MAX >> (64 - integer_bits(self.head))
    }

    #[inline]
    fn signed(self) -> i64 {
        let spare = 64 - integer_bits(self.head);
        (self.word << spare).cast_signed() >> spare
    }

    /// Visits an item that is not stored as its type would store it. The item goes in registers.
    #[inline(always)]
    fn visit_rarely<'de, V: Visitor<'de>>(
        self,
        hint: Option<Hint>,
        visitor: V,
    ) -> Result<V::Value> {
        #[cold]
        #[inline(never)]
        fn visit<'de, V: Visitor<'de>>(
            word: u64,
            head: u8,
            hint: Option<Hint>,
            visitor: V,
        ) -> Result<V::Value> {
            let item = Item { word, head, is_readable: true, wrappers: 0 };
            match (head, hint) {
                (SIGNED_RUN.., Some(hint)) => hint.visit(item.signed().into(), visitor),
                (UNSIGNED_RUN.., Some(hint)) => hint.visit(item.unsigned().into(), visitor),
                _ => de::Deserializer::deserialize_any(item, visitor),
            }
        }
        visit(self.word, self.head, hint, visitor)
    }
}

macro_rules! hints {
    ($($($method:ident)* => |$item:ident, $visitor:ident| $body:expr;)*) => {$($(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value> {
            let $item = self;
            $body
        }
    )*)*};
}

impl<'de> de::Deserializer<'de> for Item {
    type Error = Error;

    hints! {
        deserialize_any => |item, visitor| match item.head {
            SIGNED_RUN.. if item.signed() < 0 => visitor.visit_i64(item.signed()),
            UNSIGNED_RUN.. => visitor.visit_u64(item.unsigned()),
            F64_RUN => visitor.visit_f64(f64::from_bits(item.word)),
            F32_RUN => visitor.visit_f32(f32::from_bits(item.word as u32)),
            _ => visitor.visit_bool(item.word & 1 == 1),
        };
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => |item, visitor| match item.head & !7 {
            UNSIGNED_RUN => visitor.visit_u64(item.unsigned()),
            _ => item.visit_rarely(Some(Hint::U64), visitor),
        };
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => |item, visitor| match item.head {
            SIGNED_RUN.. => visitor.visit_i64(item.signed()),
            UNSIGNED_RUN.. if item.unsigned() >> 63 == 0 => visitor.visit_i64(item.unsigned().cast_signed()),
            _ => item.visit_rarely(Some(Hint::I64), visitor),
        };
        deserialize_u128 => |item, visitor| item.visit_rarely(Some(Hint::U128), visitor);
        deserialize_i128 => |item, visitor| item.visit_rarely(Some(Hint::I128), visitor);
        deserialize_f32 => |item, visitor| match item.head {
            F32_RUN => visitor.visit_f32(f32::from_bits(item.word as u32)),
            F64_RUN => visit_as_f32(f64::from_bits(item.word), visitor),
            _ => item.visit_rarely(None, visitor),
        };
        deserialize_f64 => |item, visitor| match item.head {
            F64_RUN => visitor.visit_f64(f64::from_bits(item.word)),
            _ => item.visit_rarely(None, visitor),
        };
        deserialize_identifier => |item, visitor| match item.head {
            SIGNED_RUN.. if item.signed() < 0 => item.visit_rarely(None, visitor),
            UNSIGNED_RUN.. => visit_as_name(item.unsigned(), visitor),
            _ => item.visit_rarely(None, visitor),
        };
        deserialize_bool => |item, visitor| match item.head {
            BOOL_RUN => visitor.visit_bool(item.word & 1 == 1),
            _ => item.visit_rarely(None, visitor),
        };
    }

    unwrap_to_self!();

    serde_core::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct enum
        ignored_any
    }
}
