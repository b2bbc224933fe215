//! Reads a column as values, checking it against a type where there is one.

use alloc::vec::Vec;

use super::packed::packed_value;
use super::tagged::read_tagged;
use super::write::is_spelled_out;
use crate::schema::{Fields, Kind, Type, Variant};
use crate::schema_mode::format::ReadPrimitive;
use crate::schema_mode::format::{
    ColumnHead, Counts, Entries, Floats, ListHead, Presence, Source, Stored, Tag, Tags, among,
    heads, in_field,
};
use crate::schema_mode::typed::embedded::MessageRef;
use crate::wire::limits;
use crate::wire::raw::Rows;
use crate::{Error, Result, Value};

pub(super) fn read_values(
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
) -> Result<Vec<Value>> {
    if ty.is_none() && source.tag_unknown {
        return read_tagged(column, source);
    }
    let (mut stored, mut values) = (None, Vec::new());
    let (kind, out) = (begin(column, ty, source, &mut stored, &mut values)?, &mut values);
    let result = match (&mut stored, &kind) {
        (None, _) => source.wrapped(|source| read_options(column, ty, source, out)),
        (Some(Stored::Options(presence)), _) => {
            source.wrapped(|source| read_unasked_options(*presence, column, ty, source, out))
        }
        (Some(Stored::Records(entries, checks)), None | Some(Kind::Tuple(_) | Kind::Struct(_))) => {
            read_records(entries, checks, column, &kind, source, out)
        }
        (Some(Stored::Variants(tags)), None | Some(Kind::Enum(_))) => {
            read_variants(tags, column, &kind, source, out)
        }
        (Some(Stored::Lists(lists)), _) => read_lists(lists, column, ty, source, out),
        (Some(leaves), _) => read_leaves(leaves, column, ty, source, out),
    };
    result.map(|()| values)
}

/// Parses the column into `stored`, unless `ty` is an option. This and the other steps before and
/// after recursing are functions of their own, or a debug build would not reach the default depth.
fn begin<'s, 'de>(
    column: ColumnHead,
    ty: Option<Type<'s>>,
    source: &mut Source<'de>,
    stored: &mut Option<Stored<'de>>,
    values: &mut Vec<Value>,
) -> Result<Option<Kind<'s>>> {
    source.budget.spend_on::<Value>(column.rows)?;
    *values = limits::with_capacity(column.rows)?;
    let kind = ty.map(Type::kind).transpose()?;
    if !matches!(kind, Some(Kind::Option(_))) {
        *stored = Some(Stored::parse(column, source)?);
    }
    Ok(kind)
}

/// `ty` is no option, so if there is one, every row must be present.
fn read_unasked_options(
    presence: Presence<'_>,
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let is_outer = ty.is_none() && column.head() == heads::OUTER_OPTIONAL;
    match ty.zip(presence.rows(column).position(|is_present| !is_present)) {
        Some((ty, row)) => Err(Error::mismatch(ty.brief(), "`None`").in_row(row)),
        None => read_present(presence, column, (ty, is_outer), source, out),
    }
}

/// `ty` is an option. Its level has no head where every row is present.
fn read_options(
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let Some(Kind::Option(inner)) = ty.map(Type::kind).transpose()? else { return Ok(()) };
    let inside = match (column.head(), matches!(inner.kind()?, Kind::Option(_))) {
        (heads::OUTER_OPTIONAL, true) => (Some(inner), true),
        (heads::NONE..=heads::OUTER_OPTIONAL, false) => (ty, false),
        _ => {
            return read_values(column, Some(inner), source)
                .map(|values| out.extend(values.into_iter().map(some)));
        }
    };
    read_present(Presence::parse(&mut source.input, column)?, column, inside, source, out)
}

fn some(value: Value) -> Value {
    Some(value).into()
}

/// The present rows are of the type `ty`, and go in a `Some` if this option `is_outer`.
fn read_present(
    presence: Presence<'_>,
    column: ColumnHead,
    (ty, is_outer): (Option<Type<'_>>, bool),
    source: &mut Source<'_>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let values = match presence.values(column, source)? {
        Some(present) => read_values(present, ty, source),
        None => Ok(Vec::new()),
    };
    spread(values, presence, column, is_outer, out)
}

