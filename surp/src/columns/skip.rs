//! Passes over a column without knowing its type. Lists are jumped by their length.

use super::fixed::{Bools, Floats};
use super::heads::{self, Kind};
use super::ints::{Ints, Lengths};
use super::list::Items;
use super::optional::Presence;
use super::packed::PackedRows;
use super::record::Entries;
use super::source::{Chunk, Source};
use super::text::{Spans, Text};
use super::variant::{Tags, payload_chunk};
use crate::{Error, Result};

/// The small columns of a lone record are passed without a call.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn skip_column(chunk: Chunk, source: &mut Source<'_>) -> Result<()> {
    let input = &mut source.input;
    match chunk.head {
        ..=heads::CONSTANT_LAST | heads::RECORD | heads::FALSE | heads::TRUE | heads::NONE => {
            Ok(())
        }
        heads::EVEN_TEXT..=heads::EVEN_TEXT_LAST => {
            Spans::parse(input, chunk.head, chunk.rows).map(drop)
        }
        heads::UNSIGNED..=heads::SIGNED_LAST => {
            Ints::parse(input, chunk.head, chunk.rows).map(drop)
        }
        heads::UNIT_VARIANTS => Ints::next(input, chunk.rows).map(drop),
        heads::BLOCK_LIST | heads::ROW_LIST => skip_list(chunk, source),
        _ => skip_any(chunk, source),
    }
}

#[inline(never)]
fn skip_any(mut chunk: Chunk, source: &mut Source<'_>) -> Result<()> {
    while Kind::of(chunk.head) == Some(Kind::Optional) {
        match Presence::parse(&mut source.input, chunk)?.count(chunk.rows) {
            0 => return Ok(()),
            present => chunk = source.chunk(present)?,
        }
    }
    match Kind::of(chunk.head) {
        Some(Kind::Record) => skip_record(chunk, source),
        Some(Kind::Variant) => skip_variants(chunk, source),
        _ => skip_leaf(chunk, source),
    }
}

/// Apart from the rest, so that its locals are not in the frames that recurse.
fn skip_leaf(chunk: Chunk, source: &mut Source<'_>) -> Result<()> {
    let (input, Chunk { head, rows, .. }) = (&mut source.input, chunk);
    match Kind::of(head) {
        Some(Kind::Int) => Ints::parse(input, head, rows).map(drop),
        Some(Kind::Bool) => Bools::parse(input, head, rows).map(drop),
        Some(Kind::Float) => Floats::parse(input, head, rows).map(drop),
        Some(Kind::Text) => Text::parse(input, head, rows).map(drop),
        Some(Kind::Bytes | Kind::Embedded) => Spans::parse(input, head, rows).map(drop),
        Some(Kind::Packed) => PackedRows::parse(input, rows).map(drop),
        Some(Kind::List) => skip_list(chunk, source),
        _ => Err(Error::unassigned_head(head, input.pos.saturating_sub(1))),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn skip_list(chunk: Chunk, source: &mut Source<'_>) -> Result<()> {
    let total = Lengths::parse_total(&mut source.input, chunk.rows)?;
    Items::parse(chunk.head, total, source).map(drop)
}

fn skip_variants(chunk: Chunk, source: &mut Source<'_>) -> Result<()> {
    if let Tags::Groups(groups, _) = Tags::parse(&mut source.input, chunk)? {
        for (_, rows) in groups {
            skip_record(payload_chunk(rows, source)?, source)?;
        }
    }
    Ok(())
}

fn skip_record(chunk: Chunk, source: &mut Source<'_>) -> Result<()> {
    let entries = Entries::parse(&mut source.input, chunk.head, chunk.rows)?;
    if entries.is_empty() {
        return Ok(());
    }
    source.nesting.enter()?;
    entries.end(source)
}
