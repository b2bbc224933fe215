//! The state of a schema-mode message being read.

use alloc::boxed::Box;
use core::fmt::Display;

use super::heads::{self, Kind};
use super::optional::Presence;
use super::traits::Decode;
use crate::wire::input::Input;
use crate::wire::limits::{Budget, Nesting};
use crate::{Error, ErrorKind, Options, Result};

/// Where generated code reads its columns.
pub struct Source<'de> {
    pub(crate) input: Input<'de>,
    pub(crate) nesting: Nesting,
    pub(crate) budget: Budget,
    /// Raised by a list that failed while rows were being built.
    pub(crate) failed: bool,
}

/// The rows to read from a column whose head was just read.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub(crate) head: u8,
    pub(crate) rows: usize,
    /// Rows to pass over first. Only a run, which can be of any length, is read in parts.
    pub(crate) skip: usize,
}

impl Chunk {
    #[inline(always)]
    pub(crate) fn new(head: u8, rows: usize) -> Self {
        Self { head, rows, skip: 0 }
    }
}

impl<'de> Source<'de> {
    #[inline]
    pub(crate) fn new(input: Input<'de>, options: &Options) -> Self {
        let budget = Budget::new(options, input.data.len());
        Self { input, nesting: Nesting::new(options), budget, failed: false }
    }

    /// The head of a column that is not a record's entry, and so cannot be a gap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn head(&mut self) -> Result<u8> {
        match self.input.byte()? {
            heads::ABSENT => Err(Error::unassigned_head(heads::ABSENT, self.input.pos - 1)),
            head => Ok(head),
        }
    }

    #[inline(always)]
    pub(crate) fn chunk(&mut self, rows: usize) -> Result<Chunk> {
        Ok(Chunk::new(self.head()?, rows))
    }

    /// Reads the next column, which has one row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn one<T: Decode<'de>>(&mut self) -> Result<T> {
        let start = self.input.pos;
        T::decode_one(self.head()?, self).map_err(|error| error.at(start))
    }

    /// Like [`one`](Self::one), over `value`.
    #[inline]
    pub(crate) fn one_into<T: Decode<'de>>(&mut self, value: &mut T) -> Result<()> {
        let start = self.input.pos;
        value.decode_one_into(self.head()?, self).map_err(|error| error.at(start))
    }

    /// Checks that `chunk` is of one of the `kinds` that the type `expected` reads. It may be
    /// inside options, so long as every row is present.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect(&mut self, chunk: Chunk, kinds: &[Kind], expected: &str) -> Result<Chunk> {
        match Kind::of(chunk.head) {
            Some(kind) if kinds.contains(&kind) => Ok(chunk),
            _ => Ok(Chunk {
                head: self.head_inside_options(chunk.head, chunk.rows, kinds, expected)?,
                ..chunk
            }),
        }
    }

    /// Takes and gives no `Chunk`, so that the caller's can stay in registers.
    #[cold]
    fn head_inside_options(
        &mut self,
        head: u8,
        rows: usize,
        kinds: &[Kind],
        expected: &str,
    ) -> Result<u8> {
        let mut chunk = Chunk::new(head, rows);
        loop {
            match Kind::of(chunk.head) {
                Some(kind) if kinds.contains(&kind) => return Ok(chunk.head),
                Some(Kind::Optional) => chunk = self.require_present(chunk, expected)?,
                _ => return Err(self.unexpected(chunk.head, expected)),
            }
        }
    }

    /// The column inside the optional `chunk`, if no row is `None`.
    pub(crate) fn require_present(&mut self, chunk: Chunk, expected: &str) -> Result<Chunk> {
        let presence = Presence::parse(&mut self.input, chunk)?;
        match (0..chunk.rows).find(|&row| !presence.get(row)) {
            Some(row) => Err(Error::mismatch(expected, "`None`").in_row(row)),
            None => self.chunk(chunk.rows),
        }
    }

    #[cold]
    pub(crate) fn unexpected(&self, head: u8, expected: impl Display) -> Error {
        match Kind::of(head) {
            Some(kind) => Error::mismatch(expected, kind.name()),
            None if head == heads::ABSENT => Error::new(ErrorKind::MissingField, "missing field"),
            None => Error::unassigned_head(head, self.input.pos.saturating_sub(1)),
        }
    }

    /// The reader in `slot`, made on first use. Readers that can recurse or be many are boxed.
    #[inline]
    pub(crate) fn boxed<'r, R>(
        &mut self,
        slot: &'r mut Option<Box<R>>,
        make: fn() -> R,
    ) -> Result<&'r mut R> {
        /// A reader can be large, so it is made in a frame that does not recurse.
        #[inline(never)]
        fn allocate<R>(make: fn() -> R) -> Box<R> {
            Box::new(make())
        }
        if slot.is_none() {
            self.budget.spend_on::<R>(1)?;
        }
        Ok(slot.get_or_insert_with(|| allocate(make)))
    }

    /// Reads what `read` does, inside a wrapper that consumes no input.
    #[inline(always)]
    pub(crate) fn wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting.enter_wrapper()?;
        let result = read(self);
        self.nesting.leave_wrapper();
        result
    }
}
