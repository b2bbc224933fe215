//! Writes unknown fields and variants back among the known ones.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Kept, KeptRow, Unknown};
use crate::Result;
use crate::columns::{ColumnHead, Entries, Named, Tag, Writer, share, uneven_fields, write_groups};
use crate::dynamic::rows::{read_rows_to_move, write_rows};
use crate::typed::encode::Encode;
use crate::typed::variant::Cases;
use crate::wire::input::Input;
use crate::wire::stack::own_frame;

impl Writer {
    /// Writes a column of records: `known` writes it without the `unknown` fields of `rows`.
    #[inline]
    pub fn keeping<T: ?Sized>(
        &mut self,
        rows: &[&T],
        unknown: impl Fn(&T) -> &Unknown,
        known: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let is_plain = rows.iter().all(|row| unknown(row).is_empty());
        let kept = if is_plain {
            None
        } else {
            Some(self.kept_record(&mut rows.iter().map(|row| unknown(row)))?)
        };
        let start = self.out.len();
        known(self)?;
        kept.map_or(Ok(()), |kept| self.merge(start, &kept, rows.len()))
    }

    /// The column of records that `rows` keep.
    #[inline]
    fn kept_record<'a>(
        &mut self,
        rows: &mut dyn Iterator<Item = &'a Unknown>,
    ) -> Result<Cow<'a, [u8]>> {
        own_frame(move || -> Result<Cow<[u8]>> {
            let rows: Option<Vec<_>> = rows.map(|row| row.0.as_ref()).collect();
            let rows = rows.filter(|rows| rows.iter().all(|row| row.ids == rows[0].ids));
            let rows = rows.ok_or_else(|| self.uneven(uneven_fields()))?;
            rows.iter().for_each(|row| self.owe_padding(row));
            let is_in_place = |(index, row): (usize, &&KeptRow)| {
                is_same(row, rows[0]) && usize::from(row.row) == index
            };
            if rows.len() == rows[0].rows && rows.iter().enumerate().all(is_in_place) {
                return Ok(Cow::Borrowed(&rows[0].record));
            }
            let start = self.out.len();
            regather(&rows, self).map(|()| Cow::Owned(self.out.split_off(start)))
        })
    }

    #[inline]
    fn owe_padding(&mut self, kept: &KeptRow) {
        let row = usize::from(kept.row);
        self.padding_due += share(kept.padding, row..row + 1, kept.rows);
    }

    /// Adds the fields of the column `kept` to the column of records at `start`.
    #[inline]
    fn merge(&mut self, start: usize, kept: &[u8], rows: usize) -> Result<()> {
        own_frame(move || {
            let (known, mut columns, mut checks) =
                (self.out.split_off(start), Vec::new(), Vec::new());
            for record in [&known, kept] {
                let mut source = self.source(Input { data: record, pos: 1 });
                let (entries, more_checks) = Entries::parse(&mut source.input, record[0], rows)?;
                columns.append(&mut entries.columns(&mut source)?);
                checks.extend_from_slice(more_checks.get(checks.len()..).unwrap_or_default());
            }
            self.out.reserve(known.len() + kept.len());
            self.record_from(columns, &checks)
        })
    }

    /// Like [`variants`](Self::variants), for an enum whose `other` variant keeps what it stood for.
    pub fn variants_keeping<T: Encode>(
        &mut self,
        rows: &[&T],
        cases: &Cases,
        position: impl Fn(&T) -> u32,
        unknown: impl Fn(&T) -> Option<&Unknown>,
        payload: fn(usize, &[&T], &mut Self) -> Result<()>,
    ) -> Result<()> {
        let kept_tag = |row: &T| unknown(row)?.0.as_ref()?.variant;
        if rows.iter().all(|row| kept_tag(row).is_none()) {
            return self.variants(rows, cases, position, payload);
        }
        let own_tag = |row: &T| cases.tag(cases.labels[position(row) as usize].id);
        let tags = rows.iter().map(|row| kept_tag(row).unwrap_or_else(|| own_tag(row)));
        let tags = Vec::from_iter(tags.zip(0..));
        // Those with fields pay when their record is written.
        let kept = rows.iter().filter_map(|row| unknown(row)?.0.as_ref());
        kept.filter(|kept| kept.ids.is_empty()).for_each(|kept| self.owe_padding(kept));
        let has_fields = |row: &T| match unknown(row) {
            Some(unknown) => unknown.0.as_ref().is_some_and(|kept| !kept.ids.is_empty()),
            None => !cases.is_unit[position(row) as usize],
        };
        write_groups(&tags, rows.iter().any(|row| has_fields(row)), self, |group, writer| {
            let members = Vec::from_iter(group.iter().map(|&(_, row): &(Tag, usize)| rows[row]));
            let first = position(members[0]) as usize;
            if members.iter().any(|row| position(row) as usize != first) {
                Err(writer.uneven(uneven_fields()))
            } else if !members.iter().any(|row| has_fields(row)) {
                writer.record_head(0);
                Ok(())
            } else if Some(first) == cases.other {
                let record = writer.kept_record(&mut members.iter().filter_map(|row| unknown(row)));
                record.map(|record| writer.out.extend_from_slice(&record))
            } else {
                payload(first, &members, writer).map_err(|error| {
                    let row = group[error.row()].1;
                    cases.in_variant(first, error.in_row(row))
                })
            }
        })
    }

    /// Writes one row of the `other` variant, whose own tag is `own`.
    #[inline]
    pub fn other_variant(&mut self, own: Tag, unknown: &Unknown) -> Result<()> {
        let Some((kept, Some(tag))) = unknown.0.as_ref().map(|kept| (kept, kept.variant)) else {
            return self.unit_variant(own);
        };
        if kept.ids.is_empty() {
            self.owe_padding(kept);
            return self.unit_variant(tag);
        }
        self.begin_variant(tag);
        let record = self.kept_record(&mut [unknown].into_iter());
        record.map(|record| self.out.extend_from_slice(&record))
    }
}

#[inline]
fn is_same(one: &Kept, other: &Kept) -> bool {
    core::ptr::eq(one, other)
}

/// Writes the column of `rows`, which come from any places in any columns.
#[inline]
pub(super) fn regather<'a>(rows: &[&'a KeptRow], writer: &mut Writer) -> Result<()> {
    let mut all = Vec::new();
    let read = |run: &[&'a KeptRow]| {
        let (Kept { record, rows, .. }, first) = (&**run[0], run[0].row.into());
        let column = ColumnHead::new(record[0], *rows).only(first, run.len());
        let source = &mut writer.source(Input { data: record, pos: 1 });
        read_rows_to_move(column, source).map(|mut rows| all.append(&mut rows))
    };
    (rows.chunk_by(|a, b| is_same(a, b) && a.row.checked_add(1) == Some(b.row)))
        .try_for_each(read)
        .and_then(|()| write_rows(&Vec::from_iter(&all), writer))
        // An offset would be one in the kept copy.
        .map_err(|error| error.map_offset(|_| None))
}
