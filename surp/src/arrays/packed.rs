//! Takes packed rows apart into arrays, and puts them together again.

use alloc::vec::Vec;

use super::array::{Array, Field, grow};
use super::choice::Choice;
use super::shape::{for_head, integers, lists, prepare};
use crate::columns::{
    PackedNumber, PackedRows, Source, heads, other_packed_layout, stretches, write_packed_head,
};
use crate::schema::{Kind, Type};
use crate::{Error, ErrorKind, Result};

type Numbers<'a> = dyn Iterator<Item = (u8, PackedNumber)> + 'a;

#[inline]
pub(super) fn append_packed(
    array: &mut Array,
    packed: &PackedRows<'_>,
    row: usize,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
) -> Result<()> {
    let numbers = &mut packed.numbers(row);
    match (ty, array) {
        (Some(ty), array) => take(array, ty, numbers, source)?,
        (None, Array::Packed { len, fields }) => {
            if fields.is_empty() {
                for (id, (head, _)) in (0..).zip(stretches(packed.layout)) {
                    let mut list = lists();
                    list.pad(*len, source)?;
                    if let Array::List { items, .. } = &mut list {
                        **items = numbers_of(head);
                    }
                    fields.push(Field::new(id, list));
                }
            }
            let mut counts = stretches(packed.layout).map(|stretch| stretch.1);
            for field in fields {
                let (Array::List { offsets, items }, Some(count)) =
                    (&mut field.values, counts.next())
                else {
                    return Err(other_packed_layout());
                };
                (0..count).try_for_each(|_| push(items, numbers, source))?;
                grow(offsets, 1, source).map(|()| offsets.push(items.len() as i64))?;
            }
            *len += 1;
        }
        (None, _) => {}
    }
    numbers.next().map_or(Ok(()), |_| Err(other_packed_layout()))
}

#[inline]
fn numbers_of(head: u8) -> Array {
    match head {
        heads::F32 | heads::F64 => for_head(head),
        _ => integers(head >= heads::SIGNED, 8 * (usize::from(head & 15) + 1)),
    }
}

/// Takes one `ty` from the numbers of a row.
#[inline]
fn take(
    array: &mut Array,
    ty: Type<'_>,
    numbers: &mut Numbers<'_>,
    source: &mut Source<'_>,
) -> Result<()> {
    let kind = ty.kind()?;
    prepare(array, Some(kind), heads::PACKED, Choice::ALL, source)?;
    // An empty array takes no numbers, so only the limits bound these two loops.
    source.budget.spend(1)?;
    source.wrapped(|source| match (kind, array) {
        (Kind::Array(item, len), Array::List { offsets, items }) => {
            (0..len).try_for_each(|_| take(items, item, numbers, source))?;
            grow(offsets, 1, source).map(|()| offsets.push(items.len() as i64))
        }
        (Kind::Packed(known), Array::Packed { len, fields }) => {
            *len += 1;
            known
                .iter()
                .zip(fields)
                .try_for_each(|(known, field)| take(&mut field.values, known.ty(), numbers, source))
        }
        (_, array) => push(array, numbers, source),
    })
}

/// Takes the next number, which must be of the array's type.
#[inline]
fn push(array: &mut Array, numbers: &mut Numbers<'_>, source: &mut Source<'_>) -> Result<()> {
    let is_own = |number: &(u8, _)| {
        core::mem::discriminant(&numbers_of(number.0)) == core::mem::discriminant(array)
    };
    let number = numbers.next().filter(is_own).ok_or_else(other_packed_layout)?.1;
    match (number, array) {
        (PackedNumber::F32(value), Array::F32(values)) => {
            grow(values, 1, source).map(|()| values.push(value))
        }
        (PackedNumber::F64(value), Array::F64(values)) => {
            grow(values, 1, source).map(|()| values.push(value))
        }
        (PackedNumber::Int(value), array) => match_numbers! {
            @ array, values, grow(values, 1, source).and_then(|()| value.narrow("its field")).map(|it| values.push(it)),
            [U8 U16 U32 U64 U128 I8 I16 I32 I64 I128], _ => Err(other_packed_layout()),
        },
        _ => Err(other_packed_layout()),
    }
}

/// Writes the column of `rows`, which must all have the same numbers.
pub(super) fn write_packed(
    array: &Array,
    rows: impl Iterator<Item = usize>,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (mut first, mut stretches, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        flatten(array, row, &mut stretches, &mut bytes)?;
        if first.is_empty() {
            write_packed_head(&stretches, out);
            first.clone_from(&stretches);
        }
        if stretches != first || first.is_empty() {
            return Err(not_packed());
        }
        stretches.clear();
        out.append(&mut bytes);
    }
    Ok(())
}

#[inline]
fn flatten(
    array: &Array,
    row: usize,
    stretches: &mut Vec<(u8, usize)>,
    out: &mut Vec<u8>,
) -> Result<()> {
    let start = out.len();
    match_numbers! { array, values => out.extend(values[row].to_le_bytes()),
        Array::Packed { fields, .. } => return fields.iter().try_for_each(|field| flatten(&field.values, row, stretches, out)),
        Array::List { offsets, items } => {
            return (offsets[row]..offsets[row + 1]).try_for_each(|item| flatten(items, item as usize, stretches, out));
        }
        _ => return Err(not_packed()),
    }
    let extra = (out.len() - start - 1) as u8;
    let head = match array {
        Array::F32(_) => heads::F32,
        Array::F64(_) => heads::F64,
        Array::I8(_) | Array::I16(_) | Array::I32(_) | Array::I64(_) | Array::I128(_) => {
            heads::SIGNED + extra
        }
        _ => heads::UNSIGNED + extra,
    };
    match stretches.last_mut() {
        Some((last, count)) if *last == head => *count += 1,
        _ => stretches.push((head, 1)),
    }
    Ok(())
}

#[inline]
fn not_packed() -> Error {
    Error::new(
        ErrorKind::InvalidValue,
        "packed rows must all hold the same numbers, and nothing else",
    )
}
