//! Conversions into [`Value`].

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::tree::{List, Map, Value, ValueRef};
use crate::wire::wide::Wide;

macro_rules! impl_from {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

impl_from! {
    Bool: bool;
    Int: u8, u16, u32, u64, i8, i16, i32, i64, i128;
    F32: f32;
    F64: f64;
    String: &str, String, char;
    List: List;
    Map: Map;
}

impl From<u128> for Value {
    fn from(value: u128) -> Self {
        i128::try_from(value).map_or(Self::BigUint(value), Self::Int)
    }
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Int(value as i128)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        match value.map(Into::into) {
            None => Self::Null,
            Some(inner @ (Self::Null | Self::Some(_))) => Self::Some(Box::new(inner)),
            Some(inner) => inner,
        }
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<ValueRef<'_>> for Value {
    fn from(tree: ValueRef<'_>) -> Self {
        match tree {
            ValueRef::Null => Self::Null,
            ValueRef::Some(inner) => Some(*inner).into(),
            ValueRef::Bool(value) => value.into(),
            ValueRef::Int(value) => value.into(),
            ValueRef::BigUint(value) => value.into(),
            ValueRef::F32(value) => value.into(),
            ValueRef::F64(value) => value.into(),
            ValueRef::String(text) => text.into(),
            ValueRef::Bytes(bytes) => Self::Bytes(bytes.into()),
            ValueRef::List(items) => items.into(),
            ValueRef::Map(entries) => Self::Map(
                entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
            ),
        }
    }
}

impl From<Wide> for Value {
    fn from(value: Wide) -> Self {
        match value {
            Wide::Int(value) => Self::Int(value),
            Wide::Big(value) => Self::BigUint(value),
        }
    }
}

impl Wide {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(value) => Some(value.into()),
            Value::BigUint(value) => Some(value.into()),
            _ => None,
        }
    }
}
