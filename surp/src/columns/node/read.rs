//! Reads any column into nodes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Fields, Node};
use crate::columns::fixed::{Bools, Floats};
use crate::columns::heads::{self, Kind};
use crate::columns::ints::{Counts, Ints};
use crate::columns::list::{Items, ListHead, in_list};
use crate::columns::optional::{Presence, among};
use crate::columns::packed::PackedRows;
use crate::columns::record::Entries;
use crate::columns::source::{Chunk, Source};
use crate::columns::text::{Spans, Texts};
use crate::columns::traits::Column;
use crate::columns::variant::{payload_chunk, unpack_tags};
use crate::{Error, Result};

pub(crate) fn read_column<'de>(chunk: Chunk, source: &mut Source<'de>) -> Result<Vec<Node<'de>>> {
    source.budget.spend_on::<(u32, Node<'_>)>(chunk.rows)?;
    match Kind::of(chunk.head) {
        Some(Kind::Record) => {
            Ok(read_records(chunk, source)?.into_iter().map(Node::Record).collect())
        }
        Some(Kind::Optional) => source.wrapped(|source| read_options(chunk, source)),
        Some(Kind::Variant) => read_variants(chunk, source),
        Some(Kind::List) => read_lists(chunk, source),
        Some(kind) => read_leaves(kind, chunk, source),
        None => Err(source.unexpected(chunk.head, "any value")),
    }
}

#[inline(never)]
fn read_leaves<'de>(kind: Kind, chunk: Chunk, source: &mut Source<'de>) -> Result<Vec<Node<'de>>> {
    let (head, rows, input) = (chunk.head, chunk.skip..chunk.skip + chunk.rows, &mut source.input);
    Ok(match kind {
        Kind::Int => {
            let ints = Ints::parse(input, head, rows.end)?;
            rows.map(|row| Node::Int(ints.get(row))).collect()
        }
        Kind::Bool => {
            let bools = Bools::parse(input, head, rows.end)?;
            rows.map(|row| Node::Bool(bools.get(row))).collect()
        }
        Kind::Float => match Floats::parse(input, head, rows.end)? {
            Floats::F32(all) => {
                all[rows].iter().map(|&row| Node::F32(f32::from_le_bytes(row))).collect()
            }
            Floats::F64(all) => {
                all[rows].iter().map(|&row| Node::F64(f64::from_le_bytes(row))).collect()
            }
        },
        Kind::Packed => {
            let packed = PackedRows::parse(input, rows.end)?;
            rows.map(|row| Node::Packed { layout: packed.layout, row: packed.row(row) }).collect()
        }
        Kind::Text => {
            let mut texts = Texts::default();
            texts.open(chunk, source)?;
            texts.rows.into_iter().map(Node::Text).collect()
        }
        _ => {
            let mut spans = Vec::new();
            Spans::parse(input, head, chunk.rows)?.split(source, &mut spans)?;
            let node = |bytes: &'de [u8]| {
                if kind == Kind::Bytes { Node::Bytes(bytes.into()) } else { Node::Embedded(bytes) }
            };
            spans.into_iter().map(node).collect()
        }
    })
}

fn read_records<'de>(chunk: Chunk, source: &mut Source<'de>) -> Result<Vec<Fields<'de>>> {
    let mut entries = Entries::parse(&mut source.input, chunk.head, chunk.rows)?;
    let mut columns = Vec::new();
    if entries.is_empty() {
        return Ok(transpose(columns, chunk.rows));
    }
    source.nesting.enter()?;
    while let Some((id, head)) = entries.next(&mut source.input)? {
        let start = source.input.pos - 1;
        let column = read_column(Chunk::new(head, chunk.rows), source)
            .map_err(|error| error.at(start).in_item(id as usize))?;
        columns.push((id, column));
    }
    entries.end(source).map(|()| transpose(columns, chunk.rows))
}

/// Sizes each record exactly, so that the memory used is what the budget was charged.
#[inline(never)]
fn transpose(columns: Vec<(u32, Vec<Node<'_>>)>, rows: usize) -> Vec<Fields<'_>> {
    let mut records: Vec<_> = (0..rows).map(|_| Fields::with_capacity(columns.len())).collect();
    for (id, column) in columns {
        records.iter_mut().zip(column).for_each(|(record, value)| record.push((id, value)));
    }
    records
}

fn read_options<'de>(chunk: Chunk, source: &mut Source<'de>) -> Result<Vec<Node<'de>>> {
    let presence = Presence::parse(&mut source.input, chunk)?;
    let values = match presence.count(chunk.rows) {
        0 => Ok(Vec::new()),
        count => read_column(source.chunk(count)?, source),
    };
    spread(values, &presence, chunk)
}

/// Puts the present `values` in their rows.
#[inline(never)]
fn spread<'de>(
    values: Result<Vec<Node<'de>>>,
    presence: &Presence<'_>,
    chunk: Chunk,
) -> Result<Vec<Node<'de>>> {
    let is_present = (0..chunk.rows).map(|row| presence.get(row));
    let mut values = values.map_err(|error| among(is_present.clone(), error))?.into_iter();
    let values = is_present.map(|is_present| is_present.then(|| values.next()).flatten());
    Ok(match chunk.head {
        heads::OUTER_OPTIONAL => values.map(|value| Node::Outer(value.map(Box::new))).collect(),
        _ => values.map(|value| value.unwrap_or(Node::None)).collect(),
    })
}

fn read_variants<'de>(chunk: Chunk, source: &mut Source<'de>) -> Result<Vec<Node<'de>>> {
    let (mut rows, mut payloads) = (Counts::default(), Vec::new());
    let Some(groups) = unpack_tags(&mut source.input, chunk, &mut rows)? else {
        return Ok(rows.iter().map(|id| Node::Variant(id as u32, Fields::new())).collect());
    };
    for (id, count) in groups {
        let restate = |error: Error| {
            among(rows.iter().map(|row| row == payloads.len()), error.in_item(id as usize))
        };
        let records = read_records(payload_chunk(count, source)?, source).map_err(restate)?;
        payloads.push((id, records.into_iter()));
    }
    let node = |group: usize| {
        let (id, records) = &mut payloads[group];
        Node::Variant(*id, records.next().unwrap_or_default())
    };
    Ok(rows.iter().map(node).collect())
}

fn read_lists<'de>(chunk: Chunk, source: &mut Source<'de>) -> Result<Vec<Node<'de>>> {
    source.nesting.enter()?;
    let head = ListHead::parse(chunk, source)?;
    let (mut lengths, mut items) = (Counts::default(), Vec::new());
    head.lengths.unpack(&mut lengths)?;
    match head.items {
        Items::Run { head: run, at } => {
            let end = core::mem::replace(&mut source.input.pos, at);
            items = read_column(Chunk::new(run, head.lengths.total), source)?;
            source.input.pos = end;
        }
        Items::Blocks(mut blocks) => {
            while blocks.rows_left > 0 {
                let block = blocks.read(source, read_column);
                items.extend(block.map_err(|error| in_list(lengths.iter(), items.len(), error))?);
            }
        }
    }
    source.nesting.leave();
    if chunk.rows == 1 {
        return Ok(alloc::vec![Node::List(items)]);
    }
    let mut items = items.into_iter();
    Ok(lengths.iter().map(|len| Node::List(items.by_ref().take(len).collect())).collect())
}
