//! Writes rows back as a column. The rows may come from older and newer types, so each kind
//! takes the form that holds them all.

use alloc::vec::Vec;

use super::lists::{write_lists, write_packed};
use super::{Row, RowFields};
use crate::Result;
use crate::columns::{
    Primitive, Tag, Wide, Writer, heads, longer_checks, other_names, uneven_fields, widen,
    write_groups, write_presence, write_spans, write_texts,
};
use crate::wire::stack::own_frame;

/// What `$pattern` yields from every row, if they all match it.
macro_rules! all {
    ($rows:expr, $($pattern:pat => $value:expr),+) => {
        $rows.iter().map(|row| match row { $($pattern => Some($value),)+ _ => None }).collect::<Option<Vec<_>>>()
    };
}

/// Writes at least one row, and at most a block of them.
#[inline]
pub(crate) fn write_rows(rows: &[&Row<'_>], writer: &mut Writer) -> Result<()> {
    if write_primitives(rows, writer)? {
        return Ok(());
    }
    let is_outer = rows.iter().any(|row| matches!(row, Row::Outer(_)));
    if is_outer || rows.iter().any(|row| matches!(row, Row::None)) {
        writer.wrapped(|writer| write_options(rows, is_outer, writer))
    } else if let Some(records) = all!(rows, Row::Record(fields) => fields) {
        write_records(&records, writer)
    } else if let Some(variants) = all!(rows, Row::Variant(tag, fields) => (*tag, fields)) {
        write_variants(variants, writer)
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
        write_lists(rows, writer, write_rows)
    }
}

/// Writes rows of numbers or booleans, and says whether they were such.
#[inline]
fn write_primitives(rows: &[&Row<'_>], writer: &mut Writer) -> Result<bool> {
    own_frame(move || {
        let out = &mut writer.out;
        if let Some(values) = all!(rows, Row::Int(value) => *value) {
            Wide::write_column(&values, out).map_err(|error| writer.uneven(error))?;
        } else if let Some(values) = all!(rows, Row::Bool(value) => *value) {
            bool::write_column(&values, out);
        } else if let Some(values) = all!(rows, Row::F32(value) => *value) {
            f32::write_column(&values, out);
        } else if let Some(values) =
            all!(rows, Row::F32(value) => widen(*value), Row::F64(value) => *value)
        {
            f64::write_column(&values, out);
        } else {
            let packed = rows.iter().map(|row| match row {
                Row::Packed { layout, row } => Some((&layout[..], &row[..])),
                _ => None,
            });
            return Ok(write_packed(packed, out));
        }
        Ok(true)
    })
}

#[inline]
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
    write_presence(is_outer, &mut writer.out, |out| bool::write_column(&is_present, out));
    let present: Vec<&Row<'_>> = rows.iter().filter_map(inside).collect();
    if present.is_empty() { Ok(()) } else { write_rows(&present, writer) }
}

#[inline]
fn write_records(rows: &[&RowFields<'_>], writer: &mut Writer) -> Result<()> {
    let checks = shared_checks(rows, writer)?;
    if rows[0].values.is_empty() {
        writer.record_head(0);
        return Ok(());
    }
    writer.record_of(rows[0].values.iter().map(|field| field.0), checks, |index, writer| {
        write_rows(&rows.iter().map(|row| &row.values[index].1).collect::<Vec<_>>(), writer)
    })
}

/// The name checks for a column of `rows`. They are uneven unless they have the same fields.
#[inline]
fn shared_checks<'a>(rows: &[&'a RowFields<'_>], writer: &mut Writer) -> Result<&'a [u8]> {
    own_frame(move || -> Result<&[u8]> {
        let ids = |row: &'a RowFields<'_>| row.values.iter().map(|field| field.0);
        if !rows.iter().all(|row| ids(row).eq(ids(rows[0]))) {
            return Err(writer.uneven(uneven_fields()));
        }
        if writer.is_canonical {
            return Ok(&[]);
        }
        let checks =
            rows.iter().try_fold(&[][..], |checks, row| longer_checks(checks, &row.checks));
        checks.ok_or_else(|| writer.uneven(other_names()))
    })
}

#[inline]
fn write_variants(mut rows: Vec<(Tag, &RowFields<'_>)>, writer: &mut Writer) -> Result<()> {
    if writer.is_canonical {
        rows.iter_mut().for_each(|row| row.0.check = None);
    }
    write_groups(&rows, rows.iter().any(|row| !row.1.values.is_empty()), writer, |group, writer| {
        write_records(&group.iter().map(|row| row.1).collect::<Vec<_>>(), writer)
    })
}
