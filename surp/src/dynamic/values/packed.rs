//! Shows a packed row as a value.

use alloc::vec::Vec;

use super::shapes::{list_of, whole_struct};
use crate::columns::{PackedNumber, PackedRows, Source, other_packed_layout};
use crate::schema::{Kind, Type};
use crate::{Result, Value};

/// With no type, it is the list of its numbers.
#[inline]
pub(super) fn packed_value(
    packed: &PackedRows<'_>,
    row: usize,
    ty: Option<Type<'_>>,
    source: &mut Source<'_>,
) -> Result<Value> {
    let mut numbers = packed.numbers(row);
    let Some(ty) = ty else {
        let paid =
            numbers.map(|(_, number)| source.budget.spend_on::<Value>(1).map(|()| number.into()));
        return paid.collect::<Result<Vec<Value>>>().map(Value::from);
    };
    let value = take(&mut numbers, ty, source)?;
    numbers.next().map_or(Ok(value), |_| Err(other_packed_layout()))
}

/// Takes one `ty` from the numbers of a row.
#[inline]
fn take(
    numbers: &mut dyn Iterator<Item = (u8, PackedNumber)>,
    ty: Type<'_>,
    source: &mut Source<'_>,
) -> Result<Value> {
    // An empty array takes no numbers, so only the limits bound these two loops.
    source.budget.spend_on::<Value>(1)?;
    source.wrapped(|source| match ty.kind()? {
        Kind::Array(item, len) => Ok(list_of(
            (0..len).map(|_| take(numbers, item, source)).collect::<Result<_>>()?,
            Some(item),
        )),
        Kind::Packed(fields) => {
            let entries = fields.iter().map(|field| {
                source.budget.spend(size_of::<Value>() + field.name().len())?;
                Ok((field.name().into(), take(numbers, field.ty(), source)?))
            });
            Ok(whole_struct(entries.collect::<Result<_>>()?, fields))
        }
        kind => match (kind, numbers.next()) {
            (Kind::Int { signed, bits }, Some((_, PackedNumber::Int(value)))) => {
                value.fit(signed, bits).map(Value::from)
            }
            (Kind::F32, Some((_, number @ PackedNumber::F32(_))))
            | (Kind::F64, Some((_, number @ PackedNumber::F64(_)))) => Ok(number.into()),
            _ => Err(other_packed_layout()),
        },
    })
}

impl From<PackedNumber> for Value {
    #[inline]
    fn from(number: PackedNumber) -> Self {
        match number {
            PackedNumber::Int(value) => value.into(),
            PackedNumber::F32(value) => value.into(),
            PackedNumber::F64(value) => value.into(),
        }
    }
}
