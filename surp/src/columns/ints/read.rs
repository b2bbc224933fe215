//! Finds and unpacks a column of integers.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use super::Int;
use super::bits::unpack_narrow;
use crate::columns::heads;
use crate::wire::input::{Input, load};
use crate::wire::raw::{self, OpenColumn, Scratch};
use crate::wire::wide::Wide;
use crate::{Error, Result};

/// A column of integers whose rows are known to be in the message.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ints<'de> {
    /// From the first row to the end of the message, so that wide loads stay in bounds.
    data: &'de [u8],
    pub(crate) bits: usize,
    /// Whether rows are in two's complement. If not, they are offsets from `base`.
    is_signed: bool,
    base: i128,
}

impl<'de> Ints<'de> {
    /// Passes over the next column, which the format requires to hold integers.
    #[inline]
    pub(crate) fn next(input: &mut Input<'de>, rows: usize) -> Result<Self> {
        let head = input.byte()?;
        Self::parse(input, head, rows)
    }

    /// Passes over `rows` rows of the column whose `head` was just read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn parse(input: &mut Input<'de>, head: u8, rows: usize) -> Result<Self> {
        let (bits, base) = match head {
            ..=heads::CONSTANT_LAST => return Ok(Self::constant(head.into())),
            heads::UNSIGNED..=heads::SIGNED_LAST => (8 * (usize::from(head & 15) + 1), 0),
            heads::NARROW..=heads::NARROW_LAST => (usize::from(head - heads::NARROW) + 1, 0),
            heads::BASED => {
                let mut copy = *input;
                let parsed = parse_base(&mut copy)?;
                input.pos = copy.pos;
                parsed
            }
            _ => return Err(Error::unassigned_head(head, input.pos.saturating_sub(1))),
        };
        let start = input.pos;
        input.take_bits(rows, bits)?;
        Ok(Self { data: &input.data[start..], bits, is_signed: head & 0xF0 == heads::SIGNED, base })
    }

    #[inline]
    pub(crate) fn constant(value: u32) -> Self {
        Self { base: value.into(), ..Self::default() }
    }

    /// The least and the greatest value that a row of up to 64 bits can have.
    #[inline]
    pub(crate) fn bounds(&self) -> (i128, i128) {
        let least = if self.is_signed { -1 << (self.bits - 1) } else { self.base };
        (least, least + ((1 << self.bits) - 1))
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> Wide {
        if self.bits > 64 {
            return self.get_wide(row);
        }
        Wide::Int(self.bounds().0 + i128::from(self.offset(row)))
    }

    /// How far a row of up to 64 bits is above the least value.
    #[inline(always)]
    fn offset(&self, row: usize) -> u64 {
        let (at, shift) = self.position(row);
        let mut word = load(self.data, at) >> shift;
        if self.bits + shift > 64 {
            word |= load(self.data, at + 8) << (64 - shift);
        }
        (word & ((1u128 << self.bits) - 1) as u64) ^ self.sign_bit()
    }

    #[inline]
    fn sign_bit(&self) -> u64 {
        u64::from(self.is_signed) << (self.bits.wrapping_sub(1) % 64)
    }

    /// A row's byte and bit, counted from the first row.
    #[inline]
    fn position(&self, row: usize) -> (usize, usize) {
        let bit = row as u64 * self.bits as u64;
        ((bit / 8) as usize, (bit % 8) as usize)
    }

    #[cold]
    fn get_wide(self, row: usize) -> Wide {
        let (at, _) = self.position(row);
        let spare = 128 - self.bits;
        let raised =
            (u128::from(load(self.data, at)) | u128::from(load(self.data, at + 8)) << 64) << spare;
        if self.is_signed { (raised as i128 >> spare).into() } else { (raised >> spare).into() }
    }

    /// If `value` fits the column: the bit where `row` starts, counted back from the end of the
    /// message, and the bits to put there.
    pub(crate) fn in_place(&self, row: usize, value: Wide) -> Option<(u64, u64)> {
        let (Wide::Int(value), ..=64) = (value, self.bits) else { return None };
        let (least, greatest) = self.bounds();
        // The base was copied from the least row, so it would still show that row's old value.
        if self.base != 0 && self.offset(row) == 0 && value != least {
            return None;
        }
        let bits = || (value - least) as u64 ^ self.sign_bit();
        let from_end = 8 * self.data.len() as u64 - row as u64 * self.bits as u64;
        (least..=greatest).contains(&value).then(|| (from_end, bits()))
    }

    /// The bytes of `count` rows from `first` on, if each is a `T` as it stands.
    #[inline]
    pub(crate) fn as_is<T: Int>(&self, first: usize, count: usize) -> Option<&'de [u8]> {
        let size = size_of::<T>();
        let is_same = self.bits == 8 * size && self.is_signed == (T::MIN.widen() < 0);
        (is_same && self.base == 0).then(|| &self.data[first * size..][..count * size])
    }

    /// Replaces `out` with `rows` if each fits a byte, and else empties it.
    pub(crate) fn unpack_bytes_to(
        &self,
        rows: Range<usize>,
        out: &mut OpenColumn<'de, u8>,
    ) -> bool {
        let (first, count) = (rows.start, rows.len());
        let (least, greatest) = if self.bits <= 8 { self.bounds() } else { (-1, 0) };
        match self.as_is::<u8>(first, count) {
            Some(bytes) => out.borrow(bytes),
            None if least < 0 || greatest > u8::MAX.into() => out.clear(),
            None => _ = out.fill(count, |out| self.unpack(first, count, out)),
        }
        out.len() == count
    }

    /// Like [`unpack`](Self::unpack), to a vector.
    pub(crate) fn append<T: Int>(&self, rows: Range<usize>, out: &mut Vec<T>) -> Result<()> {
        raw::appending(out, rows.len(), |out| self.unpack(rows.start, rows.len(), out))
    }

    /// Appends `count` rows from `first` on. Fails on the first that does not fit `T`.
    #[inline]
    pub(crate) fn unpack<T: Int>(
        &self,
        first: usize,
        count: usize,
        out: &mut Scratch<'_, T>,
    ) -> Result<()> {
        let fits = |(least, greatest)| T::MIN.widen() <= least && greatest <= T::MAX.widen();
        if self.bits > 64 || !fits(self.bounds()) {
            return self.unpack_checked(first, count, out);
        }
        let least = T::truncate(self.bounds().0 as u64);
        match self.bits {
            0 => out.extend(core::iter::repeat_n(least, count)),
            1..8 => {
                let convert = |offset: u8| least.wrapping_add(T::truncate(offset.into()));
                unpack_narrow(self.data, (first, count), self.bits, convert, out);
            }
            8 => self.unpack_bytes::<T, 1>(first, count, least, out),
            16 => self.unpack_bytes::<T, 2>(first, count, least, out),
            24 => self.unpack_bytes::<T, 3>(first, count, least, out),
            32 => self.unpack_bytes::<T, 4>(first, count, least, out),
            40 => self.unpack_bytes::<T, 5>(first, count, least, out),
            48 => self.unpack_bytes::<T, 6>(first, count, least, out),
            56 => self.unpack_bytes::<T, 7>(first, count, least, out),
            64 => self.unpack_bytes::<T, 8>(first, count, least, out),
            _ => return self.unpack_checked(first, count, out),
        }
        Ok(())
    }

    #[inline(always)]
    fn unpack_bytes<T: Int, const N: usize>(
        &self,
        first: usize,
        count: usize,
        least: T,
        out: &mut Scratch<'_, T>,
    ) {
        let word = |row: &[u8; N]| {
            let mut bytes = [0; 8];
            bytes[..N].copy_from_slice(row);
            u64::from_le_bytes(bytes)
        };
        let rows = &self.data.as_chunks::<N>().0[first..][..count];
        let (sign_bit, is_signed, has_base) = (self.sign_bit(), self.is_signed, self.base != 0);
        // Widths beyond the type's do not fit it, and this keeps them from being compiled.
        if N == size_of::<T>() && least.wrapping_add(T::truncate(sign_bit)) == T::truncate(0) {
            out.extend_numbers(rows.as_flattened());
        } else if N <= size_of::<T>() {
            raw::vectorised(
                #[inline(always)]
                move || {
                    let value = move |offset| least.wrapping_add(T::truncate(offset ^ sign_bit));
                    // The compiler finds no vector code for odd widths.
                    let mut done = 0;
                    if !N.is_power_of_two() {
                        done = out.resize_most(rows.as_flattened(), (N, size_of::<T>()), is_signed);
                        if has_base {
                            out.map_last(done, |offset| least.wrapping_add(offset));
                        }
                    }
                    out.extend_mapped(&rows[done..], |row| value(word(row)));
                },
            );
        }
    }

    #[inline(never)]
    fn unpack_checked<T: Int>(
        &self,
        first: usize,
        count: usize,
        out: &mut Scratch<'_, T>,
    ) -> Result<()> {
        for row in 0..count {
            out.push(self.get(first + row).narrow(T::NAME).map_err(|error| error.in_row(row))?);
        }
        Ok(())
    }
}

