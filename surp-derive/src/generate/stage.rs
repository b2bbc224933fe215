//! Generates the stages in which a block's rows wait, and the `encode_column` that goes with each.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Ident, Index, parse_quote};

use super::Context;
use super::encode::write_part;
use crate::model::{Field, Record, Variant};

/// A wider record takes several passes, since one would run out of registers.
const FIELDS_PER_PASS: usize = 10;

/// How a type writes many rows.
pub(super) struct Columns {
    /// Items of the `Encode` impl.
    pub(super) items: TokenStream,
    pub(super) helpers: TokenStream,
}

impl Context<'_> {
    fn columns(
        &self,
        stage: TokenStream,
        column: Option<TokenStream>,
        helpers: TokenStream,
    ) -> Columns {
        let private = &self.private;
        let column = column.into_iter();
        let items = quote! {
            type ColumnStage<'__a> = #stage where Self: '__a;

            #(fn encode_column(__rows: &[&Self], __writer: &mut #private::Writer) -> #private::Result<()> { #column })*
        };
        Columns { items, helpers }
    }

    /// For a type that writes its `column` from references to the rows.
    pub(super) fn deferred(&self, column: TokenStream) -> Columns {
        let private = &self.private;
        self.columns(quote!(#private::Deferred<'__a, Self>), Some(column), quote!())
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
            fn write_stored(__ids: &[#id_type], __writer: &mut #private::Writer) {
                __writer.unit_variants(__ids, __CASES.checks)
            }

            #[inline]
            fn stored(&self) -> #id_type { match *self { #(Self::#idents { .. } => #ids,)* } }

            #[inline]
            fn stored_if(__option: &#private::Option<Self>) -> #id_type {
                match *__option { #(#private::Some(Self::#idents { .. }) => #ids,)* #absent => #none }
            }
        };
        let scalar = self.implement(quote!(#private::Scalar), own, items);
        self.columns(quote!(#private::Scalars<'__a, Self>), None, scalar)
    }

    /// For a record, whose stage holds one for each field.
    pub(super) fn staged_record(&self, record: &Record) -> Columns {
        let (private, len) = (&self.private, record.stored.len());
        let count = len.div_ceil(FIELDS_PER_PASS).max(1);
        let (mut helpers, mut passes, mut stage) = (quote!(), Vec::new(), quote!());
        for pass in 0..count {
            let (name, part) =
                (format_ident!("__Stage{pass}"), pass * len / count..(pass + 1) * len / count);
            let write = write_part(self, record, part.clone(), |index, field, _| {
                self.write_staged(index - part.start, field)
            });
            let (helper, arguments) = self.stage_of(&name, &record.stored[part], write);
            let path = quote!(<#name<'_, #arguments> as #private::Stage<'_, Self>>);
            helpers.extend(helper);
            passes.push(quote! {
                __writer.with_arena(__rows.len(), #path::ROW_SIZE, &|__arena, __writer| {
                    #path::write_rows(__rows, |__row| __row, __arena, __writer)
                })
            });
            stage = match count {
                1 if record.unknown().is_none() => {
                    quote!(#private::Nested<'__a, Self, #name<'__a, #arguments>>)
                }
                _ => quote!(#private::Deferred<'__a, Self>),
            };
        }
        let last = passes.pop();
        let column =
            self.write_keeping(&quote!(Self), record, quote!(__rows), quote!(#(#passes?;)* #last));
        self.columns(stage, Some(column), helpers)
    }

    /// For a type that is stored as its one `field`.
    pub(super) fn staged_field(&self, field: &Field) -> Columns {
        let write = self.write_staged(0, field);
        let (helpers, arguments) =
            self.stage_of(&format_ident!("__Stage"), std::slice::from_ref(field), write);
        self.columns(quote!(__Stage<'__a, #arguments>), None, helpers)
    }

    /// The stage of a field, as a path to its trait's items. A field that is converted waits as
    /// references.
    fn field_stage(&self, Field { ty, attributes, .. }: &Field) -> (TokenStream, TokenStream) {
        let private = &self.private;
        let stage = match self.written(ty, attributes).convert {
            Some(_) => quote!(#private::References<'__a, #ty>),
            None => quote!(<#ty as #private::Encode>::ColumnStage<'__a>),
        };
        let path = match self.written(ty, attributes).convert {
            Some(_) => quote!(<#stage>),
            None => quote!(<#stage as #private::Stage<'__a, #ty>>),
        };
        (stage, path)
    }

    fn write_staged(&self, index: usize, field: &Field) -> TokenStream {
        let (index, (_, path)) = (Index::from(index), self.field_stage(field));
        match self.written(&field.ty, &field.attributes).convert {
            Some(convert) => quote!(__writer.converted(self.#index.rows(), #convert)),
            None => quote!(#path::write(&self.#index, __writer)),
        }
    }

    /// Defines the stage `name`, and gives its generic arguments after the lifetime.
    fn stage_of(
        &self,
        name: &Ident,
        fields: &[Field],
        write: TokenStream,
    ) -> (TokenStream, TokenStream) {
        let Self { private, own, container, .. } = self;
        let mut generics = self.generics.clone();
        let arguments = generics.params.iter().map(|parameter| match parameter {
            syn::GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => quote!(#lifetime),
            syn::GenericParam::Type(syn::TypeParam { ident, .. })
            | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => quote!(#ident),
        });
        let arguments = quote!(#(#arguments),*);
        generics.params.insert(0, parse_quote!('__a));
        generics.make_where_clause().predicates.push(parse_quote!(#own: '__a));
        let (parameters, _, predicates) = generics.split_for_impl();

        let (stages, paths): (Vec<_>, Vec<_>) =
            fields.iter().map(|it| self.field_stage(it)).unzip();
        let (indexes, members) = ((0..).map(Index::from), fields.iter().map(|it| &it.member));
        let visibility = &container.visibility;
        let helpers = quote! {
            #visibility struct #name #parameters (#(#stages,)* ::core::marker::PhantomData<&'__a #own>) #predicates;

            #[automatically_derived]
            impl #parameters #private::Stage<'__a, #own> for #name<'__a, #arguments> #predicates {
                const ROW_SIZE: #private::usize = 0 #(+ #paths::ROW_SIZE)*;

                #[cfg_attr(debug_assertions, inline)]
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn new(__arena: &mut #private::Arena<'__a>) -> Self { Self(#(#paths::new(__arena),)* ::core::marker::PhantomData) }

                #[cfg_attr(debug_assertions, inline)]
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn push(&mut self, __row: &'__a #own) { #(#paths::push(&mut self.#indexes, &__row.#members);)* }

                fn write(&self, __writer: &mut #private::Writer) -> #private::Result<()> { #write }
            }
        };
        (helpers, arguments)
    }
}
