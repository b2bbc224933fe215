//! Hands a derived struct its fields by position, which saves matching each key.
//!
//! A visitor must first read a shape by name, with success. That rules out aliases, which serde
//! lists among the fields although they have no position. Those fields must also fill the
//! struct. That leaves out skipped ones, whose defaults `visit_seq` makes in another order, and an
//! adjacently tagged enum, whose tag it reads in another way.
//!
//! Each thread remembers a few visitors that have passed, so that a lone record gains too.

use core::any::{TypeId, type_name};
use core::marker::PhantomData;

use serde_core::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::by_ref::ByRef;
use super::decoder::Decoder;
use super::remembered;
use super::table::Shape;
use crate::self_describing::fingerprint::Fingerprint;
use crate::self_describing::heads::RECORDS;
use crate::wire::rarely;
use crate::{Error, Result};

/// Which read of a shape by name has its keys compared, so that a small message pays nothing. The
/// count wraps, which gives another visitor a turn.
const COMPARED_READ: u8 = 8;

impl<'de> Decoder<'de> {
    /// Enters the next record and gives its shape's number, if `visitor` may read it by position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn enter_known(&mut self, names: &[&str], visitor: TypeId) -> Option<usize> {
        let number = usize::from(self.input.peek()?).wrapping_sub(RECORDS.first.into());
        let text_len = match self.table.visitors.get(number) {
            Some(&(id, text_len)) if id == visitor => text_len,
            _ => self.match_remembered(number, names, visitor)?,
        };
        // At a limit, the path by name gives the error.
        self.nesting.enter().ok()?;
        if self.budget.spend(text_len).is_err() {
            self.nesting.leave();
            return None;
        }
        self.input.pos += 1;
        Some(number)
    }

    /// The bytes of the keys of shape `number`, if those are `names` and `visitor` has passed before.
    #[inline(never)]
    fn match_remembered(
        &mut self,
        number: usize,
        names: &[&str],
        visitor: TypeId,
    ) -> Option<usize> {
        let reads = self.table.reads_by_name.as_flattened_mut().get_mut(number)?;
        let Shape { first, end, text_len } = *self.table.shapes.get(number)?;
        let keys = &self.table.keys[first..end];
        let is_same = |(key, name): (&&str, &&str)| Fingerprint::is_same(key, name);
        if keys.len() != names.len()
            || !remembered::has(visitor)
            || !keys.iter().zip(names).all(is_same)
        {
            return None;
        }
        *reads = reads.wrapping_add(1);
        if *reads == COMPARED_READ {
            self.allow_by_position(number, visitor);
        }
        Some(text_len)
    }

    #[inline]
    pub(super) fn visit_struct_by_name<V: Visitor<'de>>(
        &mut self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let number = self.peek_number(RECORDS);
        let mut entries = match self.enter_map(&visitor) {
            Ok(Ok(entries)) => entries,
            Ok(Err(count)) => return self.visit_struct_as_list(count, visitor),
            Err(error) => return Err(error),
        };
        let result = visitor.visit_map(ByRef(&mut entries));
        if size_of::<V>() == 0
            && size_of::<V::Value>().wrapping_sub(entries.bytes_read) < align_of::<V::Value>()
            && result.is_ok()
            && let Some(number) = number
        {
            let reads = &mut entries.decoder.table.reads_by_name.as_flattened_mut()[number];
            *reads = reads.wrapping_add(1);
            if *reads == COMPARED_READ || remembered::is_due() {
                entries.decoder.compare_fields(number, names, typeid::of::<V>(), type_name::<V>());
            }
        }
        entries.finish(result)
    }

    #[inline(never)]
    fn compare_fields(&mut self, number: usize, names: &[&str], visitor: TypeId, name: &str) {
        let Shape { first, end, .. } = self.table.shapes[number];
        if first < end && self.table.keys[first..end] == *names && is_derived(name) {
            remembered::add(visitor);
            self.allow_by_position(number, visitor);
        }
    }

    fn allow_by_position(&mut self, number: usize, visitor: TypeId) {
        let visitors = &mut self.table.visitors;
        visitors.resize(self.table.shapes.len().min(RECORDS.inline), (TypeId::of::<()>(), 0));
        visitors[number] = (visitor, self.table.shapes[number].text_len);
    }

    /// Leaves the decoder after the record, in which `left` fields follow the one at `start`.
    #[cold]
    #[inline(never)]
    fn field_failed(&mut self, error: Error, number: usize, left: usize, start: usize) -> Error {
        let shape = self.table.shapes[number];
        let key = self.table.keys[shape.first..shape.end].iter().nth_back(left).copied();
        let error = self.value_failed(error, start).in_field(key.unwrap_or_default());
        _ = self.skip_or_poison(left);
        self.nesting.leave();
        error
    }
}

/// Whether `name` is that of a visitor from serde's derive, which always has a `visit_seq`. It
/// stands in an unnamed constant, as in `app::_::<impl Deserialize for T>::deserialize::__Visitor`.
fn is_derived(name: &str) -> bool {
    name.trim_start_matches('<').split_once('<').is_some_and(|(module, rest)| {
        module.ends_with("::_::") && rest.contains(">::deserialize::__Visitor")
    })
}

/// The last field ends the record, so that the visitor builds its value where the caller wants it.
pub(super) struct Fields<'a, 'de> {
    pub(super) decoder: &'a mut Decoder<'de>,
    /// The shape's number.
    pub(super) number: usize,
    pub(super) left: usize,
}

impl<'de> de::SeqAccess<'de> for Fields<'_, 'de> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        let (decoder, number) = (&mut *self.decoder, self.number);
        let start = decoder.input.pos;
        let value = match seed.deserialize(&mut *decoder) {
            Ok(value) => value,
            Err(error) => return Err(decoder.field_failed(error, number, left, start)),
        };
        // A type may yield a value without reading one. What follows must not slide.
        if decoder.input.pos == start {
            rarely();
            decoder
                .skip_or_poison(1)
                .map_err(|error| decoder.field_failed(error, number, left, start))?;
        }
        if left == 0 {
            decoder.nesting.leave();
        }
        Ok(Some(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(PhantomData)
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;

    #[test]
    fn serde_and_the_compiler_still_let_derived_visitors_be_recognised() {
        #[derive(Serialize, Deserialize)]
        enum Event<T> {
            Moved { to: Point<T> },
        }
        #[derive(Serialize, Deserialize)]
        struct Point<T> {
            x: T,
        }
        let message = crate::to_vec(&[0; 20].map(|x| Event::Moved { to: Point { x } })).unwrap();
        let mut decoder = crate::Options::new().decoder(&message).unwrap();
        <[Event<u8>; 20]>::deserialize(&mut decoder).unwrap();
        let known = decoder.table.visitors.iter().filter(|(id, _)| *id != TypeId::of::<()>());
        assert_eq!(known.count(), 2);
    }
}
