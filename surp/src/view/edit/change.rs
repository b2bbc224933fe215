//! Changes rows that have been read as parts, keeping the fields that the program does not know.

use alloc::vec::Vec;

use super::overlay::{extend_checks, overlay, stored};
use crate::columns::{Named, Writer};
use crate::dynamic::rows::{Row, RowFields, read_rows, write_rows};
use crate::typed::describe::{Body, Definition, Describe, Field, Label, Layout, Members};
use crate::view::cell::Cell;
use crate::view::defaults::default_cell;
use crate::view::path::Step;
use crate::{Error, ErrorKind, Options, Result};

/// Puts `values` at `steps` in the rows from `first` on, and writes the column.
#[inline]
pub(super) fn write_changed<'a>(
    mut rows: Vec<Row<'a>>,
    first: usize,
    layout: Describe,
    steps: &[Step],
    values: Vec<Row<'a>>,
    writer: &mut Writer,
) -> Result<()> {
    for (row, value) in rows[first..].iter_mut().zip(values) {
        put(row, layout, steps, value)?;
    }
    let (start, nesting) = (writer.out.len(), writer.nesting);
    match write_rows(&rows.iter().collect::<Vec<_>>(), writer) {
        // The new value has fields that older rows lack, so those rows now need them too.
        Err(error) if error.kind() == ErrorKind::MissingField => {
            writer.out.truncate(start);
            writer.nesting = nesting;
            rows.iter_mut().try_for_each(|row| complete(row, layout, writer))?;
            write_rows(&rows.iter().collect::<Vec<_>>(), writer)
        }
        result => result,
    }
}

/// The list at `cell`, with one of `values` put at `steps` in each item.
#[inline]
pub(super) fn with_each_item<'a>(
    cell: Cell<'a>,
    item: Describe,
    steps: &[Step],
    values: Vec<Row<'a>>,
) -> Result<Row<'a>> {
    let mut list = read_rows(cell.column(), &mut cell.source())?.swap_remove(cell.row);
    for (index, value) in values.into_iter().enumerate() {
        put_item(&mut list, index, item, steps, value)?;
    }
    Ok(list)
}

/// `layout` is the type of `part`, and only matters once no steps are left.
#[inline]
fn put<'a>(part: &mut Row<'a>, layout: Describe, steps: &[Step], value: Row<'a>) -> Result<()> {
    let Some((step, rest)) = steps.split_first() else { return overlay(part, value, layout) };
    match (part, *step) {
        (Row::Outer(Some(inner)), Step::Present { is_outer: true, layout }) => {
            put(inner, layout, rest, value)
        }
        (Row::Outer(Some(inner)), _) => put(inner, layout, steps, value),
        (part @ Row::None, Step::Present { is_outer: true, layout }) => {
            put(part, layout, rest, value)
        }
        (Row::None | Row::Outer(None), _) => Err(not_present()),
        (part, Step::Present { layout, .. }) => put(part, layout, rest, value),
        (Row::Variant(tag, _), Step::Variant(cases, position))
            if tag.id != cases.labels[position].id =>
        {
            Err(no_such_variant())
        }
        (part @ Row::Variant(..), Step::Variant(..)) => put(part, layout, rest, value),
        (Row::Record(fields) | Row::Variant(_, fields), Step::Field(field, names)) => {
            extend_checks(fields, names)?;
            let index = match fields.find(field.label.id) {
                Ok(index) => index,
                Err(index) => {
                    // The last step's value replaces whatever stands in for it here.
                    let old = if rest.is_empty() { Row::None } else { require_missing(field)? };
                    fields.values.insert(index, (field.label.id, old));
                    index
                }
            };
            put(&mut fields.values[index].1, field.layout, rest, value)
        }
        (part, Step::Item(index, item)) => put_item(part, index, item, rest, value),
        _ => Err(other_kind()),
    }
}

