//! Packed records: a layout, then fixed-width numbers row by row.

use alloc::vec::Vec;

use super::heads;
use super::ints::{Ints, Wide};
use crate::wire::input::Input;
use crate::wire::varint;
use crate::{Error, ErrorKind, Result};

/// A column of packed rows.
#[derive(Clone, Copy)]
pub(crate) struct PackedRows<'de> {
    /// The count of stretches, and each one's head and count.
    pub(crate) layout: &'de [u8],
    pub(crate) row_len: usize,
    pub(crate) bytes: &'de [u8],
}

impl<'de> PackedRows<'de> {
    pub(crate) fn parse(input: &mut Input<'de>, rows: usize) -> Result<Self> {
        let start = input.pos;
        let fault =
            || Error::malformed("a packed layout is empty, too large or not of numbers", start);
        let mut row_len = 0usize;
        for _ in 0..input.varint()? {
            let (width, count) = (width_of(input.byte()?).ok_or_else(fault)?, input.varint()?);
            let len = width.checked_mul(count).filter(|&len| len > 0);
            row_len = len.and_then(|len| row_len.checked_add(len)).ok_or_else(fault)?;
        }
        let layout = &input.data[start..input.pos];
        let len = row_len.checked_mul(rows).filter(|_| row_len > 0).ok_or_else(fault)?;
        Ok(Self { layout, row_len, bytes: input.take(len)? })
    }

    pub(crate) fn row(&self, row: usize) -> &'de [u8] {
        &self.bytes[row * self.row_len..][..self.row_len]
    }
}

/// The head and count of each stretch in a layout that has been parsed.
pub(crate) fn stretches(layout: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    let mut input = Input { data: layout, pos: 0 };
    (0..input.varint().unwrap_or(0)).map_while(move |_| input.byte().ok().zip(input.varint().ok()))
}

fn width_of(head: u8) -> Option<usize> {
    match head {
        heads::UNSIGNED..=heads::SIGNED_LAST => Some(usize::from(head & 15) + 1),
        heads::F32 => Some(4),
        heads::F64 => Some(8),
        _ => None,
    }
}

/// One number of a packed row.
#[derive(Clone, Copy)]
pub(crate) enum PackedNumber {
    Int(Wide),
    F32(f32),
    F64(f64),
}

impl PackedRows<'_> {
    /// The head and the value of each number of `row`.
    pub(crate) fn numbers(&self, row: usize) -> impl Iterator<Item = (u8, PackedNumber)> {
        let mut input = Input { data: self.row(row), pos: 0 };
        let heads =
            stretches(self.layout).flat_map(|(head, count)| core::iter::repeat_n(head, count));
        heads.map_while(move |head| {
            let number = match head {
                heads::F32 => PackedNumber::F32(f32::from_le_bytes(input.array().ok()?)),
                heads::F64 => PackedNumber::F64(f64::from_le_bytes(input.array().ok()?)),
                _ => PackedNumber::Int(Ints::parse(&mut input, head, 1).ok()?.get(0)),
            };
            Some((head, number))
        })
    }
}

/// Writes the head of a column whose rows have these stretches, each a head and a count.
pub(crate) fn write_packed_head(stretches: &[(u8, usize)], out: &mut Vec<u8>) {
    out.push(heads::PACKED);
    varint::push(out, stretches.len());
    for &(head, count) in stretches {
        out.push(head);
        varint::push(out, count);
    }
}

#[cold]
pub(crate) fn other_packed_layout() -> Error {
    Error::new(ErrorKind::TypeMismatch, "the stored packed record has other fields than the schema")
}
