//! Reads packed runs.

use serde::de::{self, DeserializeSeed, Visitor};

use super::integer::Hint;
use crate::shapes::heads::*;
use crate::wire::input::{Input, load, window};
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
}

impl Run {
    #[inline(always)]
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
        let run = Self { head, start, items_at: input.pos, count };
        input.take_bits(count, run.bits())?;
        Ok(run)
    }

    /// The `len` bytes that end at `end`, as a run of `u8`.
    pub(crate) fn of_bytes(start: usize, end: usize, len: usize) -> Self {
        Self { head: UNSIGNED_RUN, start, items_at: end - len, count: len }
    }

    #[inline(always)]
    pub(crate) fn bits(&self) -> usize {
        match self.head {
            BOOL_RUN => 1,
            F32_RUN => 32,
            F64_RUN => 64,
            head => 8 * (usize::from(head & 7) + 1),
        }
    }

    pub(crate) fn offset_of(&self, index: usize) -> usize {
        self.items_at + if self.head == BOOL_RUN { index / 8 } else { index * (self.bits() / 8) }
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
        let item = Item {
            data,
            head: self.head,
            items_at: self.items_at,
            index,
            is_readable,
            wrappers: 0,
        };
        seed.deserialize(item).map_err(|error| error.at(self.offset_of(index)))
    }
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(core::marker::PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.run.count - self.next)
    }
}

#[derive(Clone, Copy)]
struct Item<'a> {
    data: &'a [u8],
    head: u8,
    items_at: usize,
    index: usize,
    is_readable: bool,
    wrappers: u8,
}

impl Item<'_> {
    /// An integer's bytes at the top of a word, and how far they are from the bottom.
    #[inline(always)]
    fn raised(self) -> (u64, usize) {
        let width = usize::from(self.head & 7) + 1;
        let spare = 64 - 8 * width;
        (load(self.data, self.items_at + self.index * width) << spare, spare)
    }

    #[inline(always)]
    fn bytes<const N: usize>(self) -> [u8; N] {
        window(self.data, self.items_at + self.index * N).copied().unwrap_or([0; N])
    }

    #[inline(always)]
    fn boolean(self) -> bool {
        let [byte] = Self { index: self.index / 8, ..self }.bytes();
        byte >> (self.index % 8) & 1 == 1
    }

    #[inline]
    fn wrapped(self) -> Result<Self> {
        Ok(Self {
            wrappers: self.wrappers.checked_add(1).ok_or_else(limits::too_many_wrappers)?,
            ..self
        })
    }

    /// [`Hint::I64`] for a run of any width, without leaving the loop.
    #[inline(always)]
    fn visit_signed<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (word, spare) = self.raised();
        match self.head {
            SIGNED_RUN.. => visitor.visit_i64(word as i64 >> spare),
            UNSIGNED_RUN.. if (word >> spare) as i64 >= 0 => {
                visitor.visit_i64((word >> spare) as i64)
            }
            _ => self.visit_unhinted(visitor),
        }
    }

    fn visit_wide<'de, V: Visitor<'de>>(self, hint: Hint, visitor: V) -> Result<V::Value> {
        let (word, spare) = self.raised();
        match self.head {
            SIGNED_RUN.. => hint.visit((word as i64 >> spare).into(), visitor),
            UNSIGNED_RUN.. => hint.visit((word >> spare).into(), visitor),
            _ => self.visit_unhinted(visitor),
        }
    }

    #[inline(never)]
    fn visit_unhinted<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_any(self, visitor)
    }
}

/// Each hint tries the run that its own type makes at full width, where all sizes are constants.
macro_rules! hints {
    ($($method:ident: $head:expr => $visit:ident($type:ty);)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            if self.head == $head {
                visitor.$visit(<$type>::from_le_bytes(self.bytes()).into())
            } else if $head >= SIGNED_RUN {
                self.visit_signed(visitor)
            } else if $head >= UNSIGNED_RUN {
                self.deserialize_any(visitor)
            } else {
                self.visit_unhinted(visitor)
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Item<'_> {
    type Error = Error;

    #[inline(always)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.head {
            SIGNED_RUN.. => {
                let (word, spare) = self.raised();
                match word as i64 >> spare {
                    value @ ..0 => visitor.visit_i64(value),
                    value => visitor.visit_u64(value as u64),
                }
            }
            UNSIGNED_RUN.. => {
                let (word, spare) = self.raised();
                visitor.visit_u64(word >> spare)
            }
            F64_RUN => visitor.visit_f64(f64::from_le_bytes(self.bytes())),
            F32_RUN => visitor.visit_f32(f32::from_le_bytes(self.bytes())),
            _ => visitor.visit_bool(self.boolean()),
        }
    }

    hints! {
        deserialize_u8: UNSIGNED_RUN => visit_u64(u8);
        deserialize_u16: UNSIGNED_RUN + 1 => visit_u64(u16);
        deserialize_u32: UNSIGNED_RUN + 3 => visit_u64(u32);
        deserialize_u64: UNSIGNED_RUN + 7 => visit_u64(u64);
        deserialize_i8: SIGNED_RUN => visit_i64(i8);
        deserialize_i16: SIGNED_RUN + 1 => visit_i64(i16);
        deserialize_i32: SIGNED_RUN + 3 => visit_i64(i32);
        deserialize_i64: SIGNED_RUN + 7 => visit_i64(i64);
        deserialize_f32: F32_RUN => visit_f32(f32);
        deserialize_f64: F64_RUN => visit_f64(f64);
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_wide(Hint::U128, visitor)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit_wide(Hint::I128, visitor)
    }

    #[inline(always)]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.head == BOOL_RUN {
            visitor.visit_bool(self.boolean())
        } else {
            self.visit_unhinted(visitor)
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self.wrapped()?)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.wrapped()?)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_readable
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct enum
        identifier ignored_any
    }
}
