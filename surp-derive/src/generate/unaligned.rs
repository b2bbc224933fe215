//! Reaches the fields of a `#[repr(packed)]` struct.
//!
//! A field may be unaligned, and must then be copied. It may also lack `Copy`, and must then be
//! borrowed. Only the compiler can tell which, so it gets both expressions, and method resolution
//! points the wrong one at a stand-in that is never built.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Member;

use super::Context;
use super::field::Stored;
use crate::model::{Field, Record};

/// The items that [`reach`] needs in scope.
pub(super) fn helpers(record: &Record) -> TokenStream {
    let fields = record.stored.iter().map(|field| &field.member);
    let stand_in = match record.stored.first() {
        None => return quote!(),
        Some(Field { member: Member::Named(_), .. }) => quote!({ #(#fields: __T),* }),
        Some(_) => {
            let fields = record.stored.iter().chain(&record.skipped).map(|_| quote!(__T));
            quote!((#(#fields),*);)
        }
    };
    quote! {
        struct __StandIn<__T> #stand_in
        struct __Reach<__T>(::core::marker::PhantomData<__T>);

        impl<__T: ::core::marker::Copy> __Reach<__T> {
            #[inline]
            fn __field<__R>(self, __row: &__R, __copy: fn(&__R) -> __T, _: fn(&__StandIn<__T>) -> &__T) -> __T {
                __copy(__row)
            }
        }

        trait __Borrow<__T>: ::core::marker::Sized {
            #[inline]
            fn __field<__R>(self, __row: &__R, _: fn(__StandIn<__T>) -> __T, __borrow: fn(&__R) -> &__T) -> &__T {
                __borrow(__row)
            }
        }

        impl<__T> __Borrow<__T> for __Reach<__T> {}
    }
}

/// A copy of `field` in `__row`, or else a reference to it.
pub(super) fn reach(Field { ty, member, .. }: &Field) -> TokenStream {
    quote!(__Reach::<#ty>(::core::marker::PhantomData).__field(__row, |__it| __it.#member, |__it| &__it.#member))
}

/// The code that writes `field` of `self`, and that which writes it of `__rows`.
pub(super) fn write(context: &Context<'_>, field: &Field, stored: &Stored) -> [TokenStream; 2] {
    let (private, value) = (&context.private, reach(field));
    let store = match &stored.convert {
        Some(convert) => quote!(|__row, __writer| #convert(&#value, __writer)),
        None => quote!(|__row, _| #private::Ok(#value)),
    };
    [quote!(__writer.converted_one(self, #store)), quote!(__writer.converted(__rows, #store))]
}
