//! Columns of integers: one width for all rows, less a base where that is narrower.

use bytemuck::Pod;
mod bits;
mod counts;
mod lengths;
mod padded;
mod read;
mod wide;
mod write;

pub(crate) use self::bits::{pack_bits, unpack_narrow};
pub(crate) use self::counts::Counts;
pub(crate) use self::lengths::{Lengths, write_lengths, write_short_lengths};
pub(crate) use self::padded::{write_padded_bools, write_padded_ints};
pub(crate) use self::read::{Ints, read_short};
pub(crate) use self::write::{write_ints, write_signed, write_unsigned};
pub(crate) use crate::wire::wide::Wide;

/// An integer type of up to 64 bits.
pub(crate) trait Int:
    Pod + Default + Ord + TryFrom<i128> + TryFrom<u128> + TryFrom<i64> + TryFrom<u64>
{
    const MIN: Self;
    const MAX: Self;
    const NAME: &'static str;

    fn widen(self) -> i128;
    /// The low bits of `bits`.
    fn truncate(bits: u64) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    /// The low 64 bits of `self - base`, which is not negative.
    fn above(self, base: Self) -> u64;
}

macro_rules! impl_int {
    ($($type:ident as $unsigned:ty),*) => {$(
        impl Int for $type {
            const MIN: Self = Self::MIN;
            const MAX: Self = Self::MAX;
            const NAME: &'static str = stringify!($type);

            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }

            #[inline]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }

            #[inline]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn above(self, base: Self) -> u64 {
                self.wrapping_sub(base) as $unsigned as u64
            }
        }
    )*};
}

impl_int!(
    u8 as u8,
    u16 as u16,
    u32 as u32,
    u64 as u64,
    usize as usize,
    i8 as u8,
    i16 as u16,
    i32 as u32,
    i64 as u64,
    isize as usize
);
