//! Typed paths from a value to one of its parts.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use smallvec::SmallVec;

use crate::Error;
use crate::columns::Names;
use crate::typed::describe::{Describe, Field};
use crate::typed::variant::Cases;

#[derive(Clone, Copy)]
pub enum Step {
    /// A field, and the names of all in its record.
    Field(&'static Field, &'static Names),
    Item(usize, Describe),
    Present {
        is_outer: bool,
        layout: Describe,
    },
    /// The variant at a position.
    Variant(&'static Cases, usize),
}

/// The steps of a path.
#[derive(Clone, Default)]
pub struct Steps(SmallVec<[Step; 4]>);

impl Steps {
    #[inline]
    pub(super) fn then<P: FieldPath>(mut self, step: Step) -> P {
        self.0.push(step);
        P::from_steps(self)
    }

    /// Leads on to a field.
    #[inline]
    pub fn field<P: FieldPath>(self, field: &'static Field, names: &'static Names) -> P {
        self.then(Step::Field(field, names))
    }

    /// Leads on to the payload of a variant.
    #[inline]
    pub fn variant(mut self, cases: &'static Cases, position: usize) -> Self {
        self.0.push(Step::Variant(cases, position));
        self
    }

    /// How many containers lie around the end of the path.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.iter().filter(|step| matches!(step, Step::Field(..) | Step::Item(..))).count()
    }

    /// Puts these steps in front of an error's path. The fault may lie at any of them, so its
    /// message is not reworded to name the last.
    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.0.iter().rev().fold(error, |error, step| match step {
            Step::Variant(cases, position) => cases.in_variant(*position, error),
            Step::Field(Field { label, .. }, _) => match label.name.parse() {
                Ok(position) => error.in_item(position),
                Err(_) => error.in_field(label.name),
            },
            Step::Item(index, _) => error.in_item(*index),
            Step::Present { .. } => error,
        })
    }
}

impl Deref for Steps {
    type Target = [Step];

    #[inline]
    fn deref(&self) -> &[Step] {
        &self.0
    }
}

/// A path from a value to one of its parts, as the closures of [`Editor`](super::Editor) and
/// [`ListView::column`](super::ListView::column) build it.
///
/// The path to a struct that derives `View` has a method for each field, and the path to an enum
/// has one for each variant with fields, such as `as_circle()`. A field with `with` or `into`
/// leads to its stored type, and one with `serde` to a [`Serde`](super::Serde).
///
/// Use this trait as a bound only: its functions are hidden, and change between releases.
pub trait FieldPath {
    /// The type that the path leads to.
    type Target;

    #[doc(hidden)]
    fn from_steps(steps: Steps) -> Self;

    #[doc(hidden)]
    fn into_steps(self) -> Steps;
}

/// A path to a value that is read and set whole.
pub struct Path<T>(Steps, PhantomData<fn() -> T>);

/// A path to the list `L`, whose items are `T`.
pub struct ListPath<'a, L, T>(pub(super) Steps, PhantomData<fn(&'a (), L) -> T>);

/// A path to an `Option<T>`.
pub struct OptionPath<'a, T>(pub(super) Steps, PhantomData<fn(&'a ()) -> T>);

macro_rules! impl_path {
    ($(<$($generic:ident),*> $path:ty => $target:ty;)*) => {$(
        impl<$($generic),*> FieldPath for $path {
            type Target = $target;

            #[inline]
            fn from_steps(steps: Steps) -> Self {
                Self(steps, PhantomData)
            }

            #[inline]
            fn into_steps(self) -> Steps {
                self.0
            }
        }

        impl<$($generic),*> fmt::Debug for $path {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct("Path").field("steps", &self.0.len()).finish_non_exhaustive()
            }
        }
    )*};
}

impl_path! {
    <T> Path<T> => T;
    <L, T> ListPath<'_, L, T> => L;
    <T> OptionPath<'_, T> => Option<T>;
}
