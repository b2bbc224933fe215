//! Types that hold one value and are stored as it. They use its stage and its reader, so they cost
//! nothing.

use core::cmp::Reverse;
use core::num::{Saturating, Wrapping};

use bytemuck::TransparentWrapper;

use crate::Result;
use crate::columns::Writer;
use crate::typed::stage::Stage;
use crate::wire::raw::Arena;

/// A type that is written as what it holds.
pub trait Wrapper {
    /// What it holds.
    type Inner: ?Sized;

    /// Lends that.
    fn inner(&self) -> &Self::Inner;
}

/// The stage of a wrapper, around that of what it holds.
pub struct Inside<S>(S);

impl<'a, W: Wrapper + ?Sized + 'a, S: Stage<'a, W::Inner>> Stage<'a, W> for Inside<S> {
    const ROW_SIZE: usize = S::ROW_SIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(S::new(arena))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: &'a W) {
        self.0.push(row.inner());
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> Result<()> {
        self.0.write(writer)
    }
}

/// Writes `$type` as the `$inner` that `$get` borrows from it. `$peel` does so for a whole slice,
/// which lets a run be copied.
macro_rules! encode_inner {
    ([$($generics:tt)*] $type:ty, $inner:ty, $layout:expr, |$value:ident| $get:expr $(, $peel:expr)?) => {
        const _: () = {
            use alloc::vec::Vec;

            use $crate::columns::Writer;
            use $crate::typed::describe::Layout;
            use $crate::typed::traits::{Encode, ListForm};
            use $crate::typed::impls::wrappers::{Inside, Wrapper};

            impl<$($generics)*> Wrapper for $type {
                type Inner = $inner;

                #[inline(always)]
                fn inner(&self) -> &$inner {
                    let $value = self;
                    $get
                }
            }

            impl<$($generics)*> Encode for $type {
                const LIST_FORM: ListForm = <$inner>::LIST_FORM;
                const IS_OPTIONAL: bool = <$inner as Encode>::IS_OPTIONAL;

                type ColumnStage<'a> = Inside<<$inner as Encode>::ColumnStage<'a>> where Self: 'a;

                #[inline]
                fn column_layout() -> Layout {
                    $layout
                }

                #[inline]
                fn take_heads(room: usize) -> Option<usize> {
                    <$inner>::take_heads(room)
                }

                #[inline]
                fn encode_one(&self, writer: &mut Writer) -> $crate::Result<()> {
                    Wrapper::inner(self).encode_one(writer)
                }

                #[inline]
                fn encode_run<'r>(items: impl Iterator<Item = &'r Self> + Clone, count: usize, out: &mut Vec<u8>)
                where
                    Self: 'r,
                {
                    <$inner>::encode_run(items.map(Wrapper::inner), count, out);
                }

                $(
                    #[inline]
                    fn encode_run_of_slices(lists: &[&[Self]], count: usize, out: &mut Vec<u8>) {
                        $crate::columns::gather_leaf(lists, |&list| $peel(list), |lists| {
                            <$inner>::encode_run_of_slices(lists, count, out);
                        });
                    }
                )?
            }
        };
    };
}

/// Reads `$type` as an `$inner` that `$wrap` takes. `reuse` borrows the inner value to
/// overwrite it. `unwrap` is for a type of the same layout, whose vectors are converted in place.
macro_rules! decode_inner {
    (
        [$($generics:tt)*] $type:ty, $inner:ty, $wrap:expr
        $(, reuse: |$this:ident| $reuse:expr)? $(, unwrap: $unwrap:expr)?
    ) => {
        const _: () = {
            use $crate::columns::Source;
            use $crate::{Decode, Result};

            impl<'de, $($generics)*> Decode<'de> for $type {
                const IS_OPTIONAL: bool = <$inner as Decode<'de>>::IS_OPTIONAL;
                const IS_LEAF: bool = <$inner>::IS_LEAF;

                type ColumnReader = <$inner as Decode<'de>>::ColumnReader;

                #[inline]
                fn member_layout() -> $crate::typed::describe::Layout {
                    <$inner>::member_layout()
                }

                #[inline]
                fn column_reader() -> Self::ColumnReader {
                    <$inner>::column_reader()
                }

                #[inline]
                fn decode_one(head: u8, source: &mut Source<'de>) -> Result<Self> {
                    <$inner>::decode_one(head, source).map($wrap)
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read_row(reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) -> Self {
                    $wrap(<$inner>::read_row(reader, row, source))
                }

                $(
                    #[inline]
                    fn decode_one_into(&mut self, head: u8, source: &mut Source<'de>) -> Result<()> {
                        let $this = self;
                        <$inner>::decode_one_into($reuse, head, source)
                    }

                    #[inline]
                    fn read_row_into(&mut self, reader: &mut Self::ColumnReader, row: usize, source: &mut Source<'de>) {
                        let $this = self;
                        <$inner>::read_row_into($reuse, reader, row, source);
                    }
                )?

                $(
                    #[inline]
                    fn read_list(
                        reader: &mut Self::ColumnReader,
                        rows: core::ops::Range<usize>,
                        source: &mut Source<'de>,
                    ) -> alloc::vec::Vec<Self> {
                        <$inner>::read_list(reader, rows, source).into_iter().map($wrap).collect()
                    }

                    #[inline]
                    fn decode_run(
                        column: $crate::columns::ColumnHead,
                        source: &mut Source<'de>,
                        out: &mut alloc::vec::Vec<Self>,
                    ) -> Option<Result<()>> {
                        let mut inner = core::mem::take(out).into_iter().map($unwrap).collect();
                        let result = <$inner>::decode_run(column, source, &mut inner);
                        *out = inner.into_iter().map($wrap).collect();
                        result
                    }
                )?
            }
        };
    };
}

/// Stores a transparent struct with one public field as that field.
macro_rules! newtype {
    ($($type:ident $(by $peel:path)?),*) => {$(
        encode_inner!([T: Encode] $type<T>, T, T::column_layout(), |value| &value.0 $(, $peel)?);
        decode_inner!([T: Decode<'de>] $type<T>, T, $type, reuse: |value| &mut value.0, unwrap: |value| value.0);
    )*};
}

newtype!(Wrapping by Self::peel_slice, Saturating by Self::peel_slice, Reverse by Self::peel_slice);
