//! What a type needs beyond the usual code to keep unknown fields and variants. Each function
//! gives its input back unchanged for a type that keeps none.

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
use crate::model::{Field, Record, Variant};

/// The variant that keeps unknown ones, with its position and its field.
pub(super) fn keeper(variants: &[Variant]) -> Option<(usize, &Variant, &Field)> {
    variants.iter().enumerate().find_map(|(position, it)| Some((position, it, it.kept()?)))
}

impl Context<'_> {
    /// Writes what `known` does, and the unknown fields of `rows`, which are all `path`.
    pub(super) fn write_keeping(
        &self,
        path: &TokenStream,
        record: &Record,
        rows: TokenStream,
        known: TokenStream,
    ) -> TokenStream {
        let (private, Some(Field { member, .. })) = (&self.private, record.unknown()) else {
            return known;
        };
        quote! {
            __writer.keeping(
                #rows,
                |__row| {
                    let #private::Some(#path { #member: __unknown, .. }) = #private::Some(__row) else { #private::other_variant() };
                    __unknown
                },
                |__writer| { #known },
            )
        }
    }

    /// Builds `value`, which is a `path`, and then gives it its `unknown` fields.
    pub(super) fn with_unknown(
        &self,
        path: &TokenStream,
        record: &Record,
        value: TokenStream,
        unknown: TokenStream,
    ) -> TokenStream {
        let (private, Some(Field { member, .. })) = (&self.private, record.unknown()) else {
            return value;
        };
        quote!({
            let mut __value = #value;
            if let #private::Some(#path { #member: __unknown, .. }) = #private::Some(&mut __value) {
                *__unknown = #unknown;
            }
            __value
        })
    }

    /// The code that notes where a lone record starts, and the code that gives its unknown fields
    /// once the others have been read.
    pub(super) fn unknown_of_one(&self, record: &Record) -> (Option<TokenStream>, TokenStream) {
        let labels = record.stored.iter().map(|field| self.label(field.id, &field.name()));
        let start = record.unknown().map(|_| quote!(let __start = (__head, __source.position());));
        (start, quote!(__entries.unknown(__start.0, __start.1, &[#(#labels),*], __source)?))
    }
}

/// The unknown fields of `__row`, whose reader follows those of the stored fields.
pub(super) fn unknown_of_row(record: &Record) -> TokenStream {
    let index = syn::Index::from(record.stored.len());
    quote!(__fields.#index.read(__row))
}
