//! The views of text, options, pointers, lists and tuples.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use super::cell::Cell;
use super::list::ListView;
use super::path::{ListPath, OptionPath, Path};
use crate::columns::Names;
use crate::tuples::for_each_tuple;
use crate::typed::describe::Label;
use crate::view::traits::View;
use crate::{Encode, Error, Result};

macro_rules! view_text {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> View<'a> for $type {
            type Ref = &'a str;
            type Item = &'a str;
            type Path = Path<Self>;

            #[inline(always)]
            fn view_cell(cell: Cell<'a>) -> Result<&'a str> {
                cell.text()
            }
        }
    )*};
}

view_text!(['a] String, ['a] Box<str>, ['a] Rc<str>, ['a: 'b, 'b] &'b str, ['a: 'b, 'b] Cow<'b, str>);
#[cfg(target_has_atomic = "ptr")]
view_text!(['a] alloc::sync::Arc<str>);
#[cfg(feature = "compact_str")]
view_text!(['a] compact_str::CompactString);
#[cfg(feature = "smol_str")]
view_text!(['a] smol_str::SmolStr);

impl<'a, T: View<'a>> View<'a> for Option<T> {
    type Ref = Option<T::Ref>;
    type Item = Option<T::Item>;
    type Path = OptionPath<'a, T>;

    #[inline]
    fn view_cell(cell: Cell<'a>) -> Result<Self::Ref> {
        cell.present(<T as Encode>::IS_OPTIONAL)?.map(T::view_cell).transpose()
    }
}

macro_rules! view_list {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> View<'a> for $type {
            type Ref = ListView<'a, T>;
            type Item = Self;
            type Path = ListPath<'a, Self, T>;

            #[inline]
            fn view_cell(cell: Cell<'a>) -> Result<Self::Ref> {
                ListView::new(cell)
            }
        }
    )*};
}

view_list!(['a, T: View<'a>] Vec<T>, ['a, T: View<'a>] VecDeque<T>, ['a: 'b, 'b, T: View<'a> + Clone + 'a] Cow<'b, [T]>);
view_list!(['a, T: View<'a>] alloc::collections::LinkedList<T>);
#[cfg(feature = "smallvec")]
view_list!(['a, T: View<'a>, const N: usize] smallvec::SmallVec<[T; N]>);

#[cfg(feature = "arrayvec")]
impl<'a, T: View<'a>, const N: usize> View<'a> for arrayvec::ArrayVec<T, N> {
    type Ref = ListView<'a, T>;
    type Item = Self;
    type Path = ListPath<'a, Self, T>;

    fn view_cell(cell: Cell<'a>) -> Result<Self::Ref> {
        match ListView::new(cell)? {
            list if list.len() <= N => Ok(list),
            list => Err(Error::wrong_length(format_args!("at most {N} items"), list.len())),
        }
    }
}

impl<'a, T: View<'a>, const N: usize> View<'a> for [T; N] {
    type Ref = ListView<'a, T>;
    type Item = Self;
    type Path = ListPath<'a, Self, T>;

    fn view_cell(cell: Cell<'a>) -> Result<Self::Ref> {
        match ListView::new(cell)? {
            list if list.len() == N => Ok(list),
            list => Err(Error::wrong_length(format_args!("an array of {N}"), list.len())),
        }
    }
}

impl<'a: 'b, 'b> View<'a> for &'b [u8] {
    type Ref = &'a [u8];
    type Item = &'a [u8];
    type Path = ListPath<'a, Self, u8>;

    #[inline]
    fn view_cell(cell: Cell<'a>) -> Result<&'a [u8]> {
        ListView::new(cell)?.as_bytes()
    }
}

macro_rules! view_pointer {
    ([$($generics:tt)*] $type:ty) => {
        impl<'a, $($generics)*> View<'a> for $type {
            type Ref = T::Ref;
            type Item = T::Item;
            type Path = T::Path;

            #[inline]
            fn view_cell(cell: Cell<'a>) -> Result<T::Ref> {
                T::view_cell(cell)
            }
        }
    };
    ($($pointer:ident)::+) => {
        view_pointer!([T: View<'a>] $($pointer)::+<T>);
        view_list!(['a, T: View<'a>] $($pointer)::+<[T]>);
    };
}

view_pointer!(Box);
view_pointer!(Rc);
#[cfg(target_has_atomic = "ptr")]
view_pointer!(alloc::sync::Arc);
view_pointer!([T: View<'a> + Clone] Cow<'_, T>);

macro_rules! view_tuple {
    ($len:literal: $($position:tt $name:ident $stage:ident)*) => {
        #[allow(unused_variables, reason = "unit has no fields")]
        impl<'a, $($name: View<'a>),*> View<'a> for ($($name,)*) {
            type Ref = ($($name::Ref,)*);
            type Item = Self;
            type Path = Path<Self>;

            #[inline]
            fn view_cell(cell: Cell<'a>) -> Result<Self::Ref> {
                let record = cell.record(Names::NONE)?;
                Ok(($(record.field::<$name>(Label { id: $position, name: stringify!($position) })?,)*))
            }
        }
    };
}

for_each_tuple!(view_tuple);
