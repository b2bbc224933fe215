//! `Serialize` and `Deserialize` for both trees, with any serde format.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde_core::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::tree::{Node, Tree, Value, ValueRef};

#[inline]
fn serialize<T: Tree + Serialize, S: Serializer>(
    tree: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match tree.node() {
        Node::Null => serializer.serialize_unit(),
        Node::Some(inner) => serializer.serialize_some(inner),
        Node::Bool(value) => serializer.serialize_bool(value),
        Node::Int(value) => match (u64::try_from(value), i64::try_from(value)) {
            (Ok(value), _) => serializer.serialize_u64(value),
            (_, Ok(value)) => serializer.serialize_i64(value),
            _ => serializer.serialize_i128(value),
        },
        Node::BigUint(value) => serializer.serialize_u128(value),
        Node::F32(bits) => serializer.serialize_f32(f32::from_bits(bits)),
        Node::F64(bits) => serializer.serialize_f64(f64::from_bits(bits)),
        Node::String(text) => serializer.serialize_str(text),
        Node::Bytes(bytes) => serializer.serialize_bytes(bytes),
        Node::List(items) => serializer.collect_seq(items),
        Node::Map(entries) => {
            serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
        }
    }
}

/// A hint is the input's claim, and each level of nesting can make it anew.
fn cautious(hint: Option<usize>) -> usize {
    hint.unwrap_or(0).min(4096)
}

/// A tree is many times its message's size, so the system may well refuse it.
#[inline]
fn push<T, E: Error>(items: &mut Vec<T>, item: T) -> Result<(), E> {
    if items.len() == items.capacity() {
        return grow_and_push(items, item);
    }
    items.push(item);
    Ok(())
}

#[cold]
fn grow_and_push<T, E: Error>(items: &mut Vec<T>, item: T) -> Result<(), E> {
    items.try_reserve(1).map(|()| items.push(item)).map_err(E::custom)
}

macro_rules! impl_serde {
    ($tree:ident $(<$lifetime:lifetime>)?, $visitor:ident { $($strings:tt)* }) => {
        impl $(<$lifetime>)? Serialize for $tree $(<$lifetime>)? {
            #[inline]
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize(self, serializer)
            }
        }

        impl<'de $(: $lifetime, $lifetime)?> Deserialize<'de> for $tree $(<$lifetime>)? {
            #[inline]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any($visitor)
            }
        }

        struct $visitor;

        impl<'de> Visitor<'de> for $visitor {
            $($strings)*

            impl_serde! { @scalars
                visit_bool(value: bool) => $tree::Bool(value);
                visit_u64(value: u64) => $tree::Int(value.into());
                visit_i64(value: i64) => $tree::Int(value.into());
                visit_i128(value: i128) => $tree::Int(value);
                visit_u128(value: u128) => i128::try_from(value).map_or($tree::BigUint(value), $tree::Int);
                visit_f32(value: f32) => $tree::F32(value);
                visit_f64(value: f64) => $tree::F64(value);
                visit_unit() => $tree::Null;
                visit_none() => $tree::Null;
            }

            fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
                Ok(match inner.deserialize_any(self)? {
                    inner @ ($tree::Null | $tree::Some(_)) => $tree::Some(Box::new(inner)),
                    inner => inner,
                })
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
                inner.deserialize_any(self)
            }

            #[inline]
            fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
                let mut items = Vec::with_capacity(cautious(access.size_hint()));
                while let Some(item) = access.next_element()? {
                    push(&mut items, item)?;
                }
                Ok($tree::List(items.into()))
            }

            #[inline]
            fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::with_capacity(cautious(access.size_hint()));
                while let Some(entry) = access.next_entry()? {
                    push(&mut entries, entry)?;
                }
                Ok($tree::Map(entries.into()))
            }
        }
    };
    (@scalars $($method:ident($($value:ident: $type:ty)?) => $tree:expr;)*) => {$(
        #[inline]
        fn $method<E: Error>(self, $($value: $type)?) -> Result<Self::Value, E> {
            Ok($tree)
        }
    )*};
}

impl_serde!(Value, OwnedVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    impl_serde! { @scalars
        visit_str(text: &str) => Value::String(crate::wire::raw::to_string(text));
        visit_string(text: String) => Value::String(text);
        visit_bytes(bytes: &[u8]) => Value::Bytes(bytes.into());
        visit_byte_buf(bytes: Vec<u8>) => Value::Bytes(bytes);
    }
});

impl_serde!(ValueRef<'a>, BorrowingVisitor {
    type Value = ValueRef<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value whose strings can be borrowed")
    }

    impl_serde! { @scalars
        visit_borrowed_str(text: &'de str) => ValueRef::String(text);
        visit_borrowed_bytes(bytes: &'de [u8]) => ValueRef::Bytes(bytes);
    }
});
