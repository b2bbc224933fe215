//! Generates the methods behind `decode_into`. They are `#[inline]`, so that a program that never
//! calls them never compiles them.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Index;

use super::Context;
use super::field::{Reading, default_value};
use super::unknown::unknown_of_row;
use crate::model::{Field, Record};

/// The code that reads one record over an old one.
pub(super) struct Reuse {
    /// Binds the old fields, which the other two use.
    pattern: TokenStream,
    /// Reads a lone record, given `__head` and `__source`.
    one: TokenStream,
    /// Reads a row, given `__fields`, `__row` and `__source`.
    row: TokenStream,
}

/// Reads one field over `place`: a lone value to a `Result<()>`, and then a row.
fn field(
    context: &Context<'_>,
    field: &Field,
    Reading { one, row, .. }: &Reading,
    place: &TokenStream,
) -> (TokenStream, TokenStream) {
    let (Context { private, input, .. }, ty) = (context, &field.ty);
    if context.read_field(field).convert.is_some() {
        return (quote!((#one).map(|__value| *#place = __value)), quote!(*#place = #row));
    }
    let decode = quote!(<#ty as #private::Decode<#input>>);
    let one = quote!(#decode::decode_one_into(#place, __head, __source));
    let row = quote!(#decode::read_row_into(#place, __reader, __row, __source));
    if field.attributes.default.is_none() {
        return (one, row);
    }
    let default = default_value(field);
    (
        quote!(if #private::is_stored(__head) { #one } else { *#place = #default; #private::Ok(()) }),
        quote!(match __reader.stored() { #private::Some(__reader) => #row, #private::None => *#place = #default }),
    )
}

/// The pattern that binds all fields of `path`, their names, and the code that resets skipped ones.
fn bind(path: &TokenStream, record: &Record) -> (TokenStream, Vec<TokenStream>, TokenStream) {
    let members = record.stored.iter().chain(&record.skipped).map(|field| &field.member);
    let names = (0..members.clone().count()).map(|index| format_ident!("__field{index}"));
    let places: Vec<_> = names.map(|name| quote!(#name)).collect();
    let (skipped, defaults) =
        (&places[record.stored.len()..], record.skipped.iter().map(default_value));
    let reset = quote!(#(*#skipped = #defaults;)*);
    (quote!(#path { #(#members: #places),* }), places, reset)
}

impl Reuse {
    pub(super) fn new(
        context: &Context<'_>,
        path: &TokenStream,
        record: &Record,
        readings: &[Reading],
    ) -> Self {
        let private = &context.private;
        let (pattern, places, reset) = bind(path, record);
        let fields = record.stored.iter().zip(readings).zip(&places).enumerate();
        let (ones, rows): (Vec<_>, Vec<_>) = fields
            .map(|(index, ((stored, reading), place))| {
                let (one, row) = field(context, stored, reading, place);
                let (id, name, index) = (stored.id, stored.name(), Index::from(index));
                let one = match (&stored.attributes.default, context.read_field(stored).convert) {
                    (None, None) => {
                        let label = context.label(id, &name);
                        quote!(__entries.field_into(#label, #place, __source)?;)
                    }
                    _ => quote! {
                        let __head = __entries.head(#id, __source)?;
                        (#one).map_err(|__error| __entries.locate(__error, #name))?;
                    },
                };
                (one, quote!(let __reader = &mut __fields.#index; #row;))
            })
            .unzip();
        let keeper = record.skipped.iter().position(|field| field.attributes.unknown.is_some());
        let keeper = Vec::from_iter(keeper.map(|index| &places[record.stored.len() + index]));
        let ((start, of_one), of_row) = (context.unknown_of_one(record), unknown_of_row(record));
        let names = context.names(record);
        let one = quote! {
            #start
            let mut __entries = #private::Entries::begin(__head, #names, __source)?;
            #(#ones)*
            #reset
            #(*#keeper = #of_one;)*
            __entries.end(__source)
        };
        Self { pattern, one, row: quote!(#(#rows)* #reset #(*#keeper = #of_row;)*) }
    }
}

fn methods(context: &Context<'_>, one: TokenStream, row: TokenStream) -> TokenStream {
    let Context { private, input, container, .. } = context;
    // The fields of a `#[repr(packed)]` struct cannot be borrowed, so it is built anew.
    if container.is_unaligned {
        return quote!();
    }
    quote! {
        #[inline]
        fn decode_one_into(&mut self, __head: #private::u8, __source: &mut #private::Source<#input>) -> #private::Result<()> { #one }

        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_row_into(
            &mut self,
            __reader: &mut <Self as #private::Decode<#input>>::ColumnReader,
            __row: #private::usize,
            __source: &mut #private::Source<#input>,
        ) { #row }
    }
}

pub(super) fn record(context: &Context<'_>, Reuse { pattern, one, row }: &Reuse) -> TokenStream {
    let row = quote!(let (#pattern, __fields) = (self, &mut __reader.0); #row);
    methods(context, quote!(let #pattern = self; #one), row)
}

/// `reuses` has the position of each variant with fields. A value that stays one of those keeps
/// its memory.
pub(super) fn variants(context: &Context<'_>, reuses: &[(usize, Reuse)]) -> TokenStream {
    if reuses.is_empty() {
        return quote!();
    }
    let Context { private, input, .. } = context;
    let decode = quote!(<Self as #private::Decode<#input>>);
    let ones = reuses.iter().map(|(position, Reuse { pattern, one, .. })| {
        quote! {
            #pattern => if let #private::Some(__head) = #private::reuse_variant(__CASES, #position, __head, __source)? {
                return (|| -> #private::Result<()> { #one })().map_err(|__error| __CASES.in_variant(#position, __error));
            }
        }
    });
    let rows = reuses.iter().enumerate().map(|(index, (position, Reuse { pattern, row, .. }))| {
        let index = Index::from(index);
        quote!((#position, #pattern) => { let (__fields, __row) = __reader.payloads.#index.next_row(); #row })
    });
    let one = quote! {
        match self { #(#ones,)* _ => {} }
        #decode::decode_one(__head, __source).map(|__value| *self = __value)
    };
    let row = quote! {
        match (__reader.position(__row), self) {
            #(#rows)*
            (_, __value) => *__value = #decode::read_row(__reader, __row, __source),
        }
    };
    methods(context, one, row)
}

pub(super) fn transparent(
    context: &Context<'_>,
    record: &Record,
    reading: &Reading,
) -> TokenStream {
    let (pattern, places, reset) = bind(&quote!(Self), record);
    let (one, row) = field(context, &record.stored[0], reading, &places[0]);
    methods(
        context,
        quote!(let #pattern = self; #reset #one),
        quote!(let (#pattern, __reader) = (self, &mut __reader.0); #row; #reset),
    )
}
