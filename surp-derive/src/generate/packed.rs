//! Generates the code of `#[surp(packed)]` structs.

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
use super::field::Reading;
use super::parts::{DecodeParts, EncodeParts};
use crate::model::{Field, Record};

/// Implements `Packed`, and gives the type that does the work for a row of its size.
fn shared(
    context: &Context<'_>,
    record: &Record,
    half: TokenStream,
    items: TokenStream,
) -> (TokenStream, TokenStream) {
    let Context { private, own, .. } = context;
    let types: Vec<_> = record.stored.iter().map(|field| &field.ty).collect();
    let implementation = quote! {
        #[automatically_derived]
        impl #private::#half for #own {
            const SIZE: #private::usize = 0 #(+ <#types as #private::#half>::SIZE)*;

            fn layout(__times: #private::usize, __visit: &mut dyn ::core::ops::FnMut(#private::u8, #private::usize)) {
                for _ in 0..__times { #(<#types as #private::#half>::layout(1, __visit);)* }
            }

            #[inline(always)]
            #items
        }

        const _: () = ::core::assert!(<#own as #private::#half>::SIZE > 0, "a packed struct cannot be empty");
    };
    (implementation, quote!(#own, { <#own as #private::#half>::SIZE }))
}

pub(super) fn encode(context: &Context<'_>, record: &Record) -> (EncodeParts, TokenStream) {
    let private = &context.private;
    let puts = record.stored.iter().map(|Field { member, ty, .. }| {
        // Braces copy the field to an aligned place.
        let value = if context.container.is_unaligned {
            quote!({ self.#member })
        } else {
            quote!(self.#member)
        };
        quote!(<#ty as #private::Pack>::put(&#value, __out);)
    });
    let (helpers, arguments) = shared(
        context,
        record,
        quote!(Pack),
        quote!(fn put(&self, __out: &mut &mut [#private::u8]) { #(#puts)* }),
    );
    let rows = quote!(#private::PackedWriter::<#arguments>);
    let (one, column) =
        (quote!(#rows::column(&[self], __writer)), quote!(#rows::column(__rows, __writer)));
    (
        EncodeParts {
            one,
            columns: context.deferred(column),
            lists: Some(rows),
            other_items: quote!(),
        },
        helpers,
    )
}

pub(super) fn decode(context: &Context<'_>, record: &Record) -> DecodeParts {
    let Context { private, own, input, .. } = context;
    let value = context.construct(
        quote!(Self),
        record,
        |_, Field { ty, .. }| quote!(<#ty as #private::Unpack>::take(__bytes)),
    );
    let (helpers, arguments) = shared(
        context,
        record,
        quote!(Unpack),
        quote!(fn take(__bytes: &mut &[#private::u8]) -> Self { #value }),
    );
    let reader = quote!(#private::PackedReader::<#input, #arguments>);
    let lists = quote!(#private::PackedLists<{ <#own as #private::Unpack>::SIZE }>);
    let reading = Reading {
        new: quote!(#reader::NEW),
        one: quote!(#reader::one(__head, __source)),
        row: quote!(__reader.read(__row)),
        reader,
    };
    DecodeParts { reading, lists: Some(lists), other_items: quote!(), helpers }
}
