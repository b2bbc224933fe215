//! Chooses a column's width and base, and writes its rows.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::Int;
use super::bits::pack_narrow;
use crate::columns::heads;
use crate::columns::values::{Values, visit};
use crate::wire::raw;

/// Writes a column of one row.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_unsigned(out: &mut Vec<u8>, value: u64) {
    let width = (value | 1).ilog2() as usize / 8 + 1;
    let is_constant = value <= heads::CONSTANT_LAST.into();
    let head = select_unpredictable(is_constant, value as u8, heads::UNSIGNED + width as u8 - 1);
    raw::push_word(out, head, value, select_unpredictable(is_constant, 0, width));
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_signed(out: &mut Vec<u8>, value: i64) {
    if value >= 0 {
        return write_unsigned(out, value as u64);
    }
    let width = signed_width(value.into());
    raw::push_word(out, heads::SIGNED + width as u8 - 1, value as u64, width);
}

#[inline]
fn write_base(out: &mut Vec<u8>, base: i128) {
    match u64::try_from(base) {
        Ok(base) => write_unsigned(out, base),
        Err(_) => write_signed(out, base as i64),
    }
}

/// The bytes that hold `value` in two's complement.
#[inline]
fn signed_width(value: i128) -> usize {
    ((value ^ value >> 127) << 1 | 1).ilog2() as usize / 8 + 1
}

/// The bits to give values up to `max`. Above a byte they are whole bytes, which move faster and
/// compress better.
#[inline]
pub(super) fn width_for(max: u64) -> usize {
    let bits = 64 - max.leading_zeros() as usize;
    if bits <= 8 { bits } else { bits.next_multiple_of(8) }
}

/// Widens `bounds` to hold `values`.
#[inline(always)]
fn widen_bounds<T: Int>(mut bounds: (T, T), values: &[T]) -> (T, T) {
    // A whole block leaves no tail, and the plain loop has wider vectors.
    if values.len() < heads::BLOCK
        && let Some((least, greatest)) =
            raw::narrow_bounds(raw::as_bytes(values), size_of::<T>(), T::MIN.widen() < 0)
    {
        return (
            bounds.0.min(T::truncate(least.into())),
            bounds.1.max(T::truncate(greatest.into())),
        );
    }
    for &value in values {
        bounds = (bounds.0.min(value), bounds.1.max(value));
    }
    bounds
}

/// Writes a column of `count` rows. A run gets at least a bit a row, so that no item is free.
#[inline(always)]
pub(crate) fn write_ints<T: Int>(
    values: &(impl Values<T> + ?Sized),
    count: usize,
    is_run: bool,
    out: &mut Vec<u8>,
) {
    let full = 8 * size_of::<T>();
    let (mut min, mut max) = (T::MAX, T::MIN);
    visit(
        values,
        #[inline(always)]
        |chunk| {
            // Two values are often enough to show that hashes and the like need their full width.
            if let ([first, .., last], 2..) = (chunk, size_of::<T>()) {
                (min, max) = (min.min(*first).min(*last), max.max(*first).max(*last));
                if width_for(max.above(min)) == full {
                    return false;
                }
            }
            chunk.chunks(heads::BLOCK).all(
                #[inline(always)]
                |piece| {
                    (min, max) = widen_bounds((min, max), piece);
                    width_for(max.above(min)) < full
                },
            )
        },
    );

    let (bits, base) = write_head((min, max), count, is_run, out);
    if bits > 0 {
        visit(
            values,
            #[inline(always)]
            |chunk| {
                pack(chunk, base, bits, out);
                true
            },
        );
    }
}

/// Writes the head of `count` rows from `min` to `max`. Gives the bits that each row then takes,
/// and the base to take from it.
#[inline(always)]
pub(super) fn write_head<T: Int>(
    (min, max): (T, T),
    count: usize,
    is_run: bool,
    out: &mut Vec<u8>,
) -> (usize, T) {
    let (full, least) = (8 * size_of::<T>(), usize::from(is_run && count >= 8));
    let (low, high) = (min.widen(), max.widen());
    if low == high && least == 0 && (0..=heads::CONSTANT_LAST.into()).contains(&low) {
        out.push(low as u8);
        return (0, min);
    }
    let plain = match low {
        0.. => width_for(high as u64 | 1),
        _ => 8 * signed_width(low).max(signed_width(high)),
    };
    let based = width_for(max.above(min)).max(least);
    // A base as low as this lets readers see from the head alone that every row fits the type.
    let base = || low.min(T::MAX.widen() - ((1 << based) - 1));

    let saved = count.saturating_mul(plain - based) / 8;
    if saved > 3 && saved > 2 + signed_width(base()) {
        let base = base();
        out.extend_from_slice(&[heads::BASED, based as u8]);
        write_base(out, base);
        return (based, T::truncate(base as u64));
    }
    let is_signed = low < 0 || (plain == full && T::MIN.widen() < 0);
    out.push(match plain {
        ..8 => heads::NARROW + plain as u8 - 1,
        _ if is_signed => heads::SIGNED + (plain / 8) as u8 - 1,
        _ => heads::UNSIGNED + (plain / 8) as u8 - 1,
    });
    (plain, T::truncate(0))
}

#[inline(always)]
fn pack<T: Int>(values: &[T], base: T, bits: usize, out: &mut Vec<u8>) {
    #[inline(always)]
    fn low_bytes<T: Int, const N: usize>(values: &[T], base: T, out: &mut Vec<u8>) {
        // Widths beyond the type's are never chosen, and this keeps them from being compiled.
        if N < size_of::<T>() {
            // The compiler finds no vector code for odd widths. Only a long run repays the set-up.
            let (is_plain, mut done) = (base == T::default() && cfg!(target_endian = "little"), 0);
            if !N.is_power_of_two() && is_plain && values.len() > heads::BLOCK {
                done = raw::resize_most(out, raw::as_bytes(values), (size_of::<T>(), N), false);
            }
            raw::push_each::<T, N>(out, &values[done..], |value| {
                *value.above(base).to_le_bytes().first_chunk().expect("at most eight bytes")
            });
        }
    }
    match bits / 8 {
        0 => pack_narrow(values, |value| value.above(base) as u8, bits, out),
        width if width == size_of::<T>() => raw::push_numbers(out, values),
        1 => low_bytes::<T, 1>(values, base, out),
        2 => low_bytes::<T, 2>(values, base, out),
        3 => low_bytes::<T, 3>(values, base, out),
        4 => low_bytes::<T, 4>(values, base, out),
        5 => low_bytes::<T, 5>(values, base, out),
        6 => low_bytes::<T, 6>(values, base, out),
        _ => low_bytes::<T, 7>(values, base, out),
    }
}
