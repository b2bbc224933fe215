//! Reads any column as rows.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Row;
use crate::Result;
use crate::schema_mode::format::{
    ColumnHead, Counts, Entries, Floats, ListHead, Presence, Source, Stored, Tags, among, heads,
};
use crate::wire::limits;
use crate::wire::raw::Rows;

pub(crate) fn read_rows<'de>(
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<Vec<Row<'de>>> {
    source.budget.spend_on::<(u32, Row<'_>)>(column.rows)?;
    let mut rows = limits::with_capacity(column.rows)?;
    match &mut Stored::parse(column, source)? {
        Stored::Records(entries) => read_records(*entries, column, source, &mut rows),
        Stored::Options(presence) => {
            source.wrapped(|source| read_options(*presence, column, source, &mut rows))
        }
        Stored::Variants(tags) => read_variants(tags, column, source, &mut rows),
        Stored::Lists(lists) => read_lists(lists, column, source, &mut rows),
        leaves => read_leaves(leaves, column, source, &mut rows),
    }
    .map(|()| rows)
}

#[inline(never)]
fn read_leaves<'de>(
    stored: &Stored<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let (rows, mut texts, mut spans) = (column.wanted(), Rows::default(), Vec::new());
    match *stored {
        Stored::Ints(ints) => out.extend(rows.map(|row| Row::Int(ints.get(row)))),
        Stored::Bools(bools) => out.extend(rows.map(|row| Row::Bool(bools.get(row)))),
        Stored::Floats(Floats::F32(all)) => {
            out.extend(all[rows].iter().map(|&row| Row::F32(f32::from_le_bytes(row))))
        }
        Stored::Floats(Floats::F64(all)) => {
            out.extend(all[rows].iter().map(|&row| Row::F64(f64::from_le_bytes(row))))
        }
        Stored::Packed(packed) => {
            out.extend(rows.map(|row| Row::Packed {
                layout: packed.layout.into(),
                row: packed.row(row).into(),
            }))
        }
        Stored::Text(mut text) => text.split(column, source, &mut texts)?,
        Stored::Bytes(all) | Stored::Embedded(all) => all.split(column, source, &mut spans)?,
        _ => {}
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

fn read_records<'de>(
    entries: Entries,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let mut fields = Vec::new();
    entries.for_each(column, source, |id, column, source| {
        let rows = read_rows(column, source).map_err(|error| error.in_item(id as usize));
        rows.map(|rows| fields.push((id, rows.into_iter())))
    })?;
    out.extend((0..column.rows).map(|_| {
        Row::Record(
            fields.iter_mut().map(|(id, rows)| (*id, rows.next().unwrap_or(Row::None))).collect(),
        )
    }));
    Ok(())
}

fn read_options<'de>(
    presence: Presence<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let values =
        presence.values(column, source)?.map(|values| read_rows(values, source)).transpose();
    let values = values.map_err(|error| among(presence.rows(column), error))?;
    let mut values = values.into_iter().flatten();
    let rows = presence.rows(column).map(|is_present| is_present.then(|| values.next()).flatten());
    out.extend(rows.map(|row| match column.head() {
        heads::OUTER_OPTIONAL => Row::Outer(row.map(Box::new)),
        _ => row.unwrap_or(Row::None),
    }));
    Ok(())
}

fn read_variants<'de>(
    tags: &Tags<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let (mut order, mut payloads) = (Counts::default(), Vec::new());
    tags.for_each_payload(column, &mut order, source, |id, payload, source| {
        let records = read_rows(payload, source).map_err(|error| error.in_item(id as usize));
        records.map(|records| payloads.push((id, records.into_iter())))
    })?;
    order.map_to(out, |place| match (payloads[place].0, payloads[place].1.next()) {
        (id, Some(Row::Record(fields))) => Row::Variant(id, fields),
        (id, _) => Row::Variant(id, Vec::new()),
    });
    Ok(())
}

fn read_lists<'de>(
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
    out: &mut Vec<Row<'de>>,
) -> Result<()> {
    let mut items = Vec::new();
    let lengths = lists.for_each(column, source, |column, source| {
        read_rows(column, source).map(|rows| items.extend(rows))
    })?;
    let mut items = items.into_iter();
    lengths.map_to(out, |len| Row::List(items.by_ref().take(len).collect()));
    Ok(())
}
