//! Finds which variant each row is.

use alloc::vec::Vec;

use super::heads::{self, BLOCK};
use super::ints::{Counts, Ints};
use super::presence::among;
use super::run::Primitive;
use super::skip::skip_column;
use super::source::{ColumnHead, Source};
use super::writer::{Writer, gather_leaf};
use crate::wire::input::Input;
use crate::wire::varint;
use crate::{Error, Result};

/// A variant column, up to its payloads.
#[derive(Clone, Copy)]
pub(crate) enum Tags<'de> {
    /// Each row's id. No payloads follow.
    Units(Ints<'de>),
    /// The variants whose payloads follow, and each row's index among them.
    Groups(Groups<'de>, Ints<'de>),
}

/// Ids in rising order, with counts that are known to add up to the column's rows.
#[derive(Clone, Copy)]
pub(crate) struct Groups<'de> {
    input: Input<'de>,
    left: usize,
    /// The count, where there is one variant and so none is written.
    only_count: Option<usize>,
}

impl Groups<'_> {
    #[inline]
    fn try_next(&mut self) -> Result<(u32, usize)> {
        let at = self.input.pos;
        let id = u32::try_from(self.input.varint()?).map_err(|_| bad_tags(at))?;
        self.left -= 1;
        Ok((id, self.only_count.map_or_else(|| self.input.varint(), Ok)?))
    }
}

impl Iterator for Groups<'_> {
    type Item = (u32, usize);

    #[inline]
    fn next(&mut self) -> Option<(u32, usize)> {
        if self.left == 0 { None } else { self.try_next().ok() }
    }
}

impl<'de> Tags<'de> {
    /// `column` has one of the three variant heads.
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, column: ColumnHead) -> Result<Self> {
        let column = ColumnHead::new(column.head(), column.total());
        if column.head() == heads::UNIT_VARIANTS {
            return Ints::next(input, column.rows).map(Self::Units);
        }
        let (at, is_one) = (input.pos, column.head() == heads::ONE_VARIANT);
        let left = if is_one { 1 } else { input.varint()? };
        let groups = Groups { input: *input, left, only_count: is_one.then_some(column.rows) };

        let (mut rest, mut last, mut rows_left) = (groups, None, column.rows);
        while rest.left > 0 {
            let (id, count) = rest.try_next()?;
            if last >= Some(id) || !(1..=rows_left).contains(&count) {
                return Err(bad_tags(at));
            }
            (last, rows_left) = (Some(id), rows_left - count);
        }
        if rows_left > 0 {
            return Err(bad_tags(at));
        }
        *input = rest.input;
        Ok(Self::Groups(
            groups,
            if is_one { Ints::constant(0) } else { Ints::next(input, column.rows)? },
        ))
    }

    /// The id of `row`, and its row in that variant's payload. Passes over earlier payloads, and
    /// gives the column of that one.
    pub(crate) fn find(
        self,
        row: usize,
        source: &mut Source<'de>,
    ) -> Result<(u32, ColumnHead, usize)> {
        let at = source.input.pos;
        let (groups, indexes) = match self {
            Self::Units(ids) => {
                return Ok((
                    ids.get(row).to().ok_or_else(|| bad_tags(at))?,
                    ColumnHead::new(heads::RECORD, 1),
                    0,
                ));
            }
            Self::Groups(groups, indexes) => (groups, indexes),
        };
        let index = indexes.get(row);
        let rank = (0..row).filter(|&earlier| indexes.get(earlier) == index).count();
        for (group, (id, count)) in groups.enumerate() {
            let payload = payload_head(count, source)?;
            if index.to() == Some(group) && rank < count {
                return Ok((id, payload, rank));
            }
            skip_column(payload, source)?;
        }
        Err(bad_tags(at))
    }
}

