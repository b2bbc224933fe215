//! The static description of a type, for schemas and for edits.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::field::default_value;
use super::{Context, Form};
use crate::attributes::{Derive, Given};
use crate::model::{Field, Record, Variant};
use crate::name_checks::variant_checks;

impl Context<'_> {
    /// The body of `Encode::column_layout`, or of `Decode::member_layout`.
    pub(super) fn layout(&self) -> TokenStream {
        let Self { private, container, own, .. } = self;
        let (name, reserved) = (container.name(), &container.attributes.reserved);
        let (kind, content) = match self.form() {
            Form::Converted => {
                let stored = match self.derive {
                    Derive::Decode => self.read(own, &container.attributes),
                    _ => self.written(own, &container.attributes),
                };
                (quote!(Converted), self.layout_of(&stored.ty))
            }
            Form::Record(record) => (quote!(Struct), self.fields(record, reserved)),
            Form::Packed(record) => (quote!(Packed), self.fields(record, reserved)),
            Form::Transparent(_, field) => (quote!(Transparent), self.field_layout(field)),
            Form::Enum(variants) => {
                let has_ids = variants.iter().any(|variant| variant.attributes.id.is_some());
                (
                    quote!(Enum),
                    self.members(
                        variants.iter().map(|variant| self.variant(variant)),
                        has_ids,
                        reserved,
                        &variant_checks(variants),
                    ),
                )
            }
        };
        quote! {
            #private::Layout::Named(
                const {
                    &#private::Definition {
                        name: #name,
                        site: ::core::concat!(::core::file!(), ":", ::core::line!(), ":", ::core::column!()),
                        body: #private::Body::#kind(#content),
                    }
                },
                ::core::any::type_name::<Self>(),
            )
        }
    }

    fn members(
        &self,
        items: impl Iterator<Item = TokenStream>,
        has_ids: bool,
        reserved: &[Given<u32>],
        checks: &[u8],
    ) -> TokenStream {
        let private = &self.private;
        let mut reserved: Vec<u32> = reserved.iter().map(|id| id.value).collect();
        reserved.sort_unstable();
        reserved.dedup();
        let checks = Literal::byte_string(checks);
        quote!(#private::Members { items: &[#(#items),*], has_ids: #has_ids, reserved: &[#(#reserved),*], checks: #checks })
    }

    fn fields(&self, record: &Record, reserved: &[Given<u32>]) -> TokenStream {
        self.members(
            record.stored.iter().map(|field| self.field_description(field)),
            record.has_ids(),
            reserved,
            &record.name_checks(),
        )
    }

    fn variant(&self, variant: &Variant) -> TokenStream {
        let (private, label) = (&self.private, self.label(variant.id, &variant.name()));
        let (fields, is_other) = (
            self.fields(&variant.record, &variant.attributes.reserved),
            variant.attributes.other.is_some(),
        );
        quote!(#private::Variant { label: #label, fields: #fields, is_other: #is_other })
    }

    fn field_layout(&self, field: &Field) -> TokenStream {
        let stored = match self.derive {
            Derive::Decode => self.read_field(field),
            _ => self.written(&field.ty, &field.attributes),
        };
        self.layout_of(&stored.ty)
    }

    fn layout_of(&self, stored: &TokenStream) -> TokenStream {
        let Self { private, input, .. } = self;
        match self.derive {
            Derive::Decode => quote!(<#stored as #private::Decode<#input>>::member_layout),
            _ => quote!(<#stored as #private::Encode>::column_layout),
        }
    }

    pub(super) fn field_description(&self, field: &Field) -> TokenStream {
        let private = &self.private;
        let (label, layout) = (self.label(field.id, &field.name()), self.field_layout(field));
        let default =
            if field.attributes.default.is_some() && !matches!(self.derive, Derive::Decode) {
                let value = default_value(field);
                let write =
                    self.write_one(&self.written(&field.ty, &field.attributes), quote!(&#value));
                quote!(#private::Some(|__writer| #write))
            } else {
                quote!(#private::None)
            };
        quote!(#private::Field { label: #label, layout: #layout, default: #default })
    }
}
