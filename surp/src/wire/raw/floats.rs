//! Records that are nothing but floats of one width.
//!
//! A slice of them is a matrix, and its columns are that matrix transposed. So they move straight
//! between the slice and the message, with no stage and no reader in between.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::transpose::{Matrix, transpose};

/// A wider record is written and read field by field.
pub(crate) const MOST_FLOATS: usize = 256;

/// Where the floats of a type are in memory.
#[derive(Clone, Copy)]
pub struct FloatLayout {
    /// The bytes of each float.
    width: usize,
    /// Zero for a type that holds anything else.
    count: usize,
    /// For each float in the order of storage, its index in memory. No two are the same, and each
    /// is below `count`.
    places: [u8; MOST_FLOATS],
}

/// A proof of which floats make up a `T`, or the lack of one.
pub struct OnlyFloats<T: ?Sized>(FloatLayout, PhantomData<fn(&T) -> &T>);

impl OnlyFloats<f32> {
    pub(crate) const F32: Self = Self::one(4);
}

impl OnlyFloats<f64> {
    pub(crate) const F64: Self = Self::one(8);
}

impl<T: ?Sized> OnlyFloats<T> {
    /// For a type that is not known to be only floats.
    pub const NONE: Self =
        Self(FloatLayout { width: 0, count: 0, places: [0; MOST_FLOATS] }, PhantomData);

    const fn one(width: usize) -> Self {
        Self(FloatLayout { width, count: 1, ..Self::NONE.0 }, PhantomData)
    }

    /// The layout, for the record around this type.
    pub const fn layout(self) -> FloatLayout {
        self.0
    }

    /// For a record whose `fields` are given in the order of storage, each with its offset. One
    /// may have none, since the last field of a struct may be unsized. It takes the gap.
    ///
    /// # Safety
    ///
    /// `T` must be a struct or a tuple that has just these fields, each of the type that its
    /// layout came from, and that may hold any values of them.
    pub const unsafe fn record(fields: &[(Option<usize>, FloatLayout)]) -> Self {
        let [(_, FloatLayout { width, .. }), ..] = *fields else { return Self::NONE };
        let mut all = FloatLayout { width, ..Self::NONE.0 };
        let (mut is_taken, mut gap) = ([false; MOST_FLOATS], None);
        let mut index = 0;
        while index < fields.len() {
            let (offset, field) = &fields[index];
            if field.count == 0 || field.width != width || all.count + field.count > MOST_FLOATS {
                return Self::NONE;
            }
            match offset {
                Some(offset) if all.place(all.count, *offset / width, field, &mut is_taken) => {}
                None if gap.is_none() => gap = Some((all.count, field)),
                _ => return Self::NONE,
            }
            (all.count, index) = (all.count + field.count, index + 1);
        }
        if let Some((first, field)) = gap
            && !all.place(first, first_free(&is_taken), field, &mut is_taken)
        {
            return Self::NONE;
        }
        if first_free(&is_taken) == all.count { Self(all, PhantomData) } else { Self::NONE }
    }
}

impl FloatLayout {
    /// Makes the floats of `field` those from `first` on, at places from `start` on. Fails if one
    /// of those is taken.
    const fn place(
        &mut self,
        first: usize,
        start: usize,
        field: &Self,
        is_taken: &mut [bool; MOST_FLOATS],
    ) -> bool {
        let mut index = 0;
        while index < field.count {
            let place = start + field.places[index] as usize;
            if place >= MOST_FLOATS || is_taken[place] {
                return false;
            }
            (is_taken[place], self.places[first + index]) = (true, place as u8);
            index += 1;
        }
        true
    }

    /// `rows` records at `records`, whose columns in the order of storage start at `columns`.
    ///
    /// # Safety
    ///
    /// As for [`transpose`], and `columns` must give one pointer for each float.
    unsafe fn transpose<const TO_COLUMNS: bool>(
        &self,
        records: *mut u8,
        rows: usize,
        columns: impl Iterator<Item = *mut u8>,
        block_len: usize,
    ) {
        let mut by_place = [const { MaybeUninit::uninit() }; MOST_FLOATS];
        for (&place, column) in self.places.iter().zip(columns) {
            by_place[usize::from(place)].write(column);
        }
        // SAFETY: the places are all those below `count`. The rest is the caller's promise.
        unsafe {
            let columns = core::slice::from_raw_parts(by_place.as_ptr().cast(), self.count);
            let matrix = Matrix { records, rows, columns, block_len };
            if self.width == 4 {
                transpose::<4, TO_COLUMNS>(matrix)
            } else {
                transpose::<8, TO_COLUMNS>(matrix)
            }
        }
    }

