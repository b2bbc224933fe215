//! Generates `Encode`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::field::Stored;
use super::parts::{Columns, EncodeParts as Parts};
use super::record::{write_payload, write_record};
use super::unknown::keeper;
use super::{Context, Form, hold, match_position, packed, unaligned};
use crate::model::{Field, Record, Variant};
use crate::name_checks::variant_checks;

/// An enum with more payloads than this shares the code for its fields, which makes it much quicker
/// to build and a little slower to write.
const MANY_VARIANTS: usize = 16;

/// More fields than this never fit the heads that `Encode::take_heads` is given.
const MOST_HEADS: usize = 32;

pub(super) fn generate(context: &Context<'_>) -> TokenStream {
    let Context { private, own, container, .. } = context;
    let (parts, helpers) = match context.form() {
        Form::Record(record) if container.is_unaligned => {
            (unaligned_parts(context, record), unaligned::helpers(record))
        }
        Form::Transparent(record, field) if container.is_unaligned => {
            (transparent_parts(context, record, field), unaligned::helpers(record))
        }
        Form::Record(record) => (record_parts(context, record), quote!()),
        Form::Enum(variants) => (enum_parts(context, variants), context.cases(variants)),
        Form::Packed(record) => packed::encode(context, record),
        Form::Transparent(record, field) => (transparent_parts(context, record, field), quote!()),
        Form::Converted => (
            forwarding_parts(context, &context.written(own, &container.attributes), |row| row),
            quote!(),
        ),
    };
    let (Parts { one, columns, lists, other_items }, layout) = (parts, context.layout());
    let Columns { stage, helpers: stage_helpers } = columns;
    let lists = lists.unwrap_or_else(|| quote!(#private::InBlocks));
    let (inline, hold) = (context.inline_if_small(), hold::generate(context));
    let items = quote! {
        #other_items

        type ColumnStage<'__a> = #stage where Self: '__a;
        type ListWriter = #lists;

        #[inline]
        fn column_layout() -> #private::Layout { #layout }

        #inline
        fn encode_one(&self, __writer: &mut #private::Writer) -> #private::Result<()> { #one }

        #hold
    };
    let implementation = context.implement(quote!(#private::Encode), own, items);
    quote!(#helpers #stage_helpers #implementation)
}

fn take_heads<'a>(context: &Context<'_>, fields: impl Iterator<Item = &'a Field>) -> TokenStream {
    let private = &context.private;
    let types: Vec<TokenStream> =
        fields.map(|field| context.written(&field.ty, &field.attributes).ty).collect();
    let body = if types.len() < MOST_HEADS {
        quote!(__allowed.checked_sub(1) #(.and_then(<#types as #private::Encode>::take_heads))*)
    } else {
        quote!(#private::None)
    };
    quote! {
        #[inline]
        fn take_heads(__allowed: #private::usize) -> #private::Option<#private::usize> { #body }
    }
}

fn record_parts(context: &Context<'_>, record: &Record) -> Parts {
    let one = write_record(context, record, |_, Field { member, .. }, stored| {
        context.write_one(stored, quote!(&self.#member))
    });
    Parts {
        one: context.write_keeping(&quote!(Self), record, quote!(&[self]), one),
        columns: context.staged_record(record),
        lists: None,
        other_items: take_heads(context, record.stored.iter()),
    }
}

fn unaligned_parts(context: &Context<'_>, record: &Record) -> Parts {
    let [one, column] = [0, 1].map(|way| {
        write_record(context, record, |_, field, stored| {
            unaligned::write(context, field, stored)[way].clone()
        })
    });
    Parts {
        one,
        columns: context.deferred(column),
        lists: None,
        other_items: take_heads(context, record.stored.iter()),
    }
}

fn enum_parts(context: &Context<'_>, variants: &[Variant]) -> Parts {
    let private = &context.private;
    let binding = |index: usize| format_ident!("__field{index}");
    let checks = variant_checks(variants);
    let one = variants.iter().enumerate().map(
        |(position, variant @ Variant { ident, id, record, .. })| {
            let check = checks.get(position).map_or(quote!(None), |check| quote!(Some(#check)));
            let tag = quote!(#private::Tag { id: #id, check: #private::#check });
            if let Some(Field { member, .. }) = variant.kept() {
                return quote!(Self::#ident { #member: ref __unknown, .. } => __writer.other_variant(#tag, __unknown));
            }
            if variant.is_unit() {
                return quote!(Self::#ident { .. } => __writer.unit_variant(#tag));
            }
            let (members, bindings) =
                (record.stored.iter().map(|field| &field.member), (0..).map(binding));
            let payload = write_payload(context, record, |index, _, stored| {
                let binding = binding(index);
                context.write_one(stored, quote!(#binding))
            });
            let payload = context.write_keeping(&quote!(Self::#ident), record, quote!(&[self]), payload);
            quote! {
                Self::#ident { #(#members: ref #bindings,)* .. } => {
                    __writer.begin_variant(#tag);
                    #payload.map_err(|__error| __CASES.in_variant(#position, __error))
                }
            }
        },
    );
    let one = quote!(match *self { #(#one,)* });
    let other_items =
        take_heads(context, variants.iter().flat_map(|variant| &variant.record.stored));

    let idents = variants.iter().map(|variant| &variant.ident);
    if variants.iter().all(Variant::is_unit) && keeper(variants).is_none() {
        return Parts { one, columns: context.staged_ids(variants), lists: None, other_items };
    }

    let is_large = variants.iter().filter(|variant| !variant.is_unit()).count() > MANY_VARIANTS;
    let payloads = variants.iter().map(|variant @ Variant { ident, record, .. }| {
        if variant.is_unit() {
            return quote!(#private::Ok(()));
        }
        let known = write_payload(context, record, |_, Field { member, .. }, stored| {
            let value = quote! {
                match __row { Self::#ident { #member: __value, .. } => __value, _ => #private::other_variant() }
            };
            context.write_column(stored, value, is_large)
        });
        context.write_keeping(&quote!(Self::#ident), record, quote!(__rows), known)
    });
    let (positions, payload) =
        (0..variants.len() as u32, match_position(quote!(__position), payloads));
    let position = quote!(|__row: &Self| match *__row { #(Self::#idents { .. } => #positions,)* });
    let (method, parts) = match keeper(variants) {
        Some((_, Variant { ident, .. }, Field { member, .. })) => {
            let unknown = quote! {
                |__row| match #private::Some(__row) {
                    #private::Some(Self::#ident { #member: __unknown, .. }) => #private::Some(__unknown),
                    _ => #private::None,
                }
            };
            (quote!(variants_keeping), quote!(#position, #unknown))
        }
        None => (quote!(variants), position),
    };
    let column =
        quote!(__writer.#method(__rows, __CASES, #parts, |__position, __rows, __writer| #payload));
    Parts { one, columns: context.deferred(column), lists: None, other_items }
}

/// For a type that is stored as `stored`. `reach` leads from a reference to it to that value.
fn forwarding_parts(
    context: &Context<'_>,
    stored: &Stored,
    reach: impl Fn(TokenStream) -> TokenStream,
) -> Parts {
    let (private, ty) = (&context.private, &stored.ty);
    Parts {
        one: context.write_one(stored, reach(quote!(self))),
        columns: context.deferred(context.write_column(stored, reach(quote!(__row)), false)),
        lists: None,
        other_items: quote! {
            const IS_OPTIONAL: #private::bool = <#ty as #private::Encode>::IS_OPTIONAL;

            #[inline]
            fn take_heads(__allowed: #private::usize) -> #private::Option<#private::usize> { <#ty as #private::Encode>::take_heads(__allowed) }
        },
    }
}

fn transparent_parts(context: &Context<'_>, record: &Record, field: &Field) -> Parts {
    let (private, Field { member, ty, .. }) = (&context.private, field);
    let stored = context.written(ty, &field.attributes);
    let mut parts = forwarding_parts(context, &stored, |row| quote!(&#row.#member));
    let (write, get) = if context.container.is_unaligned {
        let [one, column] = unaligned::write(context, field, &stored);
        (parts.one, parts.columns) = (one, context.deferred(column));
        (quote!(write_copies), unaligned::reach(field))
    } else {
        if stored.convert.is_none() {
            parts.columns = context.staged_field(record);
        }
        (quote!(write_wrappers), quote!(&__row.#member))
    };
    if stored.convert.is_none() {
        let (own, visibility) = (&context.own, &context.container.visibility);
        let is_larger = !record.skipped.is_empty() || context.container.has_alignment;
        let limit =
            is_larger.then(|| quote!(&& #private::fits_run(::core::mem::size_of::<#own>())));
        let items = quote! {
            const IS_RUN: #private::bool = #private::has_runs::<#ty>() #limit;

            #[inline]
            fn write_lists<'__r, __L: ::core::marker::Copy, __I>(
                __lists: &[__L],
                __items: impl ::core::ops::Fn(__L) -> __I + ::core::marker::Copy,
                __writer: &mut #private::Writer,
            ) -> #private::Result<()>
            where
                __I: ::core::iter::ExactSizeIterator<Item = &'__r #own> + ::core::clone::Clone,
                #own: '__r,
            {
                #private::#write(__lists, __items, |__row: &'__r #own| #get, __writer)
            }
        };
        let lists = context.implement(quote!(#private::WriteLists<#own>), &quote!(__Lists), items);
        parts.columns.helpers.extend(quote!(#visibility struct __Lists; #lists));
        parts.lists = Some(quote!(__Lists));
    }
    parts
}
