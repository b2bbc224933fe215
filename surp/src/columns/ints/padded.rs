//! Writes integers and booleans that have spare items after their rows, up to a whole chunk.
//!
//! The loops then take whole vectors and need no tail, which is most of the work on a short column.
//! The spare items may be left over from other messages, so their bits are cleared from the output.

use alloc::vec::Vec;

use super::Int;
use super::write::write_ints;
use crate::columns::heads;
use crate::wire::raw;

/// Writes the first `rows` of `padded`, as [`write_ints`] would.
#[inline(never)]
pub(crate) fn write_padded_ints<T: Int>(
    padded: &[T],
    rows: usize,
    is_run: bool,
    out: &mut Vec<u8>,
) {
    #[inline(never)]
    fn portably<T: Int>(values: &[T], is_run: bool, out: &mut Vec<u8>) {
        write_ints(values, values.len(), is_run, out);
    }

    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if let Some(avx2) = raw::Avx2::detect() {
        return avx2.run(
            #[inline(always)]
            move || with_avx2(avx2, padded, rows, is_run, out),
        );
    }
    portably(&padded[..rows], is_run, out);
}

#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[inline(always)]
fn with_avx2<T: Int>(avx2: raw::Avx2, padded: &[T], rows: usize, is_run: bool, out: &mut Vec<u8>) {
    use super::write::{width_for, write_head};

    let (values, full) = (&padded[..rows], 8 * size_of::<T>());
    let (first, last) = (values[0], values[rows - 1]);
    let mut bounds = (first.min(last), first.max(last));
    // Two values are often enough to show that hashes and the like need their full width.
    if full <= 16 || width_for(bounds.1.above(bounds.0)) < full {
        let (least, greatest) = avx2.bounds(padded, rows, T::MIN.widen() < 0);
        bounds = (T::truncate(least), T::truncate(greatest));
    }
    match write_head(bounds, rows, is_run, out) {
        (0, _) => {}
        (bits, _) if bits == full => raw::push_numbers(out, values),
        form => avx2.pack(padded, rows, form, out),
    }
}

/// Writes the first `rows` of `padded` as booleans, each of which is 0 or 1.
#[inline(never)]
pub(crate) fn write_padded_bools(padded: &[u8], rows: usize, is_run: bool, out: &mut Vec<u8>) {
    const GROUP: usize = 16;
    let Some((last, whole)) = padded.as_chunks::<GROUP>().0[..rows.div_ceil(GROUP)].split_last()
    else {
        return;
    };
    let live = u16::MAX >> (rows.wrapping_neg() % GROUP);
    let (start, last) = (out.len(), raw::low_bits(last) & live);
    let (mut any, mut all) = (last, last | !live);
    out.push(heads::BOOLS);
    if !whole.is_empty() {
        raw::push_chunks(out, whole, 2, |group| {
            let bits = raw::low_bits(group);
            (any, all) = (any | bits, all & bits);
            bits.to_le_bytes()
        });
    }
    raw::push_prefix(out, last.to_le_bytes(), rows.div_ceil(8) - 2 * whole.len());
    // A run gets at least a bit a row, so that no item is free.
    if (any == 0 || all == u16::MAX) && !(is_run && rows >= 8) {
        out.truncate(start + 1);
        out[start] = if any == 0 { heads::FALSE } else { heads::TRUE };
    }
}
