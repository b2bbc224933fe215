//! Reads variants into an enum, which may know more or fewer of them than the writer did.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use super::Cases;
use crate::columns::heads::{self, BLOCK, Kind};
use crate::columns::{
    ColumnHead, Counts, Groups, Source, Tag, Tags, UnitChecks, among_equal, payload_head,
    skip_column,
};
use crate::typed::decode::ReadColumn;
use crate::typed::record::{Fields, Record};
use crate::wire::raw::Scratch;
use crate::{Error, Result};

/// Starts reading one row of an enum. Gives the variant's position and the head of its record,
/// which for a variant with no fields has been skipped already.
#[inline]
pub fn begin_variant(cases: &Cases, head: u8, source: &mut Source<'_>) -> Result<(usize, u8)> {
    let (tag, len) = match (head, source.input.data.get(source.input.pos..)) {
        (heads::UNIT_VARIANTS, Some(&[id @ ..=heads::CONSTANT_LAST, ..]))
        | (heads::ONE_VARIANT, Some(&[id @ ..0x80, ..])) => (Tag { id: id.into(), check: None }, 1),
        (heads::CHECKED_UNIT | heads::CHECKED_ONE_VARIANT, Some(&[id @ ..0x80, check, ..])) => {
            (Tag { id: id.into(), check: Some(check) }, 2)
        }
        _ => return begin_any_variant(cases, head, source),
    };
    source.input.pos += len;
    let payload = if heads::has_no_payloads(head) {
        ColumnHead::new(heads::RECORD, 1)
    } else {
        payload_head(1, source)?
    };
    enter_payload(cases, tag, payload, source)
}

/// Like [`begin_variant`] if the row is the variant at `position`, and else reads nothing.
#[inline]
pub fn reuse_variant(
    cases: &Cases,
    position: usize,
    head: u8,
    source: &mut Source<'_>,
) -> Result<Option<u8>> {
    let start = source.input.pos;
    let (found, head) = begin_variant(cases, head, source)?;
    if found != position {
        source.input.pos = start;
    }
    Ok((found == position).then_some(head))
}

#[inline(never)]
fn begin_any_variant(cases: &Cases, head: u8, source: &mut Source<'_>) -> Result<(usize, u8)> {
    let column = source.expect(ColumnHead::new(head, 1), &[Kind::Variant], "a variant")?;
    let (tag, payload, _) = Tags::parse(&mut source.input, column)?.find(0, source)?;
    enter_payload(cases, tag, payload, source)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn enter_payload(
    cases: &Cases,
    tag: Tag,
    payload: ColumnHead,
    source: &mut Source<'_>,
) -> Result<(usize, u8)> {
    let position = cases.find(tag, source)?;
    if payload.head() != heads::RECORD && cases.is_unit[position] {
        skip_column(payload, source)?;
    }
    Ok((position, payload.head()))
}

/// The readers of an enum's payloads.
pub trait Payloads<'de> {
    /// The enum's variants.
    const CASES: &'static Cases;

    /// Readers with no column open.
    fn new() -> Self;

    /// The reader for the variant at `position`, unless it has no fields.
    fn get(&mut self, position: usize) -> Option<&mut dyn ReadColumn<'de>>;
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
    #[inline]
    pub fn next_row(&mut self) -> (&mut F, usize) {
        self.next += 1;
        (&mut self.record.as_mut().expect("a variant that occurs has been opened").0, self.next - 1)
    }
}

impl<'de, F: Fields<'de>> ReadColumn<'de> for Payload<F> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.next = 0;
        source.boxed(&mut self.record, || Record(F::new()))?.open(column, source)
    }

    fn take_error(&mut self) -> Option<Error> {
        self.record.as_mut()?.take_error()
    }
}

/// Reads a column of variants.
pub struct Variants<'de, P> {
    positions: Counts<'de>,
    /// The readers of the payloads.
    pub payloads: P,
}

impl<'de, P: Payloads<'de>> Variants<'de, P> {
    /// A reader with no column open.
    #[inline]
    #[expect(clippy::new_without_default, reason = "only generated code calls it")]
    pub fn new() -> Self {
        Self { positions: Counts::default(), payloads: P::new() }
    }

    #[cfg(target_has_atomic = "ptr")]
    pub(crate) fn has(&self, position: usize) -> bool {
        self.positions.iter().any(|row| row == position)
    }

    /// Which variant `row` is.
    #[inline]
    pub fn position(&self, row: usize) -> usize {
        self.positions.at(row)
    }
}

