//! Prints trees like JSON, with Rust's syntax for what JSON lacks. `{:#}` indents.

use alloc::borrow::Cow;
use core::fmt::{self, Debug, Display, Formatter};

use super::tree::{Node, Tree, Value, ValueRef};

fn print<T: Tree + Debug>(tree: &T, f: &mut Formatter<'_>) -> fmt::Result {
    match tree.node() {
        Node::Null => f.write_str("null"),
        Node::Some(inner) => write!(f, "Some({inner:?})"),
        Node::Bool(value) => write!(f, "{value}"),
        Node::Int(value) => write!(f, "{value}"),
        Node::BigUint(value) => write!(f, "{value}"),
        Node::F32(bits) => write!(f, "{:?}", f32::from_bits(bits)),
        Node::F64(bits) => write!(f, "{:?}", f64::from_bits(bits)),
        Node::String(text) => write!(f, "{text:?}"),
        Node::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
        Node::List(items) => f.debug_list().entries(items).finish(),
        Node::Map(entries) => {
            f.debug_map().entries(entries.iter().map(|(key, value)| (key, value))).finish()
        }
    }
}

impl Value {
    /// What an error calls this value. Strings can be long or private, so they are not quoted.
    pub(crate) fn kind_name(&self) -> Cow<'static, str> {
        match self {
            Self::Some(_) => "`Some`".into(),
            Self::String(_) => "a string".into(),
            Self::Bytes(_) => "bytes".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
            scalar => alloc::format!("{scalar}").into(),
        }
    }
}

macro_rules! impl_printing {
    ($($trait:ident for $type:ty),*) => {$(
        impl $trait for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                print(self, f)
            }
        }
    )*};
}

impl_printing!(Debug for Value, Display for Value, Debug for ValueRef<'_>, Display for ValueRef<'_>);
