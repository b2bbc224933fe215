//! References and smart pointers, which are stored as what they point to.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Deref;

use crate::columns::{ColumnHead, Source, Writer};
use crate::typed::decode::{Decode, ReadColumn};
use crate::typed::describe::Layout;
use crate::typed::encode::{Encode, WriteLists, has_runs};
use crate::typed::held::{Held, Holder};
use crate::typed::list::{OneByOne, write_wrappers};
use crate::typed::stage::Pointees;
use crate::wire::limits::is_small;
use crate::{Error, Result};

macro_rules! encode_pointer {
    ($($(#[$attribute:meta])* $type:ty $(: $bound:path)?;)*) => {$(
        $(#[$attribute])*
        impl<T: Encode + ?Sized $(+ $bound)?> Encode for $type {
            const IS_OPTIONAL: bool = T::IS_OPTIONAL;

            type ColumnStage<'a> = Pointees<'a, T> where Self: 'a;
            type ListWriter = ThroughPointers;

            fn column_layout() -> Layout {
                T::column_layout()
            }

            #[inline]
            fn take_heads(allowed: usize) -> Option<usize> {
                T::take_heads(allowed)
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                writer.charge(size_of_val::<T>(&**self));
                writer.wrapped(|writer| T::encode_one(self, writer))
            }

            #[inline]
            fn hold(&self, column: &mut Held, holder: &mut Holder) -> Result<()> {
                holder.writer.charge(size_of_val::<T>(&**self));
                holder.wrapped::<T>(column, self)
            }
        }
    )*};
}

encode_pointer! {
    &T;
    &mut T;
    Box<T>;
    Rc<T>;
    #[cfg(target_has_atomic = "ptr")]
    alloc::sync::Arc<T>;
    Cow<'_, T>: ToOwned;
}

/// Writes lists of pointers as runs, where lists of what they lead to are.
pub struct ThroughPointers;

impl<P: Encode + Deref<Target: Encode>> WriteLists<P> for ThroughPointers {
    const IS_RUN: bool = has_runs::<P::Target>();

    #[inline]
    fn write_lists<'r, L: Copy, I>(
        lists: &[L],
        items: impl Fn(L) -> I + Copy,
        writer: &mut Writer,
    ) -> Result<()>
    where
        I: ExactSizeIterator<Item = &'r P> + Clone,
        P: 'r,
    {
        write_wrappers(lists, items, P::deref, writer)
    }
}

/// Reads a column of owning pointers `P` to `T`.
pub struct Pointers<'de, T: Decode<'de>, P> {
    /// Boxed, because this is how types recurse.
    reader: Option<Box<T::ColumnReader>>,
    /// Building a row cannot fail, and so cannot check the stack. Rows that could take much of it
    /// are built when the column is opened, from a frame that has been checked.
    built: alloc::vec::IntoIter<P>,
}

impl<'de, T: Decode<'de>, P: From<T> + From<Box<T>>> Pointers<'de, T, P> {
    #[inline]
    fn reader(&mut self) -> &mut T::ColumnReader {
        self.reader.as_mut().expect("the column has been opened")
    }

    #[inline(never)]
    fn build(&mut self, row: usize, source: &mut Source<'de>) -> P {
        /// Has the value in a frame of its own, which a large one never enters.
        #[inline]
        fn on_stack<'de, T: Decode<'de>, P: From<T>>(
            reader: &mut T::ColumnReader,
            row: usize,
            source: &mut Source<'de>,
        ) -> P {
            T::read_row(reader, row, source).into()
        }
        if const { is_small::<T>() } {
            on_stack::<T, P>(self.reader(), row, source)
        } else {
            read_boxed::<T>(self.reader(), row, source).into()
        }
    }

    #[inline(never)]
    fn build_all(&mut self, rows: usize, source: &mut Source<'de>) -> Result<()> {
        self.built = Vec::from_iter((0..rows).map(|row| self.build(row, source))).into_iter();
        source.failed.then(|| self.take_error()).flatten().map_or(Ok(()), Err)
    }
}

impl<'de, T: Decode<'de>, P: From<T> + From<Box<T>>> ReadColumn<'de> for Pointers<'de, T, P> {
    fn open(&mut self, column: ColumnHead, source: &mut Source<'de>) -> Result<()> {
        source.wrapped(|source| {
            source.boxed(&mut self.reader, T::column_reader)?.open(column, source)
        })?;
        source.budget.spend_on::<T>(column.rows)?;
        self.built = Default::default();
        if is_small::<T>() && source.nesting.is_shallow() {
            return Ok(());
        }
        source.nesting.check_room(const { boxed_size::<T>() })?;
        self.build_all(column.rows, source)
    }