    /// # Safety
    ///
    /// `records` must point to `rows` records that are just these floats.
    #[inline(never)]
    unsafe fn push_columns(
        &self,
        records: *const u8,
        rows: usize,
        heads: &Heads,
        out: &mut Vec<u8>,
    ) {
        assert!(heads.ends.len() == self.count && heads.ends.last() == Some(&heads.bytes.len()));
        let column_len = rows * self.width;
        let len = heads.bytes.len() + self.count * column_len;
        out.reserve(len);
        let room = &mut out.spare_capacity_mut()[..len];
        let (start, mut done) = (room.as_mut_ptr().cast::<u8>(), 0);
        // SAFETY: each head is cut from `heads.bytes` where the last one ended, so the heads and
        // the columns lie end to end in `room`, and fill it. `transpose` only reads the records.
        unsafe {
            let columns = heads.ends.iter().enumerate().map(|(index, &end)| {
                let (head, to) = (&heads.bytes[done..end], start.add(done + index * column_len));
                super::copy::copy_short(head, to);
                done = end;
                to.add(head.len())
            });
            self.transpose::<true>(records.cast_mut(), rows, columns, len);
            out.set_len(out.len() + len);
        }
    }
}

const fn first_free(is_taken: &[bool; MOST_FLOATS]) -> usize {
    let mut place = 0;
    while place < MOST_FLOATS && is_taken[place] {
        place += 1;
    }
    place
}

/// The bytes that stand before each column of floats in a block.
#[derive(Default)]
pub(crate) struct Heads {
    pub(crate) bytes: Vec<u8>,
    /// Where those of each column end in `bytes`.
    pub(crate) ends: Vec<usize>,
}

impl<T> OnlyFloats<T> {
    /// Whether `T` is several floats and nothing else, in the byte order of a message. If not, the
    /// other methods panic.
    pub(crate) const fn is_matrix(&self) -> bool {
        self.0.count > 1
            && self.0.count * self.0.width == size_of::<T>()
            && cfg!(target_endian = "little")
    }

    /// Appends the columns of `rows`, each after its head.
    #[inline]
    pub(crate) fn push_columns(&self, rows: &[T], heads: &Heads, out: &mut Vec<u8>) {
        assert!(self.is_matrix());
        // SAFETY: `T` has only floats for fields, and its size leaves no room for padding.
        unsafe { self.0.push_columns(rows.as_ptr().cast(), rows.len(), heads, out) }
    }

    /// Appends the `rows` of `columns`, which are in the order of storage.
    #[inline]
    pub(crate) fn extend_from_columns(
        &self,
        columns: &[&[u8]],
        rows: Range<usize>,
        out: &mut Vec<T>,
    ) {
        let width = self.0.width;
        assert!(self.is_matrix() && columns.len() == self.0.count);
        assert!(
            rows.start <= rows.end && columns.iter().all(|column| column.len() / width >= rows.end)
        );
        out.reserve(rows.len());
        let starts = columns.iter().map(|column| column[rows.start * width..].as_ptr().cast_mut());
        // SAFETY: `reserve` left room for the records, and each column has their rows, which are
        // only read. Every byte of each record is then written, and any floats make a `T`.
        unsafe {
            let records = out.as_mut_ptr().add(out.len()).cast();
            self.0.transpose::<false>(records, rows.len(), starts, rows.len() * size_of::<T>());
            out.set_len(out.len() + rows.len());
        }
    }
}

macro_rules! tuple_of_floats {
    ($len:literal: $($position:tt $name:ident $unused:ident)*) => {
        tuple_of_floats!(@ ($($name,)*): $($position $name)*);
    };
    (@ $tuple:ty: $($position:tt $name:ident)*) => {
        impl<$($name),*> OnlyFloats<$tuple> {
            /// For a tuple, from its fields.
            #[allow(unused_variables, reason = "unit has no fields")]
            pub(crate) const fn tuple(fields: ($(OnlyFloats<$name>,)*)) -> Self {
                // SAFETY: these are all the fields of a tuple, which may hold any values.
                unsafe { Self::record(&[$((Some(core::mem::offset_of!($tuple, $position)), fields.$position.0)),*]) }
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_of_floats);