fn spread(
    values: Result<Vec<Value>>,
    presence: Presence<'_>,
    column: ColumnHead,
    is_outer: bool,
    out: &mut Vec<Value>,
) -> Result<()> {
    let values = values.map_err(|error| among(presence.rows(column), error))?;
    let mut values = values.into_iter().map(|it| if is_outer { some(it) } else { it });
    out.extend(
        presence
            .rows(column)
            .map(|is_present| is_present.then(|| values.next()).flatten().unwrap_or_default()),
    );
    Ok(())
}

#[inline(never)]
fn read_leaves<'de>(
    stored: &Stored<'de>,
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'de>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let (kind, mut texts, mut spans) =
        (ty.map(Type::kind).transpose()?, Rows::default(), Vec::new());
    let mut each = |value: &mut dyn FnMut(usize) -> Result<Value>| {
        (0..column.rows).try_for_each(|row| {
            value(row).map(|it| out.push(it)).map_err(|error| error.in_row(row))
        })
    };
    let first = column.skip();
    match (*stored, kind) {
        (Stored::Ints(ints), None) => each(&mut |row| Ok(ints.get(first + row).into())),
        (Stored::Ints(ints), Some(Kind::Int { signed, bits })) => {
            each(&mut |row| ints.get(first + row).fit(signed, bits).map(Value::from))
        }
        (Stored::Ints(ints), Some(Kind::Char)) => {
            each(&mut |row| char::get(&ints, first + row).map(|it| Value::String(it.into())))
        }
        (Stored::Bools(bools), None | Some(Kind::Bool)) => {
            each(&mut |row| Ok(bools.get(first + row).into()))
        }
        (Stored::Floats(floats @ Floats::F32(_)), None | Some(Kind::F64))
        | (Stored::Floats(floats), Some(Kind::F32)) => {
            each(&mut |row| floats.get_f32(first + row).map(Value::from))
        }
        (Stored::Floats(floats), None | Some(Kind::F64)) => {
            each(&mut |row| floats.get_f64(first + row).map(Value::from))
        }
        (Stored::Packed(packed), None | Some(Kind::Packed(_))) => {
            each(&mut |row| packed_value(&packed, first + row, ty, source))
        }
        (Stored::Text(mut text), None | Some(Kind::Text)) => {
            text.split(column, source, &mut texts)?;
            each(&mut |row| Ok(texts.at(row).into()))
        }
        (Stored::Embedded(all), None | Some(Kind::Serde)) => {
            all.split(column, source, &mut spans)?;
            each(&mut |row| MessageRef(Some(spans[row])).parse(source))
        }
        (Stored::Bytes(all), _)
            if kind.is_none_or(|kind| kind.item().is_some_and(Type::is_byte)) =>
        {
            all.split(column, source, &mut spans)?;
            each(&mut |row| {
                Kind::check_len(kind, spans[row].len()).map(|()| Value::Bytes(spans[row].into()))
            })
        }
        (Stored::Bytes(all), _) => read_lists(&mut all.into(), column, ty, source, out),
        _ => Err(mismatch(column, ty, source)),
    }
}

fn mismatch(column: ColumnHead, ty: Option<Type<'_>>, source: &Source<'_>) -> Error {
    source.unexpected(column.head(), ty.map(Type::brief).unwrap_or_default())
}

fn read_records(
    entries: &Entries,
    checks: &[u8],
    column: ColumnHead,
    kind: &Option<Kind<'_>>,
    source: &mut Source<'_>,
    out: &mut Vec<Value>,
) -> Result<()> {
    fields_of(kind).map_or(Ok(()), |fields| source.verify_fields(&fields, checks))?;
    let mut columns = Vec::new();
    entries.for_each(column, source, |id, column, source| {
        let field = fields_of(kind).and_then(|fields| fields.get(id));
        let values = read_values(column, field.map(|field| field.ty()), source);
        let name = field.filter(|_| matches!(kind, Some(Kind::Struct(_)))).map(|it| it.name());
        keyed(id, name, values, source).map(|field| columns.push(field))
    })?;
    transpose(columns, column.rows, kind, source.tag_unknown, out);
    Ok(())
}

fn fields_of<'s>(kind: &Option<Kind<'s>>) -> Option<Fields<'s>> {
    match *kind {
        Some(Kind::Struct(fields) | Kind::Tuple(fields)) => Some(fields),
        _ => None,
    }
}

