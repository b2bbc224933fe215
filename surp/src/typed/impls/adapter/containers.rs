//! A container of adapters adapts the same container of values.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::vec::Vec;
#[cfg(any(feature = "std", feature = "hashbrown", feature = "indexmap"))]
use core::hash::{BuildHasher, Hash};

use super::{ReadAs, WriteAs};
use crate::columns::Source;
use crate::tuples::for_each_tuple;
use crate::typed::impls::collections::{self, linked, without_repeats};
use crate::wire::limits;
use crate::{Error, Result};

/// First come each adapter and the type that it adapts. The generics after them are for both
/// halves, and the bounds after `where` for reading.
macro_rules! adapt {
    (
        <$($adapter:ident $item:ident),*> [$($generics:tt)*] $shape:ty => $type:ty,
        $written:ty = |$value:ident| $write:expr,
        $read:ty = |$stored:pat_param, $source:pat_param| $build:expr $(, where $($bounds:tt)*)?
    ) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "unit has no fields")]
        impl<$($adapter: WriteAs<$item>, $item,)* $($generics)*> WriteAs<$type> for $shape {
            type Written<'a> = $written where $type: 'a;

            #[inline]
            fn written<'a>($value: &'a $type) -> Self::Written<'a> where $type: 'a {
                $write
            }
        }

        #[allow(unused_variables, reason = "unit has no fields")]
        impl<$($adapter: ReadAs<$item>, $item,)* $($generics)*> ReadAs<$type> for $shape
        $(where $($bounds)*)?
        {
            type Read = $read;

            #[inline]
            fn read($stored: Self::Read, $source: &mut Source<'_>) -> Result<$type> {
                $build
            }
        }
    };
}

adapt! {
    <A T> [] Option<A> => Option<T>,
    Option<A::Written<'a>> = |option| option.as_ref().map(A::written),
    Option<A::Read> = |option, source| option.map(|stored| A::read(stored, source)).transpose()
}

adapt! {
    <A T, B E> [] Result<A, B> => Result<T, E>,
    Result<A::Written<'a>, B::Written<'a>> = |result| result.as_ref().map(A::written).map_err(B::written),
    Result<A::Read, B::Read> = |result, source| match result {
        Ok(value) => A::read(value, source).map(Ok),
        Err(error) => B::read(error, source).map(Err),
    }
}

