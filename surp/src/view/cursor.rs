//! Finds the items of a list in a view.

use super::cell::{Cell, Mark};
use crate::columns::heads::Kind;
use crate::columns::{Block, Items, ListHead};
use crate::wire::input::Input;
use crate::{Error, Result};

/// One list among the items of its column. It moves through them forwards only.
#[derive(Clone, Copy)]
pub(crate) struct ListCursor<'a> {
    pub(crate) list: Cell<'a>,
    pub(crate) items: Items,
    total: usize,
    pub(super) first: usize,
    pub(crate) len: usize,
}

impl<'a> ListCursor<'a> {
    #[inline]
    pub(crate) fn new(cell: Cell<'a>) -> Result<Self> {
        let list = cell.of_kind(&[Kind::List, Kind::Bytes], "a list")?;
        let ListHead { lengths, items } = ListHead::parse(list.column(), &mut list.source())?;
        let (first, len) = lengths.span(list.row)?;
        Ok(Self { list, items, total: lengths.total, first, len })
    }

    /// The item at `index`, and its block unless it is in a run.
    #[inline]
    pub(crate) fn seek(&mut self, index: usize) -> Result<(Cell<'a>, Option<Block>)> {
        if index >= self.len {
            return Err(Error::no_such_index(index, self.len).at(self.list.start()));
        }
        let item = self.first + index;
        let blocks = match &mut self.items {
            Items::Blocks(blocks) => blocks,
            &mut Items::Run { head, at } => {
                let input = Input { pos: at, ..self.list.input };
                return Ok((
                    Cell {
                        input,
                        mark: Mark::new(head, false),
                        rows: self.total,
                        row: item,
                        ..self.list
                    },
                    None,
                ));
            }
        };
        let mut source = self.list.source();
        loop {
            let (block, row) =
                (blocks.next(source.input.data)?, item - (self.total - blocks.rows_left));
            if row < block.rows {
                // Nothing of the item may lie beyond its block.
                source.input = Input {
                    data: &source.input.data[..block.end.unwrap_or(blocks.end)],
                    pos: block.start,
                };
                let column = source.column(block.rows)?;
                let mut cell = self.list.moved(&source, column, row);
                cell.input.data = source.input.data;
                return Ok((cell, Some(block)));
            }
            blocks.skip(&mut source)?;
        }
    }
}
