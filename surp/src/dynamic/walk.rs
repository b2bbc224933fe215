//! The one reader of columns that no Rust type stands for. It walks the grammar, and a [`Builder`]
//! makes the rows.
//!
//! Each step that recurses is a small function of its own, or a debug build would run out of stack
//! before the default depth.

use alloc::vec::{IntoIter, Vec};

use crate::columns::{
    ColumnHead, Counts, Entries, ListHead, Presence, Source, Stored, Tag, Tags, among,
};
use crate::wire::limits;
use crate::{Error, Result};

/// A column that is being read, and the vector that its rows go to.
pub(super) struct Job<'j, 'de, R> {
    pub(super) column: ColumnHead,
    pub(super) source: &'j mut Source<'de>,
    pub(super) out: &'j mut Vec<R>,
}

/// The id of each field of a column of records, with its rows.
pub(super) type FieldRows<R> = Vec<(u32, IntoIter<R>)>;

/// Makes the rows of one column, and gives a builder for each column inside it. Each method may
/// refuse what is stored.
pub(super) trait Builder<'de>: Copy {
    type Row;

    /// Reads the wanted rows of `column`.
    fn read(self, column: ColumnHead, source: &mut Source<'de>) -> Result<Vec<Self::Row>> {
        walk(self, column, source)
    }

    /// Makes the rows of a column that has no other inside it.
    fn leaves(self, stored: &Stored<'de>, job: &mut Job<'_, 'de, Self::Row>) -> Result<()>;

    fn begin_records(self, checks: &[u8], job: &mut Job<'_, 'de, Self::Row>) -> Result<()>;
    fn field(self, id: u32) -> Self;
    fn in_field(self, id: u32, error: Error) -> Error;
    fn records(
        self,
        checks: &'de [u8],
        fields: FieldRows<Self::Row>,
        job: &mut Job<'_, 'de, Self::Row>,
    ) -> Result<()>;

    /// The builder of the rows that are present.
    fn present(self, presence: Presence<'de>, column: ColumnHead) -> Result<Self>;
    fn option(self, head: u8, row: Option<Self::Row>) -> Self::Row;

    fn begin_variants(self, job: &mut Job<'_, 'de, Self::Row>) -> Result<()>;
    /// The builder of the `records` that hold the fields of the variant `tag`.
    fn payload(self, tag: Tag, records: ColumnHead, source: &mut Source<'de>) -> Result<Self>;
    fn in_variant(self, id: u32, error: Error) -> Error;
    fn variant(self, tag: Tag, record: Self::Row) -> Self::Row;

    /// Makes the rows of a column of lists, usually from what [`read_items`] gives.
    fn lists(self, lists: &mut ListHead<'de>, job: &mut Job<'_, 'de, Self::Row>) -> Result<()>;
}

pub(super) fn walk<'de, B: Builder<'de>>(
    builder: B,
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<Vec<B::Row>> {
    let (mut stored, mut rows) = (None, Vec::new());
    let job = &mut Job { column, source, out: &mut rows };
    match begin(job, &mut stored)? {
        Stored::Records(entries, checks) => read_records(builder, entries, checks, job),
        Stored::Options(presence) => read_options(builder, *presence, job),
        Stored::Variants(tags) => read_variants(builder, tags, job),
        Stored::Lists(lists) => builder.lists(lists, job),
        leaves => builder.leaves(leaves, job),
    }
    .map(|()| rows)
}

/// Pays for the rows, and parses the column into `stored`, which is too large to move about.
fn begin<'s, 'de, R>(
    job: &mut Job<'_, 'de, R>,
    stored: &'s mut Option<Stored<'de>>,
) -> Result<&'s mut Stored<'de>> {
    job.source.budget.spend_on::<R>(job.column.rows)?;
    *job.out = limits::with_capacity(job.column.rows)?;
    Ok(stored.insert(Stored::parse(job.column, job.source)?))
}

fn read_records<'de, B: Builder<'de>>(
    builder: B,
    entries: &Entries,
    checks: &'de [u8],
    job: &mut Job<'_, 'de, B::Row>,
) -> Result<()> {
    builder.begin_records(checks, job)?;
    let mut fields = Vec::new();
    entries.for_each(job.column, job.source, |id, column, source| {
        let rows = builder.field(id).read(column, source);
        rows.map(|rows| fields.push((id, rows.into_iter()))).map_err(|it| builder.in_field(id, it))
    })?;
    builder.records(checks, fields, job)
}

fn read_options<'de, B: Builder<'de>>(
    builder: B,
    presence: Presence<'de>,
    job: &mut Job<'_, 'de, B::Row>,
) -> Result<()> {
    let (column, present) = (job.column, builder.present(presence, job.column)?);
    let rows = job.source.wrapped(|source| match presence.values(column, source)? {
        Some(values) => present.read(values, source).map_err(|it| among(presence.rows(column), it)),
        None => Ok(Vec::new()),
    });
    rows.map(|rows| {
        let mut rows = rows.into_iter();
        let all = presence.rows(column).map(|is_present| is_present.then(|| rows.next()).flatten());
        job.out.extend(all.map(|row| builder.option(column.head(), row)));
    })
}

fn read_variants<'de, B: Builder<'de>>(
    builder: B,
    tags: &Tags<'de>,
    job: &mut Job<'_, 'de, B::Row>,
) -> Result<()> {
    builder.begin_variants(job)?;
    let (mut order, mut payloads) = (Counts::default(), Vec::new());
    tags.for_each_payload(job.column, &mut order, job.source, |tag, column, source| {
        let payload = builder.payload(tag, column, source)?;
        let records = walk(payload, column, source).map_err(|it| builder.in_variant(tag.id, it));
        records.map(|records| payloads.push((tag, payload, records.into_iter())))
    })?;
    order.map_to(job.out, |place| {
        let (tag, payload, records) = &mut payloads[place];
        payload.variant(*tag, records.next().expect("a variant has a record for each of its rows"))
    });
    Ok(())
}

/// The items of a column of lists.
pub(super) struct ItemRows<'de, R> {
    pub(super) lengths: Counts<'de>,
    pub(super) items: Vec<R>,
    /// The bytes of padding that their blocks had.
    pub(super) padding: usize,
}

pub(super) fn read_items<'de, B: Builder<'de>>(
    item: B,
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    source: &mut Source<'de>,
) -> Result<ItemRows<'de, B::Row>> {
    let (mut items, mut padding) = (Vec::new(), 0);
    let lengths = lists.for_each(column, source, |column, source| {
        let mut rows = item.read(column, source)?;
        padding += source.padding_after(column);
        if items.is_empty() {
            items = rows;
            return Ok(());
        }
        limits::grow(&mut items, rows.len()).map(|()| items.append(&mut rows))
    });
    lengths.map(|lengths| ItemRows { lengths, items, padding })
}
