//! Appends a column to an array.

use alloc::string::String;
use alloc::vec::Vec;

use super::array::{Array, Field, grow};
use super::bits::Bits;
use super::choice::Choice;
use super::packed::append_packed;
use super::payloads;
use super::shape::{prepare, wider};
use crate::columns::heads::{self, BLOCK};
use crate::columns::{
    ColumnHead, Counts, Entries, Items, ListHead, Presence, ReadPrimitive, Source, Stored, Tags,
    among, in_field, read_run, skip_column,
};
use crate::schema::{Fields, Kind, Missing, Type, Variants};
use crate::wire::raw;
use crate::wire::stack::own_frame;
use crate::{Error, ErrorKind, Result};

/// What is wanted of a column.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) ty: Option<Type<'a>>,
    pub(super) choice: &'a Choice,
    /// Whether to keep what the type lacks, and leave out what the data lacks.
    pub(super) is_as_stored: bool,
}

#[inline]
pub(super) fn append_column(
    array: &mut Array,
    mut column: ColumnHead,
    wanted: Wanted<'_>,
    source: &mut Source<'_>,
) -> Result<()> {
    let kind = wanted.ty.map(Type::kind).transpose()?;
    prepare(array, kind, column.head(), wanted.choice, source)?;
    if let Array::Option { validity, values } = array {
        let ty = if let Some(Kind::Option(inner)) = kind { Some(inner) } else { None };
        return source.wrapped(|source| {
            append_options(validity, values, column, Wanted { ty, ..wanted }, source)
        });
    }
    while heads::Kind::of(column.head()) == Some(heads::Kind::Optional) {
        column = source.require_present(column, &expected(wanted.ty))?;
    }
    let start = source.input.pos;
    match (&mut Stored::parse(column, source)?, &mut *array) {
        (Stored::Records(entries, checks), Array::Record { len, fields }) => {
            let known = if let Some(Kind::Struct(known) | Kind::Tuple(known)) = kind {
                Some(known)
            } else {
                None
            };
            known.map_or(Ok(()), |known| source.verify_fields(&known, checks))?;
            append_records((len, fields), *entries, column, (known, wanted), source)
        }
        (Stored::Variants(tags), Array::Enum { ids, offsets, payloads }) => {
            let known = if let Some(Kind::Enum(known)) = kind { Some(known) } else { None };
            append_variants((ids, offsets, payloads), tags, column, (known, wanted), source)
        }
        (Stored::Lists(lists), Array::List { offsets, items }) => {
            append_lists((offsets, items), lists, column, (kind, wanted), source)
        }
        (Stored::Bytes(bytes), Array::List { offsets, items }) => {
            append_lists((offsets, items), &mut (*bytes).into(), column, (kind, wanted), source)
        }
        (Stored::Ints(_) | Stored::Floats(_), _) => {
            append_numbers(array, column, start, wanted.ty, source)
        }
        (leaves, _) => append_leaves(array, leaves, column, wanted.ty, source),
    }
}

#[inline]
fn expected(ty: Option<Type<'_>>) -> String {
    ty.map_or_else(|| "the kind of the rows before".into(), Type::brief)
}

/// The column's rows start at `start`, and are read again from there for each type that is tried.
#[inline]
fn append_numbers(
    array: &mut Array,
    column: ColumnHead,
    start: usize,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
) -> Result<()> {
    own_frame(move || {
        fn append<T: ReadPrimitive>(
            values: &mut Vec<T>,
            column: ColumnHead,
            source: &mut Source<'_>,
        ) -> Result<()> {
            let len = values.len();
            grow(values, column.rows, source)?;
            read_run(column, source, values).inspect_err(|_| values.truncate(len))
        }
        if let Some(Ok(Kind::Char)) = ty.map(Type::kind) {
            source.input.pos = start;
            append::<char>(&mut Vec::new(), column, source)?;
        }
        loop {
            source.input.pos = start;
            let result = match_numbers! { &mut *array, values => append(values, column, source),
                _ => Err(source.unexpected(column.head(), expected(ty))),
            };
            match result {
                Err(error) if ty.is_none() && error.kind() == ErrorKind::OutOfRange => {
                    source.budget.spend_on::<i128>(array.len())?;
                    *array = wider(array).ok_or(error)?;
                }
                result => return result,
            }
        }
    })
}

