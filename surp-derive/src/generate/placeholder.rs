//! An impl for a type with mistakes, so that its uses add no errors to the real ones. It stands
//! beside a compile error, so it never runs.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Context, scoped};
use crate::attributes::Derive;
use crate::bounds;
use crate::model::Container;

pub(crate) fn placeholder(container: &Container, derive: Derive) -> TokenStream {
    let context = Context {
        generics: bounds::with_lifetime(container, derive),
        ..Context::new(container, derive)
    };
    let Context { private, own, input, .. } = &context;
    let never = quote!({ ::core::unreachable!() });
    let (name, items) = match derive {
        Derive::Encode => (
            quote!(#private::Encode),
            quote! {
                type ColumnStage<'__a> = #private::References<'__a, Self> where Self: '__a;
                type ListWriter = #private::InBlocks;
                fn column_layout() -> #private::Layout #never
                fn encode_one(&self, _: &mut #private::Writer) -> #private::Result<()> #never
            },
        ),
        Derive::Decode => (
            quote!(#private::Decode<#input>),
            quote! {
                type ColumnReader = <() as #private::Decode<#input>>::ColumnReader;
                type ListReader = #private::OneByOne;
                fn column_reader() -> Self::ColumnReader #never
                fn decode_one(_: #private::u8, _: &mut #private::Source<#input>) -> #private::Result<Self> #never
                fn read_row(_: &mut Self::ColumnReader, _: #private::usize, _: &mut #private::Source<#input>) -> Self #never
            },
        ),
        Derive::View => (
            quote!(#private::View<#input>),
            quote! {
                type Ref = Self;
                type Item = Self;
                type Path = #private::Path<Self>;
                fn view_cell(_: #private::Cell<#input>) -> #private::Result<Self> #never
            },
        ),
    };
    let column = (derive == Derive::Encode).then(|| context.deferred(never).helpers);
    let implementation = context.implement(name, own, items);
    scoped(&context, quote!(#column #implementation))
}
