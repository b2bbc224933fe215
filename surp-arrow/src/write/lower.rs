//! Turns Arrow's containers into the arrays that a Surp type is stored as.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array as _, ArrayRef, NullArray, StructArray, UInt64Array};
use arrow_buffer::NullBuffer;
use arrow_ord::ord::make_comparator;
use arrow_schema::{DataType, FieldRef, SortOptions};
use arrow_select::take::take;
use surp::ErrorKind;
use surp::arrays::{Array, Field};
use surp::schema::{Fields, Kind, Missing, Type, Variants};

use super::known::lower_known;
use super::scalars::{bytes, lower_plain, strings};
use crate::cast::{cast, unpack};
use crate::describe::repeated_name;
use crate::dictionary::{ENTRY_KEY, ENTRY_VALUE};
use crate::interval::split_intervals;
use crate::offset::Offset;
use crate::typed::{is_entry, without_options};
use crate::types::{TAG, is_valid, list_item, nullable, structs};
use crate::{Error, Result};

/// A type can hold itself without end.
const MAX_DEPTH: usize = 128;

/// What an array's surroundings say of it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    depth: usize,
    offset: Offset,
}

impl Place {
    pub(super) const ROOT: Self = Self { depth: 0, offset: Offset::UTC };

    pub(super) fn of(self, field: &arrow_schema::Field) -> Self {
        Self { offset: Offset::of(field), ..self }
    }
}

/// `skipped` are the rows that are null further out, whose values are never written.
pub(super) fn lower(
    array: &ArrayRef,
    ty: Type<'_>,
    skipped: Option<&NullBuffer>,
    place: Place,
) -> Result<Array> {
    if place.depth > MAX_DEPTH {
        return Err(Error::new(ErrorKind::DepthLimit, "the columns nest too deeply"));
    }
    if let Some(plain) = as_stored(array, without_options(ty))? {
        return lower(&plain, ty, skipped, place);
    }
    let nulls = NullBuffer::union(skipped, array.logical_nulls().as_ref());
    let count = |nulls: Option<&NullBuffer>| nulls.map_or(0, NullBuffer::null_count);
    let (nulls, kind) = (nulls.as_ref(), ty.kind()?);
    let (has_nulls, place) =
        (count(nulls) > count(skipped), Place { depth: place.depth + 1, ..place });
    match kind {
        _ if count(skipped) == array.len() => return Ok(Array::Empty(array.len())),
        Kind::Option(inner) => {
            let values = lower(array, inner, nulls, place)?;
            // With no nulls to mark, lists of numbers can be stored as runs.
            if !has_nulls && !matches!(inner.kind()?, Kind::Option(_)) {
                return Ok(values);
            }
            let validity = (0..array.len()).map(|row| is_valid(nulls, row)).collect();
            return Ok(Array::Option { validity, values: values.into() });
        }
        Kind::Struct(fields) | Kind::Tuple(fields)
            if array.data_type().is_null() && fields.iter().len() == 0 =>
        {
            return Ok(Array::Record { len: array.len(), fields: Vec::new() });
        }
        Kind::Struct(fields) | Kind::Packed(fields) if is_newtype_of(array, fields) => {
            let only = |id| lower(array, fields.get(id).map_or(ty, |it| it.ty()), skipped, place);
            let fields = fields.iter().map(|it| Ok(Field::new(it.id(), only(it.id())?)));
            return Ok(record(kind, array.len(), fields.collect::<Result<_>>()?));
        }
        _ if has_nulls => {
            let row =
                (0..array.len()).position(|row| is_valid(skipped, row) && !is_valid(nulls, row));
            return Err(Error::mismatch(ty, "null").in_row(row.unwrap_or(0)));
        }
        _ => {}
    }
    if let Some(lowered) = lower_known(array, ty, nulls, place.offset)? {
        return Ok(lowered);
    }
    match (kind, array.as_struct_opt()) {
        (Kind::Struct(fields) | Kind::Tuple(fields) | Kind::Packed(fields), Some(records)) => {
            Ok(record(kind, array.len(), lower_fields(records, fields, nulls, place)?))
        }
        (Kind::Enum(variants), _) => lower_variants(array, variants, nulls, place),
        (Kind::List(_) | Kind::Array(..) | Kind::Set(_) | Kind::Map(_), _) => {
            lower_lists(array, ty, nulls, place)
        }
        _ => lower_plain(array, ty, nulls),
    }
}

