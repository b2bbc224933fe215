//! Writes rows that are lists as a column, holding no more than a block of their items at a time.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ops::Range;

use super::read::{primitive, read_rows_to_move};
use super::row::Row;
use super::stored_list::StoredList;
use crate::columns::{
    Stored, Writer, heads, share, widen, write_blocks, write_lengths, write_run_if_all,
};
use crate::wire::input::Input;
use crate::wire::stack::own_frame;
use crate::{Error, ErrorKind, Result};

/// Neighbouring items of the column, of which there is at least one.
#[derive(Clone, Copy)]
enum Part<'a> {
    Rows { items: &'a [Row<'a>], padding: usize },
    Stored(StoredList<'a>),
}

impl Part<'_> {
    #[inline]
    fn len(&self) -> usize {
        match self {
            Self::Rows { items, .. } => items.len(),
            Self::Stored(list) => list.len,
        }
    }
}

/// `write_items` writes a block of the lists' items.
#[inline]
pub(super) fn write_lists(
    rows: &[&Row<'_>],
    writer: &mut Writer,
    write_items: fn(&[&Row<'_>], &mut Writer) -> Result<()>,
) -> Result<()> {
    let (spans, parts) = divide(rows).ok_or_else(|| writer.uneven(mixed_kinds()))?;
    if !writer.is_canonical && write_as_run(&spans, &parts, writer)? {
        return Ok(());
    }
    let items = RefCell::new(Items { all: &parts, left: Vec::new() });
    write_blocks(&Vec::from_iter(&spans), Range::clone, 0, writer, &|indexes, writer| {
        let rows = items.borrow_mut().take(indexes, writer)?;
        write_items(&Vec::from_iter(rows.iter().map(Cow::as_ref)), writer)
    })
}

/// Each row's span among the items of all rows, and those items. `None` unless all are lists.
#[inline]
fn divide<'a>(rows: &[&'a Row<'a>]) -> Option<(Vec<Range<usize>>, Vec<Part<'a>>)> {
    own_frame(move || {
        let (mut spans, mut parts, mut end) = (Vec::with_capacity(rows.len()), Vec::new(), 0);
        for &row in rows {
            let part = match row {
                Row::List { items, padding } => Part::Rows { items, padding: *padding },
                Row::StoredList(list) => Part::Stored(**list),
                Row::Bytes(bytes) => Part::Stored(StoredList::of_bytes(bytes)),
                _ => return None,
            };
            spans.push(end..end + part.len());
            end += part.len();
            let is_taken = match (parts.last_mut(), &part) {
                _ if part.len() == 0 => true,
                (Some(Part::Stored(last)), Part::Stored(next)) => last.absorb(next),
                _ => false,
            };
            parts.extend((!is_taken).then_some(part));
        }
        Some((spans, parts))
    })
}

/// Hands out the items of a column in order.
struct Items<'p, 'a> {
    all: &'p [Part<'a>],
    /// What is still to come, from the last part to the next.
    left: Vec<Part<'a>>,
}

impl<'a> Items<'_, 'a> {
    /// `indexes` are the next ones, or else start from 0 again, as a list that proves uneven does.
    #[inline]
    fn take(&mut self, indexes: &[usize], writer: &mut Writer) -> Result<Vec<Cow<'a, Row<'a>>>> {
        own_frame(move || {
            if indexes.first() == Some(&0) {
                self.left = self.all.iter().rev().copied().collect();
            }
            let mut rows = Vec::with_capacity(indexes.len());
            while let (wanted @ 1.., Some(part)) =
                (indexes.len() - rows.len(), self.left.last_mut())
            {
                match part {
                    Part::Stored(list) => {
                        rows.extend(list.take_front(wanted, writer)?.into_iter().map(Cow::Owned));
                    }
                    Part::Rows { items, padding } => {
                        let (taken, rest) = items.split_at(wanted.min(items.len()));
                        let due = share(*padding, 0..taken.len(), items.len());
                        (*items, *padding) = (rest, *padding - due);
                        writer.padding_due += due;
                        rows.extend(taken.iter().map(Cow::Borrowed));
                    }
                }
                self.left.pop_if(|part| part.len() == 0);
            }
            Ok(rows)
        })
    }
}

/// Part of what may become a run.
enum RunPart<'a> {
    Rows(&'a [Row<'a>]),
    Stored(Stored<'a>, Range<usize>),
}

