//! Looks into a tree: `value["key"]`, `value[3]` and the `as_` methods.

use alloc::string::String;
use core::ops;

use self::sealed::{Key, Sealed};
use super::tree::{Node, Tree, Value, ValueRef};

/// What a tree can be indexed by: a string for a map's key, or a `usize` for a list's item or a
/// map's integer key. It cannot be implemented outside this crate.
pub trait Index: Sealed {}

mod sealed {
    #[derive(Clone, Copy)]
    pub enum Key<'a> {
        Text(&'a str),
        Position(usize),
    }

    pub trait Sealed {
        fn as_key(&self) -> Key<'_>;
    }
}

macro_rules! impl_index {
    ($([$($parameter:tt)*] $type:ty => |$index:ident| $key:expr;)*) => {$(
        impl<$($parameter)*> Index for $type {}
        impl<$($parameter)*> Sealed for $type {
            fn as_key(&$index) -> Key<'_> {
                $key
            }
        }
    )*};
}

impl_index! {
    [] usize => |self| Key::Position(*self);
    [] str => |self| Key::Text(self);
    [] String => |self| Key::Text(self);
    [T: Index + ?Sized] &T => |self| T::as_key(self);
}

fn is_key<T: Tree>(candidate: &T, key: Key<'_>) -> bool {
    match (candidate.node(), key) {
        (Node::String(text), Key::Text(wanted)) => text == wanted,
        (Node::Int(number), Key::Position(wanted)) => number == wanted as i128,
        _ => false,
    }
}

impl Value {
    /// Like [`get`](Self::get), for changing the value found.
    ///
    /// ```
    /// let mut list = surp::Value::from(vec![1, 2]);
    /// *list.get_mut(1).unwrap() = "two".into();
    /// assert_eq!(list.to_string(), r#"[1, "two"]"#);
    /// ```
    pub fn get_mut(&mut self, index: impl Index) -> Option<&mut Self> {
        match (self, index.as_key()) {
            (Self::List(items), Key::Position(position)) => items.get_mut(position),
            (Self::Map(entries), key) => {
                entries.iter_mut().find(|entry| is_key(&entry.0, key)).map(|entry| &mut entry.1)
            }
            _ => None,
        }
    }
}

/// Each row is a method's doc, a value and what the method gives for it, and the method.
macro_rules! accessors {
    ($($doc:literal, $sample:literal => $gives:literal,
       $name:ident -> $output:ty { $($level:pat => $value:expr),* })*) => {$(
        #[doc = concat!($doc, "\n```\nlet value = surp::to_value(&", $sample, ").unwrap();")]
        #[doc = concat!("assert_eq!(value.", stringify!($name), "(), ", $gives, ");\n```")]
        pub fn $name(&self) -> $output {
            match *self {
                $($level => $value,)*
                _ => Default::default(),
            }
        }
    )*};
}

macro_rules! impl_lookups {
    ($type:ty, $text:lifetime) => {
        impl<'a> $type {
            /// The item at a position, or the value of the first entry with a string key.
            ///
            /// ```
            /// assert_eq!(surp::Value::from(vec![7]).get(0), Some(&7.into()));
            /// ```
            pub fn get(&self, index: impl Index) -> Option<&Self> {
                match (self.node(), index.as_key()) {
                    (Node::List(items), Key::Position(position)) => items.get(position),
                    (Node::Map(entries), key) => {
                        entries.iter().find(|entry| is_key(&entry.0, key)).map(|entry| &entry.1)
                    }
                    _ => None,
                }
            }

            accessors! {
                "Whether this is [`Null`](Self::Null).", "()" => "true",
                is_null -> bool { Self::Null => true }
                "The boolean, if this is one.", "true" => "Some(true)",
                as_bool -> Option<bool> { Self::Bool(value) => Some(value) }
                "The integer, if this is one that fits.", "-1" => "None",
                as_u64 -> Option<u64> { Self::Int(n) => n.try_into().ok(), Self::BigUint(n) => n.try_into().ok() }
                "The integer, if this is one that fits.", "-1" => "Some(-1)",
                as_i64 -> Option<i64> { Self::Int(n) => n.try_into().ok(), Self::BigUint(n) => n.try_into().ok() }
                "The nearest `f64`, if this is a number.", "3" => "Some(3.0)",
                as_f64 -> Option<f64> {
                    Self::Int(n) => Some(n as f64), Self::BigUint(n) => Some(n as f64),
                    Self::F32(n) => Some(n.into()), Self::F64(n) => Some(n)
                }
                "The text, if this is a string.", "'a'" => r#"Some("a")"#,
                as_str -> Option<&$text str> { Self::String(ref text) => Some(text) }
                "The bytes, if this is a byte string.", "serde_bytes::Bytes::new(&[7])" => "Some(&[7][..])",
                as_bytes -> Option<&$text [u8]> { Self::Bytes(ref bytes) => Some(bytes) }
                "The items, if this is a list.", "[7]" => "Some(&[7.into()][..])",
                as_list -> Option<&[Self]> { Self::List(ref items) => Some(items) }
                "The keys and values, if this is a map.", "Ok::<u8, ()>(7)" => r#"Some(&[("Ok".into(), 7.into())][..])"#,
                as_map -> Option<&[(Self, Self)]> { Self::Map(ref entries) => Some(entries) }
            }
        }

        /// Gives `Null` for what is not there, so that lookups can be chained.
        impl<'a, I: Index> ops::Index<I> for $type {
            type Output = Self;

            fn index(&self, index: I) -> &Self {
                self.get(index).unwrap_or(&Self::Null)
            }
        }
    };
}

impl_lookups!(Value, '_);
impl_lookups!(ValueRef<'a>, 'a);
