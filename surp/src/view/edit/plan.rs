//! Follows a path through the bytes, and finds the least that has to be rewritten.

use alloc::vec::Vec;
use core::ops::Range;

use super::change::{self, no_such_variant, not_present};
use super::run::with_item;
use super::splice::{Enclosures, Splice};
use crate::Result;
use crate::columns::heads::{self, Kind};
use crate::columns::{Entries, Items, Names, Writer, longer_checks, other_names};
use crate::dynamic::rows::{Row, read_rows, write_rows};
use crate::typed::describe::{Describe, Field};
use crate::view::cell::Cell;
use crate::view::cursor::ListCursor;
use crate::view::path::Step;

pub(super) struct Walk<'a, 's> {
    /// The last column on the way that can be replaced alone, its type, and the steps after it.
    anchor: (Cell<'a>, Describe, &'s [Step]),
    /// Where the walk ended, and the steps that it could not take. If there are any, the first is
    /// a field that this record lacks.
    end: (Cell<'a>, &'s [Step]),
    /// These hold both places, since only a run can lie between them, and that has no length.
    pub(super) enclosures: Enclosures,
}

impl<'a, 's> Walk<'a, 's> {
    #[inline]
    pub(super) fn new(root: Cell<'a>, layout: Describe, steps: &'s [Step]) -> Result<Self> {
        let mut walk = Self {
            anchor: (root, layout, steps),
            end: (root, steps),
            enclosures: Enclosures::new(),
        };
        while let (cell, [step, rest @ ..]) = &walk.end {
            let next = match *step {
                Step::Field(field, names) => {
                    let record = cell.record(names)?;
                    let child = record.child(field.label.id)?;
                    if child.head() == heads::ABSENT {
                        walk.end.0 = record;
                        break;
                    }
                    child
                }
                _ => take_step(*cell, step, &mut walk.enclosures)?,
            };
            if let Some(layout) = layout_after(step).filter(|_| next.is_replaceable()) {
                walk.anchor = (next, layout, rest);
            }
            walk.end = (next, rest);
        }
        Ok(walk)
    }

    /// The value at the end of the path, if it is in the message.
    #[inline]
    pub(super) fn reached(&self) -> Option<Cell<'a>> {
        self.end.1.is_empty().then_some(self.end.0)
    }

    /// The value at the end of the path, which may be inside a default.
    #[inline]
    pub(super) fn target(&self) -> Result<Cell<'a>> {
        self.end
            .1
            .iter()
            .try_fold(self.end.0, |cell, step| take_step(cell, step, &mut Enclosures::new()))
    }

    /// The bytes of the value reached, if the column `new` can simply take their place: both are
    /// one row of the same kind, with no fields inside to keep.
    #[inline]
    pub(super) fn lone_leaf(&self, new: &[u8]) -> Result<Option<Range<usize>>> {
        let (cell, kind) = (&self.end.0, Kind::of(new[0]));
        let is_leaf =
            matches!(kind, Some(Kind::Int | Kind::Bool | Kind::Float | Kind::Text | Kind::Bytes));
        if is_leaf
            && self.end.1.is_empty()
            && cell.is_alone()
            && cell.is_replaceable()
            && Kind::of(cell.head()) == kind
        {
            return Ok(Some(cell.start()..cell.end()?));
        }
        Ok(None)
    }

    /// Plans to put `values` at the end of the path, in its row and those that follow.
    #[inline]
    pub(super) fn rewrite(self, values: Vec<Row<'_>>) -> Result<Splice<'static>> {
        let mut writer = Writer::new(Vec::new(), &self.end.0.options);
        writer.needs_even_rows = true;
        let range = match self.end {
            (record, [Step::Field(field, names), rest @ ..]) if record.is_replaceable() => {
                add_field(record, field, names, rest, values, &mut writer)?
            }
            _ => 'anchor: {
                let (cell, layout, steps) = self.anchor;
                if let (&[Step::Item(index, _)], [new]) = (steps, &values[..])
                    && let Some(end) = with_item(cell, index, new, &mut writer.out)?
                {
                    break 'anchor cell.start()..end;
                }
                let mut source = cell.source();
                let rows = read_rows(cell.column(), &mut source)
                    .map_err(|error| error.at(cell.start()))?;
                change::write_changed(rows, cell.row, layout, steps, values, &mut writer)?;
                cell.start()..source.input.pos
            }
        };
        Ok(Splice { range, bytes: writer.out.into(), enclosures: self.enclosures })
    }
}

/// A variant's payload has no layout of its own, so it is never an anchor.
#[inline]
fn layout_after(step: &Step) -> Option<Describe> {
    match *step {
        Step::Field(&Field { layout, .. }, _)
        | Step::Item(_, layout)
        | Step::Present { layout, .. } => Some(layout),
        Step::Variant(..) => None,
    }
}

#[inline]
fn take_step<'a>(cell: Cell<'a>, step: &Step, enclosures: &mut Enclosures) -> Result<Cell<'a>> {
    match *step {
        Step::Field(field, names) => cell.record(names)?.child_or_default(field),
        Step::Item(index, _) => {
            let mut cursor = ListCursor::new(cell)?;
            let (item, block) = cursor.seek(index)?;
            if let Items::Blocks(list) = cursor.items {
                enclosures.push((list, block));
            }
            Ok(item)
        }
        Step::Present { is_outer, .. } => {
            cell.present(is_outer)?.ok_or_else(|| not_present().at(cell.start()))
        }
        Step::Variant(cases, position) => {
            let (tag, payload) = cell.payload()?;
            cell.source().verify_variant(cases, tag).map_err(|error| error.at(cell.start()))?;
            let is_wanted = tag.id == cases.labels[position].id;
            if is_wanted { Ok(payload) } else { Err(no_such_variant().at(cell.start())) }
        }
    }
}

/// Writes `record` with a new column for `field`, and copies its other columns as they are.
/// Returns the bytes that this replaces.
#[inline]
fn add_field(
    record: Cell<'_>,
    field: &Field,
    names: &Names,
    steps: &[Step],
    values: Vec<Row<'_>>,
    writer: &mut Writer,
) -> Result<Range<usize>> {
    if steps.is_empty() && values.len() == record.rows && change::missing(field)?.is_none() {
        write_rows(&values.iter().collect::<Vec<_>>(), writer)?;
    } else {
        let rows = alloc::vec![change::require_missing(field)?; record.rows];
        change::write_changed(rows, record.row, field.layout, steps, values, writer)?;
    }
    let new = core::mem::take(&mut writer.out);

    let mut source = record.source();
    let (entries, checks) = Entries::parse(&mut source.input, record.head(), record.rows)?;
    let mut columns = entries.columns(&mut source)?;
    columns.push((field.label.id, &new));
    writer.record_from(columns, longer_checks(checks, names.checks).ok_or_else(other_names)?)?;
    Ok(record.start()..source.input.pos)
}
