//! `value["key"]` and `value[3]`.

use alloc::string::String;
use core::ops;

use self::sealed::{Key, Sealed};
use super::{Level, Tree, Value, ValueRef};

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

impl Index for usize {}
impl Sealed for usize {
    fn as_key(&self) -> Key<'_> {
        Key::Position(*self)
    }
}

impl Index for str {}
impl Sealed for str {
    fn as_key(&self) -> Key<'_> {
        Key::Text(self)
    }
}

impl Index for String {}
impl Sealed for String {
    fn as_key(&self) -> Key<'_> {
        Key::Text(self)
    }
}

impl<T: Index + ?Sized> Index for &T {}
impl<T: Index + ?Sized> Sealed for &T {
    fn as_key(&self) -> Key<'_> {
        T::as_key(self)
    }
}

fn is_key<T: Tree>(candidate: &T, key: Key<'_>) -> bool {
    match (candidate.level(), key) {
        (Level::String(text), Key::Text(wanted)) => text == wanted,
        (Level::Int(number), Key::Position(wanted)) => number == wanted as i128,
        _ => false,
    }
}

pub(super) fn find<'a, T: Tree>(tree: &'a T, key: Key<'_>) -> Option<&'a T> {
    match (tree.level(), key) {
        (Level::List(items), Key::Position(position)) => items.get(position),
        (Level::Map(entries), _) => {
            entries.iter().find(|entry| is_key(&entry.0, key)).map(|entry| &entry.1)
        }
        _ => None,
    }
}

impl Value {
    /// Like [`get`](Self::get), for changing the value found.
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

/// Gives `Null` for what is not there, so that lookups can be chained.
impl<I: Index> ops::Index<I> for Value {
    type Output = Self;

    fn index(&self, index: I) -> &Self {
        self.get(index).unwrap_or(&Self::Null)
    }
}

/// Gives `Null` for what is not there, so that lookups can be chained.
impl<I: Index> ops::Index<I> for ValueRef<'_> {
    type Output = Self;

    fn index(&self, index: I) -> &Self {
        self.get(index).unwrap_or(&Self::Null)
    }
}
