//! One row of one column, and the ways from it to its parts.

use core::fmt;

use crate::columns::heads::{self, Kind};
use crate::columns::{
    ColumnHead, Entries, Names, Presence, Source, Tag, Tags, Text, in_field, read_text, skip_column,
};
use crate::typed::convert::Convert;
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::Label;
use crate::typed::variant::Cases;
use crate::wire::input::Input;
use crate::{Error, Options, Result};

/// Where a value is.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// Stands just after the column's head.
    pub(crate) input: Input<'a>,
    pub(crate) mark: Mark,
    pub(crate) rows: usize,
    pub(crate) row: usize,
    pub(crate) options: Options,
}

/// A head and a flag in one word. Cells are copied a word at a time, and the processor stalls on a
/// word that was just stored in parts.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl Mark {
    #[inline(always)]
    pub(crate) fn new(head: u8, is_replaceable: bool) -> Self {
        Self(usize::from(head) | usize::from(is_replaceable) << 8)
    }
}

impl<'a> Cell<'a> {
    /// The lone row of the column at `input`.
    #[inline(always)]
    pub(crate) fn root(input: Input<'a>, options: &Options) -> Result<Self> {
        let mut source = Source::new(input, options);
        let head = source.head()?;
        Ok(Self {
            input: Input { pos: source.input.pos, ..input },
            mark: Mark::new(head, true),
            rows: 1,
            row: 0,
            options: *options,
        })
    }

    #[inline]
    pub(crate) fn head(&self) -> u8 {
        self.mark.0 as u8
    }

    /// Whether the column can be replaced alone. A run cannot, nor the payload that a column of
    /// bare ids only implies.
    #[inline]
    pub(crate) fn is_replaceable(&self) -> bool {
        self.mark.0 >> 8 != 0
    }