fn parse_base(input: &mut Input<'_>) -> Result<(usize, i128)> {
    let at = input.pos;
    let (bits, head) = (input.byte()?, input.byte()?);
    let width = usize::from(head & 7) + 1;
    let base = match head & !7 {
        _ if bits > 64 => {
            return Err(Error::malformed("a column with a base is wider than 64 bits", at));
        }
        ..=heads::CONSTANT_LAST => head.into(),
        heads::UNSIGNED => input.word(width)?.into(),
        heads::SIGNED => {
            ((input.word(width)? << (64 - 8 * width)) as i64 >> (64 - 8 * width)).into()
        }
        _ => return Err(Error::unassigned_head(head, at + 1)),
    };
    Ok((bits.into(), base))
}

/// Reads a column of one row, if it has one of the heads that a value from zero up is given.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_short<T: Int>(head: u8, input: &mut Input<'_>) -> Option<T> {
    let is_constant = head <= heads::CONSTANT_LAST;
    let width = select_unpredictable(is_constant, 0, usize::from(head & 7) + 1);
    if !(is_constant | (head & !7 == heads::UNSIGNED)) || width > input.remaining() {
        return None;
    }
    let word = load(input.data, input.pos) & u64::MAX >> (56 - 8 * (head & 7));
    let value = T::try_from(select_unpredictable(is_constant, head.into(), word)).ok()?;
    input.pos += width;
    Some(value)
}