/// The array that stands for `array` in records, if that is another.
fn as_stored(array: &ArrayRef, ty: Type<'_>) -> Result<Option<ArrayRef>> {
    Ok(Some(match (array.data_type(), ty.kind()?) {
        (DataType::Dictionary(..), Kind::Struct(fields)) if is_entry(fields) => {
            let (values, keys) =
                (unpack(array)?, cast(array.as_any_dictionary().keys(), &DataType::UInt64)?);
            let fields = [(ENTRY_VALUE, &values), (ENTRY_KEY, &keys)]
                .map(|(name, array)| nullable(name, array.data_type().clone()));
            structs(&fields.into(), vec![values, keys.clone()], keys.nulls().cloned(), keys.len())?
        }
        (DataType::Dictionary(..) | DataType::RunEndEncoded(..), _) => unpack(array)?,
        (DataType::Interval(_), Kind::Struct(_)) => split_intervals(array)?,
        _ => return Ok(None),
    }))
}

/// Whether `array` is the only field of a newtype, and not a struct around it.
fn is_newtype_of(array: &ArrayRef, fields: Fields<'_>) -> bool {
    fields.only_unnamed().is_some()
        && array.as_struct_opt().is_none_or(|records| records.column_names() != ["0"])
}

fn record(kind: Kind<'_>, len: usize, fields: Vec<Field>) -> Array {
    match kind {
        Kind::Packed(_) => Array::Packed { len, fields },
        _ => Array::Record { len, fields },
    }
}

fn lower_fields(
    records: &StructArray,
    known: Fields<'_>,
    nulls: Option<&NullBuffer>,
    place: Place,
) -> Result<Vec<Field>> {
    let mut columns = by_field_name(records, known)?;
    let mut fields = Vec::new();
    for field in known.iter() {
        let is_null = |column: &ArrayRef| column.logical_null_count() == column.len();
        let values = match (columns.remove(field.name()), field.when_missing()) {
            (None, Missing::Default | Missing::None) => continue,
            (Some((_, column)), Missing::Default) if is_null(column) && !is_option(field.ty()) => {
                continue;
            }
            (Some((own, column)), _) => lower(column, field.ty(), nulls, place.of(own)),
            (None, _) => Err(Error::new(ErrorKind::MissingField, "there is no such column")),
        };
        fields.push(Field::new(field.id(), values.map_err(|error| error.in_field(field.name()))?));
    }
    match columns.into_values().map(|(own, _)| own.name()).min() {
        Some(name) => {
            Err(Error::new(ErrorKind::UnknownField, "the schema has no such field").in_field(name))
        }
        None => Ok(fields),
    }
}

/// A Rust field cannot be called `unit price`, so `unit_price` takes that column if no other does.
fn by_field_name<'a>(
    records: &'a StructArray,
    known: Fields<'_>,
) -> Result<HashMap<String, (&'a FieldRef, &'a ArrayRef)>> {
    let known = HashSet::<_>::from_iter(known.iter().map(|field| field.name()));
    let mut columns = HashMap::new();
    for (field, column) in records.fields().iter().zip(records.columns()) {
        let own = field.name();
        let word = || Some(own.replace(|c: char| !c.is_alphanumeric(), "_"));
        let word =
            if known.contains(&**own) { None } else { word().filter(|it| known.contains(&**it)) };
        let name = word.unwrap_or_else(|| own.clone());
        if columns.insert(name.clone(), (field, column)).is_some() {
            return Err(repeated_name().in_field(&name));
        }
    }
    Ok(columns)
}

fn is_option(ty: Type<'_>) -> bool {
    matches!(ty.kind(), Ok(Kind::Option(_)))
}

/// Takes the names of variants, or structs of a tag and the payloads.
fn lower_variants(
    array: &ArrayRef,
    variants: Variants<'_>,
    nulls: Option<&NullBuffer>,
    place: Place,
) -> Result<Array> {
    let column = |name| array.as_struct_opt().and_then(|records| records.column_by_name(name));
    let tags = strings(column(TAG).unwrap_or(array))?;
    let indexes = HashMap::<_, _>::from_iter(variants.iter().map(|it| it.name()).zip(0..));
    let known = Vec::from_iter(variants.iter());
    let (mut ids, mut offsets) = (vec![0; array.len()], vec![0; array.len()]);
    let mut rows = vec![Vec::new(); known.len()];
    for (row, tag) in tags.iter().enumerate().filter(|&(row, _)| is_valid(nulls, row)) {
        let &index: &usize = tag.and_then(|tag| indexes.get(tag)).ok_or_else(|| {
            let message = format_args!("unknown variant {:?}", tag.unwrap_or_default());
            Error::new(ErrorKind::UnknownVariant, message).in_row(row)
        })?;
        (ids[row], offsets[row]) = (known[index].id(), rows[index].len() as i64);
        rows[index].push(row as u64);
    }

    let mut payloads = Vec::new();
    for (variant, rows) in known.into_iter().zip(rows).filter(|it| !it.1.is_empty()) {
        let (len, rows) = (rows.len(), UInt64Array::from(rows));
        let chosen = match column(variant.name()) {
            Some(payload) => take(payload, &rows, None)?,
            None => Arc::new(NullArray::new(len)),
        };
        let none = StructArray::new_empty_fields(len, None);
        let records = chosen.as_struct_opt().filter(|it| it.null_count() == 0).unwrap_or(&none);
        let fields = lower_fields(records, variant.fields(), None, place).map_err(|error| {
            error.map_row(|row| Some(rows.value(row) as usize)).in_field(variant.name())
        })?;
        payloads.push(Field::new(variant.id(), Array::Record { len, fields }));
    }
    Ok(Array::Enum { ids, offsets, payloads })
}

