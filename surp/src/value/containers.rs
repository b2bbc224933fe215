//! The containers of a [`Value`], which take a tree of any depth apart without deep recursion.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::{Deref, DerefMut};

use super::tree::{List, Map, Value};

macro_rules! impl_container {
    ($container:ident, $item:ty) => {
        impl Deref for $container {
            type Target = Vec<$item>;

            fn deref(&self) -> &Vec<$item> {
                &self.0
            }
        }

        impl DerefMut for $container {
            fn deref_mut(&mut self) -> &mut Vec<$item> {
                &mut self.0
            }
        }

        impl From<Vec<$item>> for $container {
            fn from(items: Vec<$item>) -> Self {
                Self(items)
            }
        }

        impl From<$container> for Vec<$item> {
            fn from(mut container: $container) -> Self {
                take(&mut container.0)
            }
        }

        impl FromIterator<$item> for $container {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                Self(Vec::from_iter(items))
            }
        }

        impl IntoIterator for $container {
            type Item = $item;
            type IntoIter = alloc::vec::IntoIter<$item>;

            fn into_iter(self) -> Self::IntoIter {
                Vec::from(self).into_iter()
            }
        }

        impl<'a> IntoIterator for &'a $container {
            type Item = &'a $item;
            type IntoIter = core::slice::Iter<'a, $item>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }

        impl Drop for $container {
            #[inline]
            fn drop(&mut self) {
                if !self.0.is_empty() {
                    dispose(Value::$container(Self(take(&mut self.0))));
                }
            }
        }
    };
}

impl_container!(List, Value);
impl_container!(Map, (Value, Value));

/// How deep disposal recurses before it sets subtrees aside on the heap.
const MAX_RECURSION: usize = 32;

fn dispose(tree: Value) {
    let mut deferred = Vec::new();
    take_apart(tree, 0, &mut deferred);
    while let Some(subtree) = deferred.pop() {
        take_apart(subtree, 0, &mut deferred);
    }
}

fn take_apart(tree: Value, depth: usize, deferred: &mut Vec<Value>) {
    if depth == MAX_RECURSION {
        return deferred.push(tree);
    }
    let mut child = |value: Value| match value {
        Value::List(_) | Value::Map(_) | Value::Some(_) => take_apart(value, depth + 1, deferred),
        Value::String(text) => drop(text),
        Value::Bytes(bytes) => drop(bytes),
        // The rest own nothing, so this saves a call to the general drop code.
        scalar => core::mem::forget(scalar),
    };
    match tree {
        Value::List(items) => items.into_iter().for_each(child),
        Value::Map(entries) => entries.into_iter().for_each(|(key, value)| {
            child(key);
            child(value);
        }),
        Value::Some(inner) => child(*inner),
        _ => {}
    }
}
