//! Where a block's rows wait to become columns.
//!
//! A pass over the rows for each column would miss the cache on every one of them again. So a
//! record's stage nests as the record does, and one pass scatters all leaves to it.

use core::mem::{MaybeUninit, take};
use core::ops::Deref;

use super::traits::Encode;
use crate::Result;
use crate::columns::{Primitive, Writer};
use crate::wire::raw::{Arena, Scratch};

/// A record that needs more for each row than this is not staged within the one around it, which
/// bounds the room that a pass needs.
const NESTED_ROW_SIZE: usize = 64;
/// The most room, in words, that a stage takes on the stack.
const STACK_WORDS: usize = 1536;

/// Holds up to a block of rows of `T`.
pub trait Stage<'a, T: ?Sized>: Sized {
    /// The bytes that [`new`](Self::new) takes from the arena for each row.
    const ROW_SIZE: usize;

    /// A stage with no rows.
    fn new(arena: &mut Arena<'a>) -> Self;

    /// Adds a row.
    fn push(&mut self, row: &'a T);

    /// Adds a row if there is one. Options are hard to predict, so small stages do not branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, row: &'a Option<T>)
    where
        T: Sized,
    {
        if let Some(row) = row {
            self.push(row);
        }
    }

    /// Writes the rows, of which there is at least one.
    fn write(&self, writer: &mut Writer) -> Result<()>;

    /// Stages what `get` picks from each row, and writes it.
    #[inline]
    fn write_rows<P: Copy>(
        rows: &[P],
        get: impl Fn(P) -> &'a T,
        mut arena: Arena<'a>,
        writer: &mut Writer,
    ) -> Result<()>
    where
        T: 'a,
    {
        #[inline(never)]
        fn write<'a, T: ?Sized>(stage: impl Stage<'a, T>, writer: &mut Writer) -> Result<()> {
            stage.write(writer)
        }
        let mut stage = Self::new(&mut arena);
        for &row in rows {
            stage.push(get(row));
        }
        // Only the moved stage has an address. So the loop above keeps one count for all columns,
        // in a register, and checks it once.
        write(stage, writer)
    }
}

impl Writer {
    /// Lends an arena for `rows` rows of `row_size` bytes to code that may recurse.
    pub fn with_arena(&mut self, rows: usize, row_size: usize, work: &UseArena<'_>) -> Result<()> {
        #[inline(never)]
        fn on_stack(rows: usize, writer: &mut Writer, work: &UseArena<'_>) -> Result<()> {
            work(Arena::new(&mut [const { MaybeUninit::uninit() }; STACK_WORDS], rows), writer)
        }
        let words = Arena::words_for(rows, row_size);
        if words <= STACK_WORDS && self.nesting.is_shallow() {
            return on_stack(rows, self, work);
        }
        let mut room = take(&mut self.spare_room);
        if room.capacity() < words {
            room = alloc::vec::Vec::with_capacity(words);
        }
        let result = work(Arena::new(room.spare_capacity_mut(), rows), self);
        self.spare_room = room;
        result
    }
}

type UseArena<'w> = dyn Fn(Arena<'_>, &mut Writer) -> Result<()> + 'w;

/// Keeps references to the rows, for a type that writes its column from those.
pub struct Deferred<'a, T: ?Sized>(Scratch<'a, &'a T>);

impl<'a, T: Encode + ?Sized> Stage<'a, T> for Deferred<'a, T> {
    const ROW_SIZE: usize = size_of::<&T>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.column())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &'a T) {
        self.0.push(row);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, row: &'a Option<T>)
    where
        T: Sized,
    {
        self.0.push_some(row.as_ref());
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> Result<()> {
        T::encode_column(self.0.as_slice(), writer)
    }
}

/// Keeps references to a field that is converted. It has the methods of a stage, but the field's
/// type cannot write itself.
pub struct References<'a, T>(Scratch<'a, &'a T>);

#[allow(missing_docs, reason = "they are those of `Stage`")]
impl<'a, T> References<'a, T> {
    pub const ROW_SIZE: usize = size_of::<&T>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.column())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, row: &'a T) {
        self.0.push(row);
    }

    #[inline]
    pub fn rows(&self) -> &[&'a T] {
        self.0.as_slice()
    }
}

/// Keeps what pointers lead to. It is never their own stage, because that is how types recurse.
pub struct Pointees<'a, T: ?Sized>(Deferred<'a, T>);

impl<'a, P: Deref<Target: Encode>> Stage<'a, P> for Pointees<'a, P::Target> {
    const ROW_SIZE: usize = size_of::<&P::Target>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(Deferred::new(arena))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &'a P) {
        self.0.push(row);
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.charge(self.0.0.as_slice().iter().map(|&row| size_of_val(row)).sum());
        writer.wrapped(|writer| self.0.write(writer))
    }
}

/// Keeps lists as slices.
pub struct Slices<'a, T>(Scratch<'a, &'a [T]>);

impl<'a, T: Encode, L: AsRef<[T]> + ?Sized> Stage<'a, L> for Slices<'a, T> {
    const ROW_SIZE: usize = size_of::<&[T]>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.column())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &'a L) {
        self.0.push(row.as_ref());
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        super::list::write_slices(self.0.as_slice(), writer)
    }
}

/// A type whose column is one of primitives.
pub trait Scalar: Sized {
    /// The primitive.
    type Stored: Primitive;

    /// This value as the primitive.
    fn stored(&self) -> Self::Stored;

    /// The same for `Some`, and anything for `None`. Reading the option whole takes no branch.
    fn stored_if(option: &Option<Self>) -> Self::Stored;

    /// Writes the column of rows that are these primitives.
    #[inline]
    fn write_stored(rows: &[Self::Stored], writer: &mut Writer) {
        Self::Stored::write_column(rows, &mut writer.out);
    }
}

/// Keeps primitives by value.
pub struct Scalars<'a, T: Scalar>(Scratch<'a, T::Stored>);

impl<'a, T: Scalar> Stage<'a, T> for Scalars<'a, T> {
    const ROW_SIZE: usize = size_of::<T::Stored>();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(arena.column())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &T) {
        self.0.push(row.stored());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_some(&mut self, row: &Option<T>) {
        self.0.push_if(row.is_some(), T::stored_if(row));
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> Result<()> {
        T::write_stored(self.0.as_slice(), writer);
        Ok(())
    }
}

/// The stage of a record, whose fields `F` holds. One that is too wide to be scattered in the pass
/// of the record around it is deferred, and gets a pass of its own.
pub struct Nested<'a, T, F>(F, Deferred<'a, T>);

impl<'a, T: Encode, F: Stage<'a, T>> Nested<'a, T, F> {
    const IS_NARROW: bool = F::ROW_SIZE <= NESTED_ROW_SIZE;
}

impl<'a, T: Encode, F: Stage<'a, T>> Stage<'a, T> for Nested<'a, T, F> {
    const ROW_SIZE: usize = if Self::IS_NARROW { F::ROW_SIZE } else { Deferred::<T>::ROW_SIZE };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        let none = &mut Arena::new(&mut [], 0);
        let (fields, rows) = if Self::IS_NARROW { (arena, none) } else { (none, arena) };
        Self(F::new(fields), Deferred::new(rows))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &'a T) {
        if Self::IS_NARROW { self.0.push(row) } else { self.1.push(row) }
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> Result<()> {
        if Self::IS_NARROW { self.0.write(writer) } else { self.1.write(writer) }
    }
}
