//! Keeps what a reader has passed over. It is found by reading the column again, so that the usual
//! way through pays nothing.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use super::{Kept, KeptRow, Unknown};
use crate::columns::heads::Kind;
use crate::columns::{ColumnHead, Counts, Entries, Source, Tag, Tags, Writer};
use crate::typed::decode::ReadColumn;
use crate::typed::describe::Label;
use crate::typed::record::Fields;
use crate::typed::variant::{Cases, Payloads, Variants};
use crate::wire::limits;
use crate::wire::stack::own_frame;
use crate::{Error, Options, Result};

/// The unknown fields of an open column of records.
#[derive(Default)]
pub struct UnknownRows(Unknown);

impl UnknownRows {
    /// Opens a column of records for `fields`, and keeps the fields that they do not know.
    #[inline]
    pub fn open<'de, F: Fields<'de>>(
        fields: &mut F,
        column: ColumnHead,
        source: &mut Source<'de>,
    ) -> Result<Self> {
        let start = source.input.pos;
        if !fields.open_known(column, source)? {
            return Ok(Self::default());
        }
        keep_fields(column, start, F::LABELS, source).map(Self)
    }

    /// Those of one row.
    #[inline]
    pub fn read(&self, row: usize) -> Unknown {
        Unknown(
            self.0.0.as_ref().map(|first| KeptRow { row: first.row + row as u8, ..first.clone() }),
        )
    }
}

impl Entries {
    /// The fields of a lone record that `labels` lack, once all of those have been sought. The
    /// record's `head` is just before `start`.
    #[inline]
    pub fn unknown(
        &self,
        head: u8,
        start: usize,
        labels: &[Label],
        source: &mut Source<'_>,
    ) -> Result<Unknown> {
        if !self.has_others() {
            return Ok(Unknown::new());
        }
        keep_fields(ColumnHead::new(head, 1), start, labels, source)
    }
}

#[inline]
fn keep_fields(
    column: ColumnHead,
    start: usize,
    labels: &[Label],
    source: &mut Source<'_>,
) -> Result<Unknown> {
    own_frame(move || {
        source.again_from(start, |source| {
            let column = source.expect(column, &[Kind::Record], "a record")?;
            let (entries, checks) =
                Entries::parse(&mut source.input, column.head(), column.total())?;
            let mut columns = entries.columns(source)?;
            columns
                .retain(|column| labels.binary_search_by_key(&column.0, |label| label.id).is_err());
            if columns.is_empty() {
                Ok(Unknown::new())
            } else {
                keep(None, columns, checks, column, source)
            }
        })
    })
}

/// Gives the first wanted row of `column`.
#[inline]
fn keep(
    variant: Option<Tag>,
    columns: Vec<(u32, &[u8])>,
    checks: &[u8],
    column: ColumnHead,
    source: &mut Source<'_>,
) -> Result<Unknown> {
    let len = checks.len() + columns.iter().map(|column| 8 + column.1.len()).sum::<usize>();
    source.budget.spend(len + size_of::<Kept>())?;
    let ids = columns.iter().map(|it| it.0).collect();
    let mut writer = Writer::new(limits::with_capacity(len)?, &Options::new());
    writer.record_from(columns, checks)?;
    let (rows, padding) = (column.total(), source.claim_padding());
    let kept = Kept { variant, ids, record: writer.out, rows, padding };
    Ok(Unknown(Some(KeptRow { columns: kept.into(), row: column.skip() as u8 })))
}

/// What each wanted row keeps, of the column of variants whose head is just before `start`.
#[inline]
fn keep_variants(
    cases: &Cases,
    column: ColumnHead,
    start: usize,
    source: &mut Source<'_>,
) -> Result<Vec<Unknown>> {
    source.again_from(start, |source| {
        let column = source.expect(column, &[Kind::Variant], "a variant")?;
        let (mut order, mut payloads, mut rows) = (Counts::default(), Vec::new(), Vec::new());
        Tags::parse(&mut source.input, column)?.for_each_payload(
            column,
            &mut order,
            source,
            |tag, payload, source| {
                let (entries, checks) =
                    Entries::parse(&mut source.input, payload.head(), payload.total())?;
                let columns = entries.columns(source)?;
                // The `other` variant itself may have gained fields.
                let position = cases.position(tag.id)?;
                let is_kept = Some(position) == cases.other
                    && (cases.labels[position].id != tag.id || !columns.is_empty());
                let first = if is_kept {
                    keep(Some(tag), columns, checks, payload, source)?
                } else {
                    Unknown::new()
                };
                payloads.push((UnknownRows(first), 0..));
                Ok(())
            },
        )?;
        order.map_to(&mut rows, |place| {
            let (payload, next) = &mut payloads[place];
            payload.read(next.next().unwrap_or(0))
        });
        Ok(rows)
    })
}

/// What a lone variant keeps, whose `head` is just before `start`.
#[inline]
pub fn unknown_variant(
    cases: &Cases,
    head: u8,
    start: usize,
    source: &mut Source<'_>,
) -> Result<Unknown> {
    keep_variants(cases, ColumnHead::new(head, 1), start, source)
        .map(|mut rows| rows.swap_remove(0))
}

/// Reads a column of an enum that keeps unknown variants.
pub struct KeptVariants<'de, P> {
    variants: Variants<'de, P>,
    /// Empty unless some row is the `other` variant.
    unknown: Vec<Unknown>,
}

impl<'de, P: Payloads<'de>> KeptVariants<'de, P> {
    /// A reader with no column open.
    #[expect(clippy::new_without_default, reason = "only generated code calls it")]
    pub fn new() -> Self {
        Self { variants: Variants::new(), unknown: Vec::new() }
    }

    /// Takes what `row` keeps, which is the `other` variant.
    pub fn unknown(&mut self, row: usize) -> Unknown {
        core::mem::take(&mut self.unknown[row])
    }
}

impl<'de, P> Deref for KeptVariants<'de, P> {
    type Target = Variants<'de, P>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.variants
    }
}

impl<P> DerefMut for KeptVariants<'_, P> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.variants
    }
}

impl<'de, P: Payloads<'de>> ReadColumn<'de> for KeptVariants<'de, P> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        let start = source.input.pos;
        self.variants.open(column, source)?;
        if P::CASES.other.is_some_and(|other| self.variants.has(other)) {
            self.unknown = keep_variants(P::CASES, column, start, source)?;
        }
        Ok(())
    }

    fn take_error(&mut self) -> Option<Error> {
        self.variants.take_error()
    }
}
