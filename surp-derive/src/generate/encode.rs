//! Generates `Encode`.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::field::Stored;
use super::stage::Columns;
use super::unknown::keeper;
use super::{Context, Form, match_position, packed, unaligned};
use crate::model::{Field, Record, Variant};
use crate::name_checks::variant_checks;

/// More fields than this never fit the room that `Encode::take_heads` is given.
const MOST_HEADS: usize = 32;

/// The parts of the impl that differ between forms.
pub(super) struct Parts {
    pub(super) one: TokenStream,
    pub(super) columns: Columns,
    pub(super) other_items: TokenStream,
}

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
    let (Parts { one, columns, other_items }, layout) = (parts, context.layout());
    let Columns { items: columns, helpers: stage } = columns;
    let inline = context.inline_if_small();
    let items = quote! {
        #other_items

        fn column_layout() -> #private::Layout { #layout }

        #inline
        fn encode_one(&self, __writer: &mut #private::Writer) -> #private::Result<()> { #one }

        #columns
    };
    let implementation = context.implement(quote!(#private::Encode), own, items);
    quote!(#helpers #stage #implementation)
}

fn take_heads<'a>(context: &Context<'_>, fields: impl Iterator<Item = &'a Field>) -> TokenStream {
    let private = &context.private;
    let types: Vec<TokenStream> =
        fields.map(|field| context.written(&field.ty, &field.attributes).ty).collect();
    let body = if types.len() < MOST_HEADS {
        quote!(__room.checked_sub(1) #(.and_then(<#types as #private::Encode>::take_heads))*)
    } else {
        quote!(#private::None)
    };
    quote! {
        #[inline]
        fn take_heads(__room: #private::usize) -> #private::Option<#private::usize> { #body }
    }
}

/// Writes `record`, with `write` giving the code for each field.
fn write_record(
    context: &Context<'_>,
    record: &Record,
    write: impl Fn(usize, &Field, &Stored) -> TokenStream,
) -> TokenStream {
    write_part(context, record, 0..record.stored.len(), write)
}

/// Like [`write_record`], for some of the fields. The first part begins it and the last ends it.
pub(super) fn write_part(
    context: &Context<'_>,
    record: &Record,
    part: Range<usize>,
    write: impl Fn(usize, &Field, &Stored) -> TokenStream,
) -> TokenStream {
    let private = &context.private;
    let entries: usize = record.with_gaps().map(|(gap, _)| 1 + usize::from(gap > 0)).sum();
    let begin = (part.start == 0).then(|| {
        let begin = match &record.name_checks()[..] {
            [] => quote!(begin_record(#entries)),
            checks => {
                let checks = Literal::byte_string(checks);
                quote!(begin_checked_record(#checks))
            }
        };
        quote! {
            if let #private::Err(__error) = __writer.#begin {
                break '__record #private::Err(__error);
            }
        }
    });
    let is_last = part.end == record.stored.len();
    let end = if is_last { quote!(__writer.end_record()) } else { quote!(#private::Ok(())) };
    let fields = record.with_gaps().enumerate().filter(|(index, _)| part.contains(index));
    let fields = fields.map(|(index, (gap, field))| {
        let gap = (gap > 0).then(|| quote!(__writer.gap(#gap);));
        let (name, write) =
            (field.name(), write(index, field, &context.written(&field.ty, &field.attributes)));
        quote! {
            #gap
            if let #private::Err(__error) = #write {
                break '__record #private::Err(#private::in_field(__error, #name));
            }
        }
    });
    quote!('__record: { #begin #(#fields)* #end })
}

/// Like [`write_record`], in a closure, so that a debug build's frame holds only one variant.
fn write_payload(
    context: &Context<'_>,
    record: &Record,
    write: impl Fn(usize, &Field, &Stored) -> TokenStream,
) -> TokenStream {
    let (private, record) = (&context.private, write_record(context, record, write));
    quote!((|| -> #private::Result<()> { #record })())
}

fn record_parts(context: &Context<'_>, record: &Record) -> Parts {
    let one = write_record(context, record, |_, Field { member, .. }, stored| {
        context.write_one(stored, quote!(&self.#member))
    });
    Parts {
        one: context.write_keeping(&quote!(Self), record, quote!(&[self]), one),
        columns: context.staged_record(record),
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
        return Parts { one, columns: context.staged_ids(variants), other_items };
    }

    let payloads = variants.iter().map(|variant @ Variant { ident, record, .. }| {
        if variant.is_unit() {
            return quote!(#private::Ok(()));
        }
        let known = write_payload(context, record, |_, Field { member, .. }, stored| {
            let value = quote! {
                match __row { Self::#ident { #member: __value, .. } => __value, _ => #private::other_variant() }
            };
            context.write_column(stored, value)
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
    Parts { one, columns: context.deferred(column), other_items }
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
        columns: context.deferred(context.write_column(stored, reach(quote!(__row)))),
        other_items: quote! {
            const IS_OPTIONAL: #private::bool = <#ty as #private::Encode>::IS_OPTIONAL;

            #[inline]
            fn take_heads(__room: #private::usize) -> #private::Option<#private::usize> { <#ty as #private::Encode>::take_heads(__room) }
        },
    }
}

fn transparent_parts(context: &Context<'_>, record: &Record, field: &Field) -> Parts {
    let (private, Field { member, ty, .. }) = (&context.private, field);
    let stored = context.written(ty, &field.attributes);
    let mut parts = forwarding_parts(context, &stored, |row| quote!(&#row.#member));
    let run = if context.container.is_unaligned {
        let ([one, column], value) =
            (unaligned::write(context, field, &stored), unaligned::reach(field));
        (parts.one, parts.columns) = (one, context.deferred(column));
        quote! {
            let __items: #private::Vec<_> = ::core::iter::Iterator::collect(::core::iter::Iterator::map(__items, |__row| #value));
            #private::Encode::encode_run(__items.iter(), __count, __out)
        }
    } else {
        if stored.convert.is_none() {
            parts.columns = context.staged_field(field);
        }
        quote! {
            let __items = ::core::iter::Iterator::map(__items, |__item| &__item.#member);
            <#ty as #private::Encode>::encode_run(__items, __count, __out)
        }
    };
    if stored.convert.is_none() {
        let is_larger = !record.skipped.is_empty() || context.container.has_alignment;
        let limit = is_larger.then(|| quote!(.for_items_of_size(::core::mem::size_of::<Self>())));
        parts.other_items.extend(quote! {
            const LIST_FORM: #private::ListForm = <#ty as #private::Encode>::LIST_FORM #limit;

            fn encode_run<'__r>(
                __items: impl ::core::iter::Iterator<Item = &'__r Self> + ::core::clone::Clone,
                __count: #private::usize,
                __out: &mut #private::Vec<#private::u8>,
            ) where Self: '__r { #run }
        });
    }
    parts
}