fn lower_lists(
    array: &ArrayRef,
    ty: Type<'_>,
    nulls: Option<&NullBuffer>,
    place: Place,
) -> Result<Array> {
    use DataType::*;
    let (ends, values): (Vec<i64>, ArrayRef) = match array.data_type() {
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => bytes(array)?,
        List(item)
        | LargeList(item)
        | FixedSizeList(item, _)
        | ListView(item)
        | LargeListView(item) => {
            let lists = cast(array, &LargeList(item.clone()))?;
            (lists.as_list::<i64>().offsets().to_vec(), lists.as_list::<i64>().values().clone())
        }
        Map(..) => {
            let maps = array.as_map();
            let pairs = pairs(maps.entries())?;
            (maps.offsets().iter().map(|&end| end.into()).collect(), pairs)
        }
        other => return Err(Error::mismatch(ty, other)),
    };
    // A slice shares its items with the whole array, and a null may have items too.
    let (offsets, items) = if nulls.is_none() {
        let (start, end) = (ends[0] as usize, ends[array.len()] as usize);
        (ends.iter().map(|end| end - ends[0]).collect(), values.slice(start, end - start))
    } else {
        let (mut offsets, mut places) = (vec![0], Vec::new());
        for (row, ends) in ends.windows(2).enumerate() {
            if is_valid(nulls, row) {
                places.extend(ends[0] as u64..ends[1] as u64);
            }
            offsets.push(places.len() as i64);
        }
        (offsets, take(&values, &UInt64Array::from(places), None)?)
    };
    let (kind, place) = (ty.kind()?, list_item(array.data_type()).map_or(place, |it| place.of(it)));
    let items = match (kind, items.as_struct_opt()) {
        // Polars 1 has no maps, and makes lists of these.
        (Kind::Map(_), Some(entries)) if entries.column_names() == ["key", "value"] => {
            pairs(entries)?
        }
        _ => items,
    };
    let keys = match (kind, items.as_struct_opt()) {
        (Kind::Set(_), _) => Some(&items),
        (Kind::Map(_), Some(pairs)) => pairs.column_by_name("0"),
        _ => None,
    };
    let items = keys
        .map_or(Ok(()), |keys| refuse_repeats(keys, &offsets))
        .and_then(|()| lower(&items, kind.item().unwrap_or(ty), None, place));
    Ok(Array::List { items: items.map_err(|error| error.in_lists(&offsets))?.into(), offsets })
}

/// The entries of maps as the tuples that are stored.
fn pairs(entries: &StructArray) -> Result<ArrayRef> {
    let (fields, columns, nulls) = entries.clone().into_parts();
    let fields = fields.iter().zip(["0", "1"]).map(|(it, name)| (**it).clone().with_name(name));
    Ok(Arc::new(StructArray::try_new(fields.collect(), columns, nulls)?))
}

/// Arrow lets a key repeat, and a Rust set or map would then refuse the record.
fn refuse_repeats(keys: &ArrayRef, offsets: &[i64]) -> Result<()> {
    let (compare, mut order) = (make_comparator(keys, keys, SortOptions::default())?, Vec::new());
    for ends in offsets.windows(2) {
        order.clear();
        order.extend(ends[0] as usize..ends[1] as usize);
        order.sort_by(|&a, &b| compare(a, b));
        if let Some(pair) = order.windows(2).find(|pair| compare(pair[0], pair[1]).is_eq()) {
            let error = Error::new(ErrorKind::DuplicateKey, "a key occurs more than once");
            return Err(error.in_row(pair[1]));
        }
    }
    Ok(())
}