/// A field's id, its key and its rows.
type Keyed = (u32, Value, alloc::vec::IntoIter<Value>);

fn keyed(
    id: u32,
    name: Option<&str>,
    values: Result<Vec<Value>>,
    source: &mut Source<'_>,
) -> Result<Keyed> {
    let values = values.map_err(|error| match name {
        Some(name) => in_field(error, name),
        None => error.in_item(id as usize),
    })?;
    source
        .budget
        .spend((size_of::<Value>() + name.map_or(0, str::len)).saturating_mul(values.len()))?;
    Ok((id, name.map_or_else(|| id.into(), Value::from), values.into_iter()))
}

fn transpose(
    mut columns: Vec<Keyed>,
    rows: usize,
    kind: &Option<Kind<'_>>,
    is_exact: bool,
    out: &mut Vec<Value>,
) {
    let ids = columns.iter().map(|column| column.0);
    let whole = fields_of(kind).filter(|fields| fields.iter().map(|field| field.id()).eq(ids));
    out.extend((0..rows).map(|_| {
        let entries = columns
            .iter_mut()
            .map(|(_, key, values)| (key.clone(), values.next().unwrap_or_default()));
        match (whole, kind) {
            (Some(_), Some(Kind::Tuple(_))) => without_keys(entries.collect()),
            (Some(fields), _) => {
                let entries = Vec::from_iter(entries);
                // The fields of a newtype within this one would pass for its own.
                let only = fields.only_unnamed().filter(|_| is_exact);
                if only.is_some_and(|only| is_spelled_out(&entries[0].1, only)) {
                    return Value::Map(entries.into());
                }
                whole_struct(entries, fields)
            }
            _ => Value::Map(Vec::from_iter(entries).into()),
        }
    }));
}

fn read_variants<'de>(
    tags: &Tags<'de>,
    column: ColumnHead,
    kind: &Option<Kind<'_>>,
    source: &mut Source<'de>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let (mut order, mut payloads) = (Counts::default(), Vec::new());
    tags.for_each_payload(column, &mut order, source, |tag, payload, source| {
        let (id, variant) = (tag.id, find_variant(tag, kind, source)?);
        let (entries, checks, has_fields) = begin_payload(payload, variant, source)?;
        let mut records = Vec::new();
        let result = read_records(
            &entries,
            checks,
            payload,
            &variant.map(|it| Kind::Struct(it.fields())),
            source,
            &mut records,
        );
        payloads.push(Payload::new(id, variant, has_fields.then_some(records)));
        result.map_err(|error| match variant {
            Some(variant) => error.in_field(variant.name()),
            None => error.in_item(id as usize),
        })
    })?;
    order.map_to(out, |place| payloads[place].next());
    Ok(())
}

fn find_variant<'s>(
    stored: Tag,
    kind: &Option<Kind<'s>>,
    source: &Source<'_>,
) -> Result<Option<Variant<'s>>> {
    let Some(Kind::Enum(variants)) = kind else { return Ok(None) };
    source.verify_variant(variants, stored).map(|()| variants.get(stored.id))
}

/// Gives the entries and the name checks, and whether the variant has fields, stored or not.
fn begin_payload<'de>(
    payload: ColumnHead,
    variant: Option<Variant<'_>>,
    source: &mut Source<'de>,
) -> Result<(Entries, &'de [u8], bool)> {
    let size = 2 * size_of::<Value>() + variant.map_or(0, |variant| variant.name().len());
    source.budget.spend(size.saturating_mul(payload.rows))?;
    let (entries, checks) = Entries::parse(&mut source.input, payload.head(), payload.total())?;
    let is_stored = { entries }.next(&mut { source.input })?.is_some();
    let is_declared = variant.is_some_and(|variant| variant.fields().iter().len() > 0);
    // An empty map could pass for the value of a newtype's field.
    Ok((entries, checks, is_stored || is_declared && !source.tag_unknown))
}

/// The rows of one variant: its name or id, and its records if it has fields.
struct Payload(Value, Option<alloc::vec::IntoIter<Value>>);

impl Payload {
    fn new(id: u32, variant: Option<Variant<'_>>, records: Option<Vec<Value>>) -> Self {
        Self(variant.map_or_else(|| id.into(), |it| it.name().into()), records.map(Vec::into_iter))
    }

