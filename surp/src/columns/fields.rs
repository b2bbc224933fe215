//! Finds the fields that a reader wants in a record, and passes over the others.

use alloc::vec::Vec;

use super::entries::Entries;
use super::heads::{self, Kind};
use super::names::Names;
use super::skip::skip_column;
use super::source::{ColumnHead, Source};
use crate::{Error, Result};

/// Adds a field to an error's path. A tuple's fields, which are named by position, print as items.
#[cold]
#[inline(never)]
pub fn in_field(error: Error, name: &str) -> Error {
    let error = error.name_missing_field(name);
    match name.parse() {
        Ok(position) => error.in_item(position),
        Err(_) => error.in_field(name),
    }
}

impl Entries {
    /// Starts reading a record of one row, for a type whose fields have these `names`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(head: u8, names: &Names, source: &mut Source<'_>) -> Result<Self> {
        Self::begin_column(&mut ColumnHead::new(head, 1), names, source)
    }

    /// The head that the type itself writes is tested first, which takes a few comparisons with
    /// constants where this is inlined.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_column(
        column: &mut ColumnHead,
        names: &Names,
        source: &mut Source<'_>,
    ) -> Result<Self> {
        let (head, checks, input) = (column.head(), names.checks, &mut source.input);
        let count = if checks.is_empty() && matches!(head, heads::RECORD..=heads::RECORD_LAST) {
            usize::from(head - heads::RECORD)
        } else if (1..=heads::COUNT_IN_HEAD.into()).contains(&checks.len())
            && head == heads::LONG_CHECKED_RECORD + checks.len() as u8
            && input.data.get(input.pos..).is_some_and(|rest| starts_with(rest, checks))
        {
            input.pos += checks.len();
            checks.len()
        } else {
            let mut inner = *column;
            let count = count_of_any(&mut inner, names, source)?;
            *column = inner;
            count
        };
        source.nesting.enter()?;
        Ok(Self::new(count, column.total()))
    }

    /// Gives `read` the id and the column of each field of `column`, which this record is.
    pub(crate) fn for_each<'de>(
        mut self,
        column: ColumnHead,
        source: &mut Source<'de>,
        mut read: impl FnMut(u32, ColumnHead, &mut Source<'de>) -> Result<()>,
    ) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        source.nesting.enter()?;
        while let Some((id, head)) = self.next(&mut source.input)? {
            let start = source.input.pos - 1;
            read(id, column.with_head(head), source).map_err(|error| error.at(start))?;
        }
        self.end(source)
    }

    /// The head of field `id`, or `ABSENT`. Fields are sought in order of id.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn seek(&mut self, id: u32, source: &mut Source<'_>) -> Result<u8> {
        if self.left > 0
            && self.next_id == u64::from(id)
            && let Some(head) = source.input.peek().filter(|&head| head != heads::ABSENT)
        {
            source.input.pos += 1;
            (self.left, self.next_id) = (self.left - 1, self.next_id + 1);
            return Ok(head);
        }
        if self.left == 0 {
            return Ok(heads::ABSENT);
        }
        // Only a copy escapes, so that the common path keeps `self` in registers.
        let mut copy = *self;
        let head = copy.seek_past_others(id, source);
        *self = copy;
        head
    }

    #[inline(never)]
    pub(crate) fn seek_past_others(&mut self, wanted: u32, source: &mut Source<'_>) -> Result<u8> {
        while self.next_id <= wanted.into() {
            match self.next(&mut source.input)? {
                Some((id, head)) if id == wanted => return Ok(head),
                Some((id, head)) if id < wanted => {
                    self.has_skipped = true;
                    skip_column(ColumnHead::new(head, self.rows), source)?;
                }
                Some(_) => {
                    // A gap led past the wanted id, so this field is put back for a later search.
                    source.input.pos -= 1;
                    (self.left, self.next_id) = (self.left + 1, self.next_id - 1);
                }
                None => break,
            }
        }
        Ok(heads::ABSENT)
    }

    /// Like [`seek`](Self::seek), and notes where the field starts.
    #[inline]
    pub fn head(&mut self, id: u32, source: &mut Source<'_>) -> Result<u8> {
        let head = self.seek(id, source)?;
        self.field_start = source.input.pos - usize::from(head != heads::ABSENT);
        Ok(head)
    }

    /// Places an error in the field whose [`head`](Self::head) was read last.
    #[inline(always)]
    pub fn locate(&self, error: Error, name: &str) -> Error {
        #[cold]
        #[inline(never)]
        fn locate(error: Error, start: usize, name: &str) -> Error {
            in_field(error.at(start), name)
        }
        locate(error, self.field_start, name)
    }

    /// Whether any field may have been left out, once all that the type knows have been sought.
    #[inline]
    pub(crate) fn has_others(&self) -> bool {
        self.has_skipped || self.left > 0
    }

    /// Passes over the fields, and gives the id and the bytes of each.
    pub(crate) fn columns<'de>(
        mut self,
        source: &mut Source<'de>,
    ) -> Result<Vec<(u32, &'de [u8])>> {
        let mut columns = Vec::new();
        while let Some((id, head)) = self.next(&mut source.input)? {
            let start = source.input.pos - 1;
            skip_column(ColumnHead::new(head, self.rows), source)?;
            columns.push((id, &source.input.data[start..source.input.pos]));
        }
        Ok(columns)
    }
}

/// Passes the start of a record of any form, and gives its count of entries.
#[inline(never)]
fn count_of_any(column: &mut ColumnHead, names: &Names, source: &mut Source<'_>) -> Result<usize> {
    *column = source.expect(*column, &[Kind::Record], "a record")?;
    let (entries, checks) = Entries::parse(&mut source.input, column.head(), column.total())?;
    source.verify_fields(names, checks).map(|()| entries.left)
}

/// For a few bytes, a loop is quicker than a call to `memcmp`.
#[inline(always)]
fn starts_with(bytes: &[u8], start: &[u8]) -> bool {
    bytes
        .get(..start.len())
        .is_some_and(|bytes| bytes.iter().zip(start).fold(0, |all, (a, b)| all | a ^ b) == 0)
}
