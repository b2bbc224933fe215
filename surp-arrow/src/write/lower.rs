//! Turns Arrow's containers into the arrays that a Surp type is stored as.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array as _, ArrayRef, NullArray, StructArray, UInt64Array};
use arrow_buffer::NullBuffer;
use arrow_ord::ord::make_comparator;
use arrow_schema::{DataType, SortOptions};
use arrow_select::take::take;
use surp::ErrorKind;
use surp::arrays::{Array, Field};
use surp::schema::{Fields, Kind, Missing, Type, Variants};

use super::describe::stored_names;
use super::scalars::{bytes, lower_meaning, lower_plain, strings};
use crate::typed::Meaning;
use crate::types::TAG;
use crate::unify::cast;
use crate::{Error, Result};

/// A type can hold itself without end.
const MAX_DEPTH: usize = 128;

/// `skipped` are the rows that are null further out, whose values are never written.
pub(super) fn lower(
    array: &ArrayRef,
    ty: Type<'_>,
    skipped: Option<&NullBuffer>,
    depth: usize,
) -> Result<Array> {
    if depth > MAX_DEPTH {
        return Err(Error::new(ErrorKind::DepthLimit, "the columns nest too deeply"));
    }
    match array.data_type() {
        DataType::Dictionary(_, values) => return lower(&cast(array, values)?, ty, skipped, depth),
        DataType::RunEndEncoded(_, values) => {
            return lower(&cast(array, values.data_type())?, ty, skipped, depth);
        }
        _ => {}
    }
    let nulls = NullBuffer::union(skipped, array.logical_nulls().as_ref());
    let count = |nulls: Option<&NullBuffer>| nulls.map_or(0, NullBuffer::null_count);
    let (nulls, kind, depth) = (nulls.as_ref(), ty.kind()?, depth + 1);
    let (has_nulls, is_valid) = (count(nulls) > count(skipped), |row| is_present(nulls, row));
    match kind {
        _ if count(skipped) == array.len() => return Ok(Array::Empty(array.len())),
        Kind::Option(inner) => {
            let values = lower(array, inner, nulls, depth)?;
            // With no nulls to mark, lists of numbers can be stored as runs.
            if !has_nulls && !matches!(inner.kind()?, Kind::Option(_)) {
                return Ok(values);
            }
            let validity = (0..array.len()).map(is_valid).collect();
            return Ok(Array::Option { validity, values: values.into() });
        }
        Kind::Struct(fields) | Kind::Tuple(fields)
            if array.data_type().is_null() && fields.iter().len() == 0 =>
        {
            return Ok(Array::Record { len: array.len(), fields: Vec::new() });
        }
        Kind::Struct(fields) | Kind::Packed(fields) if is_newtype_of(array, fields) => {
            let only = |id| lower(array, fields.get(id).map_or(ty, |it| it.ty()), skipped, depth);
            let fields = fields.iter().map(|it| Ok(Field::new(it.id(), only(it.id())?)));
            return Ok(record(kind, array.len(), fields.collect::<Result<_>>()?));
        }
        _ if has_nulls => {
            let row = (0..array.len()).position(|row| is_present(skipped, row) && !is_valid(row));
            return Err(Error::mismatch(ty, "null").in_row(row.unwrap_or(0)));
        }
        _ => {}
    }
    if let Some(lowered) = Meaning::of(ty).and_then(|it| lower_meaning(it, array, ty, nulls)) {
        return lowered;
    }
    match (kind, array.as_struct_opt()) {
        (Kind::Struct(fields) | Kind::Tuple(fields) | Kind::Packed(fields), Some(records)) => {
            Ok(record(kind, array.len(), lower_fields(records, fields, nulls, depth)?))
        }
        (Kind::Enum(variants), _) => lower_variants(array, variants, nulls, depth),
        (Kind::List(_) | Kind::Array(..) | Kind::Set(_) | Kind::Map(_), _) => {
            lower_lists(array, ty, nulls, depth)
        }
        _ => lower_plain(array, ty, nulls),
    }
}

pub(super) fn is_present(nulls: Option<&NullBuffer>, row: usize) -> bool {
    nulls.is_none_or(|nulls| nulls.is_valid(row))
}

/// Whether `array` is the only field of a newtype, and not a struct around it.
fn is_newtype_of(array: &ArrayRef, fields: Fields<'_>) -> bool {
    fields.iter().map(|field| field.name()).eq(["0"])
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
    depth: usize,
) -> Result<Vec<Field>> {
    let names = stored_names(records.fields());
    let mut columns =
        HashMap::<_, _>::from_iter(names.iter().map(|it| &**it).zip(records.columns()));
    let mut fields = Vec::new();
    for field in known.iter() {
        let is_null = |column: &ArrayRef| column.logical_null_count() == column.len();
        let values = match (columns.remove(field.name()), field.when_missing()) {
            (None, Missing::Default | Missing::None) => continue,
            (Some(column), Missing::Default) if is_null(column) && !is_option(field.ty()) => {
                continue;
            }
            (Some(column), _) => lower(column, field.ty(), nulls, depth),
            (None, _) => Err(Error::new(ErrorKind::MissingField, "there is no such column")),
        };
        fields.push(Field::new(field.id(), values.map_err(|error| error.in_field(field.name()))?));
    }
    match columns.into_keys().min() {
        Some(name) => {
            Err(Error::new(ErrorKind::UnknownField, "the schema has no such field").in_field(name))
        }
        None => Ok(fields),
    }
}

fn is_option(ty: Type<'_>) -> bool {
    matches!(ty.kind(), Ok(Kind::Option(_)))
}

/// Takes the names of variants, or structs of a tag and the payloads.
fn lower_variants(
    array: &ArrayRef,
    variants: Variants<'_>,
    nulls: Option<&NullBuffer>,
    depth: usize,
) -> Result<Array> {
    let column = |name| array.as_struct_opt().and_then(|records| records.column_by_name(name));
    let tags = strings(column(TAG).unwrap_or(array))?;
    let places = HashMap::<_, _>::from_iter(variants.iter().map(|it| it.name()).zip(0..));
    let known = Vec::from_iter(variants.iter());
    let (mut ids, mut offsets) = (vec![0; array.len()], vec![0; array.len()]);
    let mut rows = vec![Vec::new(); known.len()];
    for (row, tag) in tags.iter().enumerate().filter(|&(row, _)| is_present(nulls, row)) {
        let &place: &usize = tag.and_then(|tag| places.get(tag)).ok_or_else(|| {
            let message = format_args!("unknown variant {:?}", tag.unwrap_or_default());
            Error::new(ErrorKind::UnknownVariant, message).in_row(row)
        })?;
        (ids[row], offsets[row]) = (known[place].id(), rows[place].len() as i64);
        rows[place].push(row as u64);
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
        let fields = lower_fields(records, variant.fields(), None, depth).map_err(|error| {
            error.map_row(|place| Some(rows.value(place) as usize)).in_field(variant.name())
        })?;
        payloads.push(Field::new(variant.id(), Array::Record { len, fields }));
    }
    Ok(Array::Enum { ids, offsets, payloads })
}

fn lower_lists(
    array: &ArrayRef,
    ty: Type<'_>,
    nulls: Option<&NullBuffer>,
    depth: usize,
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
            if is_present(nulls, row) {
                places.extend(ends[0] as u64..ends[1] as u64);
            }
            offsets.push(places.len() as i64);
        }
        (offsets, take(&values, &UInt64Array::from(places), None)?)
    };
    let kind = ty.kind()?;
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
        .and_then(|()| lower(&items, kind.item().unwrap_or(ty), None, depth));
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
