//! Gives an array its kind when its first column is met: the schema's, or else the column's.

use alloc::string::String;
use alloc::vec::Vec;

use super::array::{Array, Field};
use super::bits::Bits;
use super::choice::Choice;
use crate::Result;
use crate::columns::{Source, heads, widen};
use crate::schema::Kind;
use crate::wire::stack::own_frame;

/// Readies `array` for a column with this `head`.
#[inline]
pub(super) fn prepare(
    array: &mut Array,
    kind: Option<Kind<'_>>,
    head: u8,
    choice: &Choice,
    source: &mut Source<'_>,
) -> Result<()> {
    own_frame(move || {
        let levels = match (kind, head) {
            (Some(Kind::Option(inner)), _) => {
                1 + usize::from(matches!(inner.kind()?, Kind::Option(_)))
            }
            (None, heads::OUTER_OPTIONAL) => 2,
            (None, heads::NONE | heads::OPTIONAL) => 1,
            _ => 0,
        };
        if let (&mut Array::Empty(len), 0) = (&mut *array, levels) {
            *array = kind.map_or_else(|| for_head(head), |kind| for_kind(kind, choice));
            let fields = if let Array::Record { fields, .. } | Array::Packed { fields, .. } = array
            {
                fields.len()
            } else {
                0
            };
            source.budget.spend_on::<Field>(1 + fields)?;
            array.pad(len, source)?;
        }
        let found = match array {
            Array::Option { values, .. } => {
                1 + usize::from(matches!(**values, Array::Option { .. }))
            }
            _ => 0,
        };
        for _ in found..levels {
            source.budget.spend(size_of::<Array>() + array.len() / 8)?;
            let validity = core::iter::repeat_n(true, array.len()).collect();
            *array = Array::Option {
                validity,
                values: core::mem::replace(array, Array::Empty(0)).into(),
            };
        }
        Ok(())
    })
}

#[inline]
pub(super) fn lists() -> Array {
    Array::List { offsets: alloc::vec![0], items: Array::Empty(0).into() }
}

#[inline]
fn for_kind(kind: Kind<'_>, choice: &Choice) -> Array {
    let empty = |fields: crate::schema::Fields<'_>, choice: &Choice| {
        let ids = fields.iter().map(|field| field.id()).filter(|&id| choice.field(id).is_some());
        ids.map(|id| Field::new(id, Array::Empty(0))).collect()
    };
    match kind {
        Kind::Int { signed, bits } => integers(signed, bits.into()),
        Kind::Char => integers(false, 32),
        Kind::Tuple(fields) | Kind::Struct(fields) => {
            Array::Record { len: 0, fields: empty(fields, choice) }
        }
        Kind::Packed(fields) => Array::Packed { len: 0, fields: empty(fields, Choice::ALL) },
        Kind::Bool => for_head(heads::BOOLS),
        Kind::F32 => for_head(heads::F32),
        Kind::F64 => for_head(heads::F64),
        Kind::Text => for_head(heads::TEXT),
        Kind::Serde => for_head(heads::EMBEDDED),
        Kind::Enum(_) => for_head(heads::VARIANTS),
        Kind::List(_) | Kind::Array(..) | Kind::Set(_) | Kind::Map(_) => lists(),
        Kind::Option(_) => Array::Empty(0),
    }
}

#[inline]
pub(super) fn for_head(head: u8) -> Array {
    match heads::Kind::of(head) {
        Some(heads::Kind::Int) => integers(true, 64),
        Some(heads::Kind::Bool) => Array::Bool(Bits::default()),
        Some(heads::Kind::Float) if head == heads::F32 => Array::F32(Vec::new()),
        Some(heads::Kind::Float) => Array::F64(Vec::new()),
        Some(heads::Kind::Text) => Array::Text { offsets: alloc::vec![0], text: String::new() },
        Some(heads::Kind::Embedded) => {
            Array::Serde { offsets: alloc::vec![0], messages: Vec::new() }
        }
        Some(heads::Kind::Bytes) => {
            Array::List { offsets: alloc::vec![0], items: integers(false, 8).into() }
        }
        Some(heads::Kind::List) => lists(),
        Some(heads::Kind::Record) => Array::Record { len: 0, fields: Vec::new() },
        Some(heads::Kind::Packed) => Array::Packed { len: 0, fields: Vec::new() },
        Some(heads::Kind::Variant) => {
            Array::Enum { ids: Vec::new(), offsets: Vec::new(), payloads: Vec::new() }
        }
        Some(heads::Kind::Optional) | None => Array::Empty(0),
    }
}

#[inline]
pub(super) fn integers(signed: bool, bits: usize) -> Array {
    match (signed, bits) {
        (false, ..=8) => Array::U8(Vec::new()),
        (false, ..=16) => Array::U16(Vec::new()),
        (false, ..=32) => Array::U32(Vec::new()),
        (false, ..=64) => Array::U64(Vec::new()),
        (false, _) => Array::U128(Vec::new()),
        (true, ..=8) => Array::I8(Vec::new()),
        (true, ..=16) => Array::I16(Vec::new()),
        (true, ..=32) => Array::I32(Vec::new()),
        (true, ..=64) => Array::I64(Vec::new()),
        (true, _) => Array::I128(Vec::new()),
    }
}

/// The same numbers in the next type that holds them, for when no schema has chosen one.
#[inline]
pub(super) fn wider(array: &Array) -> Option<Array> {
    fn all<T: Copy, U: TryFrom<T>>(values: &[T]) -> Option<Vec<U>> {
        values.iter().map(|&value| value.try_into().ok()).collect()
    }
    match array {
        Array::U8(values) => all(values).map(Array::I64),
        Array::I64(values) => all(values).map(Array::U64).or_else(|| all(values).map(Array::I128)),
        Array::U64(values) => all(values).map(Array::I128),
        Array::I128(values) => all(values).map(Array::U128),
        Array::F32(values) => Some(Array::F64(values.iter().map(|&value| widen(value)).collect())),
        _ => None,
    }
}
