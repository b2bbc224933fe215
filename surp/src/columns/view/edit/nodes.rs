//! Changes rows that have been read as nodes, keeping the fields that the program does not know.

use alloc::vec::Vec;

use super::overlay::overlay;
use crate::columns::describe::{Body, Definition, Describe, Field, Label, Layout};
use crate::columns::node::{Fields, Node, read_column, write_column};
use crate::columns::view::Cell;
use crate::columns::view::defaults::default_cell;
use crate::columns::view::path::Step;
use crate::columns::writer::Writer;
use crate::{Error, ErrorKind, Options, Result};

/// Puts `values` at `steps` in the rows from `first` on, and writes the column.
pub(super) fn write_changed<'a>(
    mut rows: Vec<Node<'a>>,
    first: usize,
    layout: Describe,
    steps: &[Step],
    values: Vec<Node<'a>>,
    writer: &mut Writer,
) -> Result<()> {
    for (row, value) in rows[first..].iter_mut().zip(values) {
        put(row, layout, steps, value)?;
    }
    let (start, nesting) = (writer.out.len(), writer.nesting);
    match write_column(&rows.iter().collect::<Vec<_>>(), writer) {
        // The new value has fields that older rows lack, so those rows now need them too.
        Err(error) if error.kind() == ErrorKind::MissingField => {
            writer.out.truncate(start);
            writer.nesting = nesting;
            rows.iter_mut().try_for_each(|row| complete(row, layout, writer))?;
            write_column(&rows.iter().collect::<Vec<_>>(), writer)
        }
        result => result,
    }
}

/// The list at `cell`, with one of `values` put at `steps` in each item.
pub(super) fn with_each_item<'a>(
    cell: Cell<'a>,
    item: Describe,
    steps: &[Step],
    values: Vec<Node<'a>>,
) -> Result<Node<'a>> {
    let mut list = read_column(cell.chunk(), &mut cell.source())?.swap_remove(cell.row);
    for (index, value) in values.into_iter().enumerate() {
        put_item(&mut list, index, item, steps, value)?;
    }
    Ok(list)
}

/// `layout` is the type of `node`, and only matters once no steps are left.
fn put<'a>(node: &mut Node<'a>, layout: Describe, steps: &[Step], value: Node<'a>) -> Result<()> {
    let Some((step, rest)) = steps.split_first() else { return overlay(node, value, layout) };
    match (node, *step) {
        (Node::Outer(Some(inner)), Step::Present { is_outer: true, layout }) => {
            put(inner, layout, rest, value)
        }
        (Node::Outer(Some(inner)), _) => put(inner, layout, steps, value),
        (node @ Node::None, Step::Present { is_outer: true, layout }) => {
            put(node, layout, rest, value)
        }
        (Node::None | Node::Outer(None), _) => Err(not_present()),
        (node, Step::Present { layout, .. }) => put(node, layout, rest, value),
        (Node::Variant(id, _), Step::Variant(label)) if *id != label.id => Err(no_such_variant()),
        (node @ Node::Variant(..), Step::Variant(_)) => put(node, layout, rest, value),
        (Node::Record(fields) | Node::Variant(_, fields), Step::Field(field)) => {
            let index = match fields.binary_search_by_key(&field.label.id, |field| field.0) {
                Ok(index) => index,
                Err(index) => {
                    // The last step's value replaces whatever stands in for it here.
                    let old = if rest.is_empty() { Node::None } else { require_missing(field)? };
                    fields.insert(index, (field.label.id, old));
                    index
                }
            };
            put(&mut fields[index].1, field.layout, rest, value)
        }
        (node, Step::Item(index, item)) => put_item(node, index, item, rest, value),
        _ => Err(other_kind()),
    }
}

fn put_item<'a>(
    list: &mut Node<'a>,
    index: usize,
    item: Describe,
    steps: &[Step],
    value: Node<'a>,
) -> Result<()> {
    if let Node::Bytes(bytes) = list {
        // Bytes stay bytes where they can, so that they still borrow.
        if let (Node::Int(value), true) = (&value, index < bytes.len())
            && let Some(byte) = value.to()
        {
            bytes.to_mut()[index] = byte;
            return Ok(());
        }
        *list = Node::List(Node::items_of(bytes));
    }
    let Node::List(items) = list else { return Err(other_kind()) };
    let len = items.len();
    put(items.get_mut(index).ok_or_else(|| Error::no_such_index(index, len))?, item, steps, value)
}