    fn take_error(&mut self) -> Option<Error> {
        self.reader.as_mut()?.take_error()
    }
}

/// How much stack [`decode_boxed`] and [`read_boxed`] need for a value, in bytes.
const fn boxed_size<'de, T: Decode<'de>>() -> usize {
    if T::IN_BOX.is_some() { 0 } else { size_of::<T>() }
}

#[inline]
fn decode_boxed<'de, T: Decode<'de>>(head: u8, source: &mut Source<'de>) -> Result<Box<T>> {
    #[inline]
    fn by_stack<'de, T: Decode<'de>>(head: u8, source: &mut Source<'de>) -> Result<Box<T>> {
        T::decode_one(head, source).map(Box::new)
    }
    match T::IN_BOX {
        Some(in_box) => (in_box.decode_one)(head, source),
        None => by_stack(head, source),
    }
}

#[inline]
fn read_boxed<'de, T: Decode<'de>>(
    reader: &mut T::ColumnReader,
    row: usize,
    source: &mut Source<'de>,
) -> Box<T> {
    #[inline(never)]
    fn by_stack<'de, T: Decode<'de>>(
        reader: &mut T::ColumnReader,
        row: usize,
        source: &mut Source<'de>,
    ) -> Box<T> {
        Box::new(T::read_row(reader, row, source))
    }
    match T::IN_BOX {
        Some(in_box) => (in_box.read_row)(reader, source),
        None => by_stack(reader, row, source),
    }
}

/// `$unique` gives what the pointer leads to, unless that is shared.
macro_rules! decode_pointer {
    ($($pointer:ident)::+, $unique:expr) => {
        impl<'de, T: Decode<'de>> Decode<'de> for $($pointer)::+<T> {
            const IS_OPTIONAL: bool = T::IS_OPTIONAL;

            type ColumnReader = Pointers<'de, T, Self>;
            type ListReader = OneByOne;

            fn member_layout() -> Layout {
                T::member_layout()
            }

            fn column_reader() -> Self::ColumnReader {
                Pointers { reader: None, built: Default::default() }
            }

            #[inline]
            fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                source.budget.spend_on::<T>(1)?;
                source.nesting.check_room(const { boxed_size::<T>() })?;
                if const { is_small::<T>() } {
                    source.wrapped(|source| T::decode_one(head, source).map(Self::new))
                } else {
                    source.wrapped(|source| decode_boxed::<T>(head, source).map(Self::from))
                }
            }

            #[inline]
            fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
                reader.built.next().unwrap_or_else(|| reader.build(row, source))
            }

            fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
                let Some(value) = $unique(self) else {
                    return Self::decode_one(head, source).map(|pointer| *self = pointer);
                };
                source.budget.spend_on::<T>(1)?;
                source.nesting.check_room(const { boxed_size::<T>() })?;
                source.wrapped(|source| T::decode_one_into(value, head, source))
            }

            #[inline(never)]
            fn read_row_into(&mut self, reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) {
                if const { is_small::<T>() } {
                    if let (0, Some(value)) = (reader.built.len(), $unique(self)) {
                        return T::read_row_into(value, reader.reader(), row, source);
                    }
                }
                *self = Self::read_row(reader, row, source);
            }
        }
    };
}

decode_pointer!(Box, |boxed| Some(Box::as_mut(boxed)));
decode_pointer!(Rc, Rc::get_mut);
decode_from!([T: Decode<'de>] Rc<[T]>, Vec<T>, shared_slice);
#[cfg(target_has_atomic = "ptr")]
decode_pointer!(alloc::sync::Arc, alloc::sync::Arc::get_mut);
#[cfg(target_has_atomic = "ptr")]
decode_from!([T: Decode<'de>] alloc::sync::Arc<[T]>, Vec<T>, shared_slice);

decode_from!(['a, T: Decode<'de> + Clone] Cow<'a, T>, T, |value, _| Ok(Cow::Owned(value)));

/// A shared slice has its counts before its items, so it is a copy of the vector.
fn shared_slice<T, P: From<Vec<T>>>(items: Vec<T>, source: &mut Source<'_>) -> Result<P> {
    source.budget.foresee(size_of_val(&items[..])).map(|()| items.into())
}
