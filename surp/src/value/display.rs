//! Prints trees like JSON, with Rust's syntax for what JSON lacks. `{:#}` indents.

use alloc::borrow::Cow;
use core::fmt::{self, Debug, Display, Formatter};

use super::tree::{Level, Tree, Value, ValueRef};

fn print<T: Tree + Debug>(tree: &T, f: &mut Formatter<'_>) -> fmt::Result {
    match tree.level() {
        Level::Null => f.write_str("null"),
        Level::Some(inner) => write!(f, "Some({inner:?})"),
        Level::Bool(value) => write!(f, "{value}"),
        Level::Int(value) => write!(f, "{value}"),
        Level::BigUint(value) => write!(f, "{value}"),
        Level::F32(bits) => write!(f, "{:?}", f32::from_bits(bits)),
        Level::F64(bits) => write!(f, "{:?}", f64::from_bits(bits)),
        Level::String(text) => write!(f, "{text:?}"),
        Level::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
        Level::List(items) => f.debug_list().entries(items).finish(),
        Level::Map(entries) => {
            f.debug_map().entries(entries.iter().map(|(key, value)| (key, value))).finish()
        }
    }
}

impl Value {
    /// What an error calls this value. Strings can be long or private, so they are not quoted.
    pub(crate) fn sort(&self) -> Cow<'static, str> {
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
