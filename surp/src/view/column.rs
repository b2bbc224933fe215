//! Iterates one field of every item of a list.

use core::fmt;
use core::iter::FusedIterator;

use super::cell::Cell;
use super::cursor::ListCursor;
use super::path::{Step, Steps};
use crate::columns::Source;
use crate::columns::heads::BLOCK;
use crate::typed::decode::{Decode, ReadColumn, is_leaf};
use crate::{Error, ErrorKind, Result};

/// One field of every item of a list, decoded a block at a time. It ends after its first error.
#[must_use = "iterators do nothing until they are used"]
pub struct Column<'a, T: Decode<'a>> {
    reader: T::ColumnReader,
    source: Source<'a>,
    /// The open column's rows `next..end` are still to come.
    next: usize,
    end: usize,
    cursor: ListCursor<'a>,
    steps: Steps,
    /// How many items lie before the open column's row `end`.
    done: usize,
}

impl<'a, T: Decode<'a>> Column<'a, T> {
    pub(crate) fn new(cursor: ListCursor<'a>, steps: Steps) -> Self {
        Self {
            reader: T::column_reader(),
            source: cursor.list.source(),
            next: 0,
            end: 0,
            cursor,
            steps,
            done: 0,
        }
    }

    /// Opens the next block, and says whether there is one.
    #[inline(never)]
    fn refill(&mut self) -> Result<bool> {
        if self.done == self.cursor.len {
            return Ok(false);
        }
        (self.next, self.end) = (0, 0);
        self.open().map(|()| true).map_err(|error| self.stop(error))
    }

    fn open(&mut self) -> Result<()> {
        let (cell, count) = next_rows(&mut self.cursor, self.done, &self.steps)?;
        self.source.input = cell.input;
        self.source.nesting.rebase();
        (self.end, self.done) = (count, self.done + count);
        let column = cell.column().only(cell.row, count);
        self.reader.open(column, &mut self.source).map_err(|error| error.at(cell.start()))
    }

    #[cold]
    fn stop(&mut self, error: Error) -> Error {
        let index = (self.done + error.row()).saturating_sub(self.end);
        (self.next, self.end, self.done) = (0, 0, self.cursor.len);
        self.steps.locate(error).in_item(index)
    }

    #[cold]
    fn take_failure(&mut self) -> Error {
        let error = self
            .reader
            .take_error()
            .unwrap_or_else(|| Error::malformed("a list failed", self.source.input.pos));
        self.stop(error)
    }
}

/// The field of the item at `index`, and how many items from there on are in the same column.
#[inline]
fn next_rows<'a>(
    cursor: &mut ListCursor<'a>,
    index: usize,
    steps: &Steps,
) -> Result<(Cell<'a>, usize)> {
    let (mut cell, _) = cursor.seek(index)?;
    let mut count = (cell.rows - cell.row).min(cursor.len - index).min(4 * BLOCK);
    for step in steps.iter() {
        let Step::Field(field, names) = step else {
            return Err(Error::new(
                ErrorKind::InvalidPath,
                "a column's path can lead only through structs",
            ));
        };
        let rows = cell.rows;
        cell = cell.record(names)?.child_or_default(field)?;
        // A default, or a struct that has become optional, is not row for row with the block.
        if cell.rows != rows {
            count = 1;
        }
    }
    Ok((cell, count))
}

impl<'a, T: Decode<'a>> Iterator for Column<'a, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        if self.next == self.end {
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        if !is_leaf::<T>() {
            // The iterator may have moved to another thread since the column was opened.
            self.source.nesting.rebase();
        }
        let value = T::read_row(&mut self.reader, self.next, &mut self.source);
        self.next += 1;
        Some(if !is_leaf::<T>() && self.source.failed {
            Err(self.take_failure())
        } else {
            Ok(value)
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.cursor.len - self.done + self.end - self.next))
    }
}

impl<'a, T: Decode<'a>> FusedIterator for Column<'a, T> {}

impl<'a, T: Decode<'a>> fmt::Debug for Column<'a, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Column").field("len", &self.cursor.len).finish_non_exhaustive()
    }
}