/// The head of a payload, which is always a record.
#[inline]
pub(crate) fn payload_head(rows: usize, source: &mut Source<'_>) -> Result<ColumnHead> {
    match source.input.byte()? {
        head @ (heads::RECORD..=heads::RECORD_LAST | heads::LONG_RECORD) => {
            Ok(ColumnHead::new(head, rows))
        }
        head => Err(Error::unassigned_head(head, source.input.pos - 1)),
    }
}

impl<'de> Tags<'de> {
    /// Replaces `out` with the id of each wanted row if there are no payloads, and else with its
    /// group. Then `read` gets the group, the id and the payload of each variant among those rows.
    pub(crate) fn for_each(
        &self,
        column: ColumnHead,
        out: &mut Counts<'de>,
        source: &mut Source<'de>,
        mut read: impl FnMut(usize, u32, ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<()> {
        let mut all = Counts::default();
        self.unpack(column, source.input.pos, &mut all, out)?;
        let Self::Groups(groups, _) = self else { return Ok(()) };
        for (group, (id, count)) in groups.enumerate() {
            if let Some(payload) = wanted_payload((group, count), column, &all, out, source)? {
                read(group, id, payload, source).map_err(|error| among_equal(out, group, error))?;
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
            Self::Units(ids) => {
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
        mut read: impl FnMut(u32, ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<()> {
        let mut seen = Vec::new();
        self.for_each(column, out, source, |group, id, payload, source| {
            seen.push(group);
            read(id, payload, source)
        })?;
        if let Self::Units(_) = self {
            seen = read_units(out, source, &mut read)?;
        }
        out.try_map(|row| Ok(seen.partition_point(|&other| other < row)))
    }
}

/// Gives `read` an empty record for each of the ids in `rows`, and returns those in order.
fn read_units<'de>(
    rows: &Counts<'_>,
    source: &mut Source<'de>,
    mut read: impl FnMut(u32, ColumnHead, &mut Source<'de>) -> Result<()>,
) -> Result<Vec<usize>> {
    let mut ids = Vec::from_iter(rows.iter());
    ids.sort_unstable();
    for same in ids.chunk_by(usize::eq) {
        read(same[0] as u32, ColumnHead::new(heads::RECORD, same.len()), source)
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

#[cold]
fn bad_tags(offset: usize) -> Error {
    Error::malformed("a column's variants, counts and indexes do not agree", offset)
}

/// Writes the ids that occur with their counts, and each row's index among them.
pub(crate) fn write_tags(
    groups: impl ExactSizeIterator<Item = (u32, usize)>,
    indexes: &[u8],
    out: &mut Vec<u8>,
) {
    if groups.len() == 1 {
        out.push(heads::ONE_VARIANT);
        return groups.for_each(|(id, _)| varint::push(out, id as usize));
    }
    out.push(heads::VARIANTS);
    varint::push(out, groups.len());
    for (id, count) in groups {
        varint::push(out, id as usize);
        varint::push(out, count);
    }
    u8::write_column(indexes, out);
}

/// Writes variants whose ids are known only at run time. Unless they have no fields at all,
/// `payload` writes the record for the rows of each.
pub(crate) fn write_groups<T: Copy>(
    rows: &[(u32, T)],
    has_fields: bool,
    writer: &mut Writer,
    mut payload: impl FnMut(&[(u32, T)], &mut Writer) -> Result<()>,
) -> Result<()> {
    if !has_fields {
        writer.out.push(heads::UNIT_VARIANTS);
        gather_leaf(rows, |row| row.0, |ids| u32::write_column(ids, &mut writer.out));
        return Ok(());
    }
    let mut sorted = rows.to_vec();
    sorted.sort_by_key(|row| row.0);
    let groups: Vec<_> = sorted.chunk_by(|a, b| a.0 == b.0).collect();
    let indexes: Vec<u8> =
        rows.iter().map(|row| groups.partition_point(|group| group[0].0 < row.0) as u8).collect();
    write_tags(groups.iter().map(|group| (group[0].0, group.len())), &indexes, &mut writer.out);
    groups.iter().try_for_each(|group| payload(group, writer))
}
