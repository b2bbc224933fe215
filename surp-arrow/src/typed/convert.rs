//! Turns Surp's arrays into Arrow's. Numbers, text, bytes and bitmaps move without a copy.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array as _, ArrayRef, BinaryArray, BooleanArray, DictionaryArray, FixedSizeBinaryArray,
    FixedSizeListArray, Int32Array, PrimitiveArray, StringArray, UInt64Array,
};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use arrow_select::take::take;
use surp::arrays::{Array, Field};
use surp::schema::{Fields, Kind, Type};

use super::buffers::{booleans, texts, unless};
use super::json::write_json;
use super::known::{convert_chars, convert_known};
use super::node::{Layout, Member, Node, fields_of, without_options};
use crate::budget::Budget;
use crate::cast::cast;
use crate::types::{is_valid, lists, narrow, structs};
use crate::{Error, Result};

/// An array as its block's own schema read it.
pub(super) struct Column<'s> {
    pub(super) array: Array,
    pub(super) ty: Type<'s>,
    /// The rows that are null here or further out. They hold placeholders.
    pub(super) nulls: Option<NullBuffer>,
}

pub(super) fn convert(node: &Node, column: Column<'_>, budget: &mut Budget) -> Result<ArrayRef> {
    let Column { mut array, ty, mut nulls } = column;
    while let Array::Option { validity, values } = array {
        (nulls, array) = (unless(nulls.as_ref(), validity), *values);
    }
    let (ty, len, data_type) = (without_options(ty), array.len(), &node.data_type);
    match (&node.layout, array) {
        (Layout::Unit, _) | (_, Array::Empty(_)) => budget.nulls(data_type, len),
        (Layout::Plain, array) => match plain(array, nulls)? {
            array if array.data_type() == data_type => Ok(array),
            array => cast(&array, data_type),
        },
        (&Layout::Known { family, may_round, .. }, array) => {
            convert_known(family, &array, data_type, may_round, nulls)
        }
        (Layout::Char, array) => convert_chars(&array, nulls),
        (Layout::Json, array) => texts(len, nulls, |row, out| write_json(&array, row, ty, out)),
        (Layout::Bytes, Array::List { offsets, items }) => {
            bytes(data_type, &offsets, *items, nulls, budget)
        }
        (Layout::List(item), Array::List { offsets, items }) => {
            let items = Column { array: *items, ty: ty.kind()?.item().unwrap_or(ty), nulls: None };
            let items = convert(item, items, budget).map_err(|error| error.in_lists(&offsets))?;
            list(data_type, &offsets, items, nulls, budget)
        }
        (Layout::Newtype(only), array) => {
            Ok(convert_members([&**only], Column { array, ty, nulls }, budget)?.remove(0))
        }
        (Layout::Record(members), array) => {
            let arrays =
                convert_members(members, Column { array, ty, nulls: nulls.clone() }, budget)?;
            record(data_type, arrays, nulls, len)
        }
        (
            Layout::Enum { ids: known, names, payloads: members },
            Array::Enum { ids, offsets, mut payloads },
        ) => {
            let places = ids.iter().map(|id| known.binary_search(id).unwrap_or(0) as i32);
            let places = Int32Array::new(places.collect(), nulls.clone());
            let tags = Arc::new(DictionaryArray::try_new(places, names.clone())?);
            if members.is_empty() {
                return Ok(tags);
            }
            let rows = EnumRows { ids: &ids, offsets: &offsets, nulls: nulls.as_ref() };
            let mut arrays: Vec<ArrayRef> = vec![tags];
            for member in members {
                let payload =
                    rows.payload(member, take_field(&mut payloads, member.id), ty, budget);
                arrays.push(payload.map_err(|error| error.in_field(&member.name))?);
            }
            record(data_type, arrays, nulls, len)
        }
        _ => Err(Error::mismatch(data_type, ty)),
    }
}

/// These fields of a column of records.
pub(super) fn convert_members<'n>(
    members: impl IntoIterator<Item = &'n Member>,
    Column { array, ty, nulls }: Column<'_>,
    budget: &mut Budget,
) -> Result<Vec<ArrayRef>> {
    convert_fields(members, array, fields_of(ty.kind()?), nulls.as_ref(), budget)
}

fn convert_fields<'n>(
    members: impl IntoIterator<Item = &'n Member>,
    records: Array,
    known: Option<Fields<'_>>,
    nulls: Option<&NullBuffer>,
    budget: &mut Budget,
) -> Result<Vec<ArrayRef>> {
    let len = records.len();
    let mut fields = match records {
        Array::Record { fields, .. } | Array::Packed { fields, .. } => fields,
        _ => Vec::new(),
    };
    let convert_member = |Member { id, name, node }: &Member| {
        let array = match (take_field(&mut fields, *id), known.and_then(|known| known.get(*id))) {
            (Some(Field { values, stored, .. }), Some(known)) => {
                let nulls = stored.map_or_else(|| nulls.cloned(), |stored| unless(nulls, stored));
                convert(node, Column { array: values, ty: known.ty(), nulls }, budget)
            }
            _ => budget.nulls(&node.data_type, len),
        };
        array.map_err(|error| error.in_field(name))
    };
    members.into_iter().map(convert_member).collect()
}

fn take_field(fields: &mut [Field], id: u32) -> Option<Field> {
    let index = fields.binary_search_by_key(&id, |field| field.id).ok()?;
    Some(std::mem::replace(&mut fields[index], Field::new(id, Array::Empty(0))))
}

