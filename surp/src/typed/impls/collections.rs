//! Slices, arrays, vectors, sets and maps, which are all lists.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::vec::Vec;
#[cfg(any(feature = "std", feature = "hashbrown", feature = "indexmap"))]
use core::hash::{BuildHasher, Hash};
use core::mem::needs_drop;
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use crate::columns::{ColumnHead, Source, Writer, heads};
use crate::typed::decode::{Decode, InBox, ReadColumn, ReadLists};
use crate::typed::describe::Layout;
use crate::typed::encode::{Encode, WriteLists, has_runs};
use crate::typed::held::{Held, Holder};
use crate::typed::list::{Arrays, InBlocks, Lists, OneByOne, Slices};
use crate::typed::stage::{References, WriteColumn};
use crate::typed::{list, stage};
use crate::wire::limits::is_small;
use crate::{Error, ErrorKind, Result};

/// A run takes two heads and no scratch. Other lists need blocks.
#[inline]
fn list_heads<T: Encode>(allowed: usize) -> Option<usize> {
    allowed.checked_sub(2).filter(|_| has_runs::<T>())
}

macro_rules! encode_slice {
    ($($(#[$attribute:meta])* [$($generics:tt)*] $type:ty => $layout:expr;)*) => {$(
        $(#[$attribute])*
        impl<T: Encode, $($generics)*> Encode for $type {
            type ColumnStage<'a> = stage::Slices<'a, T> where Self: 'a;
            type ListWriter = InBlocks;

            fn column_layout() -> Layout {
                $layout
            }

            #[inline]
            fn take_heads(allowed: usize) -> Option<usize> {
                list_heads::<T>(allowed)
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                T::ListWriter::write_slices(&[&self[..]], writer)
            }

            #[inline]
            fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
                T::ListWriter::hold_slice(&self[..], column, holder)
            }
        }
    )*};
}

encode_slice! {
    [] [T] => Layout::List(T::column_layout);
    [] Vec<T> => Layout::List(T::column_layout);
    [const N: usize] [T; N] => Layout::Array(T::column_layout, N);
    #[cfg(feature = "arrayvec")]
    [const N: usize] arrayvec::ArrayVec<T, N> => Layout::List(T::column_layout);
    #[cfg(feature = "smallvec")]
    [const N: usize] smallvec::SmallVec<[T; N]> => Layout::List(T::column_layout);
}

/// Reads a type that is a `Vec` in all but name. `$lend` lends its items to a closure as one.
macro_rules! decode_as_vec {
    ($($type:ty, $lend:expr;)*) => {$(
        impl<'de, T: Decode<'de>> Decode<'de> for $type {
            type ColumnReader = Lists<'de, T>;
            type ListReader = OneByOne;

            fn member_layout() -> Layout {
                Layout::List(T::member_layout)
            }

            #[inline]
            fn column_reader() -> Self::ColumnReader {
                Lists::new()
            }

            #[inline]
            fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                list::decode_list(head, source).map(Self::from)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
                Self::from(reader.read(row, source))
            }

            #[inline]
            fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
                $lend(self, |items| list::decode_list_into(items, head, source))
            }

            #[inline]
            fn read_row_into(&mut self, reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) {
                $lend(self, |items| reader.read_into(items, row, source));
            }
        }
    )*};
}

decode_as_vec! { Vec<T>, lend; VecDeque<T>, lend_as_vec; Box<[T]>, lend_as_vec; }

#[cfg_attr(not(debug_assertions), inline(always))]
fn lend<T, R>(items: &mut Vec<T>, work: impl FnOnce(&mut Vec<T>) -> R) -> R {
    work(items)
}

fn lend_as_vec<T, L, R>(list: &mut L, work: impl FnOnce(&mut Vec<T>) -> R) -> R
where
    L: Default + Into<Vec<T>> + From<Vec<T>>,
{
    let mut items = core::mem::take(list).into();
    let result = work(&mut items);
    *list = items.into();
    result
}

