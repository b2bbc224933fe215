//! Moves blocks of records that are nothing but floats, by transposing them.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::decode::{Decode, ReadColumn};
use super::encode::Encode;
use crate::Result;
use crate::columns::heads::{self, BLOCK, Kind};
use crate::columns::{Blocks, Entries, Writer};
use crate::wire::input::Input;
use crate::wire::raw::{Heads, MOST_FLOATS, Scratch};

/// Fewer rows than this do not repay finding where their columns are.
pub(super) const LEAST_ROWS: usize = 32;

/// The bytes before each column in a block of records like `sample`. They are those of one record,
/// less its floats.
pub(super) fn heads_of<T: Encode>(sample: &T, writer: &mut Writer) -> Result<Heads> {
    let start = writer.out.len();
    sample.encode_one(writer)?;
    let found = without_floats(&writer.out[start..]);
    writer.out.truncate(start);
    found
}

fn without_floats(record: &[u8]) -> Result<Heads> {
    let (mut input, mut found) = (Input { data: record, pos: 0 }, Heads::default());
    found.bytes.reserve(record.len());
    found.ends.reserve(record.len() / 5);
    while input.remaining() > 0 {
        let (start, head) = (input.pos, input.byte()?);
        match Kind::of(head) {
            Some(Kind::Float) => {
                found.bytes.push(head);
                found.ends.push(found.bytes.len());
                input.take(if head == heads::F32 { 4 } else { 8 })?;
                continue;
            }
            Some(_) => _ = Entries::parse(&mut input, head, 1)?,
            // This is a gap in the ids.
            None => _ = input.varint_64()?,
        }
        found.bytes.extend_from_slice(&record[start..input.pos]);
    }
    Ok(found)
}

/// Appends `rows` of the open column, and says whether it did. It does not if a field is missing
/// from the data.
#[inline(never)]
pub(super) fn read_rows<'de, T: Decode<'de>>(
    reader: &mut T::ColumnReader,
    rows: Range<usize>,
    out: &mut Vec<T>,
) -> bool {
    let mut room = [const { MaybeUninit::uninit() }; MOST_FLOATS];
    let mut columns = Scratch::new(&mut room);
    let has_all = reader.float_columns(&mut columns);
    if has_all {
        const { &T::FLOATS }.extend_from_columns(columns.as_slice(), rows, out);
    }
    has_all
}

/// Appends the blocks that are laid out just as the last one, which spares opening their columns.
/// That block lies from `start` to `blocks.pos`, and is still open in `reader`. Returns the rows.
#[inline(never)]
pub(super) fn read_like_blocks<'de, T: Decode<'de>>(
    reader: &T::ColumnReader,
    start: usize,
    blocks: &mut Blocks,
    message: &'de [u8],
    out: &mut Vec<T>,
) -> usize {
    let mut room = [const { MaybeUninit::uninit() }; MOST_FLOATS];
    let (model, mut columns) = (&message[start..blocks.pos], Scratch::new(&mut room));
    let Some(spans) =
        reader.float_columns(&mut columns).then(|| spans_in(model, columns.as_slice())).flatten()
    else {
        return 0;
    };
    let rows_before = blocks.rows_left;
    // The last block is left to the usual reader, which checks how the list ends.
    while blocks.rows_left > BLOCK
        && let Some(block) = message[blocks.pos..blocks.end].get(..model.len())
        && is_same_around(&spans, block, model)
    {
        columns.clear();
        columns.extend_mapped(&spans, |span| &block[span.clone()]);
        const { &T::FLOATS }.extend_from_columns(columns.as_slice(), 0..BLOCK, out);
        (blocks.pos, blocks.rows_left) = (blocks.pos + block.len(), blocks.rows_left - BLOCK);
    }
    rows_before - blocks.rows_left
}

/// Where each of `columns` is in `block`, if they all lie there in order, and were not converted.
fn spans_in(block: &[u8], columns: &[&[u8]]) -> Option<Vec<Range<usize>>> {
    let mut end = 0;
    let span = |column: &&[u8]| {
        let start = column
            .as_ptr()
            .addr()
            .checked_sub(block.as_ptr().addr())
            .filter(|&start| start >= end)?;
        end = start + column.len();
        (end <= block.len()).then_some(start..end)
    };
    columns.iter().map(span).collect()
}

/// Whether two blocks of one length have the same bytes outside `spans`.
fn is_same_around(spans: &[Range<usize>], one: &[u8], other: &[u8]) -> bool {
    let (mut start, mut difference) = (0, 0);
    for span in spans.iter().cloned().chain(core::iter::once(one.len()..one.len())) {
        let pairs = one[start..span.start].iter().zip(&other[start..span.start]);
        (difference, start) = (pairs.fold(difference, |all, (a, b)| all | a ^ b), span.end);
    }
    difference == 0
}