impl<'de, P: Payloads<'de>> ReadColumn<'de> for Variants<'de, P> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        open_variants(
            &mut self.positions,
            P::CASES,
            column,
            source,
            &mut |position, payload, source| match self.payloads.get(position) {
                Some(reader) => reader.open(payload, source),
                None => skip_column(payload, source),
            },
        )
    }

    fn take_error(&mut self) -> Option<Error> {
        (0..P::CASES.labels.len()).find_map(|position| {
            let error = self.payloads.get(position)?.take_error()?;
            Some(P::CASES.in_variant(position, among_equal(&self.positions, position, error)))
        })
    }
}

type OpenPayload<'a, 'de> = dyn FnMut(usize, ColumnHead, &mut Source<'de>) -> Result<()> + 'a;

fn open_variants<'de>(
    rows: &mut Counts<'de>,
    cases: &Cases,
    column: ColumnHead,
    source: &mut Source<'de>,
    open: &mut OpenPayload<'_, 'de>,
) -> Result<()> {
    let column = source.expect(column, &[Kind::Variant], "a variant")?;
    let tags = Tags::parse(&mut source.input, column)?;
    rows.prepare(column.rows, &mut source.pool);
    tags.for_each(column, rows, source, |_, tag, payload, source| {
        let position = cases.find(tag, source)?;
        open(position, payload, source).map_err(|error| cases.in_variant(position, error))
    })?;
    match tags {
        Tags::Units(_, checks) => {
            verify_units(rows, &checks, cases, source)?;
            open_units(rows, cases, source, open)
        }
        Tags::Groups(groups, _) => groups_to_positions(rows, groups, cases),
    }
}

/// Not inlined, so that its table is not part of the frame that recurses.
#[inline(never)]
fn groups_to_positions(rows: &mut Counts<'_>, groups: Groups<'_>, cases: &Cases) -> Result<()> {
    let mut room = [const { MaybeUninit::uninit() }; BLOCK];
    let mut positions = Scratch::new(&mut room);
    // An id that is unknown by now is in no wanted row.
    positions.extend(groups.map(|(tag, _)| cases.position(tag.id).unwrap_or(0)));
    let positions = positions.as_slice();
    if positions.last() == Some(&(positions.len() - 1)) && positions.is_sorted_by(|a, b| a < b) {
        return Ok(());
    }
    rows.try_map(|group| Ok(positions[group]))
}

/// Refuses the first variant with another name that is among `rows`, which are ids.
#[inline(never)]
fn verify_units(
    rows: &Counts<'_>,
    checks: &UnitChecks<'_>,
    cases: &Cases,
    source: &Source<'_>,
) -> Result<()> {
    for tag in checks.tags() {
        if let Err(error) = source.verify_variant(cases, tag)
            && let Some(row) = rows.iter().position(|id| id == tag.id as usize)
        {
            return Err(error.in_row(row));
        }
    }
    Ok(())
}

/// Turns `rows` from ids into positions.
fn open_units<'de>(
    rows: &mut Counts<'de>,
    cases: &Cases,
    source: &mut Source<'de>,
    open: &mut OpenPayload<'_, 'de>,
) -> Result<()> {
    let last = cases.labels.len().wrapping_sub(1);
    let ids_are_positions = cases.labels.last().is_some_and(|label| label.id as usize == last);
    if !ids_are_positions || rows.position_above(last).is_some() {
        rows.try_map(|id| cases.position(id as u32))?;
    }

    // A variant may have gained fields since these rows were written.
    if !cases.is_unit.contains(&false) {
        return Ok(());
    }
    let mut grown: Vec<usize> = rows.iter().filter(|&position| !cases.is_unit[position]).collect();
    grown.sort_unstable();
    grown.chunk_by(usize::eq).try_for_each(|same| {
        let position = same[0];
        open(position, ColumnHead::new(heads::RECORD, same.len()), source)
            .map_err(|error| cases.in_variant(position, among_equal(rows, position, error)))
    })
}