/// Gives `node` each field of `layout` that it lacks, as a decode would.
fn complete(node: &mut Node<'_>, layout: Describe, writer: &mut Writer) -> Result<()> {
    writer.wrapped(|writer| match (node, stored(layout)) {
        (Node::Outer(Some(inner)), _) => complete(inner, layout, writer),
        (Node::None | Node::Outer(None), _) => Ok(()),
        (node, Layout::Optional(inner)) => complete(node, inner, writer),
        (Node::List(items), Layout::List(item) | Layout::Array(item, _) | Layout::Set(item)) => {
            items.iter_mut().try_for_each(|node| complete(node, item, writer))
        }
        (Node::List(entries), Layout::Map(key, value)) => {
            entries.iter_mut().try_for_each(|entry| complete_tuple(entry, &[key, value], writer))
        }
        (node, Layout::Tuple(fields)) => complete_tuple(node, fields, writer),
        (Node::Record(found), Layout::Named(Definition { body: Body::Struct(fields), .. }, _)) => {
            fields.items.iter().try_for_each(|field| complete_field(found, field, writer))
        }
        (
            Node::Variant(id, found),
            Layout::Named(Definition { body: Body::Enum(variants), .. }, _),
        ) => {
            let variant = variants.items.iter().filter(|variant| variant.label.id == *id);
            variant
                .flat_map(|variant| variant.fields.items)
                .try_for_each(|field| complete_field(found, field, writer))
        }
        _ => Ok(()),
    })
}

fn complete_tuple(node: &mut Node<'_>, layouts: &[Describe], writer: &mut Writer) -> Result<()> {
    let Node::Record(found) = node else { return Ok(()) };
    (0..).zip(layouts).try_for_each(|(id, &layout)| {
        let label = Label { id, name: "" };
        complete_field(found, &Field { label, layout, default: None }, writer)
    })
}

fn complete_field(found: &mut Fields<'_>, field: &Field, writer: &mut Writer) -> Result<()> {
    match found.binary_search_by_key(&field.label.id, |field| field.0) {
        Ok(index) => complete(&mut found[index].1, field.layout, writer),
        Err(index) => missing(field)
            .map(|node| drop(found.splice(index..index, node.map(|node| (field.label.id, node))))),
    }
}

/// `layout` without the wrappers that store nothing.
pub(super) fn stored(layout: Describe) -> Layout {
    match layout() {
        Layout::Checked(_, inner)
        | Layout::Named(
            &Definition { body: Body::Transparent(inner) | Body::Converted(inner), .. },
            _,
        ) => stored(inner),
        layout => layout,
    }
}

/// What a decode gives for `field` when it is not in the data, unless that is an error.
pub(super) fn missing(field: &Field) -> Result<Option<Node<'static>>> {
    if let Some(default) = field.default {
        let cell = default_cell(default, &Options::new())?;
        return Ok(read_column(cell.chunk(), &mut cell.source())?.pop());
    }
    let Layout::Optional(inner) = stored(field.layout) else { return Ok(None) };
    Ok(Some(if let Layout::Optional(_) = stored(inner) { Node::Outer(None) } else { Node::None }))
}

pub(super) fn require_missing(field: &Field) -> Result<Node<'static>> {
    missing(field)?.ok_or_else(|| <Error as serde::de::Error>::missing_field(field.label.name))
}

pub(super) fn not_present() -> Error {
    Error::new(ErrorKind::MissingKey, "the path leads into an option that is `None`")
}

pub(super) fn no_such_variant() -> Error {
    Error::new(ErrorKind::MissingKey, "the path leads into another variant than the stored one")
}

fn other_kind() -> Error {
    Error::new(ErrorKind::TypeMismatch, "the stored value is of another kind than the path expects")
}
