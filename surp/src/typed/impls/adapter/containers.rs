//! A container of adapters adapts the same container of values.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::vec::Vec;
#[cfg(any(feature = "std", feature = "hashbrown", feature = "indexmap"))]
use core::hash::{BuildHasher, Hash};

use super::attribute::{ReadAs, WriteAs};
use crate::columns::Source;
use crate::tuples::for_each_tuple;
use crate::typed::impls::collections::{self, Map, Set, linked, without_repeats};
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
            fn written<'a>($value: &'a $type) -> Result<Self::Written<'a>> where $type: 'a {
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
    Option<A::Written<'a>> = |option| option.as_ref().map(A::written).transpose(),
    Option<A::Read> = |option, source| option.map(|stored| A::read(stored, source)).transpose()
}

adapt! {
    <A T, B E> [] Result<A, B> => Result<T, E>,
    Result<A::Written<'a>, B::Written<'a>> = |result| match result {
        Ok(value) => A::written(value).map(Ok),
        Err(error) => B::written(error).map(Err),
    },
    Result<A::Read, B::Read> = |result, source| match result {
        Ok(value) => A::read(value, source).map(Ok),
        Err(error) => B::read(error, source).map(Err),
    }
}

macro_rules! adapt_tuple {
    ($len:literal: $($position:tt $adapter:ident $item:ident)*) => {
        adapt! {
            <$($adapter $item),*> [] ($($adapter,)*) => ($($item,)*),
            ($($adapter::Written<'a>,)*) = |tuple| Ok(($(
                $adapter::written(&tuple.$position).map_err(|error| error.in_field(stringify!($position)))?,
            )*)),
            ($($adapter::Read,)*) = |tuple, source| Ok(($(
                $adapter::read(tuple.$position, source).map_err(|error| error.in_field(stringify!($position)))?,
            )*))
        }
    };
}

for_each_tuple!(adapt_tuple);

fn write_items<T, W>(
    items: impl ExactSizeIterator<Item = T>,
    write: impl Fn(T) -> Result<W>,
) -> Result<Vec<W>> {
    let mut written = Vec::with_capacity(items.len());
    for (index, item) in items.enumerate() {
        written.push(write(item).map_err(|error| error.in_item(index))?);
    }
    Ok(written)
}

fn into_array<T, const N: usize>(items: Vec<T>) -> Result<[T; N]> {
    items.try_into().map_err(|items: Vec<T>| Error::wrong_length(N, items.len()))
}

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
            Vec<A::Written<'a>> = |list| write_items(list.iter(), A::written),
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
    Vec<A::Written<'a>> = |list| write_items(list.iter(), A::written),
    arrayvec::ArrayVec<A::Read, N> = |list, source| {
        read_items::<A, T>(Vec::from_iter(list), source).map(FromIterator::from_iter)
    }
}

adapt! {
    <A T> [const N: usize] [A; N] => [T; N],
    [A::Written<'a>; N] = |array| into_array(write_items(array.iter(), A::written)?),
    [A::Read; N] = |array, source| into_array(read_items::<A, T>(array.into(), source)?)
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

macro_rules! adapt_set_and_map {
    ($($set:ident)::+, $($map:ident)::+, $spare:ident, [$($key_bounds:tt)*] $(, $any:ident $hasher:ident)?) => {
        adapt! {
            <A T> [$($any, $hasher)?] $($set)::+<A, $($any)?> => $($set)::+<T, $($hasher)?>,
            Set<A::Written<'a>> = |set| write_items(set.iter(), A::written).map(Set),
            Vec<A::Read> = |items, source| {
                let items = read_items::<A, T>(items, source)?;
                without_repeats(items, collections::$spare, <$($set)::+<T, $($hasher)?>>::len, source)
            },
            where T: $($key_bounds)*, $($hasher: BuildHasher + Default)?
        }
        adapt! {
            <A K, B V> [$($any, $hasher)?] $($map)::+<A, B, $($any)?> => $($map)::+<K, V, $($hasher)?>,
            Map<A::Written<'a>, B::Written<'a>> = |map| {
                write_items(map.iter(), |(key, value)| Ok((A::written(key)?, B::written(value)?))).map(Map)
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
