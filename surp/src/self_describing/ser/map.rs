//! Writes maps: shaped like a struct while the keys allow it, then as plain pairs.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};

use serde_core::ser::{self, Serialize, SerializeMap};

use super::draft::Draft;
use super::encoder::{Encoder, display_failed};
use super::forward::forward_to_encoder;
use super::keys::NodeId;
use super::record::Record;
use crate::path::Segment;
use crate::self_describing::de::key_segment;
use crate::self_describing::heads;
use crate::wire::varint::{self, Prefix};
use crate::{Error, ErrorKind, Result};

/// A map with more keys than this is more likely a dictionary than a record.
const MAX_SHAPED_KEYS: usize = 128;

/// A map being written.
pub struct Map<'a> {
    record: Record<'a>,
    declared: usize,
    shaped: usize,
    pairs: Option<Pairs>,
    awaits_value: bool,
    /// Where the entries wait, if they are to be sorted.
    draft: Option<Box<Draft>>,
}

#[derive(Clone, Copy)]
struct Pairs {
    count_at: usize,
    count_len: usize,
    count: usize,
    key_at: usize,
}

impl Pairs {
    /// Leaves room for the count, which is likely to be `expected`.
    #[inline]
    fn begin(out: &mut Vec<u8>, expected: usize) -> Self {
        let count_at = out.len();
        varint::push(out, expected);
        Self { count_at, count_len: out.len() - count_at, count: 0, key_at: 0 }
    }
}

/// For `sort_maps`, the outermost map starts a draft. One inside that marks itself as a map, with a
/// first pair of nulls.
#[cold]
fn begin_sorting(encoder: &mut Encoder, declared: usize) -> (Option<Pairs>, Option<Box<Draft>>) {
    if !encoder.is_draft {
        return (None, Some(Draft::new(encoder)));
    }
    let pairs = Pairs::begin(&mut encoder.out, declared);
    encoder.out.extend([heads::NULL; 2]);
    (Some(Pairs { count: 1, ..pairs }), None)
}

impl<'a> Map<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn begin(encoder: &'a mut Encoder, len: Option<usize>) -> Result<Self> {
        let (record, declared) = (Record::begin(encoder)?, len.unwrap_or(0));
        let (pairs, draft) = if record.encoder.options.sort_maps {
            begin_sorting(record.encoder, declared)
        } else {
            (None, None)
        };
        Ok(Self { record, declared, shaped: 0, pairs, awaits_value: false, draft })
    }

    #[cold]
    fn end_sorted(mut self, mut draft: Box<Draft>) -> Result<()> {
        let entries = draft.sorted().map_err(|error| self.record.encoder.fail(error))?;
        (self.declared, self.awaits_value) = (entries.len(), false);
        // The maps inside are sorted already.
        self.record.encoder.options.sort_maps = false;
        let written = entries.iter().try_for_each(|(key, value)| self.serialize_entry(key, value));
        self.record.encoder.options.sort_maps = true;
        written.and_then(|()| self.end())
    }

    /// Adds `key` to the shape, unless it has to start a pair.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_shape(&mut self, key: &str) -> bool {
        let is_too_large = self.declared.max(self.shaped + 1) > MAX_SHAPED_KEYS;
        if self.pairs.is_some() || self.draft.is_some() || is_too_large {
            return false;
        }
        let Record { encoder, node, guess, place, .. } = &mut self.record;
        let step = match encoder.keys.confirm(*guess, key) {
            Some(next) => Some((*guess, next)),
            None => encoder.keys.learn_if_room(*node, *place, key),
        };
        let Some(step) = step else { return false };
        (*node, *guess) = step;
        self.shaped += 1;
        true
    }

    #[inline]
    fn begin_pair(&mut self) {
        let out = &mut self.record.encoder.out;
        let expected = self.declared.saturating_sub(self.shaped);
        let pairs = self.pairs.get_or_insert_with(|| Pairs::begin(out, expected));
        pairs.count += 1;
        pairs.key_at = out.len();
    }

    #[inline]
    fn take_turn(&mut self, is_value: bool) -> Result<()> {
        if self.awaits_value != is_value {
            let error = Error::new(ErrorKind::Custom, "a map's keys and values must alternate");
            return Err(self.record.encoder.fail(error));
        }
        self.awaits_value = !is_value;
        Ok(())
    }

    #[cold]
    fn value_failed(&mut self, error: Error) -> Error {
        let encoder = &mut *self.record.encoder;
        let error = error.within(&match (&self.draft, self.pairs) {
            (Some(draft), _) => key_segment(&draft.encoder.out, draft.key_at),
            (None, Some(pairs)) => key_segment(&encoder.out, pairs.key_at),
            (None, None) => Segment::Key(encoder.keys.key(self.record.node).into()),
        });
        encoder.fail(error)
    }

    #[inline(never)]
    fn finish_pairs(self, pairs: Pairs) {
        let Record { head_at, node, .. } = self.record;
        let encoder = &mut *self.record.encoder;
        let count = Prefix::default().number(pairs.count, pairs.count_len);
        encoder.patch(pairs.count_at, pairs.count_len, &count);
        if node == NodeId::ROOT {
            encoder.out[head_at] = heads::PAIRS;
        } else {
            let head = Prefix::default().byte(heads::RECORD_AND_PAIRS);
            let head = head.number(encoder.keys.shape(node), 0);
            encoder.patch(head_at, 1, &head);
        }
        self.record.leave();
    }
}