struct EnumRows<'a> {
    ids: &'a [u32],
    offsets: &'a [i64],
    nulls: Option<&'a NullBuffer>,
}

impl EnumRows<'_> {
    /// The payload of one variant, with a null for each row that is another.
    fn payload(
        &self,
        Member { id, node, .. }: &Member,
        stored: Option<Field>,
        ty: Type<'_>,
        budget: &mut Budget,
    ) -> Result<ArrayRef> {
        let (Some(Field { values, .. }), Layout::Record(members), Kind::Enum(variants)) =
            (stored, &node.layout, ty.kind()?)
        else {
            return budget.nulls(&node.data_type, self.ids.len());
        };
        budget.spend_on(&node.data_type, self.ids.len())?;
        let places = UInt64Array::from_iter((0..self.ids.len()).map(|row| {
            (self.ids[row] == *id && is_valid(self.nulls, row)).then(|| self.offsets[row] as u64)
        }));
        let (len, known) = (values.len(), variants.get(*id).map(|variant| variant.fields()));
        let arrays = convert_fields(members, values, known, None, budget).map_err(|error| {
            error.map_row(|place| places.iter().position(|it| it == Some(place as u64)))
        })?;
        Ok(take(&record(&node.data_type, arrays, None, len)?, &places, None)?)
    }
}

fn record(
    data_type: &DataType,
    arrays: Vec<ArrayRef>,
    nulls: Option<NullBuffer>,
    len: usize,
) -> Result<ArrayRef> {
    let DataType::Struct(fields) = data_type else {
        return Err(Error::mismatch(data_type, "a record"));
    };
    structs(fields, arrays, nulls, len)
}

fn plain(array: Array, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    fn numbers<T: ArrowPrimitiveType>(
        values: Vec<T::Native>,
        nulls: Option<NullBuffer>,
    ) -> ArrayRef {
        Arc::new(PrimitiveArray::<T>::new(values.into(), nulls))
    }
    fn digits(values: &[impl ToString], nulls: Option<NullBuffer>) -> Result<ArrayRef> {
        texts(values.len(), nulls, |row, out| {
            out.extend(values[row].to_string().bytes());
            Ok(())
        })
    }
    Ok(match array {
        Array::Bool(bits) => Arc::new(BooleanArray::new(booleans(bits), nulls)),
        Array::U8(values) => numbers::<UInt8Type>(values, nulls),
        Array::U16(values) => numbers::<UInt16Type>(values, nulls),
        Array::U32(values) => numbers::<UInt32Type>(values, nulls),
        Array::U64(values) => numbers::<UInt64Type>(values, nulls),
        Array::U128(values) => digits(&values, nulls)?,
        Array::I8(values) => numbers::<Int8Type>(values, nulls),
        Array::I16(values) => numbers::<Int16Type>(values, nulls),
        Array::I32(values) => numbers::<Int32Type>(values, nulls),
        Array::I64(values) => numbers::<Int64Type>(values, nulls),
        Array::I128(values) => digits(&values, nulls)?,
        Array::F32(values) => numbers::<Float32Type>(values, nulls),
        Array::F64(values) => numbers::<Float64Type>(values, nulls),
        Array::Text { offsets, text } => {
            Arc::new(StringArray::try_new(narrow(&offsets)?, text.into_bytes().into(), nulls)?)
        }
        _ => return Err(Error::mismatch("a number, a boolean or text", "a container")),
    })
}

fn bytes(
    data_type: &DataType,
    offsets: &[i64],
    items: Array,
    nulls: Option<NullBuffer>,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    let bytes = if let Array::U8(bytes) = items { bytes } else { Vec::new() };
    let &DataType::FixedSizeBinary(size) = data_type else {
        return Ok(Arc::new(BinaryArray::try_new(narrow(offsets)?, bytes.into(), nulls)?));
    };
    let bytes = fill_gaps(plain(Array::U8(bytes), None)?, offsets, size, budget)?;
    let bytes = bytes.as_primitive::<UInt8Type>().values().inner().clone();
    Ok(Arc::new(FixedSizeBinaryArray::try_new(size, bytes, nulls)?))
}

fn list(
    data_type: &DataType,
    offsets: &[i64],
    mut items: ArrayRef,
    nulls: Option<NullBuffer>,
    budget: &mut Budget,
) -> Result<ArrayRef> {
    match data_type {
        DataType::FixedSizeList(item, size) => {
            let items = fill_gaps(items, offsets, *size, budget)?;
            return Ok(Arc::new(FixedSizeListArray::try_new(item.clone(), *size, items, nulls)?));
        }
        DataType::Map(entry, _) => {
            let pair = items.as_struct().columns().to_vec();
            items = record(entry.data_type(), pair, None, items.len())?;
        }
        _ => {}
    }
    lists(data_type, narrow(offsets)?, items, nulls)
}

/// Gives each null list its `size` items, which Arrow wants and a placeholder lacks.
fn fill_gaps(items: ArrayRef, offsets: &[i64], size: i32, budget: &mut Budget) -> Result<ArrayRef> {
    let total = (offsets.len() - 1).saturating_mul(size as usize);
    if items.len() == total {
        return Ok(items);
    }
    budget.spend_on(items.data_type(), total)?;
    budget.spend_on(&DataType::UInt64, total)?;
    let places = offsets.windows(2).flat_map(|ends| {
        (ends[0]..ends[0] + i64::from(size)).map(|place| (place < ends[1]).then_some(place as u64))
    });
    Ok(take(&items, &UInt64Array::from_iter(places), None)?)
}
