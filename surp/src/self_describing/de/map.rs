//! Hands the entries of a record or a map to a visitor.

use serde_core::de::{self, DeserializeSeed, Visitor};

use super::by_ref::ByRef;
use super::decoder::{Decoder, MapHead};
use super::key::{TextKey, other_key, text_key};
use crate::path::Segment;
use crate::{Error, ErrorKind, Result};

impl<'de> Decoder<'de> {
    /// Visits the map whose head was just read.
    #[inline]
    pub(super) fn visit_map<V: Visitor<'de>>(
        &mut self,
        head: MapHead,
        visitor: V,
    ) -> Result<V::Value> {
        let mut entries = Entries::begin(self, head)?;
        let result = visitor.visit_map(ByRef(&mut entries));
        entries.finish(result)
    }
}

pub(super) struct Entries<'a, 'de> {
    pub(super) decoder: &'a mut Decoder<'de>,
    /// The table's keys `next_key..end_key` are still to come.
    next_key: usize,
    end_key: usize,
    /// The pairs still to come, or `UNCOUNTED` while their count lies after the shape's values.
    pairs: usize,
    /// Where the last pair's key starts, or zero before the first pair.
    pair_key_at: usize,
    awaits_value: bool,
    /// The size of the values read, and of their keys' seeds.
    pub(super) bytes_read: usize,
}

const UNCOUNTED: usize = usize::MAX;

impl<'a, 'de> Entries<'a, 'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn begin(decoder: &'a mut Decoder<'de>, head: MapHead) -> Result<Self> {
        let MapHead { shape, has_pairs } = head;
        let pairs = decoder.or_poison(|this| {
            this.budget.spend(shape.text_len)?;
            this.nesting.enter()?;
            match has_pairs {
                false => Ok(0),
                true if shape.len() == 0 => this.pair_count(),
                true => Ok(UNCOUNTED),
            }
        })?;
        Ok(Self {
            decoder,
            next_key: shape.first,
            end_key: shape.end,
            pairs,
            pair_key_at: 0,
            awaits_value: false,
            bytes_read: 0,
        })
    }

    /// Leaves the decoder after the map, however far the visitor got.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn finish<T>(self, result: Result<T>) -> Result<T> {
        let values = self.end_key - self.next_key + usize::from(self.awaits_value);
        if values == 0 && self.pairs == 0 {
            self.decoder.nesting.leave();
            return result;
        }
        let rest = skip_rest(self.decoder, values, self.pairs, self.awaits_value);
        result.and_then(|value| rest.map(|()| value))
    }

    /// Reads the next value with `read`, and puts its key in the path of any error.
    #[inline(always)]
    pub(super) fn value_with<T>(
        &mut self,
        read: impl FnOnce(&mut Decoder<'de>) -> Result<T>,
    ) -> Result<T> {
        if !core::mem::take(&mut self.awaits_value) {
            return Err(Error::new(
                ErrorKind::Custom,
                "a map's value was asked for before its key",
            ));
        }
        read(self.decoder)
            .map_err(|error| in_entry(self.decoder, self.next_key, self.pair_key_at, error))
    }
}

/// Fails if whole entries were left unread.
#[cold]
fn skip_rest(
    decoder: &mut Decoder<'_>,
    values: usize,
    pairs: usize,
    awaited_value: bool,
) -> Result<()> {
    let skipped = decoder.or_poison(|this| {
        this.skip_values(values)?;
        let pairs = if pairs == UNCOUNTED { this.pair_count()? } else { pairs };
        this.skip_values(2 * pairs).map(|()| values + pairs - usize::from(awaited_value))
    });
    decoder.nesting.leave();
    match skipped? {
        0 => Ok(()),
        _ => Err(Error::new(ErrorKind::InvalidLength, "the map has more entries than expected")),
    }
}

#[cold]
#[inline(never)]
fn in_entry(decoder: &mut Decoder<'_>, next_key: usize, pair_key_at: usize, error: Error) -> Error {
    if pair_key_at == 0 {
        return error.in_field(decoder.table.keys[next_key - 1]);
    }
    error.within(&decoder.token_at(pair_key_at).map_or(Segment::Opaque, |token| token.segment()))
}

/// Counts off the next pair, if there is one.
#[inline(never)]
fn next_pair(decoder: &mut Decoder<'_>, pairs: usize) -> Result<Option<usize>> {
    let pairs = if pairs == UNCOUNTED { decoder.or_poison(Decoder::pair_count)? } else { pairs };
    Ok(pairs.checked_sub(1))
}

impl<'de> de::MapAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.bytes_read = self.bytes_read.wrapping_add(size_of::<S>());
        if core::mem::take(&mut self.awaits_value) {
            self.decoder.skip_or_poison(1)?;
        }
        let text = if self.next_key < self.end_key {
            self.next_key += 1;
            self.awaits_value = true;
            self.decoder.table.keys[self.next_key - 1]
        } else {
            if self.pairs == 0 {
                return Ok(None);
            }
            let Some(pairs) = next_pair(self.decoder, core::mem::take(&mut self.pairs))? else {
                return Ok(None);
            };
            (self.pairs, self.pair_key_at, self.awaits_value) =
                (pairs, self.decoder.input.pos, true);
            match text_key(self.decoder)? {
                Some(text) => text,
                None => return other_key(self.decoder, seed).map(Some),
            }
        };
        match seed.deserialize(TextKey::new(text, self.decoder.is_readable)) {
            Ok(key) => Ok(Some(key)),
            Err(error) if self.pair_key_at == 0 => Err(error),
            Err(error) => Err(error.at(self.pair_key_at)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.bytes_read = self.bytes_read.wrapping_add(size_of::<S::Value>());
        self.value_with(
            #[inline(always)]
            |decoder| decoder.value(seed),
        )
    }

    /// Collections read whole entries, so this is where their memory is counted.
    #[inline]
    fn next_entry_seed<K, V>(&mut self, key: K, value: V) -> Result<Option<(K::Value, V::Value)>>
    where
        K: DeserializeSeed<'de>,
        V: DeserializeSeed<'de>,
    {
        let Some(key) = self.next_key_seed(key)? else { return Ok(None) };
        self.decoder.or_poison(|this| this.budget.spend(size_of::<(K::Value, V::Value)>()))?;
        Ok(Some((key, self.next_value_seed(value)?)))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.decoder.size_hint((self.end_key - self.next_key).checked_add(self.pairs)?)
    }
}
