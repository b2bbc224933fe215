//! Views of lists, which reach a row by jumping over blocks.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Range;

use super::bookmarks::Bookmarks;
use super::cell::Cell;
use super::column::Column;
use super::cursor::ListCursor;
use super::path::{FieldPath, Steps};
use crate::columns::Items;
use crate::columns::heads::{self};
use crate::view::traits::View;
use crate::{Error, ErrorKind, Result};

/// A list that has not been decoded.
pub struct ListView<'a, T> {
    cursor: ListCursor<'a>,
    bookmarks: Bookmarks,
    items: PhantomData<fn() -> T>,
}

impl<'a, T: View<'a>> ListView<'a, T> {
    #[inline]
    pub(crate) fn new(cell: Cell<'a>) -> Result<Self> {
        let cursor = ListCursor::new(cell)?;
        Ok(Self { bookmarks: Bookmarks::new(&cursor.items), cursor, items: PhantomData })
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.cursor.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.cursor.len == 0
    }

    /// Views one item. It takes one jump for each 256 items before it, except that with `std` a
    /// thread remembers the jumps in the last few lists that it has used more than once.
    #[inline]
    pub fn get(&self, index: usize) -> Result<T::Ref> {
        let mut cursor = self.cursor;
        if let Items::Blocks(blocks) = &mut cursor.items
            && index < cursor.len
        {
            self.bookmarks.advance(blocks, cursor.first + index, &cursor.list);
        }
        view_item::<T>(&mut cursor, index)
    }

    /// Views each item in turn. To read the same field of them all, [`column`](Self::column) is
    /// much faster.
    pub fn iter(&self) -> Iter<'a, T> {
        Iter { list: *self, indexes: 0..self.len() }
    }

    /// Decodes one field of every item, and touches no other column.
    ///
    /// The path may lead through nested structs, but not into lists, options or variants. A whole
    /// block of rows is checked before the first is given, so an error can come ahead of its row.
    ///
    /// ```
    /// #[derive(surp::Encode, surp::Decode, surp::View)]
    /// struct Sale {
    ///     note: String,
    ///     cents: u64,
    /// }
    ///
    /// let sales = [150, 225].map(|cents| Sale { note: "never read".into(), cents });
    /// let bytes = surp::encode(&sales)?;
    ///
    /// let sales = surp::view::<Vec<Sale>>(&bytes)?;
    /// let total: u64 = sales.column(|sale| sale.cents()).sum::<surp::Result<_>>()?;
    /// assert_eq!(total, 375);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn column<P>(
        &self,
        field: impl FnOnce(T::Path) -> P,
    ) -> Column<'a, <P::Target as View<'a>>::Item>
    where
        P: FieldPath<Target: View<'a>>,
    {
        Column::new(self.cursor, field(T::Path::from_steps(Steps::default())).into_steps())
    }
}

impl<'a> ListView<'a, u8> {
    /// Borrows the bytes. This fails only if the list was written with wider items.
    #[inline]
    pub fn as_bytes(&self) -> Result<&'a [u8]> {
        let ListCursor {
            list, items: Items::Run { head: heads::UNSIGNED, at }, first, len, ..
        } = self.cursor
        else {
            let message = "this list was not written as bytes, so it cannot be borrowed";
            return Err(Error::new(ErrorKind::TypeMismatch, message).at(self.cursor.list.start()));
        };
        Ok(&list.input.data[at + first..][..len])
    }
}

#[inline]
fn view_item<'a, T: View<'a>>(cursor: &mut ListCursor<'a>, index: usize) -> Result<T::Ref> {
    cursor.seek(index)?.0.view::<T>().map_err(|error| error.in_item(index))
}

impl<T> Clone for ListView<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ListView<'_, T> {}

impl<T> fmt::Debug for ListView<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ListView").field("len", &self.cursor.len).finish_non_exhaustive()
    }
}

impl<'a, T: View<'a>> IntoIterator for ListView<'a, T> {
    type Item = Result<T::Ref>;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

/// The views of a list's items. It ends after its first error.
#[must_use = "iterators do nothing until they are used"]
pub struct Iter<'a, T> {
    list: ListView<'a, T>,
    indexes: Range<usize>,
}

impl<'a, T: View<'a>> Iterator for Iter<'a, T> {
    type Item = Result<T::Ref>;

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.indexes.next()?;
        Some(view_item::<T>(&mut self.list.cursor, index).inspect_err(|_| self.indexes = 0..0))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.indexes.len()))
    }
}

impl<'a, T: View<'a>> FusedIterator for Iter<'a, T> {}

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self { list: self.list, indexes: self.indexes.clone() }
    }
}

impl<T> fmt::Debug for Iter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("indexes", &self.indexes).finish_non_exhaustive()
    }
}
