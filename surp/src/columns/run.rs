//! Writes primitives, whether they are a block's field or all the items of some lists.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::heads;
use super::ints::{pack_bits, write_ints, write_signed, write_unsigned};
use super::values::{Iterated, Joined, Values, visit};
use crate::wire::raw::{self, Scratch};
use bytemuck::{NoUninit, Pod};

/// Enough for a block of lists of 64 bytes each.
const JOINED_BYTES: usize = 16 << 10;

/// Writes a run of `count` items if every one of them is a `T`, and says whether it did.
pub(crate) fn write_run_if_all<T: Primitive>(
    items: impl Iterator<Item = Option<T>> + Clone,
    count: usize,
    out: &mut Vec<u8>,
) -> bool {
    let fits = items.clone().all(|item| item.is_some());
    if fits {
        T::write_run(&Iterated(items.map(Option::unwrap_or_default)), count, out);
    }
    fits
}

/// A type whose lists are runs. Its writers are not generic, so they are compiled only here.
pub trait Primitive: Copy + Default {
    /// Writes a column of one row.
    fn write_one(self, out: &mut Vec<u8>);

    /// Appends `values` at their full width, with no head.
    fn push_all(values: &[Self], out: &mut Vec<u8>);

    /// Writes a block's column, or a whole run.
    fn write_slice(values: &[Self], is_run: bool, out: &mut Vec<u8>);

    /// Writes a run of `count` values.
    fn write_run(values: &dyn Values<Self>, count: usize, out: &mut Vec<u8>);

    /// Writes a run of the `count` values that lie in `lists`.
    fn write_joined(lists: &[&[Self]], count: usize, out: &mut Vec<u8>);

    /// Writes a block's column.
    #[inline]
    fn write_column(values: &[Self], out: &mut Vec<u8>) {
        Self::write_slice(values, false, out);
    }
}

/// Short lists are copied together first, where that takes no more than `N` items.
#[inline(always)]
fn join_and_write<T: Primitive + NoUninit, const N: usize>(
    lists: &[&[T]],
    count: usize,
    out: &mut Vec<u8>,
) {
    if count > N {
        return T::write_run(&Joined(lists), count, out);
    }
    let mut room = [const { MaybeUninit::uninit() }; N];
    let mut joined = Scratch::new(&mut room);
    joined.join(lists);
    T::write_slice(joined.as_slice(), true, out);
}

macro_rules! impl_primitive {
    ($($type:ty),* => $one:expr, $write:expr) => {$(
        impl Primitive for $type {
            #[inline(always)]
            fn write_one(self, out: &mut Vec<u8>) {
                $one(out, self.into());
            }

            #[inline]
            fn push_all(values: &[Self], out: &mut Vec<u8>) {
                raw::push_numbers(out, values);
            }

            #[inline(never)]
            fn write_slice(values: &[Self], is_run: bool, out: &mut Vec<u8>) {
                raw::vectorised(
                    #[inline(always)]
                    || $write(values, values.len(), is_run, out),
                );
            }

            #[inline(never)]
            fn write_run(values: &dyn Values<Self>, count: usize, out: &mut Vec<u8>) {
                $write(values, count, true, out);
            }

            #[inline(never)]
            fn write_joined(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
                join_and_write::<Self, { JOINED_BYTES / size_of::<Self>() }>(lists, count, out);
            }
        }
    )*};
}

impl_primitive!(u8, u16, u32, u64 => write_unsigned, write_ints);
impl_primitive!(i8, i16, i32, i64 => write_signed, write_ints);
impl_primitive!(bool => write_bool, write_bools);
impl_primitive!(f32 => write_f32, |values, _, _, out| write_floats(values, heads::F32, out));
impl_primitive!(f64 => write_f64, |values, _, _, out| write_floats(values, heads::F64, out));

#[inline]
fn write_bool(out: &mut Vec<u8>, value: bool) {
    out.push(heads::FALSE + u8::from(value));
}

#[inline]
fn write_f32(out: &mut Vec<u8>, value: f32) {
    raw::push_word(out, heads::F32, value.to_bits().into(), 4);
}

#[inline]
fn write_f64(out: &mut Vec<u8>, value: f64) {
    raw::push_word(out, heads::F64, value.to_bits(), 8);
}

#[inline(always)]
fn write_bools(
    values: &(impl Values<bool> + ?Sized),
    count: usize,
    is_run: bool,
    out: &mut Vec<u8>,
) {
    let head_at = out.len();
    out.push(heads::BOOLS);
    visit(
        values,
        #[inline(always)]
        |chunk| {
            pack_bits(raw::as_bytes(chunk), out);
            true
        },
    );
    if is_run && count >= 8 {
        return;
    }
    let head = match out[head_at + 1..].iter().map(|byte| byte.count_ones() as usize).sum() {
        0 => heads::FALSE,
        ones if ones == count => heads::TRUE,
        _ => return,
    };
    out.truncate(head_at);
    out.push(head);
}

#[inline(always)]
fn write_floats<T: Pod>(values: &(impl Values<T> + ?Sized), head: u8, out: &mut Vec<u8>) {
    out.push(head);
    visit(
        values,
        #[inline(always)]
        |chunk| {
            raw::push_numbers(out, chunk);
            true
        },
    );
}
