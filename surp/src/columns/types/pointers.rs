//! References and smart pointers, which are stored as what they point to.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::Result;
use crate::columns::describe::Layout;
use crate::columns::traits::{Decode, Encode, ListForm};
use crate::columns::writer::Writer;

macro_rules! encode_pointer {
    ($($(#[$attribute:meta])* $type:ty $(: $bound:path)?;)*) => {$(
        $(#[$attribute])*
        impl<T: Encode + ?Sized $(+ $bound)?> Encode for $type {
            const LIST_FORM: ListForm = T::LIST_FORM;
            const IS_OPTIONAL: bool = T::IS_OPTIONAL;

            fn column_layout() -> Layout {
                T::column_layout()
            }

            #[inline]
            fn weigh(room: usize) -> Option<usize> {
                T::weigh(room)
            }

            #[inline]
            fn encode_one(&self, writer: &mut Writer) -> Result<()> {
                writer.wrapped(|writer| T::encode_one(self, writer))
            }

            fn encode_column(rows: &[&Self], writer: &mut Writer) -> Result<()> {
                Self::encode_field(rows, |row| row, writer)
            }

            #[inline]
            fn encode_field<'r, P: Copy>(rows: &[P], get: impl Fn(P) -> &'r Self, writer: &mut Writer) -> Result<()>
            where
                Self: 'r,
            {
                writer.wrapped(|writer| T::encode_field(rows, |row| &**get(row), writer))
            }

            fn encode_run<'r>(items: impl Iterator<Item = &'r Self> + Clone, count: usize, out: &mut Vec<u8>)
            where
                Self: 'r,
            {
                T::encode_run(items.map(|item| &**item), count, out);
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

macro_rules! decode_pointer {
    ($($pointer:ident)::+) => {
        decode_from!([T: Decode<'de>] $($pointer)::+<T>, T, |value, source| {
            source.budget.spend_on::<T>(1).map(|()| Self::new(value))
        });
        decode_from!([T: Decode<'de>] $($pointer)::+<[T]>, Vec<T>, |items, _| Ok(items.into()));
    };
}

decode_pointer!(Box);
decode_pointer!(Rc);
#[cfg(target_has_atomic = "ptr")]
decode_pointer!(alloc::sync::Arc);

decode_from!(['a, T: Decode<'de> + Clone] Cow<'a, T>, T, |value, _| Ok(Cow::Owned(value)));
