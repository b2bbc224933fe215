//! Writes parts back as a column. The rows may come from older and newer types, so each kind
//! takes the form that holds them all.

use alloc::vec::Vec;

use super::{Row, RowFields};
use crate::schema_mode::format::{
    Primitive, Wide, Writer, heads, uneven_fields, widen, write_blocks, write_groups,
    write_lengths, write_presence, write_spans, write_texts,
};
use crate::{Error, ErrorKind, Result};

/// What `$pattern` yields from every row, if they all match it.
macro_rules! all {
    ($rows:expr, $($pattern:pat => $value:expr),+) => {
        $rows.iter().map(|row| match row { $($pattern => Some($value),)+ _ => None }).collect::<Option<Vec<_>>>()
    };
}

/// Writes at least one row, and at most a block of them.
pub(crate) fn write_rows(rows: &[&Row<'_>], writer: &mut Writer) -> Result<()> {
    if write_primitives(rows, false, &mut writer.out)? {
        return Ok(());
    }
    let is_outer = rows.iter().any(|row| matches!(row, Row::Outer(_)));
    if is_outer || rows.iter().any(|row| matches!(row, Row::None)) {
        writer.wrapped(|writer| write_options(rows, is_outer, writer))
    } else if let Some(records) = all!(rows, Row::Record(fields) => fields) {
        write_records(&records, writer)
    } else if let Some(variants) = all!(rows, Row::Variant(id, fields) => (*id, fields)) {
        write_variants(&variants, writer)
    } else if let Some(texts) = all!(rows, Row::Text(text) => text.as_bytes()) {
        write_texts(&texts, writer.options.dedup, &mut writer.out);
        Ok(())
    } else if let Some(spans) = all!(rows, Row::Bytes(bytes) => &bytes[..]) {
        write_spans(heads::BYTES, &spans, &mut writer.out);
        Ok(())
    } else if let Some(spans) = all!(rows, Row::Embedded(bytes) => &bytes[..]) {
        write_spans(heads::EMBEDDED, &spans, &mut writer.out);
        Ok(())
    } else {
        write_lists(rows, writer)
    }
}

/// Writes rows that could be a run, and says whether they were such.
#[inline(never)]
fn write_primitives(rows: &[&Row<'_>], is_run: bool, out: &mut Vec<u8>) -> Result<bool> {
    if let Some(values) = all!(rows, Row::Int(value) => *value) {
        Wide::write_column(&values, is_run, out)?;
    } else if let Some(values) = all!(rows, Row::Bool(value) => *value) {
        bool::write_slice(&values, is_run, out);
    } else if let Some(values) = all!(rows, Row::F32(value) => *value) {
        f32::write_slice(&values, is_run, out);
    } else if let Some(values) =
        all!(rows, Row::F32(value) => widen(*value), Row::F64(value) => *value)
    {
        f64::write_slice(&values, is_run, out);
    } else if let Some(packed) = all!(rows, Row::Packed { layout, row } => (&layout[..], &row[..]))
    {
        if packed.iter().any(|row| row.0 != packed[0].0) {
            return Err(mixed_kinds());
        }
        out.push(heads::PACKED);
        out.extend_from_slice(packed[0].0);
        packed.iter().for_each(|row| out.extend_from_slice(row.1));
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn write_options<'a, 'de>(
    rows: &[&'a Row<'de>],
    is_outer: bool,
    writer: &mut Writer,
) -> Result<()> {
    let inside = |&row: &&'a Row<'de>| match row {
        Row::Outer(inner) => inner.as_deref(),
        Row::None if !is_outer => None,
        _ => Some(row),
    };
    let is_present: Vec<bool> = rows.iter().map(|row| inside(row).is_some()).collect();
    write_presence(&is_present, is_outer, &mut writer.out);
    let present: Vec<&Row<'_>> = rows.iter().filter_map(inside).collect();
    if present.is_empty() { Ok(()) } else { write_rows(&present, writer) }
}

fn write_records(rows: &[&RowFields<'_>], writer: &mut Writer) -> Result<()> {
    let ids = || rows[0].iter().map(|field| field.0);
    if !rows.iter().all(|row| row.iter().map(|field| field.0).eq(ids())) {
        return Err(writer.uneven(uneven_fields()));
    }
    if rows[0].is_empty() {
        writer.record_head(0);
        return Ok(());
    }
    writer.record_of(ids(), |index, writer| {
        write_rows(&rows.iter().map(|row| &row[index].1).collect::<Vec<_>>(), writer)
    })
}

fn write_variants(rows: &[(u32, &RowFields<'_>)], writer: &mut Writer) -> Result<()> {
    write_groups(rows, rows.iter().any(|row| !row.1.is_empty()), writer, |group, writer| {
        write_records(&group.iter().map(|row| row.1).collect::<Vec<_>>(), writer)
    })
}

fn write_lists(rows: &[&Row<'_>], writer: &mut Writer) -> Result<()> {
    let widened = all!(rows, Row::Bytes(bytes) => Row::items_of(bytes), Row::List(_) => Vec::new())
        .ok_or_else(|| writer.uneven(mixed_kinds()))?;
    let lists: Vec<&[Row<'_>]> = rows
        .iter()
        .zip(&widened)
        .map(|(row, widened)| if let Row::List(items) = row { &items[..] } else { &widened[..] })
        .collect();

    let items: Vec<&Row<'_>> = lists.iter().copied().flatten().collect();
    let mut run = Vec::new();
    if items.is_empty() || !write_primitives(&items, true, &mut run)? {
        return write_blocks(&lists, |list| list.iter(), 0, writer, &write_rows);
    }
    writer.out.push(heads::RUN_LIST);
    write_lengths(&lists, |list| list.len(), &mut writer.out);
    writer.out.append(&mut run);
    Ok(())
}

fn mixed_kinds() -> Error {
    Error::new(ErrorKind::TypeMismatch, "the new value is of another kind than its column")
}
