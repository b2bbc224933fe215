//! Decodes any schema-mode message to a [`Value`], with ids standing for names.

use alloc::vec::Vec;

use super::{Fields, Node, read_column};
use crate::columns::embedded::MessageRef;
use crate::columns::packed::stretches;
use crate::columns::source::{Chunk, Source};
use crate::columns::traits::{Column, Decode};
use crate::wire::input::Input;
use crate::{Result, Value};

pub(crate) fn to_value<'de>(node: Node<'de>, source: &mut Source<'de>) -> Result<Value> {
    source.nesting.check_stack()?;
    Ok(match node {
        Node::Int(value) => value.into(),
        Node::Bool(value) => value.into(),
        Node::F32(value) => value.into(),
        Node::F64(value) => value.into(),
        Node::Text(text) => text.into(),
        Node::Bytes(bytes) => Value::Bytes(bytes.into()),
        Node::Embedded(message) => embedded_value(message, source)?,
        Node::Packed { layout, row } => packed_numbers(layout, row, source)?.into(),
        Node::Record(fields) => record(fields, source)?,
        Node::Variant(id, fields) if fields.is_empty() => id.into(),
        Node::Variant(id, fields) => {
            Value::Map(alloc::vec![(id.into(), record(fields, source)?)].into())
        }
        Node::List(nodes) => {
            let mut items = Vec::with_capacity(nodes.len());
            for (index, node) in nodes.into_iter().enumerate() {
                items.push(to_value(node, source).map_err(|error| error.in_item(index))?);
            }
            Value::List(items.into())
        }
        Node::None | Node::Outer(None) => Value::Null,
        Node::Outer(Some(inner)) => Some(to_value(*inner, source)?).into(),
    })
}

fn record<'de>(fields: Fields<'de>, source: &mut Source<'de>) -> Result<Value> {
    let mut entries = Vec::with_capacity(fields.len());
    for (id, node) in fields {
        entries
            .push((id.into(), to_value(node, source).map_err(|error| error.in_item(id as usize))?));
    }
    Ok(Value::Map(entries.into()))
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
    type Reader = Values;

    fn reader() -> Self::Reader {
        Values(Vec::new())
    }

    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        let mut reader = Self::reader();
        reader.open(Chunk::new(head, 1), source).map(|()| Self::read(&mut reader, 0, source))
    }

    fn read(reader: &mut Self::Reader, row: usize, _: &mut Source<'de>) -> Self {
        core::mem::take(&mut reader.0[row])
    }
}
