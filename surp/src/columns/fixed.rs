//! Finds and unpacks columns of booleans and of floats.

use super::heads;
use super::ints::unpack_narrow;
use crate::wire::input::{Input, load};
use crate::wire::raw::Scratch;
use crate::{Error, ErrorKind, Result};

/// A column of booleans whose rows are known to be in the message.
#[derive(Clone, Copy)]
pub(crate) enum Bools<'de> {
    All(bool),
    /// From the first row to the end of the message.
    Bits(&'de [u8]),
}

impl<'de> Bools<'de> {
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self> {
        let start = input.pos;
        match head {
            heads::FALSE | heads::TRUE => Ok(Self::All(head == heads::TRUE)),
            heads::BOOLS => input.take_bits(rows, 1).map(|_| Self::Bits(&input.data[start..])),
            _ => Err(Error::unassigned_head(head, start.saturating_sub(1))),
        }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> bool {
        match self {
            Self::All(value) => *value,
            Self::Bits(bits) => bits[row / 8] >> (row % 8) & 1 == 1,
        }
    }

    /// How many of the first `rows` rows are true.
    pub(crate) fn count(&self, rows: usize) -> usize {
        match self {
            Self::All(value) => usize::from(*value) * rows,
            Self::Bits(bits) => (0..rows)
                .step_by(64)
                .map(|row| {
                    (load(bits, row / 8) << (64 - (rows - row).min(64))).count_ones() as usize
                })
                .sum(),
        }
    }

    pub(crate) fn unpack(&self, first: usize, count: usize, out: &mut Scratch<'_, bool>) {
        match self {
            Self::All(value) => out.extend(core::iter::repeat_n(*value, count)),
            Self::Bits(bits) if first + count <= 16 => {
                let word = load(bits, 0) >> first;
                out.extend((0..count).map(|row| word >> row & 1 == 1));
            }
            Self::Bits(bits) => unpack_narrow(bits, (first, count), 1, |bit| bit & 1 == 1, out),
        }
    }
}

/// A column of floats.
#[derive(Clone, Copy)]
pub(crate) enum Floats<'de> {
    F32(&'de [[u8; 4]]),
    F64(&'de [[u8; 8]]),
}

impl<'de> Floats<'de> {
    /// `head` is one of the two for floats.
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self> {
        Ok(match head {
            heads::F32 => Self::F32(input.take_bits(rows, 32)?.as_chunks().0),
            _ => Self::F64(input.take_bits(rows, 64)?.as_chunks().0),
        })
    }

    #[inline]
    pub(crate) fn get_f64(&self, row: usize) -> Result<f64> {
        Ok(match self {
            Self::F32(rows) => widen(f32::from_le_bytes(rows[row])),
            Self::F64(rows) => f64::from_le_bytes(rows[row]),
        })
    }

    #[inline]
    pub(crate) fn get_f32(&self, row: usize) -> Result<f32> {
        match self {
            Self::F32(rows) => Ok(f32::from_le_bytes(rows[row])),
            Self::F64(rows) => narrow(f64::from_le_bytes(rows[row])),
        }
    }
}

/// Casts leave a NaN's sign and payload unspecified, so those are moved by hand.
pub(crate) fn widen(value: f32) -> f64 {
    if !value.is_nan() {
        return value.into();
    }
    let bits = u64::from(value.to_bits());
    f64::from_bits(bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
}

fn narrow(value: f64) -> Result<f32> {
    let bits = value.to_bits();
    let narrowed = match value.is_nan() {
        true => f32::from_bits((bits >> 63 << 31 | 0xFF << 23 | bits >> 29 & 0x7F_FFFF) as u32),
        false => value as f32,
    };
    if widen(narrowed).to_bits() != bits {
        return Err(Error::new(ErrorKind::OutOfRange, "the stored f64 has no exact f32"));
    }
    Ok(narrowed)
}