macro_rules! adapt_tuple {
    ($len:literal: $($position:tt $adapter:ident $item:ident)*) => {
        adapt! {
            <$($adapter $item),*> [] ($($adapter,)*) => ($($item,)*),
            ($($adapter::Written<'a>,)*) = |tuple| ($($adapter::written(&tuple.$position),)*),
            ($($adapter::Read,)*) = |tuple, source| Ok(($(
                $adapter::read(tuple.$position, source).map_err(|error| error.in_field(stringify!($position)))?,
            )*))
        }
    };
}

for_each_tuple!(adapt_tuple);

/// Converts a list's items. The budget has paid for their stored form, which may be much smaller.
fn read_items<A: ReadAs<T>, T>(stored: Vec<A::Read>, source: &mut Source<'_>) -> Result<Vec<T>> {
    let growth = size_of::<T>().saturating_sub(size_of::<A::Read>());
    source.budget.spend(growth.saturating_mul(stored.len()))?;
    source.nesting.check_room_for::<T>()?;
    let mut items = limits::with_capacity(stored.len())?;
    for (index, item) in stored.into_iter().enumerate() {
        items.push(A::read(item, source).map_err(|error| error.in_item(index))?);
    }
    Ok(items)
}

macro_rules! adapt_list {
    ([$($generics:tt)*] $shape:ty => $type:ty, $build:expr $(, where $($bounds:tt)*)?) => {
        adapt! {
            <A T> [$($generics)*] $shape => $type,
            Vec<A::Written<'a>> = |list| list.iter().map(A::written).collect(),
            Vec<A::Read> = |list, source| $build(read_items::<A, T>(list, source)?, source)
            $(, where $($bounds)*)?
        }
    };
}

fn from_vec<T, L: From<Vec<T>>>(items: Vec<T>, _: &mut Source<'_>) -> Result<L> {
    Ok(items.into())
}

adapt_list!([] Vec<A> => Vec<T>, from_vec);
adapt_list!([] VecDeque<A> => VecDeque<T>, from_vec);
adapt_list!([] LinkedList<A> => LinkedList<T>, linked);
adapt_list!([] BinaryHeap<A> => BinaryHeap<T>, from_vec, where T: Ord);
#[cfg(feature = "smallvec")]
adapt_list!([const N: usize] smallvec::SmallVec<[A; N]> => smallvec::SmallVec<[T; N]>, from_vec);

#[cfg(feature = "arrayvec")]
adapt! {
    <A T> [const N: usize] arrayvec::ArrayVec<A, N> => arrayvec::ArrayVec<T, N>,
    Vec<A::Written<'a>> = |list| list.iter().map(A::written).collect(),
    arrayvec::ArrayVec<A::Read, N> = |list, source| {
        read_items::<A, T>(Vec::from_iter(list), source).map(FromIterator::from_iter)
    }
}

adapt! {
    <A T> [const N: usize] [A; N] => [T; N],
    [A::Written<'a>; N] = |array| array.each_ref().map(A::written),
    [A::Read; N] = |array, source| {
        let items = read_items::<A, T>(array.into(), source)?;
        items.try_into().map_err(|items: Vec<T>| Error::wrong_length(N, items.len()))
    }
}

macro_rules! adapt_pointer {
    ($($pointer:ident)::+) => {
        adapt! {
            <A T> [] $($pointer)::+<A> => $($pointer)::+<T>,
            A::Written<'a> = |pointer| A::written(pointer),
            A::Read = |stored, source| {
                source.budget.spend_on::<T>(1)?;
                A::read(stored, source).map(From::from)
            }
        }
        adapt_list!([] $($pointer)::+<[A]> => $($pointer)::+<[T]>, from_vec);
    };
}

adapt_pointer!(Box);
adapt_pointer!(Rc);
#[cfg(target_has_atomic = "ptr")]
adapt_pointer!(alloc::sync::Arc);

/// Items that a schema calls a set.
pub struct Set<T>(Vec<T>);

/// Entries that a schema calls a map.
pub struct Map<K, V>(Vec<(K, V)>);

encode_inner!([T: Encode] Set<T>, [T], Layout::Set(T::column_layout), |set| &set.0);
encode_inner! {
    [K: Encode, V: Encode] Map<K, V>, [(K, V)], Layout::Map(K::column_layout, V::column_layout),
    |map| &map.0
}

macro_rules! adapt_set_and_map {
    ($($set:ident)::+, $($map:ident)::+, $spare:ident, [$($key_bounds:tt)*] $(, $any:ident $hasher:ident)?) => {
        adapt! {
            <A T> [$($any, $hasher)?] $($set)::+<A, $($any)?> => $($set)::+<T, $($hasher)?>,
            Set<A::Written<'a>> = |set| Set(set.iter().map(A::written).collect()),
            Vec<A::Read> = |items, source| {
                let items = read_items::<A, T>(items, source)?;
                without_repeats(items, collections::$spare, <$($set)::+<T, $($hasher)?>>::len, source)
            },
            where T: $($key_bounds)*, $($hasher: BuildHasher + Default)?
        }
        adapt! {
            <A K, B V> [$($any, $hasher)?] $($map)::+<A, B, $($any)?> => $($map)::+<K, V, $($hasher)?>,
            Map<A::Written<'a>, B::Written<'a>> = |map| {
                Map(map.iter().map(|(key, value)| (A::written(key), B::written(value))).collect())
            },
            Vec<(A::Read, B::Read)> = |entries, source| {
                let entries = read_items::<(A, B), (K, V)>(entries, source)?;
                without_repeats(entries, collections::$spare, <$($map)::+<K, V, $($hasher)?>>::len, source)
            },
            where K: $($key_bounds)*, $($hasher: BuildHasher + Default)?
        }
    };
}

// The attribute's hasher, `H`, is of no account, so it can be left out.
adapt_set_and_map!(BTreeSet, BTreeMap, spare_in_tree, [Ord]);
#[cfg(feature = "std")]
adapt_set_and_map!(std::collections::HashSet, std::collections::HashMap, spare_in_table, [Hash + Eq], H S);
#[cfg(feature = "hashbrown")]
adapt_set_and_map!(hashbrown::HashSet, hashbrown::HashMap, spare_in_table, [Hash + Eq], H S);
#[cfg(feature = "indexmap")]
adapt_set_and_map!(indexmap::IndexSet, indexmap::IndexMap, spare_in_table, [Hash + Eq], H S);
