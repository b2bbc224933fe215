//! Generates the stages in which a block's rows wait to become columns.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Index, parse_quote};

use super::parts::Columns;
use super::record::write_record;
use super::{Context, lazy};
use crate::model::{Field, Record, Variant};

/// The stage of one field.
struct FieldStage {
    ty: TokenStream,
    /// The path to its items, which are those of `Stage`.
    path: TokenStream,
}

impl Context<'_> {
    /// For a type that writes its `column` from references to the rows.
    pub(super) fn deferred(&self, column: TokenStream) -> Columns {
        let (Self { private, own, .. }, lazy) = (self, lazy());
        let items = quote! {
            #lazy
            fn write_column(__rows: &[&Self], __writer: &mut #private::Writer) -> #private::Result<()> { #column }
        };
        let helpers = self.implement(quote!(#private::WriteColumn), own, items);
        Columns { stage: quote!(#private::References<'__a, Self>), helpers }
    }

    /// For an enum with no fields, which is staged as its ids.
    pub(super) fn staged_ids(&self, variants: &[Variant]) -> Columns {
        let Self { private, own, .. } = self;
        let fits_byte = variants.iter().all(|variant| variant.id <= u8::MAX.into());
        let id_type = if fits_byte { quote!(#private::u8) } else { quote!(#private::u32) };
        let idents = Vec::from_iter(variants.iter().map(|variant| &variant.ident));
        let ids = Vec::from_iter(variants.iter().map(|it| Literal::u32_unsuffixed(it.id)));
        // An id after the last lets the compiler use the option's own tag as it is.
        let none =
            Literal::u32_unsuffixed(if variants.len() < 256 { variants.len() as u32 } else { 0 });
        // Behind a reference, a `Some` that cannot exist still needs an arm.
        let absent = if variants.is_empty() { quote!(_) } else { quote!(#private::None) };
        let items = quote! {
            type Stored = #id_type;

            #[inline]
            fn write_staged(__ids: &[#id_type], __rows: #private::usize, __writer: &mut #private::Writer) {
                __writer.unit_variants(__ids, __rows, __CASES.checks)
            }

            #[inline]
            fn stored(&self) -> #id_type { match *self { #(Self::#idents { .. } => #ids,)* } }

            #[inline]
            fn stored_if(__option: &#private::Option<Self>) -> #id_type {
                match *__option { #(#private::Some(Self::#idents { .. }) => #ids,)* #absent => #none }
            }
        };
        let scalar = self.implement(quote!(#private::Scalar), own, items);
        Columns { stage: quote!(#private::Scalars<'__a, Self>), helpers: scalar }
    }

    /// For a record, whose stage holds one for each field.
    pub(super) fn staged_record(&self, record: &Record) -> Columns {
        let known = write_record(self, record, |index, field, _| self.write_staged(index, field));
        let write = match record.unknown() {
            Some(_) => {
                let last = Index::from(record.stored.len());
                quote!(__writer.keeping(self.#last.rows(), |__unknown| __unknown, |__writer| #known))
            }
            None => known,
        };
        self.stage_of(record, write)
    }

    /// For a type that is stored as the one field of its `record`.
    pub(super) fn staged_field(&self, record: &Record) -> Columns {
        self.stage_of(record, self.write_staged(0, &record.stored[0]))
    }

    /// A field that is converted, or that keeps unknown ones, waits as references.
    fn field_stage(&self, Field { ty, attributes, .. }: &Field) -> FieldStage {
        let private = &self.private;
        if attributes.unknown.is_some() || self.written(ty, attributes).convert.is_some() {
            let ty = quote!(#private::References<'__a, #ty>);
            return FieldStage { path: quote!(<#ty>), ty };
        }
        let stage = quote!(#private::Nested<'__a, #ty>);
        FieldStage { path: quote!(<#stage as #private::Stage<'__a, #ty>>), ty: stage }
    }

    fn write_staged(&self, index: usize, field: &Field) -> TokenStream {
        let (index, path) = (Index::from(index), self.field_stage(field).path);
        match self.written(&field.ty, &field.attributes).convert {
            Some(convert) => quote!(__writer.converted(self.#index.rows(), #convert)),
            None => quote!(#path::write(&self.#index, __rows, __writer)),
        }
    }

    /// Defines a stage for the fields of `record`, which ends in `write`.
    fn stage_of(&self, record: &Record, write: TokenStream) -> Columns {
        let Self { private, own, container, .. } = self;
        let mut generics = self.generics.clone();
        let arguments = generics.params.iter().map(|parameter| match parameter {
            syn::GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => quote!(#lifetime),
            syn::GenericParam::Type(syn::TypeParam { ident, .. })
            | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => quote!(#ident),
        });
        let stage = quote!(__Stage<'__a, #(#arguments),*>);
        generics.params.insert(0, parse_quote!('__a));
        generics.make_where_clause().predicates.push(parse_quote!(#own: '__a));
        let (parameters, _, predicates) = generics.split_for_impl();

        let fields = Vec::from_iter(record.stored.iter().chain(record.unknown()));
        let (types, paths): (Vec<_>, Vec<_>) =
            fields.iter().map(|it| self.field_stage(it)).map(|it| (it.ty, it.path)).unzip();
        let (indexes, members) = ((0..).map(Index::from), fields.iter().map(|it| &it.member));
        let floats = self.floats(record, |field| self.field_stage(field).path);
        let (visibility, lazy) = (&container.visibility, lazy());
        let helpers = quote! {
            #visibility struct __Stage #parameters (#(#types,)* ::core::marker::PhantomData<&'__a #own>) #predicates;

            #[automatically_derived]
            impl #parameters #private::Stage<'__a, #own> for #stage #predicates {
                const SIZE: #private::RowSize = #private::RowSize::ZERO #(.and(#paths::SIZE))*;
                #floats

                #lazy
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn new(__arena: &mut #private::Arena<'__a>) -> Self { Self(#(#paths::new(__arena),)* ::core::marker::PhantomData) }

                #lazy
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn push(&mut self, __row: #private::u8, __value: &'__a #own) { #(#paths::push(&mut self.#indexes, __row, &__value.#members);)* }

                #lazy
                fn write(&self, __rows: #private::usize, __writer: &mut #private::Writer) -> #private::Result<()> { #write }
            }
        };
        Columns { stage, helpers }
    }
}