#[inline]
fn append_leaves<'de>(
    array: &mut Array,
    stored: &Stored<'de>,
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'de>,
) -> Result<()> {
    own_frame(move || {
        match (*stored, array) {
            (Stored::Bools(bools), Array::Bool(bits)) => {
                source.budget.spend(column.rows.div_ceil(8))?;
                bits.extend(column.wanted().map(|row| bools.get(row)));
            }
            (Stored::Text(mut stored), Array::Text { offsets, text }) => {
                let mut rows = raw::OpenColumn::default();
                stored.split(column, source, &mut rows)?;
                let total = push_offsets(offsets, rows.iter().map(str::len), column, source)?;
                text.try_reserve(total).map_err(Error::out_of_memory)?;
                match stored.indexes.is_none().then(|| raw::utf8(stored.spans.bytes)).flatten() {
                    Some(all) => text.push_str(all),
                    None => text.extend(rows.iter()),
                }
            }
            (Stored::Embedded(stored), Array::Serde { offsets, messages }) => {
                let mut rows = Vec::new();
                stored.split(column, source, &mut rows)?;
                push_offsets(offsets, rows.iter().map(|row| row.len()), column, source)?;
                rows.iter().for_each(|row| messages.extend_from_slice(row));
            }
            (Stored::Packed(packed), array @ Array::Packed { .. }) => {
                column
                    .wanted()
                    .try_for_each(|row| append_packed(array, &packed, row, ty, source))?;
            }
            _ => return Err(source.unexpected(column.head(), expected(ty))),
        }
        Ok(())
    })
}

/// Gives the sum of `lengths`, of which `column` has one for each row.
fn push_offsets(
    offsets: &mut Vec<i64>,
    lengths: impl Iterator<Item = usize>,
    column: ColumnHead,
    source: &mut Source<'_>,
) -> Result<usize> {
    grow(offsets, column.rows, source)?;
    let start = offsets.last().copied().unwrap_or(0);
    let mut end = start;
    offsets.extend(lengths.map(|len| {
        end += len as i64;
        end
    }));
    Ok((end - start) as usize)
}

#[inline]
fn append_options(
    validity: &mut Bits,
    values: &mut Array,
    mut column: ColumnHead,
    wanted: Wanted<'_>,
    source: &mut Source<'_>,
) -> Result<()> {
    source.budget.spend(column.rows.div_ceil(8))?;
    let is_outer = matches!(values, Array::Option { .. });
    let Some(presence) = Presence::of_level(&mut column, is_outer, source)? else {
        validity.extend(core::iter::repeat_n(true, column.rows));
        return append_column(values, column, wanted, source);
    };
    validity.extend(presence.rows(column));
    if let Some(present) = presence.values(column, source)? {
        append_column(values, present, wanted, source)
            .map_err(|error| among(presence.rows(column), error))?;
    }
    values.spread(&Vec::from_iter(presence.rows(column)), source)
}

#[inline]
fn append_records(
    (len, fields): (&mut usize, &mut Vec<Field>),
    entries: Entries,
    column: ColumnHead,
    (known, wanted): (Option<Fields<'_>>, Wanted<'_>),
    source: &mut Source<'_>,
) -> Result<()> {
    let keeps_unknown = known.is_none() || wanted.is_as_stored;
    let describe = |id: u32| known.and_then(|known| known.get(id));
    let locate = |error: Error, id| match describe(id) {
        Some(field) => in_field(error, field.name()),
        None => error.in_item(id as usize),
    };
    entries.for_each(column, source, |id, column, source| {
        let Some(choice) =
            wanted.choice.field(id).filter(|_| keeps_unknown || describe(id).is_some())
        else {
            return skip_column(column, source);
        };
        let index = match fields.binary_search_by_key(&id, |field| field.id) {
            Ok(index) => index,
            Err(index) => {
                // Inserting moves the later fields, which is paid for too.
                source.budget.spend(*len / 8 + size_of::<Field>() * (1 + fields.len() - index))?;
                let stored = (*len > 0).then(|| core::iter::repeat_n(false, *len).collect());
                fields.insert(index, Field { id, values: Array::Empty(*len), stored });
                index
            }
        };
        let Field { values, stored, .. } = &mut fields[index];
        stored.iter_mut().for_each(|stored| stored.extend(core::iter::repeat_n(true, column.rows)));
        let wanted = Wanted { ty: describe(id).map(|field| field.ty()), choice, ..wanted };
        append_column(values, column, wanted, source).map_err(|error| locate(error, id))
    })?;
    for field in fields.iter_mut().filter(|field| field.values.len() == *len) {
        let (id, choice) = (field.id, wanted.choice.field(field.id).unwrap_or(wanted.choice));
        append_missing(field, column.rows, describe(id).filter(|_| !keeps_unknown), choice, source)
            .map_err(|error| locate(error, id))?;
    }
    *len += column.rows;
    Ok(())
}

