//! Walks the records that hold the fields of each variant in a column.

use alloc::vec::Vec;

use super::heads::{self, BLOCK};
use super::ints::{Counts, Ints};
use super::names::Tag;
use super::presence::among;
use super::skip::skip_column;
use super::source::{ColumnHead, Source};
use super::tags::{Groups, Tags, bad_tags, payload_head};
use super::units::UnitChecks;
use crate::{Error, Result};

impl<'de> Tags<'de> {
    /// The variant of `row`, and its row in that variant's payload. Passes over earlier payloads,
    /// and gives the column of that one.
    pub(crate) fn find(
        self,
        row: usize,
        source: &mut Source<'de>,
    ) -> Result<(Tag, ColumnHead, usize)> {
        let at = source.input.pos;
        let (groups, indexes) = match self {
            Self::Units(ids, checks) => {
                let id = ids.get(row).to().ok_or_else(|| bad_tags(at))?;
                return Ok((checks.tag(id), ColumnHead::new(heads::RECORD, 1), 0));
            }
            Self::Groups(groups, indexes) => (groups, indexes),
        };
        let index = indexes.get(row);
        let rank = (0..row).filter(|&earlier| indexes.get(earlier) == index).count();
        for (group, (tag, count)) in groups.enumerate() {
            let payload = payload_head(count, source)?;
            if index.to() == Some(group) && rank < count {
                return Ok((tag, payload, rank));
            }
            skip_column(payload, source)?;
        }
        Err(bad_tags(at))
    }

    /// Replaces `out` with the id of each wanted row if there are no payloads, and else with its
    /// group. Then `read` gets the group, the tag and the payload of each variant among those rows.
    pub(crate) fn for_each(
        &self,
        column: ColumnHead,
        out: &mut Counts<'de>,
        source: &mut Source<'de>,
        mut read: impl FnMut(usize, Tag, ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<()> {
        let mut all = Counts::default();
        self.unpack(column, source.input.pos, &mut all, out)?;
        let Self::Groups(groups, _) = self else { return Ok(()) };
        for (group, (tag, count)) in groups.enumerate() {
            if let Some(payload) = wanted_payload((group, count), column, &all, out, source)? {
                read(group, tag, payload, source)
                    .map_err(|error| among_equal(out, group, error))?;
            }
        }
        Ok(())
    }

    /// `all` gets every row's group, unless `wanted` has just that. Not inlined, so that its
    /// locals are not in the frames that recurse.
    #[inline(never)]
    fn unpack(
        &self,
        column: ColumnHead,
        at: usize,
        all: &mut Counts<'de>,
        wanted: &mut Counts<'de>,
    ) -> Result<()> {
        match self {
            Self::Units(ids, _) => {
                wanted
                    .unpack(ids, column.wanted())
                    .map_err(|error| bad_tags(at).in_row(error.row()))?;
                wanted
                    .position_above(u32::MAX as usize)
                    .map_or(Ok(()), |row| Err(bad_tags(at).in_row(row)))
            }
            Self::Groups(groups, indexes) if column.is_whole() => {
                unpack_indexes(*groups, *indexes, column.rows, wanted)
            }
            Self::Groups(groups, indexes) => {
                unpack_indexes(*groups, *indexes, column.total(), all)?;
                wanted.unpack(indexes, column.wanted())
            }
        }
    }

    /// Like [`for_each`](Self::for_each), with a payload for every variant, and `out` left with
    /// each row's place in the order that `read` got them.
    pub(crate) fn for_each_payload(
        &self,
        column: ColumnHead,
        out: &mut Counts<'de>,
        source: &mut Source<'de>,
        mut read: impl FnMut(Tag, ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<()> {
        let mut seen = Vec::new();
        self.for_each(column, out, source, |group, tag, payload, source| {
            seen.push(group);
            read(tag, payload, source)
        })?;
        if let Self::Units(_, checks) = self {
            seen = read_units(out, checks, source, &mut read)?;
        }
        out.try_map(|row| Ok(seen.partition_point(|&other| other < row)))
    }
}

/// Gives `read` an empty record for each of the ids in `rows`, and returns those in order.
fn read_units<'de>(
    rows: &Counts<'_>,
    checks: &UnitChecks<'_>,
    source: &mut Source<'de>,
    mut read: impl FnMut(Tag, ColumnHead, &mut Source<'de>) -> Result<()>,
) -> Result<Vec<usize>> {
    let mut ids = Vec::from_iter(rows.iter());
    ids.sort_unstable();
    let mut checked = checks.tags().peekable();
    for same in ids.chunk_by(usize::eq) {
        let id = same[0] as u32;
        while checked.next_if(|tag| tag.id < id).is_some() {}
        let tag = checked.next_if(|tag| tag.id == id).unwrap_or(Tag { id, check: None });
        read(tag, ColumnHead::new(heads::RECORD, same.len()), source)
            .map_err(|error| among_equal(rows, same[0], error))?;
    }
    ids.dedup();
    Ok(ids)
}

/// Restates an error's row, which counts only the `rows` that are `wanted`.
pub(crate) fn among_equal(rows: &Counts<'_>, wanted: usize, error: Error) -> Error {
    among(rows.iter().map(|row| row == wanted), error)
}

/// Starts the payload of a group with `count` rows, or passes over it if none of them is wanted.
#[inline]
fn wanted_payload(
    (group, count): (usize, usize),
    column: ColumnHead,
    all: &Counts<'_>,
    wanted: &Counts<'_>,
    source: &mut Source<'_>,
) -> Result<Option<ColumnHead>> {
    let payload = payload_head(count, source)?;
    if column.is_whole() {
        return Ok(Some(payload));
    }
    let skip = all.iter().take(column.skip()).filter(|&row| row == group).count();
    match wanted.iter().filter(|&row| row == group).count() {
        0 => skip_column(payload, source).map(|()| None),
        rows => Ok(Some(payload.only(skip, rows))),
    }
}

/// Unpacks each row's group, and checks that those agree with the counts.
fn unpack_indexes<'de>(
    groups: Groups<'_>,
    indexes: Ints<'de>,
    rows: usize,
    out: &mut Counts<'de>,
) -> Result<()> {
    let fault = || bad_tags(groups.input.pos);
    out.unpack(&indexes, 0..rows).map_err(|_| fault())?;
    let mut counts = [0u16; BLOCK];
    out.iter().try_for_each(|index| counts.get_mut(index).map(|it| *it += 1).ok_or_else(fault))?;
    if groups.zip(counts).all(|((_, count), found)| count == usize::from(found)) {
        Ok(())
    } else {
        Err(fault())
    }
}
