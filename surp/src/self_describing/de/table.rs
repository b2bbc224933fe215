//! Reads the table of texts and shapes.

use alloc::vec::Vec;
use core::any::TypeId;

use smallvec::SmallVec;

use crate::self_describing::heads::RECORDS;
use crate::wire::input::{self, Input};
use crate::wire::limits::Budget;
use crate::wire::raw;
use crate::{Error, Result};

/// The keys `first..end` of a [`Table`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    pub(crate) first: usize,
    pub(crate) end: usize,
    /// The bytes of all those keys, which each record hands out anew.
    pub(crate) text_len: usize,
}

impl Shape {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.end - self.first
    }
}

#[derive(Default)]
pub(crate) struct Table<'de> {
    pub(crate) keys: Vec<&'de str>,
    pub(super) shapes: SmallVec<[Shape; 8]>,
    pub(super) texts: Vec<&'de str>,
    /// For the first shapes: the visitor that may read it by position, or else `()`, and the bytes
    /// of its keys.
    pub(super) visitors: Vec<(TypeId, usize)>,
    /// How often each of those was read by name.
    pub(super) reads_by_name: [[u8; 16]; RECORDS.inline / 16],
}

impl<'de> Table<'de> {
    /// Reads entries up to the end of `input`.
    #[inline]
    pub(super) fn read(&mut self, mut input: Input<'de>, budget: &mut Budget) -> Result<()> {
        let start = input.pos;
        if input.remaining() == 0 {
            return Ok(());
        }
        // With keys below 64 bytes the tags are ASCII too, and one check covers the whole table.
        let as_text = raw::utf8(&input.data[start..]).unwrap_or_default();
        let text = |input: &mut Input<'de>, len: usize| {
            let at = input.pos;
            let bytes = input.take(len)?;
            let checked = as_text.get(at - start..input.pos - start);
            checked.or_else(|| raw::utf8(bytes)).ok_or_else(|| input::invalid_utf8(at))
        };

        self.keys = Vec::with_capacity((input.remaining() / 2).min(64));

        while input.remaining() > 0 {
            let tag = input.varint()?;
            if tag & 1 == 1 {
                budget.spend_on::<&str>(1)?;
                self.texts.push(text(&mut input, tag >> 1)?);
                continue;
            }
            let key_count = tag >> 1;
            if key_count > input.remaining() {
                return Err(input::overrun(input.pos));
            }
            budget.spend_on::<&str>(key_count + 2)?;
            let (first, mut text_len) = (self.keys.len(), 0usize);
            for _ in 0..key_count {
                let at = input.pos;
                let tag = input.varint()?;
                let key = if tag & 1 == 1 {
                    text(&mut input, tag >> 1)?
                } else {
                    self.text(tag >> 1, at)?
                };
                text_len = text_len.saturating_add(key.len());
                self.keys.push(key);
            }
            self.shapes.push(Shape { first, end: self.keys.len(), text_len });
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn text(&self, number: usize, offset: usize) -> Result<&'de str> {
        self.texts
            .get(number)
            .copied()
            .ok_or_else(|| Error::malformed("a text is not in the table", offset))
    }

    #[inline]
    pub(crate) fn shape(&self, number: usize, offset: usize) -> Result<Shape> {
        self.shapes
            .get(number)
            .copied()
            .ok_or_else(|| Error::malformed("a shape is not in the table", offset))
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = &[&'de str]> {
        self.shapes.iter().map(|shape| &self.keys[shape.first..shape.end])
    }

    /// The bytes of every shape's keys. Keys can share a text, so this can dwarf the table.
    pub(crate) fn key_bytes(&self) -> usize {
        self.shapes.iter().fold(0, |total, shape| total.saturating_add(shape.text_len))
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &'de str> {
        self.texts.iter().copied()
    }
}
