//! Writes structs, and the payloads of variants.

use serde_core::ser::{self, Serialize};

use super::encoder::Encoder;
use super::json_number;
use super::keys::NodeId;
use super::list::List;
use crate::self_describing::heads::{self, RECORDS};
use crate::{Error, Result};

/// A struct being written, or the shaped start of a map.
pub struct Record<'a> {
    pub(super) encoder: &'a mut Encoder,
    pub(super) head_at: usize,
    /// The keys so far.
    pub(super) node: NodeId,
    /// The key that came next last time.
    pub(super) guess: NodeId,
    pub(super) place: NodeId,
    /// Whether the last key was serde_json's token for a number. It folds to a constant.
    is_json_number: bool,
}

impl<'a> Record<'a> {
    #[inline]
    pub(super) fn begin(encoder: &'a mut Encoder) -> Result<Self> {
        encoder.enter()?;
        let (head_at, place) = (encoder.out.len(), encoder.place);
        encoder.out.push(heads::RECORD);
        let guess = encoder.keys.first_guess(place);
        Ok(Self { encoder, head_at, node: NodeId::ROOT, guess, place, is_json_number: false })
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
        let keys = &mut self.encoder.keys;
        (self.node, self.guess) = match keys.confirm_static(self.guess, name) {
            Some(next) => (self.guess, next),
            None => keys.learn(self.node, self.place, name),
        };
        self.encoder.place = self.node;
        self.is_json_number = name == heads::JSON_NUMBER;
        value.serialize(&mut *self.encoder).map_err(|error| self.encoder.fail(error.in_field(name)))
    }

    #[inline(always)]
    pub(super) fn finish(self) -> &'a mut Encoder {
        match self.encoder.keys.known_shape(self.node) {
            Some(shape) if shape < RECORDS.inline => {
                self.encoder.out[self.head_at] = heads::RECORD + shape as u8
            }
            _ => write_uncommon_head(self.encoder, self.head_at, self.node),
        }
        self.leave()
    }

    #[inline]
    pub(super) fn leave(self) -> &'a mut Encoder {
        self.encoder.place = self.place;
        self.encoder.nesting.leave();
        self.encoder
    }
}

#[inline(never)]
fn write_uncommon_head(encoder: &mut Encoder, head_at: usize, node: NodeId) {
    let shape = encoder.keys.shape(node);
    let (low, high) = (shape as u8, (shape >> 7) as u8);
    match shape {
        _ if shape < RECORDS.inline => encoder.out[head_at] = RECORDS.first + low,
        ..0x80 => encoder.lengthen_head(head_at, RECORDS.long, [low]),
        0x80..0x4000 => encoder.lengthen_head(head_at, RECORDS.long, [low | 0x80, high]),
        _ => encoder.renumber(head_at, 1, RECORDS, shape),
    }
}

impl ser::SerializeStruct for Record<'_> {
    type Ok = ();
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        self.field(name, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end(self) -> Result<()> {
        if self.is_json_number && json_number::simplify(self.encoder, self.head_at, self.node) {
            self.leave();
        } else {
            self.finish();
        }
        Ok(())
    }
}

/// A variant's payload being written, inside a record whose one key is the variant's name.
pub struct Variant<Payload> {
    pub(super) payload: Payload,
    pub(super) name: &'static str,
    pub(super) outer_place: NodeId,
}

impl ser::SerializeTupleVariant for Variant<List<'_>> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.payload.item(value).map_err(|error| error.in_field(self.name))
    }

    #[inline]
    fn end(self) -> Result<()> {
        self.payload.finish().leave_variant(self.outer_place);
        Ok(())
    }
}

impl ser::SerializeStructVariant for Variant<Record<'_>> {
    type Ok = ();
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        self.payload.field(name, value).map_err(|error| error.in_field(self.name))
    }

    #[inline]
    fn end(self) -> Result<()> {
        self.payload.finish().leave_variant(self.outer_place);
        Ok(())
    }
}