impl<'de, T: Decode<'de>, const N: usize> Decode<'de> for [T; N] {
    const IN_BOX: Option<InBox<'de, Self>> =
        Some(InBox { decode_one: list::decode_boxed_array, read_row: Arrays::read_boxed });

    type ColumnReader = Arrays<'de, T, N>;
    type ListReader = OneByOne;

    fn member_layout() -> Layout {
        Layout::List(T::member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        Arrays::new()
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        list::decode_array(head, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_row(reader: &mut Self::ColumnReader, _: usize, source: &mut Source<'de>) -> Self {
        reader.read(source)
    }

    fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
        if const { needs_drop::<T>() || !is_small::<Self>() } {
            return list::decode_array_into(self, head, source);
        }
        replace_with(self, || Self::decode_one(head, source))
    }
}

/// In a function of its own, the new value takes no stack unless this is called.
#[inline]
fn replace_with<T>(place: &mut T, make: impl FnOnce() -> Result<T>) -> Result<()> {
    make().map(|value| *place = value)
}

impl<'de: 'a, 'a> Decode<'de> for &'a [u8] {
    type ColumnReader = Slices<'de>;
    type ListReader = OneByOne;

    fn column_reader() -> Self::ColumnReader {
        Slices::default()
    }

    #[inline]
    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        list::decode_slice(head, source)
    }

    #[inline]
    fn read_row(reader: &mut Self::ColumnReader, row: usize, _: &mut Source<'de>) -> Self {
        reader.0[row]
    }
}

/// Reads a column of `Cow<[T]>`, which borrows where `T` is `u8` and the column is bytes.
pub struct CowSlices<'de, T: Decode<'de>> {
    borrowed: Slices<'de>,
    owned: Lists<'de, T>,
}

fn can_borrow<'de, T: Decode<'de>>(head: u8) -> bool {
    head == heads::BYTES && T::ListReader::borrow_slice(&[]).is_some()
}

impl<'de, T: Decode<'de>> ReadColumn<'de> for CowSlices<'de, T> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        self.borrowed.0.clear();
        if can_borrow::<T>(column.head()) {
            self.borrowed.open(column, source)
        } else {
            self.owned.open(column, source)
        }
    }

    fn take_error(&mut self) -> Option<Error> {
        self.owned.take_error()
    }
}

impl<'de: 'a, 'a, T: Decode<'de> + Clone> Decode<'de> for Cow<'a, [T]> {
    type ColumnReader = CowSlices<'de, T>;
    type ListReader = OneByOne;

    fn member_layout() -> Layout {
        Layout::List(T::member_layout)
    }

    fn column_reader() -> Self::ColumnReader {
        CowSlices { borrowed: Slices::default(), owned: Lists::new() }
    }

    fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
        if !can_borrow::<T>(head) {
            return list::decode_list(head, source).map(Cow::Owned);
        }
        list::decode_slice(head, source)
            .map(|bytes| T::ListReader::borrow_slice(bytes).unwrap_or_default().into())
    }

    fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
        match reader.borrowed.0.get(row).and_then(|bytes| T::ListReader::borrow_slice(bytes)) {
            Some(items) => Cow::Borrowed(items),
            None => Cow::Owned(reader.owned.read(row, source)),
        }
    }
}

/// Writes a collection by iterating over it. Without `$hold`, it is held as bytes.
macro_rules! encode_iterable {
    ([$($generics:tt)*] $type:ty, $layout:expr, $take_heads:expr, $write:expr $(, $hold:expr)?) => {
        impl<$($generics)*> Encode for $type {
            type ColumnStage<'a> = References<'a, Self> where Self: 'a;
            type ListWriter = InBlocks;

            fn column_layout() -> Layout {
                $layout
            }

            #[inline]
            fn take_heads(allowed: usize) -> Option<usize> {
                $take_heads(allowed)
            }

            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                Self::write_column(&[self], writer)
            }

            $(fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
                $hold(self.iter(), column, holder)
            })?
        }

        impl<$($generics)*> WriteColumn for $type {
            fn write_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                $write(rows, |row| row.iter(), writer)
            }
        }
    };
}