#[inline]
fn put_item<'a>(
    list: &mut Row<'a>,
    index: usize,
    item: Describe,
    steps: &[Step],
    value: Row<'a>,
) -> Result<()> {
    if let Row::Bytes(bytes) = list {
        // Bytes stay bytes where they can, so that they still borrow.
        if let (Row::Int(value), true) = (&value, index < bytes.len())
            && let Some(byte) = value.to()
        {
            bytes.to_mut()[index] = byte;
            return Ok(());
        }
        *list = Row::list_of_bytes(bytes);
    }
    let Row::List { items, .. } = list else { return Err(other_kind()) };
    let len = items.len();
    put(items.get_mut(index).ok_or_else(|| Error::no_such_index(index, len))?, item, steps, value)
}

/// Gives `part` each field of `layout` that it lacks, as a decode would.
#[inline]
fn complete(part: &mut Row<'_>, layout: Describe, writer: &mut Writer) -> Result<()> {
    writer.wrapped(|writer| match (part, stored(layout)) {
        (Row::Outer(Some(inner)), _) => complete(inner, layout, writer),
        (Row::None | Row::Outer(None), _) => Ok(()),
        (part, Layout::Optional(inner)) => complete(part, inner, writer),
        (
            Row::List { items, .. },
            Layout::List(item) | Layout::Array(item, _) | Layout::Set(item),
        ) => items.iter_mut().try_for_each(|part| complete(part, item, writer)),
        (Row::List { items: entries, .. }, Layout::Map(key, value)) => {
            entries.iter_mut().try_for_each(|entry| complete_tuple(entry, &[key, value], writer))
        }
        (part, Layout::Tuple(fields)) => complete_tuple(part, fields, writer),
        (Row::Record(found), Layout::Named(Definition { body: Body::Struct(fields), .. }, _)) => {
            complete_fields(found, fields, writer)
        }
        (
            Row::Variant(tag, found),
            Layout::Named(Definition { body: Body::Enum(variants), .. }, _),
        ) => {
            variants.verify_variant(*tag)?;
            let variant = variants.items.iter().find(|variant| variant.label.id == tag.id);
            variant.map_or(Ok(()), |variant| complete_fields(found, &variant.fields, writer))
        }
        _ => Ok(()),
    })
}

#[inline]
fn complete_tuple(part: &mut Row<'_>, layouts: &[Describe], writer: &mut Writer) -> Result<()> {
    let Row::Record(found) = part else { return Ok(()) };
    (0..).zip(layouts).try_for_each(|(id, &layout)| {
        let label = Label { id, name: "" };
        complete_field(found, &Field { label, layout, default: None }, writer)
    })
}

#[inline]
fn complete_fields(
    found: &mut RowFields<'_>,
    fields: &'static Members<Field>,
    writer: &mut Writer,
) -> Result<()> {
    extend_checks(found, fields)?;
    fields.items.iter().try_for_each(|field| complete_field(found, field, writer))
}

#[inline]
fn complete_field(found: &mut RowFields<'_>, field: &Field, writer: &mut Writer) -> Result<()> {
    match found.find(field.label.id) {
        Ok(index) => complete(&mut found.values[index].1, field.layout, writer),
        Err(index) => missing(field).map(|part| {
            found.values.splice(index..index, part.map(|part| (field.label.id, part)));
        }),
    }
}

/// What a decode gives for `field` when it is not in the data, unless that is an error.
#[inline]
pub(super) fn missing(field: &Field) -> Result<Option<Row<'static>>> {
    if let Some(default) = field.default {
        let cell = default_cell(default, &Options::new())?;
        return Ok(read_rows(cell.column(), &mut cell.source())?.pop());
    }
    let Layout::Optional(inner) = stored(field.layout) else { return Ok(None) };
    Ok(Some(if let Layout::Optional(_) = stored(inner) { Row::Outer(None) } else { Row::None }))
}

#[inline]
pub(super) fn require_missing(field: &Field) -> Result<Row<'static>> {
    missing(field)?.ok_or_else(|| Error::missing(field.label.name))
}

#[inline]
pub(super) fn not_present() -> Error {
    Error::new(ErrorKind::MissingKey, "the path leads into an option that is `None`")
}

#[inline]
pub(super) fn no_such_variant() -> Error {
    Error::new(ErrorKind::MissingKey, "the path leads into another variant than the stored one")
}

#[inline]
fn other_kind() -> Error {
    Error::new(ErrorKind::TypeMismatch, "the stored value is of another kind than the path expects")
}
