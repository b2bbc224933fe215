//! Records: a count of entries, then a column for each field and a gap for each run of unused ids.

use alloc::vec::Vec;

use super::heads::{self, Kind};
use super::names::Names;
use super::skip::skip_column;
use super::source::{ColumnHead, Source};
use crate::wire::input::Input;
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

/// Walks a record's entries in order of id.
#[derive(Clone, Copy)]
pub struct Entries {
    left: usize,
    /// The id of the next entry. Ids have 32 bits, so a sum of gaps fits.
    next_id: u64,
    rows: usize,
    field_start: usize,
    has_skipped: bool,
}

impl Entries {
    #[inline(always)]
    fn new(count: usize, rows: usize) -> Self {
        Self { left: count, next_id: 0, rows, field_start: 0, has_skipped: false }
    }

    /// `head` is a record's. Also gives the checks of the names of its first fields.
    #[inline(always)]
    pub(crate) fn parse<'de>(
        input: &mut Input<'de>,
        head: u8,
        rows: usize,
    ) -> Result<(Self, &'de [u8])> {
        let in_head = usize::from(head & heads::COUNT_IN_HEAD);
        let (count, checks) = match head {
            ..=heads::RECORD_LAST => (in_head, &[][..]),
            heads::CHECKED_RECORD..=heads::CHECKED_RECORD_LAST => (in_head, input.take(in_head)?),
            _ => {
                // Only a copy escapes, so that the common path keeps `input` in registers.
                let mut copy = *input;
                let parsed = parse_counts(&mut copy, head)?;
                input.pos = copy.pos;
                parsed
            }
        };
        Ok((Self::new(count, rows), checks))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.left == 0
    }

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
            && input.data.get(input.pos..).is_some_and(|rest| rest.starts_with(checks))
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

    /// The id and head of the next field. The caller then passes over its column.
    #[inline]
    pub(crate) fn next(&mut self, input: &mut Input<'_>) -> Result<Option<(u32, u8)>> {
        while self.left > 0 {
            let at = input.pos;
            let head = input.byte()?;
            let id = u32::try_from(self.next_id)
                .map_err(|_| Error::malformed("a field's id has more than 32 bits", at))?;
            self.left -= 1;
            if head != heads::ABSENT {
                self.next_id += 1;
                return Ok(Some((id, head)));
            }
            self.next_id = self.next_id.saturating_add(input.varint_64()?);
        }
        Ok(None)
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

    /// Skips the fields that the type does not know.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(self, source: &mut Source<'_>) -> Result<()> {
        if self.left > 0 {
            self.skip_rest(source)?;
        }
        source.nesting.leave();
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn skip_rest(mut self, source: &mut Source<'_>) -> Result<()> {
        while let Some((_, head)) = self.next(&mut source.input)? {
            skip_column(ColumnHead::new(head, self.rows), source)?;
        }
        Ok(())
    }
}

/// The count of entries and the name checks, for the heads that hold no count.
#[inline(never)]
fn parse_counts<'de>(input: &mut Input<'de>, head: u8) -> Result<(usize, &'de [u8])> {
    let count = input.varint()?;
    let checks = input.take(if head == heads::LONG_RECORD { 0 } else { count })?;
    Ok((if head == heads::PARTLY_CHECKED_RECORD { input.varint()? } else { count }, checks))
}

/// Passes the start of a record of any form, and gives its count of entries.
#[inline(never)]
fn count_of_any(column: &mut ColumnHead, names: &Names, source: &mut Source<'_>) -> Result<usize> {
    *column = source.expect(*column, &[Kind::Record], "a record")?;
    let (entries, checks) = Entries::parse(&mut source.input, column.head(), column.total())?;
    source.verify_fields(names, checks).map(|()| entries.left)
}
