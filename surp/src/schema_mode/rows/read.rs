//! Reads any column as rows.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Row, RowFields, StoredList};
use crate::Result;
use crate::schema_mode::format::{
    ColumnHead, Counts, Entries, Floats, ListHead, Presence, Source, Stored, Tags, among, heads,
    share,
};
use crate::wire::limits;
use crate::wire::raw::Rows;

/// Reads rows whole, so that any part of them can be looked at or changed.
pub(crate) fn read_rows<'de>(
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<Vec<Row<'de>>> {
    RowReader { opens_lists: true }.rows(column, source)
}

/// Reads rows that are only to be written to another column. Their lists stay in the message, since
/// an item that is stored in one bit would take hundreds as a row.
pub(crate) fn read_rows_to_move<'de>(
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<Vec<Row<'de>>> {
    RowReader { opens_lists: false }.rows(column, source)
}

/// Reads `count` columns of one row each, which the program has just written, for `writer` to
/// make one column of.
#[cfg(feature = "std")]
pub(crate) fn read_lone_rows<'a>(
    columns: &'a [u8],
    count: usize,
    writer: &crate::schema_mode::format::Writer,
) -> Result<Vec<Row<'a>>> {
    let source = &mut writer.source(crate::wire::input::Input { data: columns, pos: 0 });
    (0..count).map(|_| Ok(read_rows_to_move(source.column(1)?, source)?.swap_remove(0))).collect()
}

#[derive(Clone, Copy)]
struct RowReader {
    opens_lists: bool,
}

impl RowReader {
    fn rows<'de>(self, column: ColumnHead, source: &mut Source<'de>) -> Result<Vec<Row<'de>>> {
        source.budget.spend_on::<Row<'_>>(column.rows)?;
        let mut rows = limits::with_capacity(column.rows)?;
        let out = &mut rows;
        match &mut Stored::parse(column, source)? {
            Stored::Records(entries, checks) => self.records(entries, checks, column, source, out),
            Stored::Options(presence) => {
                source.wrapped(|source| self.options(*presence, column, source, out))
            }
            Stored::Variants(tags) => self.variants(tags, column, source, out),
            Stored::Lists(lists) if self.opens_lists => open_lists(lists, column, source, out),
            Stored::Lists(lists) => StoredList::find_each(lists, column, source, out),
            leaves => read_leaves(leaves, column, source, out),
        }
        .map(|()| rows)
    }

    fn records<'de>(
        self,
        entries: &Entries,
        checks: &'de [u8],
        column: ColumnHead,
        source: &mut Source<'de>,
        out: &mut Vec<Row<'de>>,
    ) -> Result<()> {
        let mut fields = Vec::new();
        entries.for_each(column, source, |id, column, source| {
            let rows = self.rows(column, source).map_err(|error| error.in_item(id as usize));
            rows.map(|rows| fields.push((id, rows.into_iter())))
        })?;
        out.extend((0..column.rows).map(|_| {
            let values =
                fields.iter_mut().map(|(id, rows)| (*id, rows.next().unwrap_or(Row::None)));
            Row::Record(RowFields { checks: checks.into(), values: values.collect() })
        }));
        Ok(())
    }

    fn options<'de>(
        self,
        presence: Presence<'de>,
        column: ColumnHead,
        source: &mut Source<'de>,
        out: &mut Vec<Row<'de>>,
    ) -> Result<()> {
        let values =
            presence.values(column, source)?.map(|values| self.rows(values, source)).transpose();
        let values = values.map_err(|error| among(presence.rows(column), error))?;
        let mut values = values.into_iter().flatten();
        let rows =
            presence.rows(column).map(|is_present| is_present.then(|| values.next()).flatten());
        out.extend(rows.map(|row| match column.head() {
            heads::OUTER_OPTIONAL => Row::Outer(row.map(Box::new)),
            _ => row.unwrap_or(Row::None),
        }));
        Ok(())
    }

    fn variants<'de>(
        self,
        tags: &Tags<'de>,
        column: ColumnHead,
        source: &mut Source<'de>,
        out: &mut Vec<Row<'de>>,
    ) -> Result<()> {
        let (mut order, mut payloads) = (Counts::default(), Vec::new());
        tags.for_each_payload(column, &mut order, source, |tag, payload, source| {
            let records =
                self.rows(payload, source).map_err(|error| error.in_item(tag.id as usize));
            records.map(|records| payloads.push((tag, records.into_iter())))
        })?;
        order.map_to(out, |place| match (payloads[place].0, payloads[place].1.next()) {
            (tag, Some(Row::Record(fields))) => Row::Variant(tag, fields),
            (tag, _) => Row::Variant(tag, RowFields::default()),
        });
        Ok(())
    }
}

fn open_lists<'de>(
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let (mut items, mut padding) = (Vec::new(), 0);
    let lengths = lists.for_each(column, source, |column, source| {
        let mut rows = read_rows(column, source)?;
        padding += source.padding_after(column);
        limits::grow(&mut items, rows.len()).map(|()| items.append(&mut rows))
    })?;
    let (total, mut end) = (items.len(), 0);
    source.budget.foresee(size_of_val(&items[..]))?;
    let mut items = items.into_iter();
    lengths.map_to(out, |len| {
        end += len;
        let padding = share(padding, end - len..end, total);
        Row::List { items: items.by_ref().take(len).collect(), padding }
    });
    Ok(())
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

#[inline(never)]
fn read_leaves<'de>(
    stored: &Stored<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let (mut texts, mut spans) = (Rows::default(), Vec::new());
    match *stored {
        Stored::Text(mut text) => text.split(column, source, &mut texts)?,
        Stored::Bytes(all) | Stored::Embedded(all) => all.split(column, source, &mut spans)?,
        _ => out.extend(column.wanted().filter_map(|row| primitive(stored, row))),
    }
    out.extend(texts.iter().map(|text| Row::Text(text.into())));
    let is_bytes = column.head() == heads::BYTES;
    out.extend(
        spans
            .into_iter()
            .map(|it| if is_bytes { Row::Bytes(it.into()) } else { Row::Embedded(it.into()) }),
    );
    Ok(())
}
