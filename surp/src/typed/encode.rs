//! `Encode`, and the two traits through which it writes many values: as a column, and as lists.

use super::describe::Layout;
use super::held::{Held, Holder};
use crate::Result;
use crate::columns::Writer;
use crate::wire::raw::{Arena, ArenaMemory, OnlyFloats, RowSize};

/// A type that schema mode can write. Get it from `#[derive(surp::Encode)]`.
///
/// Use this trait as a bound only: its items are hidden, and change between releases. To say by hand
/// how a type is stored, write an [`Adapter`](crate::Adapter).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written in Surp's schema mode",
    note = "add `#[derive(surp::Encode)]` to it, or mark its field `#[surp(serde)]`, `#[surp(with = ...)]` or `#[surp(skip)]`"
)]
pub trait Encode {
    /// Whether this is an `Option`, seen through wrappers.
    #[doc(hidden)]
    const IS_OPTIONAL: bool = false;

    /// Where the rows of a block wait to become this type's column.
    #[doc(hidden)]
    type ColumnStage<'a>: Stage<'a, Self>
    where
        Self: 'a;

    /// How lists of this type are written.
    #[doc(hidden)]
    type ListWriter: WriteLists<Self>;

    #[doc(hidden)]
    fn column_layout() -> Layout;

    /// A short list of simple items is written item by item, if it needs few head bytes that way.
    /// This gives how many of the `allowed` heads are left after one value, or `None` if there are
    /// too few, or if the value holds lists in blocks.
    #[doc(hidden)]
    #[inline]
    fn take_heads(allowed: usize) -> Option<usize> {
        allowed.checked_sub(1)
    }

    /// Writes a column of one row.
    #[doc(hidden)]
    fn encode_one(&self, writer: &mut Writer) -> Result<()>;

    /// Copies this value to the end of a column that will be written later.
    #[doc(hidden)]
    #[inline]
    fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
        holder.encoded(column, |writer| self.encode_one(writer))
    }
}

/// Holds up to a block of rows of `T`, until they are written as a column.
///
/// A pass over the rows for each column would miss the cache on every one of them again. So a
/// record's stage nests as the record does, and one pass scatters all of its fields.
pub trait Stage<'a, T: ?Sized>: Sized {
    /// What [`new`](Self::new) takes from the arena.
    const SIZE: RowSize;

    /// The floats that `T` is made of, if it is nothing else.
    const FLOATS: OnlyFloats<T> = OnlyFloats::NONE;

    /// A stage with no rows.
    fn new(arena: &mut Arena<'a>) -> Self;

    /// Adds the next row, whose index is `row`. As a byte, that needs no check against a block.
    fn push(&mut self, row: u8, value: &'a T);

    /// Adds a row if there is one. Options are hard to predict, so small stages do not branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, row: u8, value: &'a Option<T>)
    where
        T: Sized,
    {
        if let Some(value) = value {
            self.push(row, value);
        }
    }

    /// Writes the `rows` that were added, of which there is at least one.
    fn write(&self, rows: usize, writer: &mut Writer) -> Result<()>;
}

/// Writes a column of lists of `T`.
pub trait WriteLists<T: ?Sized> {
    /// Whether the items are one run of primitives, and not in blocks.
    const IS_RUN: bool;

    /// Writes up to a block of `lists`, each of which has these `items`.
    fn write_lists<'r, L: Copy, I>(
        lists: &[L],
        items: impl Fn(L) -> I + Copy,
        writer: &mut Writer,
    ) -> Result<()>
    where
        I: ExactSizeIterator<Item = &'r T> + Clone,
        T: 'r;

    /// Writes up to a block of lists that are slices, which can be done faster.
    #[inline]
    fn write_slices(lists: &[&[T]], writer: &mut Writer) -> Result<()>
    where
        T: Sized,
    {
        Self::write_lists(lists, <[T]>::iter, writer)
    }

    /// Copies a list to the end of a column of lists.
    #[inline]
    fn hold_slice(list: &[T], column: &mut Held, holder: &mut Holder) -> Result<()>
    where
        T: Encode + Sized,
    {
        if Self::IS_RUN || holder.is_deep() {
            return holder.encoded(column, |writer| Self::write_slices(&[list], writer));
        }
        holder.list(column, list.iter(), size_of::<T>(), T::hold)
    }
}

/// Whether lists of `T` are runs.
pub const fn has_runs<T: Encode + ?Sized>() -> bool {
    T::ListWriter::IS_RUN
}

/// Writes the column of the `rows` values in `pieces`, which are 1 to 256 in all.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_staged<'r, T: Encode + ?Sized + 'r>(
    pieces: impl Iterator<Item: Iterator<Item = &'r T>>,
    rows: usize,
    writer: &mut Writer,
) -> Result<()> {
    /// Only the stage that is moved here has an address, so the caller's can stay in registers.
    #[inline(never)]
    fn write<'a, T: ?Sized>(
        stage: impl Stage<'a, T>,
        rows: usize,
        writer: &mut Writer,
    ) -> Result<()> {
        stage.write(rows, writer)
    }
    let mut memory = ArenaMemory::take();
    let mut stage = T::ColumnStage::new(&mut memory.arena(T::ColumnStage::SIZE, rows));
    let mut row = 0u8;
    for piece in pieces {
        for value in piece {
            stage.push(row, value);
            row = row.wrapping_add(1);
        }
    }
    let result = write(stage, rows, writer);
    memory.give_back();
    result
}

/// Writes a column of 1 to 256 rows.
#[inline(never)]
pub fn write_column<T: Encode + ?Sized>(rows: &[&T], writer: &mut Writer) -> Result<()> {
    write_staged(core::iter::once(rows.iter().copied()), rows.len(), writer)
}

/// Writes the column of what `get` picks from each row.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_field<'r, P: Copy, T: Encode + ?Sized>(
    rows: &[P],
    get: fn(P) -> &'r T,
    writer: &mut Writer,
) -> Result<()> {
    write_staged(core::iter::once(rows.iter().map(move |&row| get(row))), rows.len(), writer)
}

/// Like [`write_field`]. It is slower by a call for each row, but all fields of one type share its code.
#[inline(never)]
pub fn write_shared_field<'r, P: Copy, T: Encode + ?Sized>(
    rows: &[P],
    get: fn(P) -> &'r T,
    writer: &mut Writer,
) -> Result<()> {
    write_field(rows, get, writer)
}
