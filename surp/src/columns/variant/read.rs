//! Reads variants into an enum, which may know more or fewer of them than the writer did.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Cases, Tags, payload_chunk, unpack_tags};
use crate::columns::heads::{self, Kind};
use crate::columns::optional::among;
use crate::columns::record::{Fields, Record};
use crate::columns::skip::skip_column;
use crate::columns::source::{Chunk, Source};
use crate::columns::traits::Column;
use crate::{Error, Result};

/// Starts reading one row of an enum. Gives the variant's position and the head of its record,
/// which for a variant with no fields has been skipped already.
#[inline]
pub fn begin_variant(cases: &Cases, head: u8, source: &mut Source<'_>) -> Result<(usize, u8)> {
    let (id, payload) = match (head, source.input.peek()) {
        (heads::UNIT_VARIANTS, Some(id @ ..=heads::CONSTANT_LAST)) => {
            source.input.pos += 1;
            (id, Chunk::new(heads::RECORD, 1))
        }
        (heads::ONE_VARIANT, Some(id @ ..0x80)) => {
            source.input.pos += 1;
            (id, payload_chunk(1, source)?)
        }
        _ => return begin_any_variant(cases, head, source),
    };
    enter_payload(cases, id.into(), payload, source)
}

#[inline(never)]
fn begin_any_variant(cases: &Cases, head: u8, source: &mut Source<'_>) -> Result<(usize, u8)> {
    let chunk = source.expect(Chunk::new(head, 1), &[Kind::Variant], "a variant")?;
    let (id, payload, _) = Tags::parse(&mut source.input, chunk)?.find(0, source)?;
    enter_payload(cases, id, payload, source)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn enter_payload(
    cases: &Cases,
    id: u32,
    payload: Chunk,
    source: &mut Source<'_>,
) -> Result<(usize, u8)> {
    let position = cases.position(id)?;
    if payload.head != heads::RECORD && cases.is_unit[position] {
        skip_column(payload, source)?;
    }
    Ok((position, payload.head))
}

/// The readers of an enum's payloads.
pub trait Payloads<'de> {
    /// The enum's variants.
    const CASES: &'static Cases;

    /// Readers with no column open.
    fn new() -> Self;

    /// The reader for the variant at `position`, unless it has no fields.
    fn get(&mut self, position: usize) -> Option<&mut dyn Column<'de>>;
}

/// Reads one variant's record. It is boxed and made only when rows exist, because an enum can
/// have hundreds of variants.
pub struct Payload<F> {
    record: Option<Box<Record<F>>>,
    next: usize,
}

impl<F> Payload<F> {
    /// A reader with no column open.
    pub const NEW: Self = Self { record: None, next: 0 };

    /// The readers of the fields, and the row to build from them.
    #[inline(always)]
    pub fn next_row(&mut self) -> (&mut F, usize) {
        self.next += 1;
        (&mut self.record.as_mut().expect("a variant that occurs has been opened").0, self.next - 1)
    }
}

impl<'de, F: Fields<'de>> Column<'de> for Payload<F> {
    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        self.next = 0;
        source.boxed(&mut self.record, || Record(F::new()))?.open(chunk, source)
    }

    fn blame(&mut self) -> Option<Error> {
        self.record.as_mut()?.blame()
    }
}

/// Reads a column of variants.
pub struct Variants<P> {
    positions: Vec<u32>,
    /// The readers of the payloads.
    pub payloads: P,
}

impl<P> Variants<P> {
    /// A reader with no column open.
    pub fn new<'de>() -> Self
    where
        P: Payloads<'de>,
    {
        Self { positions: Vec::new(), payloads: P::new() }
    }

    /// Which variant `row` is.
    #[inline(always)]
    pub fn position(&self, row: usize) -> usize {
        self.positions[row] as usize
    }
}

impl<'de, P: Payloads<'de>> Column<'de> for Variants<P> {
    #[inline(always)]
    fn assert_rows(&self, rows: usize) {
        assert!(rows <= self.positions.len());
    }

    fn open(&mut self, chunk: Chunk, source: &mut Source<'de>) -> Result<()> {
        open_variants(
            &mut self.positions,
            P::CASES,
            chunk,
            source,
            &mut |position, payload, source| match self.payloads.get(position) {
                Some(reader) => reader.open(payload, source),
                None => skip_column(payload, source),
            },
        )
    }

    fn blame(&mut self) -> Option<Error> {
        (0..P::CASES.labels.len()).find_map(|position| {
            let error = self.payloads.get(position)?.blame()?;
            Some(P::CASES.in_variant(position, among_equal(&self.positions, position, error)))
        })
    }
}

fn among_equal(rows: &[u32], wanted: usize, error: Error) -> Error {
    among(rows.iter().map(|&row| row as usize == wanted), error)
}

type OpenPayload<'a, 'de> = dyn FnMut(usize, Chunk, &mut Source<'de>) -> Result<()> + 'a;

fn open_variants<'de>(
    rows: &mut Vec<u32>,
    cases: &Cases,
    chunk: Chunk,
    source: &mut Source<'de>,
    open: &mut OpenPayload<'_, 'de>,
) -> Result<()> {
    let chunk = source.expect(chunk, &[Kind::Variant], "a variant")?;
    let Some(groups) = unpack_tags(&mut source.input, chunk, rows)? else {
        return open_units(rows, cases, source, open);
    };
    let mut positions = Vec::with_capacity(groups.left);
    for (group, (id, count)) in groups.enumerate() {
        let position = cases.position(id).map_err(|error| among_equal(rows, group, error))?;
        let payload = payload_chunk(count, source)?;
        open(position, payload, source)
            .map_err(|error| cases.in_variant(position, among_equal(rows, group, error)))?;
        positions.push(position as u32);
    }
    rows.iter_mut().for_each(|row| *row = positions[*row as usize]);
    Ok(())
}

/// Turns `rows` from ids into positions.
fn open_units<'de>(
    rows: &mut [u32],
    cases: &Cases,
    source: &mut Source<'de>,
    open: &mut OpenPayload<'_, 'de>,
) -> Result<()> {
    let known = cases.labels.len() as u32;
    let ids_are_positions = cases.labels.last().is_some_and(|last| last.id == known - 1);
    if !ids_are_positions || rows.iter().fold(false, |any, &id| any | (id >= known)) {
        for (row, id) in rows.iter_mut().enumerate() {
            *id = cases.position(*id).map_err(|error| error.in_row(row))? as u32;
        }
    }

    // A variant may have gained fields since these rows were written.
    if !cases.is_unit.contains(&false) {
        return Ok(());
    }
    let mut grown: Vec<u32> =
        rows.iter().copied().filter(|&position| !cases.is_unit[position as usize]).collect();
    grown.sort_unstable();
    grown.chunk_by(u32::eq).try_for_each(|same| {
        let position = same[0] as usize;
        open(position, Chunk::new(heads::RECORD, same.len()), source)
            .map_err(|error| cases.in_variant(position, among_equal(rows, position, error)))
    })
}
