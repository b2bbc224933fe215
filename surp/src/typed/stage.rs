//! The stages that are not particular to one type.

use core::ops::Deref;

use super::encode::{Encode, Stage, WriteLists, write_column};
use crate::Result;
use crate::columns::{Primitive, Writer};
use crate::wire::raw::{Arena, OnlyFloats, RowSize, Scratch};

/// A field with more columns than this gets a pass of its own. Otherwise the code and the memory
/// for one pass would multiply with each level of nested records.
const MOST_NESTED_COLUMNS: usize = 24;

/// Keeps a reference to each row. It has the methods of a stage, but does not write itself.
pub struct References<'a, T: ?Sized>(Scratch<'a, &'a T>);

#[allow(missing_docs, reason = "they are those of `Stage`")]
impl<'a, T: ?Sized> References<'a, T> {
    pub const SIZE: RowSize = RowSize::references::<&T>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.references())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, _row: u8, value: &'a T) {
        self.0.push(value);
    }

    #[inline]
    pub fn rows(&self) -> &[&'a T] {
        self.0.as_slice()
    }
}

/// A type that needs all the rows of a block in hand, as an enum does to sort them by variant.
pub trait WriteColumn {
    /// Writes a column of 1 to 256 rows.
    fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()>;
}

impl<'a, T: WriteColumn + ?Sized> Stage<'a, T> for References<'a, T> {
    const SIZE: RowSize = Self::SIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self::new(arena)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, _: u8, value: &'a T) {
        self.0.push(value);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, _: u8, value: &'a Option<T>)
    where
        T: Sized,
    {
        self.0.push_some(value.as_ref());
    }

    #[inline]
    fn write(&self, _: usize, writer: &mut Writer) -> Result<()> {
        T::write_column(self.rows(), writer)
    }
}

/// The stage of a part of a record or an option.
pub enum Nested<'a, T: Encode + ?Sized + 'a> {
    /// It is filled in the same pass as what is around it.
    Inline(T::ColumnStage<'a>),
    /// It is too wide for that, and waits for a pass of its own.
    Deferred(References<'a, T>),
}

impl<'a, T: Encode + ?Sized> Nested<'a, T> {
    const IS_INLINE: bool = T::ColumnStage::SIZE.columns() <= MOST_NESTED_COLUMNS;
}

// Testing the constant as well as the variant keeps the other way from being compiled.
impl<'a, T: Encode + ?Sized> Stage<'a, T> for Nested<'a, T> {
    const SIZE: RowSize =
        if Self::IS_INLINE { T::ColumnStage::SIZE } else { References::<T>::SIZE };
    const FLOATS: OnlyFloats<T> = T::ColumnStage::FLOATS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        if Self::IS_INLINE {
            Self::Inline(Stage::new(arena))
        } else {
            Self::Deferred(References::new(arena))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: u8, value: &'a T) {
        match self {
            Self::Inline(stage) if Self::IS_INLINE => stage.push(row, value),
            Self::Deferred(rows) if !Self::IS_INLINE => rows.0.push(value),
            _ => {}
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, row: u8, value: &'a Option<T>)
    where
        T: Sized,
    {
        match self {
            Self::Inline(stage) if Self::IS_INLINE => stage.push_some(row, value),
            Self::Deferred(rows) if !Self::IS_INLINE => rows.0.push_some(value.as_ref()),
            _ => {}
        }
    }

    #[inline]
    fn write(&self, rows: usize, writer: &mut Writer) -> Result<()> {
        match self {
            Self::Inline(stage) if Self::IS_INLINE => stage.write(rows, writer),
            Self::Deferred(values) if !Self::IS_INLINE => write_column(values.rows(), writer),
            _ => Ok(()),
        }
    }
}

/// Keeps what pointers lead to. It is never their own stage, because that is how types recurse.
pub struct Pointees<'a, T: ?Sized>(References<'a, T>);

impl<'a, P: Deref<Target: Encode>> Stage<'a, P> for Pointees<'a, P::Target> {
    const SIZE: RowSize = References::<P::Target>::SIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(References::new(arena))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: u8, value: &'a P) {
        self.0.push(row, value);
    }

    #[inline]
    fn write(&self, _: usize, writer: &mut Writer) -> Result<()> {
        writer.charge(self.0.rows().iter().map(|&row| size_of_val(row)).sum());
        writer.wrapped(|writer| write_column(self.0.rows(), writer))
    }
}

/// Keeps lists as slices. Copying their items here, as is done for text, would stall the pass over
/// the rows on every list that is not in the cache.
pub struct Slices<'a, T>(Scratch<'a, &'a [T]>);

impl<'a, T: Encode, L: AsRef<[T]> + ?Sized> Stage<'a, L> for Slices<'a, T> {
    const SIZE: RowSize = RowSize::references::<&[T]>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.references())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, _: u8, value: &'a L) {
        self.0.push(value.as_ref());
    }

    fn write(&self, _: usize, writer: &mut Writer) -> Result<()> {
        T::ListWriter::write_slices(self.0.as_slice(), writer)
    }
}

/// A type whose column is one of primitives.
pub trait Scalar: Sized {
    /// The primitive.
    type Stored: Primitive;

    /// The proof that this is a float, if it is one.
    const FLOATS: OnlyFloats<Self> = OnlyFloats::NONE;

    /// This value as the primitive.
    fn stored(&self) -> Self::Stored;

    /// The same for `Some`, and anything for `None`. Reading the option whole takes no branch.
    fn stored_if(option: &Option<Self>) -> Self::Stored;

    /// Writes the column of the first `rows` of a stage's primitives.
    #[inline]
    fn write_staged(
        padded: &[<Self::Stored as Primitive>::Staged],
        rows: usize,
        writer: &mut Writer,
    ) {
        Self::Stored::write_padded(padded, rows, false, &mut writer.out);
    }
}

/// Keeps primitives by value.
pub struct Scalars<'a, T: Scalar>(&'a mut [<T::Stored as Primitive>::Staged]);

impl<'a, T: Scalar> Stage<'a, T> for Scalars<'a, T> {
    const SIZE: RowSize = RowSize::numbers::<T::Stored>();
    const FLOATS: OnlyFloats<T> = T::FLOATS;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.numbers())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: u8, value: &T) {
        self.0[usize::from(row)] = value.stored().staged();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, row: u8, value: &Option<T>) {
        // What `None` leaves here is overwritten by the next row, or is past the last.
        self.0[usize::from(row)] = T::stored_if(value).staged();
    }

    #[inline]
    fn write(&self, rows: usize, writer: &mut Writer) -> Result<()> {
        T::write_staged(self.0, rows, writer);
        Ok(())
    }
}
