//! A list that is left in its message, and read a block at a time when it is written again.

use core::ops::Range;

use crate::Result;
use crate::columns::{ColumnHead, Counts, Items, ListHead, Source, Stored, Writer, heads};
use crate::wire::input::Input;

/// Some neighbouring items of a column of lists.
#[derive(Clone, Copy)]
pub(crate) struct StoredList<'de> {
    pub(super) message: &'de [u8],
    /// The column's items, of which blocks before this list may have been passed.
    pub(super) items: Items,
    /// How many of `items` come before this list.
    pub(super) skip: usize,
    pub(super) len: usize,
}

impl<'de> StoredList<'de> {
    /// Bytes are also a run of integers.
    #[inline]
    pub(super) fn of_bytes(bytes: &'de [u8]) -> Self {
        let items = Items::Run { head: heads::UNSIGNED, at: 0 };
        Self { message: bytes, items, skip: 0, len: bytes.len() }
    }

    /// Gives `found` each of the `lists` that `column` wants.
    #[inline(never)]
    pub(super) fn find_each(
        lists: &mut ListHead<'de>,
        column: ColumnHead,
        source: &mut Source<'de>,
        mut found: impl FnMut(Self),
    ) -> Result<()> {
        let (skip, mut lengths) = (lists.lengths.keep(column)?, Counts::default());
        lists.lengths.unpack(&mut lengths)?;
        let mut list = Self { message: source.input.data, items: lists.items, skip, len: 0 };
        for len in lengths.iter() {
            (list.skip, list.len) = (list.skip + list.len, len);
            list.pass_earlier_blocks(source)?;
            found(list);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn pass_earlier_blocks(&mut self, source: &mut Source<'de>) -> Result<()> {
        match &mut self.items {
            Items::Blocks(blocks) if self.len > 0 => blocks.skip_to(&mut self.skip, source),
            _ => Ok(()),
        }
    }

    /// Takes in `next` if its items follow these, so that a block of both is opened only once.
    #[inline]
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let follows = core::ptr::eq(self.message, next.message)
            && match (self.items, next.items) {
                (Items::Run { at, .. }, Items::Run { at: next_at, .. }) => {
                    at == next_at && self.skip + self.len == next.skip
                }
                (Items::Blocks(own), Items::Blocks(other)) => {
                    own.start == other.start
                        && own.rows_left - self.skip - self.len == other.rows_left - next.skip
                }
                _ => false,
            };
        self.len += if follows { next.len } else { 0 };
        follows
    }

    /// The column of a run, and these items' rows in it.
    #[inline]
    pub(super) fn run(&self, writer: &Writer) -> Result<Option<(Stored<'de>, Range<usize>)>> {
        let Items::Run { head, at } = self.items else { return Ok(None) };
        let column = ColumnHead::within_run(head, self.skip, self.len);
        let stored =
            Stored::parse(column, &mut writer.source(Input { data: self.message, pos: at }));
        stored.map(|stored| Some((stored, column.wanted())))
    }
}
