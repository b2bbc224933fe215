//! Writes primitives, whether they are a block's field or all the items of some lists.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use bytemuck::{NoUninit, Pod};

use super::heads;
use super::ints::{
    pack_bits, write_ints, write_padded_bools, write_padded_ints, write_signed, write_unsigned,
};
use super::values::{Iterated, Joined, Values, visit};
use crate::wire::raw::{self, CHUNK, Scratch};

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

/// A type whose lists are runs.
pub trait Primitive: NoUninit + Default {
    /// What a stage keeps it as. Any bits must be a value, since a stage's memory is reused.
    type Staged: Pod;

    /// This value, for a stage.
    fn staged(self) -> Self::Staged;

    /// Writes a column of one row.
    fn write_one(self, out: &mut Vec<u8>);

    /// Writes the first `rows` of `padded`, which has whole chunks, as a block's column or a run.
    fn write_padded(padded: &[Self::Staged], rows: usize, is_run: bool, out: &mut Vec<u8>);

    /// Writes `count` values as a block's column, or as a whole run.
    fn write_values(
        values: &(impl Values<Self> + ?Sized),
        count: usize,
        is_run: bool,
        out: &mut Vec<u8>,
    );

    /// Writes a block's column, or a whole run.
    #[inline(never)]
    fn write_slice(values: &[Self], is_run: bool, out: &mut Vec<u8>) {
        raw::vectorised(
            #[inline(always)]
            || Self::write_values(values, values.len(), is_run, out),
        );
    }

    /// Writes a block's column.
    #[inline]
    fn write_column(values: &[Self], out: &mut Vec<u8>) {
        Self::write_slice(values, false, out);
    }

    /// Writes a run of `count` values.
    #[inline(never)]
    fn write_run(values: &dyn Values<Self>, count: usize, out: &mut Vec<u8>) {
        Self::write_values(values, count, true, out);
    }

    /// Writes a run of the `count` values that lie in `lists`. Short lists are copied together first.
    #[inline(never)]
    fn write_joined(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
        let mut room = [const { MaybeUninit::uninit() }; JOINED_BYTES / 8];
        let mut joined = Scratch::in_words(&mut room);
        if count + CHUNK > joined.spare() {
            return Self::write_run(&Joined(lists), count, out);
        }
        joined.join(lists);
        joined.extend_mapped(&[(); CHUNK], |()| Self::default());
        Self::write_padded(bytemuck::cast_slice(joined.as_slice()), count, true, out);
    }
}

macro_rules! impl_primitive {
    ($($type:ty as $staged:ty),* => $one:expr, $write_padded:expr, $write:expr) => {$(
        impl Primitive for $type {
            type Staged = $staged;

            #[inline(always)]
            fn staged(self) -> $staged {
                self.into()
            }

            #[inline(always)]
            fn write_one(self, out: &mut Vec<u8>) {
                $one(out, self.into());
            }

            #[inline(always)]
            fn write_padded(padded: &[$staged], rows: usize, is_run: bool, out: &mut Vec<u8>) {
                $write_padded(padded, rows, is_run, out);
            }

            #[inline(always)]
            fn write_values(values: &(impl Values<Self> + ?Sized), count: usize, is_run: bool, out: &mut Vec<u8>) {
                $write(values, count, is_run, out);
            }
        }
    )*};
}

impl_primitive!(u8 as u8, u16 as u16, u32 as u32, u64 as u64 => write_unsigned, write_padded_ints, write_ints);
impl_primitive!(i8 as i8, i16 as i16, i32 as i32, i64 as i64 => write_signed, write_padded_ints, write_ints);
impl_primitive!(bool as u8 => write_bool, write_padded_bools, write_bools);
impl_primitive!(f32 as f32 => write_f32, write_padded_floats, write_floats);
impl_primitive!(f64 as f64 => write_f64, write_padded_floats, write_floats);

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
fn write_floats<T: Pod>(values: &(impl Values<T> + ?Sized), _: usize, _: bool, out: &mut Vec<u8>) {
    out.push(if size_of::<T>() == 4 { heads::F32 } else { heads::F64 });
    visit(
        values,
        #[inline(always)]
        |chunk| {
            raw::push_numbers(out, chunk);
            true
        },
    );
}

#[inline(never)]
fn write_padded_floats<T: Pod>(padded: &[T], rows: usize, _: bool, out: &mut Vec<u8>) {
    write_floats(&padded[..rows], rows, false, out);
}
