//! The code for one value, as its `as`, `with`, `into`, `try_from`, `serde` or `default` calls for.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

use super::Context;
use crate::adapter;
use crate::attributes::{Attributes, Given};
use crate::model::{Codec, Field};
use crate::owned::{self, Owned};

/// The stored type of a value, and the function between the two unless they are the same.
pub(super) struct Stored {
    pub(super) ty: TokenStream,
    pub(super) convert: Option<TokenStream>,
}

pub(super) fn default_value(field: &Field) -> TokenStream {
    match &field.attributes.default {
        Some(Given { value: Some(path), .. }) => quote_spanned!(path.span()=> #path()),
        _ => quote_spanned!(field.ty.span()=> ::core::default::Default::default()),
    }
}

impl Context<'_> {
    /// `convert` takes a `&ty` and the writer.
    pub(super) fn written(&self, ty: &impl ToTokens, attributes: &Attributes) -> Stored {
        let private = &self.private;
        let (stored, body) = match attributes.codec() {
            Codec::Adapter(adapter) => {
                let adapter = adapter::expand(adapter, private);
                return Stored {
                    ty: quote!(<#adapter as #private::WriteAs<#ty>>::Written<'_>),
                    convert: Some(quote!(#private::adapted::<#adapter, #ty>)),
                };
            }
            Codec::With(module) => {
                (quote!(#module::Stored), quote!(#private::Ok(#module::to_stored(__value))))
            }
            Codec::Serde => {
                (quote!(#private::Message), quote!(#private::Message::new(__value, __writer)))
            }
            Codec::Convert { into: Some(stored), .. } => (
                stored.to_token_stream(),
                quote!(#private::Ok(<#ty as ::core::convert::Into<#stored>>::into(::core::clone::Clone::clone(__value)))),
            ),
            _ => return Stored { ty: ty.to_token_stream(), convert: None },
        };
        let convert = quote!((|__value: &#ty, __writer: &#private::Writer| -> #private::Result<#stored> { #body }));
        Stored { ty: stored, convert: Some(convert) }
    }

    /// `convert` takes the stored value and the source.
    pub(super) fn read(&self, ty: &impl ToTokens, attributes: &Attributes) -> Stored {
        let Self { private, input, .. } = self;
        let (stored, body) = match attributes.codec() {
            Codec::Adapter(adapter) => {
                let adapter = adapter::expand(adapter, private);
                let read_as = quote!(<#adapter as #private::ReadAs<#ty>>);
                (quote!(#read_as::Read), quote!(#read_as::read(__stored, __source)))
            }
            Codec::With(module) => (
                quote!(#module::Stored),
                quote!(#module::from_stored(__stored).map_err(#private::refused)),
            ),
            Codec::Serde => {
                (quote!(#private::MessageRef<#input>), quote!(__stored.parse(__source)))
            }
            Codec::Convert { try_from: Some(stored), .. } => (
                stored.to_token_stream(),
                quote!(<#ty as ::core::convert::TryFrom<#stored>>::try_from(__stored).map_err(#private::refused)),
            ),
            _ => return Stored { ty: ty.to_token_stream(), convert: None },
        };
        Stored { convert: Some(quote!(|__stored: #stored, __source| #body)), ty: stored }
    }

    pub(super) fn read_field(&self, field: &Field) -> Stored {
        let private = &self.private;
        match (
            self.read(&field.ty, &field.attributes),
            owned::of(&field.ty, &self.container.generics, private),
        ) {
            (Stored { convert: None, .. }, Some(Owned { ty, convert })) => {
                Stored { convert: Some(quote!(|__stored: #ty, _| #private::Ok(#convert))), ty }
            }
            (stored, _) => stored,
        }
    }

    /// Writes the reference `value` as a column of one row.
    pub(super) fn write_one(&self, stored: &Stored, value: TokenStream) -> TokenStream {
        let (private, ty) = (&self.private, &stored.ty);
        match &stored.convert {
            Some(convert) => quote!(__writer.converted_one(#value, #convert)),
            None => quote!(<#ty as #private::Encode>::encode_one(#value, __writer)),
        }
    }

    /// Writes the column of the reference `value`, which is an expression of `__row`. If the code
    /// `is_shared`, other fields of the same type use it too.
    pub(super) fn write_column(
        &self,
        stored: &Stored,
        value: TokenStream,
        is_shared: bool,
    ) -> TokenStream {
        let (private, ty) = (&self.private, &stored.ty);
        match &stored.convert {
            Some(convert) => {
                quote!(__writer.converted(__rows, |__row, __writer| #convert(#value, __writer)))
            }
            None => {
                let write =
                    if is_shared { quote!(write_shared_field) } else { quote!(write_field) };
                quote!(#private::#write::<_, #ty>(__rows, |__row| #value, __writer))
            }
        }
    }

    /// The code that reads a value of type `ty` from `stored`.
    pub(super) fn reading(&self, ty: &impl ToTokens, stored: &Stored) -> Reading {
        let Self { private, input, .. } = self;
        let stored_ty = &stored.ty;
        let Some(convert) = &stored.convert else {
            let decode = quote!(<#ty as #private::Decode<#input>>);
            return Reading {
                reader: quote!(#decode::ColumnReader),
                new: quote!(#decode::column_reader()),
                one: quote!(#decode::decode_one(__head, __source)),
                row: quote!(#decode::read_row(__reader, __row, __source)),
            };
        };
        let reader = quote!(#private::Converted::<#input, #stored_ty, #ty>);
        Reading {
            new: quote!(#reader::new(#convert)),
            one: quote!(#reader::decode_one(__head, __source, #convert)),
            row: quote!(__reader.read(__row)),
            reader,
        }
    }

    pub(super) fn field_reading(&self, field: &Field) -> Reading {
        let Reading { reader, new, one, row } = self.reading(&field.ty, &self.read_field(field));
        if field.attributes.default.is_none() {
            return Reading { reader, new, one, row };
        }
        let (private, default) = (&self.private, default_value(field));
        Reading {
            reader: quote!(#private::Defaulted<#reader>),
            new: quote!(#private::Defaulted::new(#new)),
            one: quote!(if #private::is_stored(__head) { #one } else { #private::Ok(#default) }),
            row: quote!(match __reader.stored() { #private::Some(__reader) => #row, #private::None => #default }),
        }
    }
}

pub(super) struct Reading {
    /// The reader's type, and how one is made.
    pub(super) reader: TokenStream,
    pub(super) new: TokenStream,
    /// Reads a lone value, given `__head` and `__source`.
    pub(super) one: TokenStream,
    /// Builds a row, given `__reader`, `__row` and `__source`.
    pub(super) row: TokenStream,
}