impl<'a> RunPart<'a> {
    /// What `pick` makes of each item.
    fn map<T>(
        &self,
        pick: impl Fn(&Row<'a>) -> Option<T> + Copy,
    ) -> impl Iterator<Item = Option<T>> + Clone {
        let indexes = match self {
            Self::Rows(rows) => 0..rows.len(),
            Self::Stored(_, rows) => rows.clone(),
        };
        indexes.map(move |index| match self {
            Self::Rows(rows) => pick(&rows[index]),
            Self::Stored(column, _) => pick(&primitive(column, index)?),
        })
    }
}

/// Writes the lists as a run if their items can be one, and says whether it did. A run has no
/// padding, so items that may need some stay in blocks.
#[inline]
fn write_as_run(spans: &[Range<usize>], parts: &[Part<'_>], writer: &mut Writer) -> Result<bool> {
    own_frame(move || {
        let run_part = |part: &_| match *part {
            Part::Rows { items, padding } => Ok((padding == 0).then_some(RunPart::Rows(items))),
            Part::Stored(list) => {
                Ok(list.run(writer)?.map(|(all, rows)| RunPart::Stored(all, rows)))
            }
        };
        let parts: Option<Vec<_>> = parts.iter().map(run_part).collect::<Result<_>>()?;
        let Some(parts) = parts.filter(|parts| !parts.is_empty()) else { return Ok(false) };

        let (start, out) = (writer.out.len(), &mut writer.out);
        out.push(heads::RUN_LIST);
        let total = write_lengths(spans, Range::len, out);
        macro_rules! items {
        ($($pattern:pat => $value:expr),+) => {
            parts.iter().flat_map(|part| part.map(|row| match row { $($pattern => $value,)+ _ => None }))
        };
    }
        let is_written = write_run_if_all::<u64>(items!(Row::Int(int) => int.to()), total, out)
            || write_run_if_all::<i64>(items!(Row::Int(int) => int.to()), total, out)
            || write_run_if_all(items!(Row::Bool(value) => Some(*value)), total, out)
            || write_run_if_all(items!(Row::F32(value) => Some(*value)), total, out)
            || write_run_if_all(
                items!(Row::F32(value) => Some(widen(*value)), Row::F64(value) => Some(*value)),
                total,
                out,
            )
            || write_packed(
                items!(Row::Packed { layout, row } => Some((layout.clone(), row.clone()))),
                out,
            );
        if !is_written {
            out.truncate(start);
        }
        Ok(is_written)
    })
}

impl<'de> StoredList<'de> {
    /// Takes at least one of the first `wanted` items off this list. The block that `writer` has
    /// open gets their share of padding.
    #[inline]
    pub(super) fn take_front(
        &mut self,
        wanted: usize,
        writer: &mut Writer,
    ) -> Result<Vec<Row<'de>>> {
        own_frame(move || {
            let source = &mut writer.source(Input { data: self.message, pos: 0 });
            self.pass_earlier_blocks(source)?;
            // These are copies, because the rest of the block may be wanted next.
            let (mut items, mut skip, mut rows) = (self.items, self.skip, Vec::new());
            let count = items.read(&mut skip, wanted.min(self.len), source, |column, source| {
                rows = read_rows_to_move(column, source)?;
                writer.padding_due +=
                    if writer.is_canonical { 0 } else { source.padding_after(column) };
                Ok(())
            })?;
            (self.skip, self.len) = (self.skip + count, self.len - count);
            Ok(rows)
        })
    }
}

/// Writes `rows`, each a layout and its numbers, if all have the same layout. Says whether it did.
pub(super) fn write_packed<B: AsRef<[u8]> + PartialEq>(
    rows: impl Iterator<Item = Option<(B, B)>> + Clone,
    out: &mut Vec<u8>,
) -> bool {
    let Some((layout, _)) = rows.clone().next().flatten() else { return false };
    let fits = rows.clone().all(|row| row.is_some_and(|row| row.0 == layout));
    if fits {
        out.push(heads::PACKED);
        out.extend_from_slice(layout.as_ref());
        rows.flatten().for_each(|row| out.extend_from_slice(row.1.as_ref()));
    }
    fits
}

#[inline]
pub(super) fn mixed_kinds() -> Error {
    Error::new(ErrorKind::TypeMismatch, "the new value is of another kind than its column")
}
