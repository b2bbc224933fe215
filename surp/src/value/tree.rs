//! The two trees.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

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

/// The items of a [`Value::List`]. It dereferences to a `Vec<Value>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List(pub(super) Vec<Value>);

/// The entries of a [`Value::Map`], in order. It dereferences to a `Vec<(Value, Value)>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map(pub(super) Vec<(Value, Value)>);

/// One level of either tree, so that comparing, printing and serializing are written once.
#[derive(PartialEq)]
pub(super) enum Node<'a, T> {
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

pub(super) trait Tree: Sized {
    fn node(&self) -> Node<'_, Self>;
}

macro_rules! impl_tree {
    ($type:ty) => {
        impl<'a> Tree for $type {
            #[inline]
            fn node(&self) -> Node<'_, Self> {
                match self {
                    Self::Null => Node::Null,
                    Self::Some(inner) => Node::Some(inner),
                    Self::Bool(value) => Node::Bool(*value),
                    Self::Int(value) => Node::Int(*value),
                    Self::BigUint(value) => {
                        i128::try_from(*value).map_or(Node::BigUint(*value), Node::Int)
                    }
                    Self::F32(value) => Node::F32(value.to_bits()),
                    Self::F64(value) => Node::F64(value.to_bits()),
                    Self::String(text) => Node::String(text),
                    Self::Bytes(bytes) => Node::Bytes(bytes),
                    Self::List(items) => Node::List(items),
                    Self::Map(entries) => Node::Map(entries),
                }
            }
        }

        impl<'a> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.node() == other.node()
            }
        }

        impl<'a> Eq for $type {}
    };
}

impl_tree!(Value);
impl_tree!(ValueRef<'a>);
