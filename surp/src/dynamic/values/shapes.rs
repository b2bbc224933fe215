//! How records and lists look in a `Value`, which is as serde would show them.

use alloc::vec::Vec;

use crate::Value;
use crate::schema::{Field, Fields, Kind, Type};

#[inline]
pub(super) fn list_of(items: Vec<Value>, item: Option<Type<'_>>) -> Value {
    let byte = |item: &Value| u8::try_from(item.as_u64()?).ok();
    match item.is_some_and(Type::is_byte).then(|| items.iter().map(byte).collect()) {
        Some(Some(bytes)) => Value::Bytes(bytes),
        _ => Value::List(items.into()),
    }
}

/// As serde shows a struct: a newtype is its field, and a tuple struct is a tuple.
#[inline]
pub(super) fn whole_struct(mut entries: Vec<(Value, Value)>, fields: Fields<'_>) -> Value {
    match fields.only_unnamed() {
        Some(_) => entries.swap_remove(0).1,
        None if fields.has_names() => Value::Map(entries.into()),
        None => without_keys(entries),
    }
}

#[inline]
pub(super) fn without_keys(entries: Vec<(Value, Value)>) -> Value {
    if entries.is_empty() {
        return Value::Null;
    }
    Value::List(entries.into_iter().map(|entry| entry.1).collect::<Vec<_>>().into())
}

/// A newtype is given as its `only` field's value, unless the stored one has other fields. Then it
/// is a map of them. This says whether `value` is such a map.
#[inline]
pub(super) fn is_spelled_out(value: &Value, only: Field<'_>) -> bool {
    let Value::Map(entries) = value else { return false };
    let is_own = |(key, _): &(Value, Value)| key.as_str() == Some(only.name());
    let is_id = |(key, _): &(Value, Value)| matches!(key, Value::Int(_));
    let has_own_and_ids =
        || entries.iter().any(is_own) && entries.iter().all(|it| is_own(it) || is_id(it));
    match innermost(only.ty()) {
        Some(Kind::Map(_) | Kind::Serde) => entries.len() > 1 && has_own_and_ids(),
        Some(Kind::Struct(_) | Kind::Packed(_) | Kind::Tuple(_) | Kind::Enum(_)) => {
            has_own_and_ids()
        }
        _ => true,
    }
}

/// What lies within the options and newtypes of `ty`, which show as what they hold.
#[inline]
pub(super) fn innermost(ty: Type<'_>) -> Option<Kind<'_>> {
    /// A type can be a newtype of itself.
    const MOST: usize = 64;
    let kinds = core::iter::successors(ty.kind().ok(), |kind| match *kind {
        Kind::Option(inner) => inner.kind().ok(),
        Kind::Struct(fields) | Kind::Packed(fields) => fields.only_unnamed()?.ty().kind().ok(),
        _ => None,
    });
    kinds.take(MOST).last()
}
