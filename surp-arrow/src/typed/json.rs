//! Prints a row as JSON, shaped as serde would show it, where no Arrow type can hold it.

use std::ops::Range;

use surp::arrays::{Array, Field};
use surp::schema::{Fields, Kind, Type};
use surp::{ErrorKind, ValueRef};

use super::known::integer;
use super::node::{fields_of, is_newtype, without_options};
use crate::types::print_json;
use crate::{Error, Result};

/// Names cost nothing in a block, so this bounds what one can print to.
const MAX_TEXT: usize = 1 << 30;

pub(super) fn write_json(
    mut array: &Array,
    row: usize,
    ty: Type<'_>,
    out: &mut Vec<u8>,
) -> Result<()> {
    if out.len() > MAX_TEXT {
        let message = "a column of one batch takes more than 1 GiB as JSON";
        return Err(Error::new(ErrorKind::MemoryLimit, message));
    }
    while let Array::Option { validity, values } = array {
        if validity.get(row) != Some(true) {
            return print_json(&ValueRef::Null, out);
        }
        array = values;
    }
    match (array, without_options(ty).kind()?) {
        (Array::List { offsets, items }, kind) => {
            write_list(items, span(offsets, row), kind, kind.item().unwrap_or(ty), out)
        }
        (Array::Record { fields, .. } | Array::Packed { fields, .. }, kind) => {
            match fields_of(kind) {
                Some(known) => write_record(fields, row, known, is_newtype(kind), out),
                None => print_json(&ValueRef::Null, out),
            }
        }
        (Array::Enum { ids, offsets, .. }, Kind::Enum(variants)) => {
            match (variants.get(ids[row]), array.field(ids[row])) {
                (Some(variant), Some(Array::Record { fields, .. })) if !fields.is_empty() => {
                    let known = variant.fields();
                    write_each(*b"{}", [variant.name()], out, |name, out| {
                        write_key(name, out)?;
                        let is_newtype = is_newtype(Kind::Struct(known));
                        write_record(fields, offsets[row] as usize, known, is_newtype, out)
                    })
                }
                (variant, _) => print_json(
                    &variant.map_or(ValueRef::Null, |it| ValueRef::String(it.name())),
                    out,
                ),
            }
        }
        (_, kind) => write_leaf(array, row, kind, out),
    }
}

#[inline(never)]
fn write_leaf(array: &Array, row: usize, kind: Kind<'_>, out: &mut Vec<u8>) -> Result<()> {
    let mut room = [0; 4];
    let value = match (array, kind) {
        (Array::Bool(bits), _) => ValueRef::Bool(bits.get(row) == Some(true)),
        (Array::F32(values), _) => ValueRef::F32(values[row]),
        (Array::F64(values), _) => ValueRef::F64(values[row]),
        (Array::U128(values), _) => ValueRef::BigUint(values[row]),
        (Array::U32(values), Kind::Char) => {
            ValueRef::String(char::from_u32(values[row]).unwrap_or_default().encode_utf8(&mut room))
        }
        (Array::Text { offsets, text }, _) => ValueRef::String(&text[span(offsets, row)]),
        (Array::Serde { offsets, messages }, _) => {
            // Its offsets would be in the field's own message.
            let read = surp::from_slice(&messages[span(offsets, row)]);
            read.map_err(|error| Error::new(error.kind(), error.message()))?
        }
        _ => integer(array, row).map_or(ValueRef::Null, ValueRef::Int),
    };
    print_json(&value, out)
}

fn write_list(
    items: &Array,
    rows: Range<usize>,
    kind: Kind<'_>,
    item: Type<'_>,
    out: &mut Vec<u8>,
) -> Result<()> {
    let value_type = fields_of(item.kind()?).and_then(|pair| pair.get(1));
    match (items, kind, items.field(0), items.field(1).zip(value_type)) {
        (Array::U8(bytes), ..) => print_json(&ValueRef::Bytes(&bytes[rows]), out),
        (_, Kind::Map(_), Some(Array::Text { offsets, text }), Some((values, value))) => {
            write_each(*b"{}", rows, out, |row, out| {
                write_key(&text[span(offsets, row)], out)?;
                write_json(values, row, value.ty(), out)
            })
        }
        _ => write_each(*b"[]", rows, out, |row, out| write_json(items, row, item, out)),
    }
}

fn write_record(
    fields: &[Field],
    row: usize,
    known: Fields<'_>,
    is_newtype: bool,
    out: &mut Vec<u8>,
) -> Result<()> {
    let mut stored = (fields.iter().zip(known.iter()))
        .filter(|(field, _)| field.stored.as_ref().is_none_or(|it| it.get(row) == Some(true)));
    let has_names = known.has_names();
    if is_newtype || fields.is_empty() {
        return match stored.next() {
            Some((field, known)) => write_json(&field.values, row, known.ty(), out),
            None => print_json(&ValueRef::Null, out),
        };
    }
    write_each(if has_names { *b"{}" } else { *b"[]" }, stored, out, |(field, known), out| {
        if has_names {
            write_key(known.name(), out)?;
        }
        write_json(&field.values, row, known.ty(), out)
    })
}

fn write_each<T>(
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(item, out)?;
    }
    out.push(close);
    Ok(())
}

fn write_key(key: &str, out: &mut Vec<u8>) -> Result<()> {
    print_json(&ValueRef::String(key), out).map(|()| out.push(b':'))
}

fn span(offsets: &[i64], row: usize) -> Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}