    #[inline]
    pub(crate) fn source(&self) -> Source<'a> {
        // Field by field, because a wider copy of a cell that was just made would stall.
        Source::new(Input { data: self.input.data, pos: self.input.pos }, &self.options)
    }

    #[inline]
    pub(crate) fn column(&self) -> ColumnHead {
        ColumnHead::new(self.head(), self.rows)
    }

    /// The column, of which only this row is wanted.
    #[inline]
    pub(crate) fn own_row(&self) -> ColumnHead {
        self.column().only(self.row, 1)
    }

    /// A row of the column whose head `source` has just read.
    #[inline(always)]
    pub(crate) fn moved(&self, source: &Source<'a>, column: ColumnHead, row: usize) -> Self {
        Self {
            input: Input { pos: source.input.pos, ..self.input },
            mark: Mark::new(column.head(), true),
            rows: column.rows,
            row,
            ..*self
        }
    }

    #[inline]
    pub(crate) fn start(&self) -> usize {
        self.input.pos.saturating_sub(1)
    }

    /// Where the column ends.
    #[inline]
    pub(crate) fn end(&self) -> Result<usize> {
        let mut source = self.source();
        skip_column(self.column(), &mut source).map(|()| source.input.pos)
    }

    #[inline]
    pub(crate) fn is_alone(&self) -> bool {
        self.rows == 1
    }

    /// The value inside any options around this, where the type expects none.
    #[inline(always)]
    pub(crate) fn required(self, expected: &str) -> Result<Self> {
        match self.head() {
            heads::NONE..=heads::OUTER_OPTIONAL => {
                self.inside_options(expected, |head| Kind::of(head) == Some(Kind::Optional))
            }
            _ => Ok(self),
        }
    }

    #[cold]
    fn inside_options(mut self, expected: &str, is_extra: fn(u8) -> bool) -> Result<Self> {
        while is_extra(self.head()) {
            let mut source = self.source();
            let presence = Presence::parse(&mut source.input, self.column())?;
            self = self
                .if_present(presence, &mut source)?
                .ok_or_else(|| Error::mismatch(expected, "`None`"))?;
        }
        Ok(self)
    }

    #[inline]
    fn if_present(&self, presence: Presence<'a>, source: &mut Source<'a>) -> Result<Option<Self>> {
        if !presence.get(self.row) {
            return Ok(None);
        }
        let column = source.column(presence.count(self.rows))?;
        Ok(Some(self.moved(source, column, presence.count(self.row))))
    }

    /// The value inside this option.
    #[inline]
    pub(crate) fn present(mut self, is_outer: bool) -> Result<Option<Self>> {
        if !is_outer && self.head() == heads::OUTER_OPTIONAL {
            self =
                self.inside_options("one level of option", |head| head == heads::OUTER_OPTIONAL)?;
        }
        let mut source = self.source();
        match Presence::of_level(&mut self.column(), is_outer, &mut source)? {
            Some(presence) => self.if_present(presence, &mut source),
            None => Ok(Some(self)),
        }
    }

    #[inline(always)]
    pub(crate) fn of_kind(self, kinds: &[Kind], expected: &str) -> Result<Self> {
        let cell = self.required(expected)?;
        match Kind::of(cell.head()) {
            Some(kind) if kinds.contains(&kind) => Ok(cell),
            _ => Err(cell.source().unexpected(cell.head(), expected)),
        }
    }

    /// This, once it is known to be a record that agrees with these `names`.
    #[inline(always)]
    pub fn record(self, names: &Names) -> Result<Self> {
        let is_own = match self.head() {
            heads::RECORD..=heads::RECORD_LAST => true,
            head @ heads::CHECKED_RECORD..=heads::CHECKED_RECORD_LAST => {
                usize::from(head & heads::COUNT_IN_HEAD) >= names.checks.len()
                    && (self.input.data.get(self.input.pos..))
                        .is_some_and(|rest| rest.starts_with(names.checks))
            }
            _ => false,
        };
        if is_own { Ok(self) } else { self.any_record(names) }
    }

    #[inline(never)]
    fn any_record(self, names: &Names) -> Result<Self> {
        let cell = self.of_kind(&[Kind::Record], "a record")?;
        let mut source = cell.source();
        let (_, checks) = Entries::parse(&mut source.input, cell.head(), cell.rows)?;
        source.verify_fields(names, checks).map(|()| cell)
    }

    /// The field `id` of this record. Its head is `ABSENT` if it is not in the data.
    #[inline(always)]
    pub(crate) fn child(&self, id: u32) -> Result<Self> {
        let mut source = self.source();
        let head = Entries::parse(&mut source.input, self.head(), self.rows)?
            .0
            .seek_past_others(id, &mut source)?;
        Ok(self.moved(&source, ColumnHead::new(head, self.rows), self.row))
    }

    /// Decodes a field that is stored as an `S`.
    pub fn converted_field<S: Decode<'a>, T>(
        &self,
        label: Label,
        convert: Convert<'a, S, T>,
        default: Option<fn() -> T>,
    ) -> Result<T> {
        let child = self.child(label.id)?;
        match default.filter(|_| child.head() == heads::ABSENT) {
            Some(default) => Ok(default()),
            None => (child.decode().and_then(|stored| convert(stored, &mut child.source())))
                .map_err(|error| in_field(error.at(child.start()), label.name)),
        }
    }

    /// Which variant this is, and its record.
    #[inline]
    pub(crate) fn payload(self) -> Result<(Tag, Self)> {
        let cell = self.of_kind(&[Kind::Variant], "a variant")?;
        let mut source = cell.source();
        let (tag, column, row) =
            Tags::parse(&mut source.input, cell.column())?.find(cell.row, &mut source)?;
        let mark = Mark::new(column.head(), !heads::has_no_payloads(cell.head()));
        Ok((tag, Self { mark, ..cell.moved(&source, column, row) }))
    }

    /// The position of this variant among `cases`, and its record.
    #[inline]
    pub fn variant(self, cases: &Cases) -> Result<(usize, Self)> {
        let (tag, payload) = self.payload()?;
        Ok((cases.find(tag, &payload.source())?, payload))
    }

    #[inline(always)]
    pub(crate) fn text(self) -> Result<&'a str> {
        if self.is_alone() {
            return read_text(self.head(), &mut self.source());
        }
        let cell = self.of_kind(&[Kind::Text], "a string")?;
        Text::parse(&mut { cell.input }, cell.head(), cell.rows)?.get(cell.row)
    }

    #[inline(always)]
    pub(crate) fn decode_alone<T: Decode<'a>>(self) -> Result<T> {
        T::decode_one(self.head(), &mut self.source())
    }

    /// Decodes this whole. No other row is built.
    pub fn decode<T: Decode<'a>>(self) -> Result<T> {
        let mut source = self.source();
        source.nesting.check_room_for::<T>()?;
        if self.is_alone() {
            return T::decode_one(self.head(), &mut source);
        }
        let mut reader = T::column_reader();
        reader.open(self.own_row(), &mut source)?;
        let value = T::read_row(&mut reader, 0, &mut source);
        reader.take_error().map_or(Ok(value), Err)
    }

    /// Prints a view by its name and place, since its content is not read yet.
    #[inline]
    pub fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("offset", &self.start())
            .field("row", &self.row)
            .finish_non_exhaustive()
    }
}
