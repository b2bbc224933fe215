//! Reads any column as rows.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::row::{Row, RowFields};
use super::stored_list::StoredList;
use crate::columns::{ColumnHead, Floats, ListHead, Presence, Source, Stored, Tag, heads, share};
use crate::dynamic::walk::{Builder, FieldRows, ItemRows, Job, read_items};
use crate::wire::raw::OpenColumn;
use crate::wire::stack::own_frame;
use crate::{Error, Result};

/// Reads rows whole, so that any part of them can be looked at or changed.
#[inline]
pub(crate) fn read_rows<'de>(
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<Vec<Row<'de>>> {
    RowReader { opens_lists: true }.read(column, source)
}

/// Reads rows that are only to be written to another column. Their lists stay in the message, since
/// an item that is stored in one bit would take hundreds as a row.
#[inline]
pub(crate) fn read_rows_to_move<'de>(
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<Vec<Row<'de>>> {
    RowReader { opens_lists: false }.read(column, source)
}

/// Reads `count` columns of one row each, which the program has just written, for `writer` to
/// make one column of.
#[inline]
#[cfg(feature = "std")]
pub(crate) fn read_lone_rows<'a>(
    columns: &'a [u8],
    count: usize,
    writer: &crate::columns::Writer,
) -> Result<Vec<Row<'a>>> {
    let source = &mut writer.source(crate::wire::input::Input { data: columns, pos: 0 });
    (0..count).map(|_| Ok(read_rows_to_move(source.column(1)?, source)?.swap_remove(0))).collect()
}

#[derive(Clone, Copy)]
struct RowReader {
    opens_lists: bool,
}

impl<'de> Builder<'de> for RowReader {
    type Row = Row<'de>;

    #[inline]
    fn leaves(self, stored: &Stored<'de>, job: &mut Job<'_, 'de, Row<'de>>) -> Result<()> {
        own_frame(move || {
            let (mut texts, mut spans, column) = (OpenColumn::default(), Vec::new(), job.column);
            match *stored {
                Stored::Text(mut text) => text.split(column, job.source, &mut texts)?,
                Stored::Bytes(all) | Stored::Embedded(all) => {
                    all.split(column, job.source, &mut spans)?
                }
                // The commonest kind gets a loop of known length, which builds its rows in place.
                Stored::Ints(ints) => {
                    job.out.extend(column.wanted().map(|row| Row::Int(ints.get(row))))
                }
                _ => job.out.extend(column.wanted().filter_map(|row| primitive(stored, row))),
            }
            job.out.extend(texts.iter().map(|text| Row::Text(text.into())));
            let span_row = if column.head() == heads::BYTES { Row::Bytes } else { Row::Embedded };
            job.out.extend(spans.into_iter().map(|span| span_row(span.into())));
            Ok(())
        })
    }

    #[inline]
    fn begin_records(self, _: &[u8], _: &mut Job<'_, 'de, Row<'de>>) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn field(self, _: u32) -> Self {
        self
    }

    #[inline]
    fn in_field(self, id: u32, error: Error) -> Error {
        error.in_item(id as usize)
    }

    #[inline]
    fn records(
        self,
        checks: &'de [u8],
        mut fields: FieldRows<Row<'de>>,
        job: &mut Job<'_, 'de, Row<'de>>,
    ) -> Result<()> {
        job.out.extend((0..job.column.rows).map(|_| {
            let values =
                fields.iter_mut().map(|(id, rows)| (*id, rows.next().unwrap_or(Row::None)));
            Row::Record(RowFields { checks: checks.into(), values: values.collect() })
        }));
        Ok(())
    }

    #[inline]
    fn present(self, _: Presence<'de>, _: ColumnHead) -> Result<Self> {
        Ok(self)
    }

    #[inline]
    fn option(self, head: u8, row: Option<Row<'de>>) -> Row<'de> {
        match head {
            heads::OUTER_OPTIONAL => Row::Outer(row.map(Box::new)),
            _ => row.unwrap_or(Row::None),
        }
    }

    #[inline]
    fn begin_variants(self, _: &mut Job<'_, 'de, Row<'de>>) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn payload(self, _: Tag, _: ColumnHead, _: &mut Source<'de>) -> Result<Self> {
        Ok(self)
    }

    #[inline]
    fn in_variant(self, id: u32, error: Error) -> Error {
        error.in_item(id as usize)
    }

    #[inline]
    fn variant(self, tag: Tag, record: Row<'de>) -> Row<'de> {
        match record {
            Row::Record(fields) => Row::Variant(tag, fields),
            _ => Row::Variant(tag, RowFields::default()),
        }
    }

    #[inline]
    fn lists(self, lists: &mut ListHead<'de>, job: &mut Job<'_, 'de, Row<'de>>) -> Result<()> {
        if self.opens_lists {
            return split_lists(read_items(self, lists, job.column, job.source)?, job);
        }
        let found = |list| job.out.push(Row::StoredList(Box::new(list)));
        StoredList::find_each(lists, job.column, job.source, found)
    }
}

#[inline]
fn split_lists<'de>(all: ItemRows<'de, Row<'de>>, job: &mut Job<'_, 'de, Row<'de>>) -> Result<()> {
    own_frame(move || {
        let ItemRows { lengths, items, padding } = all;
        job.source.budget.foresee(size_of_val(&items[..]))?;
        let (total, mut end, mut items) = (items.len(), 0, items.into_iter());
        lengths.map_to(job.out, |len| {
            end += len;
            let padding = share(padding, end - len..end, total);
            Row::List { items: items.by_ref().take(len).collect(), padding }
        });
        Ok(())
    })
}

/// One row of a column that could be a run.
#[inline]
pub(super) fn primitive<'de>(stored: &Stored<'de>, row: usize) -> Option<Row<'de>> {
    Some(match stored {
        Stored::Ints(ints) => Row::Int(ints.get(row)),
        Stored::Bools(bools) => Row::Bool(bools.get(row)),
        Stored::Floats(Floats::F32(all)) => Row::F32(f32::from_le_bytes(all[row])),
        Stored::Floats(Floats::F64(all)) => Row::F64(f64::from_le_bytes(all[row])),
        Stored::Packed(packed) => {
            Row::Packed { layout: packed.layout.into(), row: packed.row(row).into() }
        }
        _ => return None,
    })
}
