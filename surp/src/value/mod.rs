//! Trees that hold any message, for when there is no Rust type for it.

mod containers;
mod convert;
mod display;
mod index;
mod serde_impls;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::containers::{List, Map};
pub use self::index::Index;
use crate::{Options, Result};

/// Any value that a message can hold. [`ValueRef`] is the same tree with borrowed strings.
///
/// Structs are maps, a unit variant is its name, and any other variant is a map of its name to
/// its payload. Floats compare by their bits, and maps in order.
///
/// Dropping a tree is safe however deep its lists and maps nest. Cloning, comparing and printing
/// recurse, which is safe for any tree that was decoded within the default limits.
///
/// ```
/// use std::collections::BTreeMap;
///
/// let value = surp::to_value(&BTreeMap::from([("sizes", [3, 5])]))?;
///
/// assert_eq!(value["sizes"][1].as_u64(), Some(5));
/// assert!(value["no such key"].is_null());
/// assert_eq!(value.to_string(), r#"{"sizes": [3, 5]}"#);
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Value {
    /// `None`, `()` or a unit struct.
    #[default]
    Null,
    /// A `Some` that would otherwise look like `None`, as in `Some(None)` and `Some(())`.
    Some(Box<Value>),
    /// A boolean.
    Bool(bool),
    /// An integer of any type, up to `i128::MAX`.
    Int(i128),
    /// An integer above `i128::MAX`.
    BigUint(u128),
    /// A 32-bit float.
    F32(f32),
    /// A 64-bit float.
    F64(f64),
    /// Text, a `char` or a unit variant.
    String(String),
    /// A byte string.
    Bytes(Vec<u8>),
    /// A sequence or a tuple.
    List(List),
    /// A map or a struct, in stored order, with keys of any kind.
    Map(Map),
}

