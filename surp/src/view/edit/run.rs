//! Rewrites a run around one new item, without taking it apart into rows.

use alloc::vec::Vec;

use crate::Result;
use crate::columns::{
    ColumnHead, Items, ListHead, Primitive, Stored, heads, widen, write_run_if_all,
};
use crate::dynamic::rows::Row;
use crate::view::cell::Cell;

/// Writes the lists at `cell` with `new` as item `index` of its own. Gives where they ended, or
/// `None` if they are not a run of that kind.
#[inline]
pub(super) fn with_item(
    cell: Cell<'_>,
    index: usize,
    new: &Row<'_>,
    out: &mut Vec<u8>,
) -> Result<Option<usize>> {
    if !matches!(cell.head(), heads::RUN_LIST | heads::BYTES) {
        return Ok(None);
    }
    let mut source = cell.source();
    let ListHead { lengths, items: Items::Run { head, at } } =
        ListHead::parse(cell.column(), &mut source)?
    else {
        return Ok(None);
    };
    let (end, changed) = (source.input.pos, lengths.span(cell.row)?.0 + index);
    let lengths_end = at - usize::from(cell.head() == heads::RUN_LIST);
    source.input.pos = at;
    let run = Run {
        len: lengths.total,
        changed,
        prefix: &source.input.data[cell.input.pos..lengths_end],
    };
    let is_written = match (Stored::parse(ColumnHead::new(head, run.len), &mut source)?, new) {
        (Stored::Ints(ints), Row::Int(new)) => {
            run.write::<u64>(|row| ints.get(row).to(), new.to(), out)
                || run.write::<i64>(|row| ints.get(row).to(), new.to(), out)
        }
        (Stored::Bools(bools), &Row::Bool(new)) => {
            run.write(|row| Some(bools.get(row)), Some(new), out)
        }
        (Stored::Floats(floats), &Row::F64(new)) => {
            run.write(|row| floats.get_f64(row).ok(), Some(new), out)
        }
        (Stored::Floats(floats), &Row::F32(new)) => {
            run.write(|row| floats.get_f64(row).ok(), Some(widen(new)), out)
        }
        _ => false,
    };
    Ok(is_written.then_some(end))
}

struct Run<'a> {
    len: usize,
    changed: usize,
    /// The lengths, as they are stored.
    prefix: &'a [u8],
}

impl Run<'_> {
    /// Writes nothing, and says so, unless every item is a `T`.
    fn write<T: Primitive>(
        &self,
        old: impl Fn(usize) -> Option<T> + Copy,
        new: Option<T>,
        out: &mut Vec<u8>,
    ) -> bool {
        let items = (0..self.len).map(move |row| if row == self.changed { new } else { old(row) });
        let start = out.len();
        out.push(heads::RUN_LIST);
        out.extend_from_slice(self.prefix);
        let fits = write_run_if_all(items, self.len, out);
        if !fits {
            out.truncate(start);
        }
        fits
    }
}