encode_iterable!([T: Encode] VecDeque<T>, Layout::List(T::column_layout), list_heads::<T>, T::ListWriter::write_lists);
encode_iterable!([T: Encode] LinkedList<T>, Layout::List(T::column_layout), list_heads::<T>, T::ListWriter::write_lists);
encode_iterable!([T: Encode] BinaryHeap<T>, Layout::List(T::column_layout), list_heads::<T>, T::ListWriter::write_lists);
decode_from!([T: Decode<'de>] LinkedList<T>, Vec<T>, linked);
decode_from!([T: Decode<'de> + Ord] BinaryHeap<T>, Vec<T>, |items, _| Ok(items.into()));

pub(crate) fn linked<T>(items: Vec<T>, source: &mut Source<'_>) -> Result<LinkedList<T>> {
    let links = items.len().saturating_mul(2 * size_of::<usize>());
    // Each node is an allocation, which takes about as much again as the links.
    source.budget.spend_overhead(links, size_of_val(&items[..]).saturating_add(links))?;
    Ok(LinkedList::from_iter(items))
}

/// How many more slots than `len` a B-tree has, whose nodes hold eleven.
pub(crate) fn spare_in_tree(len: usize) -> usize {
    if len <= 11 { 11 - len } else { 22 + len / 8 }
}

/// How many more slots than `len` a hash table has, which is at most seven eighths full.
#[cfg(any(feature = "std", feature = "hashbrown", feature = "indexmap"))]
pub(crate) fn spare_in_table(len: usize) -> usize {
    (len + len / 7).max(4).next_power_of_two() - len
}

/// Collects `items`, and refuses them if any were merged as equal.
pub(crate) fn without_repeats<T, C: FromIterator<T>>(
    items: Vec<T>,
    spare: fn(usize) -> usize,
    len: fn(&C) -> usize,
    source: &mut Source<'_>,
) -> Result<C> {
    let count = items.len();
    if count > 0 {
        let overhead = spare(count).saturating_mul(size_of::<T>()).saturating_add(count + 32);
        // The items are copied into the collection, and a tree sorts a copy of them first.
        let copies = size_of_val(&items[..]).saturating_mul(2);
        source.budget.spend_overhead(overhead, copies)?;
    }
    let collection = C::from_iter(items);
    if len(&collection) < count {
        return Err(Error::new(ErrorKind::DuplicateKey, "a key occurs more than once"));
    }
    Ok(collection)
}

macro_rules! impl_set_and_map {
    ($($set:ident)::+, $($map:ident)::+, $spare:expr, [$($key_bounds:tt)*] $(, $hasher:ident)?) => {
        encode_iterable! {
            [T: Encode, $($hasher)?] $($set)::+<T, $($hasher)?>,
            Layout::Set(T::column_layout), list_heads::<T>, list::write_sets
        }
        encode_iterable! {
            [K: Encode, V: Encode, $($hasher)?] $($map)::+<K, V, $($hasher)?>,
            Layout::Map(K::column_layout, V::column_layout), |_| None, list::write_maps, list::hold_map
        }
        decode_from! {
            [T: Decode<'de> + $($key_bounds)*, $($hasher: BuildHasher + Default)?] $($set)::+<T, $($hasher)?>,
            Vec<T>, |items, source| without_repeats(items, $spare, Self::len, source)
        }
        decode_from! {
            [K: Decode<'de> + $($key_bounds)*, V: Decode<'de>, $($hasher: BuildHasher + Default)?]
            $($map)::+<K, V, $($hasher)?>,
            Vec<(K, V)>, |entries, source| without_repeats(entries, $spare, Self::len, source)
        }
    };
}

impl_set_and_map!(BTreeSet, BTreeMap, spare_in_tree, [Ord]);
#[cfg(feature = "std")]
impl_set_and_map!(HashSet, HashMap, spare_in_table, [Hash + Eq], S);
#[cfg(feature = "hashbrown")]
impl_set_and_map!(hashbrown::HashSet, hashbrown::HashMap, spare_in_table, [Hash + Eq], S);
#[cfg(feature = "indexmap")]
impl_set_and_map!(indexmap::IndexSet, indexmap::IndexMap, spare_in_table, [Hash + Eq], S);

/// The items of a set, once an adapter has converted them.
pub struct Set<T>(pub(super) Vec<T>);

/// The entries of a map, once an adapter has converted them.
pub struct Map<K, V>(pub(super) Vec<(K, V)>);

impl<T> Set<T> {
    fn iter(&self) -> core::slice::Iter<'_, T> {
        self.0.iter()
    }
}

impl<K, V> Map<K, V> {
    fn iter(&self) -> impl ExactSizeIterator<Item = (&K, &V)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }
}

encode_iterable!([T: Encode] Set<T>, Layout::Set(T::column_layout), list_heads::<T>, list::write_sets);
encode_iterable! {
    [K: Encode, V: Encode] Map<K, V>,
    Layout::Map(K::column_layout, V::column_layout), |_| None, list::write_maps, list::hold_map
}
