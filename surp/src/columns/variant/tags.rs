//! Finds which variant each row is.

use crate::columns::heads::{self, BLOCK};
use crate::columns::ints::{Counts, Ints};
use crate::columns::skip::skip_column;
use crate::columns::source::{Chunk, Source};
use crate::wire::input::Input;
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
    pub(super) left: usize,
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
    /// `chunk` has one of the three variant heads.
    #[inline]
    pub(crate) fn parse(input: &mut Input<'de>, chunk: Chunk) -> Result<Self> {
        if chunk.head == heads::UNIT_VARIANTS {
            return Ints::next(input, chunk.rows).map(Self::Units);
        }
        let (at, is_one) = (input.pos, chunk.head == heads::ONE_VARIANT);
        let left = if is_one { 1 } else { input.varint()? };
        let groups = Groups { input: *input, left, only_count: is_one.then_some(chunk.rows) };

        let (mut rest, mut last, mut rows_left) = (groups, None, chunk.rows);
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
            if is_one { Ints::constant(0) } else { Ints::next(input, chunk.rows)? },
        ))
    }

    /// The id of `row`, and its row in that variant's payload. Passes over earlier payloads, and
    /// gives the chunk of that one.
    pub(crate) fn find(self, row: usize, source: &mut Source<'de>) -> Result<(u32, Chunk, usize)> {
        let at = source.input.pos;
        let (groups, indexes) = match self {
            Self::Units(ids) => {
                return Ok((
                    ids.get(row).to().ok_or_else(|| bad_tags(at))?,
                    Chunk::new(heads::RECORD, 1),
                    0,
                ));
            }
            Self::Groups(groups, indexes) => (groups, indexes),
        };
        let index = indexes.get(row);
        let rank = (0..row).filter(|&earlier| indexes.get(earlier) == index).count();
        for (group, (id, count)) in groups.enumerate() {
            let payload = payload_chunk(count, source)?;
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
pub(crate) fn payload_chunk(rows: usize, source: &mut Source<'_>) -> Result<Chunk> {
    match source.input.byte()? {
        head @ (heads::RECORD..=heads::RECORD_LAST | heads::LONG_RECORD) => {
            Ok(Chunk::new(head, rows))
        }
        head => Err(Error::unassigned_head(head, source.input.pos - 1)),
    }
}

/// Replaces `out` with each row's group, and gives the groups. A column with no payloads has none,
/// and `out` gets its ids.
#[inline(never)]
pub(crate) fn unpack_tags<'de>(
    input: &mut Input<'de>,
    chunk: Chunk,
    out: &mut Counts<'de>,
) -> Result<Option<Groups<'de>>> {
    let at = input.pos;
    match Tags::parse(input, chunk)? {
        Tags::Units(ids) => match out.unpack(&ids, chunk.rows) {
            Ok(()) => match out.position_above(u32::MAX as usize) {
                Some(row) => Err(bad_tags(at).in_row(row)),
                None => Ok(None),
            },
            Err(error) => Err(bad_tags(at).in_row(error.row())),
        },
        Tags::Groups(groups, indexes) => {
            unpack_indexes(groups, indexes, chunk.rows, out).map(|()| Some(groups))
        }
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
    out.unpack(&indexes, rows).map_err(|_| fault())?;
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
