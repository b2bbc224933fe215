//! Overwrites one row where the new value fits its column.

use alloc::vec::Vec;

use super::splice::{Enclosures, Splice};
use crate::columns::{Ints, PackedRows, Spans, heads};
use crate::dynamic::rows::Row;
use crate::view::cell::Cell;

/// A column that cannot be parsed gives `None` too, and the rewrite that follows reports it.
#[inline]
pub(super) fn overwrite(cell: Cell<'_>, new: &Row<'_>) -> Option<Splice<'static>> {
    let (Cell { mut input, rows, row, .. }, head) = (cell, cell.head());
    let (message, start) = (input.data, input.pos);
    let (at, bytes) = match (head, new) {
        (_, &Row::Int(value)) => {
            let ints = Ints::parse(&mut input, head, rows).ok()?;
            let (from_end, bits) = ints.in_place(row, value)?;
            with_bits(message, 8 * message.len() as u64 - from_end, ints.bits, bits)
        }
        (heads::BOOLS, &Row::Bool(value)) => {
            input.take_bits(rows, 1).ok()?;
            with_bits(message, 8 * start as u64 + row as u64, 1, value.into())
        }
        (heads::F32, Row::F32(value)) => {
            input.take_bits(rows, 32).ok().map(|_| (start + 4 * row, value.to_le_bytes().into()))?
        }
        (heads::F64, Row::F64(value)) => {
            input.take_bits(rows, 64).ok().map(|_| (start + 8 * row, value.to_le_bytes().into()))?
        }
        (heads::PACKED, Row::Packed { layout, row: new }) => {
            let packed = PackedRows::parse(&mut input, rows)
                .ok()
                .filter(|packed| packed.layout == &layout[..])?;
            (start + layout.len() + row * packed.row_len, new.to_vec())
        }
        (heads::EVEN_TEXT..=heads::EVEN_TEXT_LAST | heads::TEXT, Row::Text(text)) => {
            same_length(cell, text.as_bytes())?
        }
        (heads::BYTES, Row::Bytes(bytes)) => same_length(cell, bytes)?,
        _ => return None,
    };
    Some(Splice { range: at..at + bytes.len(), bytes: bytes.into(), enclosures: Enclosures::new() })
}

#[inline]
fn same_length(cell: Cell<'_>, new: &[u8]) -> Option<(usize, Vec<u8>)> {
    let spans = Spans::parse(&mut { cell.input }, cell.head(), cell.rows).ok()?;
    let (start, len) = spans.lengths.span(cell.row).ok()?;
    (len == new.len()).then(|| (spans.start + start, new.into()))
}

/// The bytes that hold `width` bits from bit `first` of the message on, with `bits` put there.
#[inline]
fn with_bits(message: &[u8], first: u64, width: usize, bits: u64) -> (usize, Vec<u8>) {
    let (at, shift) = ((first / 8) as usize, (first % 8) as usize);
    let mask = ((1u128 << width) - 1) << shift;
    let old = &message[at..at + (shift + width).div_ceil(8)];
    let new = mask.to_le_bytes().into_iter().zip((u128::from(bits) << shift).to_le_bytes());
    (at, old.iter().zip(new).map(|(old, (mask, new))| old & !mask | new).collect())
}