    fn next(&mut self) -> Value {
        match self.1.as_mut().and_then(Iterator::next) {
            Some(record) => Value::Map(alloc::vec![(self.0.clone(), record)].into()),
            None => self.0.clone(),
        }
    }
}

/// The lengths of a column of lists, and all their items.
#[cfg(feature = "std")]
pub(super) fn read_items<'de>(
    column: ColumnHead,
    item: Option<Type<'_>>,
    source: &mut Source<'de>,
) -> Result<(Counts<'de>, Vec<Value>)> {
    let column = source.expect(column, &[heads::Kind::List, heads::Kind::Bytes], "a list")?;
    items_of(&mut ListHead::parse(column, source)?, column, item, source)
}

fn items_of<'de>(
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    item: Option<Type<'_>>,
    source: &mut Source<'de>,
) -> Result<(Counts<'de>, Vec<Value>)> {
    let mut items = Vec::new();
    let lengths = lists.for_each(column, source, |column, source| {
        let mut values = read_values(column, item, source)?;
        if items.is_empty() {
            items = values;
            return Ok(());
        }
        limits::grow(&mut items, values.len())?;
        items.append(&mut values);
        Ok(())
    })?;
    Ok((lengths, items))
}

fn read_lists<'de>(
    lists: &mut ListHead<'de>,
    column: ColumnHead,
    ty: Option<Type<'_>>,
    source: &mut Source<'de>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let kind = ty.map(Type::kind).transpose()?;
    let item =
        kind.map(|kind| kind.item().ok_or_else(|| mismatch(column, ty, source))).transpose()?;
    let (lengths, items) = items_of(lists, column, item, source)?;
    // Each list is copied out of the items, and a map's entries once more. A lone list is not.
    let copies = usize::from(column.rows > 1) + 2 * usize::from(matches!(kind, Some(Kind::Map(_))));
    source.budget.foresee(size_of_val(&items[..]).saturating_mul(copies))?;
    split_lists(&lengths, items, kind, out)
}

#[inline(never)]
fn split_lists(
    lengths: &Counts<'_>,
    items: Vec<Value>,
    kind: Option<Kind<'_>>,
    out: &mut Vec<Value>,
) -> Result<()> {
    let mut items = items.into_iter();
    for (row, len) in lengths.iter().enumerate() {
        // A lone list keeps the vector, which saves a copy of it all.
        let list: Vec<Value> = if row == 0 && len == items.len() {
            core::mem::take(&mut items).collect()
        } else {
            items.by_ref().take(len).collect()
        };
        let list = Kind::check_len(kind, len).and_then(|()| match kind {
            Some(Kind::Map(_)) => {
                Ok(Value::Map(list.into_iter().map(entry).collect::<Result<Vec<_>>>()?.into()))
            }
            _ => Ok(list_of(list, kind.and_then(Kind::item))),
        });
        out.push(list.map_err(|error| error.in_row(row))?);
    }
    Ok(())
}

pub(super) fn list_of(items: Vec<Value>, item: Option<Type<'_>>) -> Value {
    let byte = |item: &Value| u8::try_from(item.as_u64()?).ok();
    match item.is_some_and(Type::is_byte).then(|| items.iter().map(byte).collect()) {
        Some(Some(bytes)) => Value::Bytes(bytes),
        _ => Value::List(items.into()),
    }
}

/// As serde shows a struct: a newtype is its field, and a tuple struct is a tuple.
pub(super) fn whole_struct(mut entries: Vec<(Value, Value)>, fields: Fields<'_>) -> Value {
    match entries.len() {
        _ if fields.has_names() => Value::Map(entries.into()),
        1 => entries.swap_remove(0).1,
        _ => without_keys(entries),
    }
}

fn without_keys(entries: Vec<(Value, Value)>) -> Value {
    if entries.is_empty() {
        return Value::Null;
    }
    Value::List(entries.into_iter().map(|entry| entry.1).collect::<Vec<_>>().into())
}

fn entry(pair: Value) -> Result<(Value, Value)> {
    let Value::List(pair) = pair else {
        return Err(Error::mismatch("a key and a value", "another record"));
    };
    let mut pair = pair.into_iter();
    Ok((pair.next().unwrap_or_default(), pair.next().unwrap_or_default()))
}