impl SerializeMap for Map<'_> {
    type Ok = ();
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.take_turn(false)?;
        key.serialize(MapKey(self)).map_err(|error| {
            self.awaits_value = false;
            self.record.encoder.fail(error)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.take_turn(true)?;
        if self.pairs.is_none() {
            self.record.encoder.place = self.record.node;
        }
        let encoder = match &mut self.draft {
            Some(draft) => &mut draft.encoder,
            None => &mut *self.record.encoder,
        };
        value.serialize(encoder).map_err(|error| self.value_failed(error))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(mut self) -> Result<()> {
        self.take_turn(false)?;
        if let Some(draft) = self.draft.take() {
            return self.end_sorted(draft);
        }
        match self.pairs {
            Some(pairs) => self.finish_pairs(pairs),
            None => _ = self.record.finish(),
        }
        Ok(())
    }
}

/// Writes one key, into the shape if it can.
struct MapKey<'a, 'map>(&'a mut Map<'map>);

impl<'a> MapKey<'a, '_> {
    #[inline]
    fn encoder(self) -> Result<&'a mut Encoder> {
        if self.0.draft.is_none() {
            self.0.begin_pair();
        }
        Ok(match &mut self.0.draft {
            Some(draft) => draft.begin_entry(),
            None => self.0.record.encoder,
        })
    }

    #[inline(never)]
    fn pair_key(self, key: &str) -> Result<()> {
        ser::Serializer::serialize_str(self.encoder()?, key)
    }
}

impl<'a> ser::Serializer for MapKey<'a, '_> {
    forward_to_encoder! { 'a;
        serialize_bool(value: bool) serialize_f32(value: f32) serialize_f64(value: f64)
        serialize_u8(value: u8) serialize_u16(value: u16) serialize_u32(value: u32) serialize_u64(value: u64)
        serialize_i8(value: i8) serialize_i16(value: i16) serialize_i32(value: i32) serialize_i64(value: i64)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_str(self, key: &str) -> Result<()> {
        if self.0.try_shape(key) { Ok(()) } else { self.pair_key(key) }
    }

    fn serialize_char(self, key: char) -> Result<()> {
        self.serialize_str(key.encode_utf8(&mut [0; 4]))
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<()> {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        key: &T,
    ) -> Result<()> {
        self.0.record.encoder.nesting.enter_wrapper()?;
        let result = key.serialize(MapKey(self.0));
        self.0.record.encoder.nesting.leave_wrapper();
        result
    }

    /// serde's default panics if `Display` fails.
    fn collect_str<T: Display + ?Sized>(self, key: &T) -> Result<()> {
        let mut text = String::new();
        write!(text, "{key}").map_err(|_| display_failed())?;
        self.serialize_str(&text)
    }

    fn is_human_readable(&self) -> bool {
        self.0.record.encoder.is_readable()
    }
}