#[inline]
fn append_missing(
    field: &mut Field,
    rows: usize,
    known: Option<crate::schema::Field<'_>>,
    choice: &Choice,
    source: &mut Source<'_>,
) -> Result<()> {
    if let Some(known) = known.filter(|known| known.when_missing() != Missing::Default) {
        let wanted = Wanted { ty: Some(known.ty()), choice, is_as_stored: false };
        return append_column(
            &mut field.values,
            ColumnHead::new(heads::ABSENT, rows),
            wanted,
            source,
        );
    }
    let before = core::iter::repeat_n(true, field.values.len());
    field.stored.get_or_insert_with(|| before.collect()).extend(core::iter::repeat_n(false, rows));
    field.values.pad(rows, source)
}

#[inline]
fn append_variants<'de>(
    (ids, offsets, payloads): (&mut Vec<u32>, &mut Vec<i64>, &mut Vec<Field>),
    tags: &Tags<'de>,
    column: ColumnHead,
    (known, wanted): (Option<Variants<'_>>, Wanted<'_>),
    source: &mut Source<'de>,
) -> Result<()> {
    // The id and the next row of each payload, in the order of reading.
    let (mut order, mut next) = (Counts::default(), Vec::new());
    tags.for_each_payload(column, &mut order, source, |tag, payload, source| {
        known.map_or(Ok(()), |known| source.verify_variant(&known, tag))?;
        let id = tag.id;
        let unknown =
            || Error::new(ErrorKind::UnknownVariant, format_args!("unknown variant with id {id}"));
        let find = |known: Variants<'_>| {
            known.get(id).or_else(|| known.iter().find(|it| it.is_other())).map(|it| it.id())
        };
        let id =
            known.filter(|_| !wanted.is_as_stored).map_or(Some(id), find).ok_or_else(unknown)?;
        let variant = known.and_then(|known| known.get(id));
        let (array, fields) = (payloads::find_or_add(payloads, id), variant.map(|it| it.fields()));
        next.push((id, array.len() as i64));
        prepare(array, fields.map(Kind::Struct), payload.head(), Choice::ALL, source)?;
        let (entries, checks) = Entries::parse(&mut source.input, payload.head(), payload.total())?;
        let Array::Record { len, fields: arrays } = array else { return Ok(()) };
        let verified = fields.map_or(Ok(()), |fields| source.verify_fields(&fields, checks));
        verified
            .and_then(|()| {
                let wanted = Wanted { choice: Choice::ALL, ..wanted };
                append_records((len, arrays), entries, payload, (fields, wanted), source)
            })
            .map_err(|error| match variant {
                Some(variant) => error.in_field(variant.name()),
                None => error.in_item(id as usize),
            })
    })?;
    grow(ids, column.rows, source).and_then(|()| grow(offsets, column.rows, source))?;
    order.map_to(ids, |place| next[place].0);
    order.map_to(offsets, |place| {
        next[place].1 += 1;
        next[place].1 - 1
    });
    Ok(())
}

#[inline]
pub(super) fn append_lists<'de>(
    (offsets, items): (&mut Vec<i64>, &mut Array),
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    (kind, wanted): (Option<Kind<'_>>, Wanted<'_>),
    source: &mut Source<'de>,
) -> Result<()> {
    let lengths = append_items(
        items,
        lists,
        column,
        Wanted { ty: kind.and_then(Kind::item), ..wanted },
        source,
    )?;
    for (row, len) in lengths.iter().enumerate() {
        Kind::check_len(kind, len).map_err(|error| error.in_row(row))?;
    }
    push_offsets(offsets, lengths.iter(), column, source).map(drop)
}

/// Appends the items of a column of lists, and gives their lengths.
#[inline]
pub(super) fn append_items<'de>(
    items: &mut Array,
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    wanted: Wanted<'_>,
    source: &mut Source<'de>,
) -> Result<Counts<'de>> {
    let (stored, total) = (lists.items, lists.lengths.total);
    lists.for_each(column, source, |block, source| {
        let (is_first, start) = (items.is_empty(), source.input.pos);
        append_column(items, block, wanted, source)?;
        // The first block tells how much room the others need, so the buffers need not double.
        if let (true, Items::Blocks(all), BLOCK) = (is_first, stored, block.rows) {
            let by_bytes = (all.end - all.start).saturating_mul(105)
                / (source.input.pos - start).max(BLOCK / 8);
            items.reserve(by_bytes.min(total.saturating_mul(105) / BLOCK));
        }
        Ok(())
    })
}
