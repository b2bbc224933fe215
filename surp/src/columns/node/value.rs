//! Decodes any schema-mode message to a [`Value`], with ids standing for names.

use alloc::vec::Vec;

use super::{Fields, Node, read_column};
use crate::columns::embedded::MessageRef;
use crate::columns::packed::stretches;
use crate::columns::source::{Chunk, Source};
use crate::columns::traits::{Column, Decode};
use crate::wire::input::Input;
use crate::{Result, Value};

/// Depth was checked when the nodes were read. It is counted again for the serde values in them.
pub(crate) fn to_value<'de>(node: Node<'de>, source: &mut Source<'de>) -> Result<Value> {
    source.nesting.check_stack()?;
    match node {
        Node::Record(fields) => record(fields, source),
        Node::Variant(id, fields) if !fields.is_empty() => {
            record(fields, source).map(|record| Value::Map(alloc::vec![(id.into(), record)].into()))
        }
        Node::List(nodes) => list(nodes, source),
        Node::Outer(Some(inner)) => to_value(*inner, source).map(|inner| Some(inner).into()),
        _ => leaf(node, source),
    }
}

/// Apart from the rest, so that its locals are not in the frames that recurse.
fn leaf<'de>(node: Node<'de>, source: &mut Source<'de>) -> Result<Value> {
    Ok(match node {
        Node::Int(value) => value.into(),
        Node::Bool(value) => value.into(),
        Node::F32(value) => value.into(),
        Node::F64(value) => value.into(),
        Node::Text(text) => text.into(),
        Node::Bytes(bytes) => Value::Bytes(bytes.into()),
        Node::Embedded(message) => embedded_value(message, source)?,
        Node::Packed { layout, row } => packed_numbers(layout, row, source)?.into(),
        Node::Variant(id, _) => id.into(),
        _ => Value::Null,
    })
}

fn record<'de>(fields: Fields<'de>, source: &mut Source<'de>) -> Result<Value> {
    let mut entries = Vec::with_capacity(fields.len());
    source.nesting.depth += 1;
    for (id, node) in fields {
        entries
            .push((id.into(), to_value(node, source).map_err(|error| error.in_item(id as usize))?));
    }
    source.nesting.leave();
    Ok(Value::Map(entries.into()))
}

fn list<'de>(nodes: Vec<Node<'de>>, source: &mut Source<'de>) -> Result<Value> {
    let mut items = Vec::with_capacity(nodes.len());
    source.nesting.depth += 1;
    for (index, node) in nodes.into_iter().enumerate() {
        items.push(to_value(node, source).map_err(|error| error.in_item(index))?);
    }
    source.nesting.leave();
    Ok(Value::List(items.into()))
}

#[inline(never)]
pub(crate) fn embedded_value<'de>(message: &'de [u8], source: &mut Source<'de>) -> Result<Value> {
    MessageRef(Some(message)).parse(source)
}

/// The numbers of a packed row, in order.
#[inline(never)]
pub(crate) fn packed_numbers(
    layout: &[u8],
    row: &[u8],
    source: &mut Source<'_>,
) -> Result<Vec<Value>> {
    // Each stretch of a row is laid out as a column is.
    let mut columns = Source::new(Input { data: row, pos: 0 }, &crate::Options::new());
    let mut numbers = Vec::new();
    for (head, count) in stretches(layout) {
        source.budget.spend_on::<Value>(count)?;
        for node in read_column(Chunk::new(head, count), &mut columns)? {
            numbers.push(to_value(node, &mut columns)?);
        }
    }
    Ok(numbers)
}

/// Reads a column of any kind.
pub struct Values(Vec<Value>);

impl<'de> Column<'de> for Values {
    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        self.0.clear();
        for (row, node) in read_column(chunk, source)?.into_iter().enumerate() {
            self.0.push(to_value(node, source).map_err(|error| error.in_row(row))?);
        }
        Ok(())
    }
}

/// A record is a map from ids to values. A variant with no fields is its id, and any other is a
/// map from its id to its record. A packed struct is the list of its numbers.
impl<'de> Decode<'de> for Value {
    type ColumnReader = Values;

    fn column_reader() -> Self::ColumnReader {
        Values(Vec::new())
    }

    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        let mut reader = Self::column_reader();
        reader.open(Chunk::new(head, 1), source).map(|()| Self::read_row(&mut reader, 0, source))
    }

    fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
        core::mem::take(&mut reader.0[row])
    }
}
