//! Generates `Decode`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Index};

use super::field::{Reading, Stored};
use super::parts::DecodeParts as Parts;
use super::reuse::{self, Reuse};
use super::unknown::{keeper, unknown_of_row};
use super::{Context, Form, lazy, match_position, packed};
use crate::model::{Field, Record, Variant};

pub(super) fn generate(context: &Context<'_>) -> TokenStream {
    let Context { private, own, input, container, .. } = context;
    let Parts { reading: Reading { reader, new, one, row }, lists, other_items, helpers } =
        match context.form() {
            Form::Record(record) => record_parts(context, record),
            Form::Enum(variants) => enum_parts(context, variants),
            Form::Packed(record) => packed::decode(context, record),
            Form::Transparent(record, field) => transparent_parts(context, record, field),
            Form::Converted => {
                let stored = context.read(own, &container.attributes);
                forwarding_parts(context, &stored, context.reading(own, &stored), &quote!(__value))
            }
        };
    let inline = context.inline_if_small();
    let layout = context.layout();
    let lists = lists.unwrap_or_else(|| quote!(#private::OneByOne));
    let lazy = lazy();
    let items = quote! {
        #other_items

        type ColumnReader = #reader;
        type ListReader = #lists;

        #[inline]
        fn member_layout() -> #private::Layout { #layout }

        #lazy
        fn column_reader() -> #reader { #new }

        #inline
        fn decode_one(__head: #private::u8, __source: &mut #private::Source<#input>) -> #private::Result<Self> { #one }

        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_row(__reader: &mut #reader, __row: #private::usize, __source: &mut #private::Source<#input>) -> Self { #row }
    };
    let implementation = context.implement(quote!(#private::Decode<#input>), own, items);
    quote!(#helpers #implementation)
}

/// The code that reads one record into `path`.
struct RecordCode {
    helpers: TokenStream,
    /// The type that holds the fields' readers.
    fields: TokenStream,
    one: TokenStream,
    /// Builds a row, given `__fields`, `__row` and `__source`.
    row: TokenStream,
    reuse: Reuse,
}

fn record_code(
    context: &Context<'_>,
    name: &Ident,
    path: TokenStream,
    record: &Record,
    has_floats: bool,
) -> RecordCode {
    let Context { private, input, .. } = context;
    let readings: Vec<Reading> =
        record.stored.iter().map(|field| context.field_reading(field)).collect();
    let labels = record.stored.iter().map(|field| context.label(field.id, &field.name()));
    let (news, indexes) = (
        readings.iter().map(|reading| &reading.new),
        Vec::from_iter((0..readings.len()).map(Index::from)),
    );

    let keeper = record.unknown().map(|_| quote!(#private::UnknownRows));
    let readers = readings.iter().map(|reading| reading.reader.clone()).chain(keeper.clone());
    let (mut helpers, fields) = context.helper(name, readers);
    let (keeper, last) = (Vec::from_iter(keeper), Index::from(readings.len()));
    let (names, lazy) = (context.names(record), lazy());
    let float_columns = has_floats.then(|| float_columns(context, &indexes));
    let items = quote! {
        const LABELS: &'static [#private::Label] = &[#(#labels),*];
        const NAMES: &'static #private::Names = #names;

        #float_columns

        #lazy
        fn new() -> Self { Self(#(#news,)* #(<#keeper as ::core::default::Default>::default(),)* ::core::marker::PhantomData) }

        #(#lazy fn open(&mut self, __column: #private::ColumnHead, __source: &mut #private::Source<#input>) -> #private::Result<()> {
            #keeper::open(self, __column, __source).map(|__rows| self.#last = __rows)
        })*

        #[inline(always)]
        fn assert_rows(&self, __rows: #private::usize) { #(#private::ReadColumn::<#input>::assert_rows(&self.#indexes, __rows);)* }

        #lazy
        fn visit(&mut self, __visit: &mut dyn ::core::ops::FnMut(&mut [&mut dyn #private::ReadColumn<#input>])) {
            __visit(&mut [#(&mut self.#indexes),*])
        }
    };
    helpers.extend(context.implement(quote!(#private::Fields<#input>), &fields, items));

    // A `match` moves the value once, where `map_err` and `?` would each move it again.
    let reuse = Reuse::new(context, &path, record, &readings);
    let value = context.construct(path.clone(), record, |index, field| {
        let (id, name, one) = (field.id, field.name(), &readings[index].one);
        quote!({
            let __head = __entries.head(#id, __source)?;
            match #one {
                #private::Ok(__value) => __value,
                #private::Err(__error) => return #private::Err(__entries.locate(__error, #name)),
            }
        })
    });
    let (start, unknown) = context.unknown_of_one(record);
    let value = context.with_unknown(&path, record, value, unknown);
    let one = quote!({
        #start
        let mut __entries = #private::Entries::begin(__head, #names, __source)?;
        let __value = #value;
        __entries.end(__source)?;
        #private::Ok(__value)
    });
    let read = |index: usize| {
        let (row, index) = (&readings[index].row, Index::from(index));
        quote!({ let __reader = &mut __fields.#index; #row })
    };
    // Fields that allocate go first, so that the others need not be kept across those calls.
    let early: Vec<usize> =
        (0..readings.len()).filter(|&it| record.stored[it].may_allocate()).collect();
    let early_name = |index: usize| format_ident!("__early{index}");
    let (names, values) =
        (early.iter().map(|&it| early_name(it)), early.iter().map(|&it| read(it)));
    let row = context.construct(path.clone(), record, |index, _| {
        if early.contains(&index) { early_name(index).into_token_stream() } else { read(index) }
    });
    let row = context.with_unknown(&path, record, row, unknown_of_row(record));
    let row = quote!({ #(let #names = #values;)* #row });
    RecordCode { helpers, fields, one, row, reuse }
}

fn record_parts(context: &Context<'_>, record: &Record) -> Parts {
    let Context { private, input, .. } = context;
    let floats = floats_of(context, record);
    let RecordCode { helpers, fields, one, row, reuse } =
        record_code(context, &format_ident!("__Fields"), quote!(Self), record, floats.is_some());
    let reading = Reading {
        reader: quote!(#private::Record<#fields>),
        new: quote!(#private::Record(<#fields as #private::Fields<#input>>::new())),
        one,
        row: quote!(let __fields = &mut __reader.0; #row),
    };
    let reuse = reuse::record(context, &reuse);
    Parts { reading, lists: None, other_items: quote!(#floats #reuse), helpers }
}

fn floats_of(context: &Context<'_>, record: &Record) -> Option<TokenStream> {
    let Context { private, input, .. } = context;
    context.floats(record, |Field { ty, .. }| quote!(<#ty as #private::Decode<#input>>))
}

/// `ReadColumn::float_columns`, for a struct that has readers at these `indexes`.
fn float_columns(context: &Context<'_>, indexes: &[Index]) -> TokenStream {
    let Context { private, input, .. } = context;
    quote! {
        #[inline]
        fn float_columns<'__r>(&'__r self, __columns: &mut #private::Scratch<'_, &'__r [#private::u8]>) -> #private::bool {
            #(#private::ReadColumn::<#input>::float_columns(&self.#indexes, __columns))&&*
        }
    }
}

fn enum_parts(context: &Context<'_>, variants: &[Variant]) -> Parts {
    let Context { private, input, .. } = context;
    // `Self::ColumnReader` would be ambiguous for a variant of that name.
    let name = &context.container.ident;
    let (mut helpers, mut reuses) = (context.cases(variants), Vec::new());
    let (mut ones, mut rows, mut payloads, mut positions) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (position, variant @ Variant { ident, record, .. }) in variants.iter().enumerate() {
        if variant.is_unit() {
            let path = quote!(#name::#ident);
            let value = context.construct(path.clone(), record, |_, _| quote!());
            let unknown =
                quote!(#private::unknown_variant(__CASES, __start.0, __start.1, __source)?);
            let one = context.with_unknown(&path, record, value.clone(), unknown);
            ones.push(quote!(#private::Ok(#one)));
            rows.push(context.with_unknown(&path, record, value, quote!(__reader.unknown(__row))));
            continue;
        }
        let RecordCode { helpers: more, fields, one, row, reuse } = record_code(
            context,
            &format_ident!("__Fields{position}"),
            quote!(#name::#ident),
            record,
            false,
        );
        let index = Index::from(payloads.len());
        helpers.extend(more);
        // The closure gives `?` a place to stop, and each variant a stack frame of its own.
        ones.push(quote! {
            (|| -> #private::Result<Self> { #one })().map_err(|__error| __CASES.in_variant(#position, __error))
        });
        rows.push(quote!({ let (__fields, __row) = __reader.payloads.#index.next_row(); #row }));
        payloads.push(quote!(#private::Payload<#fields>));
        positions.push(position);
        reuses.push((position, reuse));
    }

    let (definition, all) = context.helper(&format_ident!("__Payloads"), payloads.iter().cloned());
    let (news, indexes) = (
        payloads.iter().map(|_| quote!(#private::Payload::NEW)),
        (0..payloads.len()).map(Index::from),
    );
    let items = quote! {
        const CASES: &'static #private::Cases = __CASES;

        #[inline]
        fn new() -> Self { Self(#(#news,)* ::core::marker::PhantomData) }

        #[inline]
        fn get(&mut self, __position: #private::usize) -> #private::Option<&mut dyn #private::ReadColumn<#input>> {
            match __position { #(#positions => #private::Some(&mut self.#indexes),)* _ => #private::None }
        }
    };
    helpers
        .extend([definition, context.implement(quote!(#private::Payloads<#input>), &all, items)]);

    let one = match_position(quote!(__position), ones);
    let start = keeper(variants).map(|_| quote!(let __start = (__head, __source.position());));
    let reader = if start.is_some() { quote!(KeptVariants) } else { quote!(Variants) };
    let reading = Reading {
        reader: quote!(#private::#reader<#input, #all>),
        new: quote!(#private::#reader::new()),
        one: quote!(#start let (__position, __head) = #private::begin_variant(__CASES, __head, __source)?; #one),
        row: match_position(quote!(__reader.position(__row)), rows),
    };
    Parts { reading, lists: None, other_items: reuse::variants(context, &reuses), helpers }
}

/// For a type that is the expression `wrap` around the `__value` that `inner` reads. The reader
/// gets a type of its own, because the inner one may be private.
fn forwarding_parts(
    context: &Context<'_>,
    stored: &Stored,
    inner: Reading,
    wrap: &TokenStream,
) -> Parts {
    let (Context { private, input, .. }, Reading { reader, new, one, row }) = (context, inner);
    let (mut helpers, outer) = context.helper(&format_ident!("__Reader"), [reader]);
    let float_columns = float_columns(context, &[Index::from(0)]);
    let items = quote! {
        #float_columns

        #[inline]
        fn open(&mut self, __column: #private::ColumnHead, __source: &mut #private::Source<#input>) -> #private::Result<()> {
            #private::ReadColumn::<#input>::open(&mut self.0, __column, __source)
        }

        #[inline(always)]
        fn assert_rows(&self, __rows: #private::usize) { #private::ReadColumn::<#input>::assert_rows(&self.0, __rows) }

        #[inline]
        fn take_error(&mut self) -> #private::Option<#private::Error> { #private::ReadColumn::<#input>::take_error(&mut self.0) }
    };
    helpers.extend(context.implement(quote!(#private::ReadColumn<#input>), &outer, items));

    let reading = Reading {
        reader: outer,
        new: quote!(__Reader(#new, ::core::marker::PhantomData)),
        one: quote!(#one.map(|__value| #wrap)),
        row: quote!(let __reader = &mut __reader.0; let __value = #row; #wrap),
    };
    let stored = &stored.ty;
    Parts {
        reading,
        lists: None,
        other_items: quote!(const IS_OPTIONAL: #private::bool = <#stored as #private::Decode<#input>>::IS_OPTIONAL;),
        helpers,
    }
}

fn transparent_parts(context: &Context<'_>, record: &Record, field: &Field) -> Parts {
    let wrap = context.construct(quote!(Self), record, |_, _| quote!(__value));
    let reading = context.field_reading(field);
    let reuse = reuse::transparent(context, record, &reading);
    let mut parts = forwarding_parts(context, &context.read_field(field), reading, &wrap);
    parts.other_items.extend([reuse].into_iter().chain(floats_of(context, record)));
    parts
}