/// A [`Value`] that borrows its strings and bytes from the message.
///
/// ```
/// let bytes = surp::to_vec(&["borrowed"])?;
/// let tree: surp::ValueRef<'_> = surp::from_slice(&bytes)?;
///
/// assert_eq!(tree[0].as_str(), Some("borrowed"));
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum ValueRef<'a> {
    /// As [`Value::Null`].
    #[default]
    Null,
    /// As [`Value::Some`].
    Some(Box<ValueRef<'a>>),
    /// As [`Value::Bool`].
    Bool(bool),
    /// As [`Value::Int`].
    Int(i128),
    /// As [`Value::BigUint`].
    BigUint(u128),
    /// As [`Value::F32`].
    F32(f32),
    /// As [`Value::F64`].
    F64(f64),
    /// As [`Value::String`].
    String(&'a str),
    /// As [`Value::Bytes`].
    Bytes(&'a [u8]),
    /// As [`Value::List`].
    List(Vec<ValueRef<'a>>),
    /// As [`Value::Map`].
    Map(Vec<(ValueRef<'a>, ValueRef<'a>)>),
}

/// One level of either tree, so that comparing, printing and serializing are written once.
#[derive(PartialEq)]
enum Level<'a, T> {
    Null,
    Some(&'a T),
    Bool(bool),
    Int(i128),
    BigUint(u128),
    F32(u32),
    F64(u64),
    String(&'a str),
    Bytes(&'a [u8]),
    List(&'a [T]),
    Map(&'a [(T, T)]),
}

trait Tree: Sized {
    fn level(&self) -> Level<'_, Self>;
}

macro_rules! impl_tree {
    ($type:ty, $text:lifetime) => {
        impl<'a> Tree for $type {
            #[inline(always)]
            fn level(&self) -> Level<'_, Self> {
                match self {
                    Self::Null => Level::Null,
                    Self::Some(inner) => Level::Some(inner),
                    Self::Bool(value) => Level::Bool(*value),
                    Self::Int(value) => Level::Int(*value),
                    Self::BigUint(value) => i128::try_from(*value).map_or(Level::BigUint(*value), Level::Int),
                    Self::F32(value) => Level::F32(value.to_bits()),
                    Self::F64(value) => Level::F64(value.to_bits()),
                    Self::String(text) => Level::String(text),
                    Self::Bytes(bytes) => Level::Bytes(bytes),
                    Self::List(items) => Level::List(items),
                    Self::Map(entries) => Level::Map(entries),
                }
            }
        }

        impl<'a> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.level() == other.level()
            }
        }

        impl<'a> Eq for $type {}

        impl<'a> $type {
            /// The item at a position, or the value of the first entry with a string key.
            pub fn get(&self, index: impl Index) -> Option<&Self> {
                index::find(self, index.as_key())
            }

            /// Whether this is [`Null`](Self::Null).
            pub fn is_null(&self) -> bool {
                matches!(self, Self::Null)
            }

            /// The boolean, if this is one.
            pub fn as_bool(&self) -> Option<bool> {
                if let Self::Bool(value) = self { Some(*value) } else { None }
            }

            /// The integer, if this is one that fits.
            pub fn as_u64(&self) -> Option<u64> {
                if let Level::Int(value) = self.level() { value.try_into().ok() } else { None }
            }

            /// The integer, if this is one that fits.
            pub fn as_i64(&self) -> Option<i64> {
                if let Level::Int(value) = self.level() { value.try_into().ok() } else { None }
            }

            /// The nearest `f64`, if this is a number.
            pub fn as_f64(&self) -> Option<f64> {
                match *self {
                    Self::Int(value) => Some(value as f64),
                    Self::BigUint(value) => Some(value as f64),
                    Self::F32(value) => Some(value.into()),
                    Self::F64(value) => Some(value),
                    _ => None,
                }
            }

            /// The text, if this is a string.
            pub fn as_str(&self) -> Option<&$text str> {
                if let Self::String(text) = self { Some(text) } else { None }
            }

            /// The bytes, if this is a byte string.
            pub fn as_bytes(&self) -> Option<&$text [u8]> {
                if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
            }

            /// The items, if this is a list.
            pub fn as_list(&self) -> Option<&[Self]> {
                if let Self::List(items) = self { Some(items) } else { None }
            }

            /// The keys and values, if this is a map.
            pub fn as_map(&self) -> Option<&[(Self, Self)]> {
                if let Self::Map(entries) = self { Some(entries) } else { None }
            }
        }
    };
}

impl_tree!(Value, '_);
impl_tree!(ValueRef<'a>, 'a);

/// Turns any serde value into the tree that its message would decode to.
pub fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value> {
    Options::new().to_value(value)
}

/// Reads a serde type from a tree, owned or borrowed, exactly as it would read from that tree's message.
///
/// ```
/// let value = surp::Value::from(vec![1u8, 2]);
///
/// assert_eq!(surp::from_value::<(u32, f64)>(&value)?, (1, 2.0));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn from_value<T: DeserializeOwned>(value: impl Borrow<Value>) -> Result<T> {
    Options::new().from_value(value)
}

#[allow(clippy::wrong_self_convention, reason = "each method is named after its free function")]
impl Options {
    /// Like [`to_value`], with these options.
    pub fn to_value<T: Serialize + ?Sized>(&self, value: &T) -> Result<Value> {
        self.convert(value)
    }

    /// Like [`from_value`], with these options. A tree does not record `compact_types`, so that
    /// must be set as it was for the writer.
    pub fn from_value<T: DeserializeOwned>(&self, value: impl Borrow<Value>) -> Result<T> {
        self.convert(value.borrow())
    }

    /// Going through bytes means that trees and messages cannot disagree on any rule.
    fn convert<S: Serialize + ?Sized, T: DeserializeOwned>(&self, source: &S) -> Result<T> {
        let bytes = self.dedup(false).to_vec(source)?;
        self.from_slice(&bytes).map_err(|error| error.map_offset(|_| None))
    }
}
