//! Types that hold one value and are stored as it. They use its stage and its reader, so they cost
//! nothing.

use core::cmp::Reverse;
use core::num::{Saturating, Wrapping};

use bytemuck::TransparentWrapper;

use crate::Result;
use crate::columns::Writer;
use crate::typed::encode::Stage;
use crate::wire::raw::{Arena, RowSize};

/// A type that is written as what it holds.
pub trait Wrapper {
    /// What it holds.
    type Inner: ?Sized;

    /// Lends that.
    fn inner(&self) -> &Self::Inner;
}

/// Writes and reads the lists of a wrapper as those of what it holds.
pub struct AsInner;

/// The stage of a wrapper, around that of what it holds.
pub struct Inside<S>(S);

impl<'a, W: Wrapper + ?Sized + 'a, S: Stage<'a, W::Inner>> Stage<'a, W> for Inside<S> {
    const SIZE: RowSize = S::SIZE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(arena: &mut Arena<'a>) -> Self {
        Self(S::new(arena))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, row: u8, value: &'a W) {
        self.0.push(row, value.inner());
    }

    #[inline]
    fn write(&self, rows: usize, writer: &mut Writer) -> Result<()> {
        self.0.write(rows, writer)
    }
}

/// Writes `$type` as the `$inner` that `$get` borrows from it. `$peel` does so for a whole slice,
/// which lets a run be copied.
macro_rules! encode_inner {
    ([$($generics:tt)*] $type:ty, $inner:ty, $layout:expr, |$value:ident| $get:expr $(, $peel:expr)?) => {
        const _: () = {
            use $crate::columns::Writer;
            use $crate::typed::describe::Layout;
            use $crate::typed::encode::{Encode, WriteLists, has_runs};
            use $crate::typed::held::{Held, Holder};
            use $crate::typed::impls::wrappers::{AsInner, Inside, Wrapper};

            impl<$($generics)*> Wrapper for $type {
                type Inner = $inner;

                #[inline(always)]
                fn inner(&self) -> &$inner {
                    let $value = self;
                    $get
                }
            }

            impl<$($generics)*> Encode for $type {
                const IS_OPTIONAL: bool = <$inner as Encode>::IS_OPTIONAL;

                type ColumnStage<'a> = Inside<<$inner as Encode>::ColumnStage<'a>> where Self: 'a;
                type ListWriter = AsInner;

                #[inline]
                fn column_layout() -> Layout {
                    $layout
                }

                #[inline]
                fn take_heads(allowed: usize) -> Option<usize> {
                    <$inner>::take_heads(allowed)
                }

                #[inline]
                fn encode_one(&self, writer: &mut Writer) -> $crate::Result<()> {
                    Wrapper::inner(self).encode_one(writer)
                }

                #[inline]
                fn hold(&self, column: &mut Held, holder: &mut Holder) -> $crate::Result<()> {
                    Wrapper::inner(self).hold(column, holder)
                }
            }

            impl<$($generics)*> WriteLists<$type> for AsInner {
                const IS_RUN: bool = has_runs::<$inner>();

                #[inline]
                fn write_lists<'r, L: Copy, I>(lists: &[L], items: impl Fn(L) -> I + Copy, writer: &mut Writer) -> $crate::Result<()>
                where
                    I: ExactSizeIterator<Item = &'r $type> + Clone,
                    $type: 'r,
                {
                    $crate::typed::list::write_wrappers(lists, items, Wrapper::inner, writer)
                }

                $(
                    #[inline]
                    fn write_slices(lists: &[&[$type]], writer: &mut Writer) -> $crate::Result<()> {
                        if const { !has_runs::<$inner>() } {
                            return $crate::typed::list::InBlocks::write_slices(lists, writer);
                        }
                        $crate::columns::gather_leaf(lists, |&list| $peel(list), |lists| {
                            <$inner as Encode>::ListWriter::write_slices(lists, writer)
                        })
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
            use $crate::typed::decode::{ReadLists, is_leaf};
            use $crate::typed::impls::wrappers::AsInner;
            use $crate::{Decode, Result};

            impl<'de, $($generics)*> Decode<'de> for $type {
                const IS_OPTIONAL: bool = <$inner as Decode<'de>>::IS_OPTIONAL;

                type ColumnReader = <$inner as Decode<'de>>::ColumnReader;
                type ListReader = AsInner;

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
            }

            impl<'de, $($generics)*> ReadLists<'de, $type> for AsInner {
                const IS_LEAF: bool = is_leaf::<$inner>();

                $(
                    #[inline]
                    fn read_list(
                        reader: &mut <$inner as Decode<'de>>::ColumnReader,
                        rows: core::ops::Range<usize>,
                        source: &mut Source<'de>,
                    ) -> alloc::vec::Vec<$type> {
                        let inner = <$inner as Decode<'de>>::ListReader::read_list(reader, rows, source);
                        inner.into_iter().map($wrap).collect()
                    }

                    #[inline]
                    fn decode_run(
                        column: $crate::columns::ColumnHead,
                        source: &mut Source<'de>,
                        out: &mut alloc::vec::Vec<$type>,
                    ) -> Option<Result<()>> {
                        let mut inner: alloc::vec::Vec<$inner> = core::mem::take(out).into_iter().map($unwrap).collect();
                        let result = <$inner as Decode<'de>>::ListReader::decode_run(column, source, &mut inner);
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

newtype!(Wrapping by TransparentWrapper::peel_slice, Saturating by TransparentWrapper::peel_slice, Reverse by TransparentWrapper::peel_slice);
