//! Generates `View`: the view types beside the user's, and the path types out of sight.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Ident, Member, PredicateType, Visibility, WherePredicate, parse_quote};

use super::field::{Stored, default_value};
use super::{Context, Form, match_position, scoped};
use crate::model::{Codec, Field, Record, Variant};

/// The parts of the impl that differ between forms.
struct Parts {
    /// `View::Ref`, `View::Item` and `View::Path`.
    types: [TokenStream; 3],
    view: TokenStream,
    public: TokenStream,
    helpers: TokenStream,
}

pub(super) fn generate(context: &Context<'_>) -> TokenStream {
    let Context { private, own, input, container, .. } = context;
    let name = match &container.attributes.view {
        Some(name) => name.value.clone(),
        None => format_ident!("{}View", container.ident),
    };
    let Parts { types: [view_type, item, path], view, public, helpers } = match context.form() {
        Form::Record(record) => record_parts(context, &name, record),
        Form::Enum(variants) if variants.iter().all(Variant::is_unit) => {
            match super::unknown::keeper(variants) {
                Some(_) => whole_parts(context, quote!(__cell.decode()), quote!()),
                None => unit_enum_parts(context, variants),
            }
        }
        Form::Enum(variants) => enum_parts(context, &name, variants),
        Form::Transparent(_, field) if context.read_field(field).convert.is_none() => {
            transparent_parts(context, field)
        }
        Form::Packed(_) | Form::Transparent(..) | Form::Converted => {
            whole_parts(context, quote!(__cell.decode()), quote!())
        }
    };
    let opaque = match context.form() {
        Form::Transparent(_, field) => keep_opaque(context, field),
        _ => quote!(),
    };
    let items = quote! {
        type Ref = #view_type;
        type Item = #item;
        type Path = #path;

        #[inline]
        fn view_cell(__cell: #private::Cell<#input>) -> #private::Result<#view_type> #opaque { #view }
    };
    let implementation = context.implement(quote!(#private::View<#input>), own, items);
    let hidden = scoped(context, quote!(#helpers #implementation));
    quote!(#public #hidden)
}

/// The `where` clause of a function that returns the view or the path of `field`.
///
/// The field's type may wrap a type that is private to another module, and no expression may have a
/// private type. With this bound, the compiler does not look up which types the view and path are.
fn keep_opaque(context: &Context<'_>, field: &Field) -> TokenStream {
    let (Context { private, input, generics, .. }, ty) = (context, &field.ty);
    // A second bound on the same type could be ambiguous, and the first already has this effect.
    let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let is_bounded = predicates.any(|predicate| {
        matches!(predicate, WherePredicate::Type(PredicateType { bounded_ty, .. })
            if quote!(#bounded_ty).to_string() == quote!(#ty).to_string())
    });
    if is_bounded || context.read_field(field).convert.is_some() {
        return quote!();
    }
    // Without `for<>`, a type such as `<T>::Id` would parse as the clause's own parameters.
    quote!(where for<> #ty: #private::View<#input>)
}

/// The parts of a wrapper that is viewed as the type of its `field`.
fn transparent_parts(context: &Context<'_>, Field { ty, visibility, .. }: &Field) -> Parts {
    let Context { private, own, input, container, .. } = context;
    let types = |of: &TokenStream| [quote!(#of::Ref), quote!(#of::Item), quote!(#of::Path)];
    let inner = quote!(<#ty as #private::View<#input>>);
    let view = quote!(#inner::view_cell(__cell));
    if matches!(container.visibility, Visibility::Inherited)
        || matches!(visibility, Visibility::Public(_))
    {
        return Parts { types: types(&inner), view, public: quote!(), helpers: quote!() };
    }
    // That type may be private, and a public impl cannot name it. It can take the types as
    // parameters from a private trait. `View` does not do so itself, since its impl would then
    // depend on itself in a recursive type.
    let define = |[view, item, path]: [TokenStream; 3]| quote!(type Ref = #view; type Item = #item; type Path = #path;);
    let hidden = context.implement(quote!(__Hidden<#input>), own, define(types(&inner)));
    let shown = define([quote!(__Ref), quote!(__Item), quote!(__Path)]);
    let mut generics = context.generics.clone();
    generics.params.extend(
        ["__Ref", "__Item", "__Path"]
            .map(|name| syn::GenericParam::Type(format_ident!("{name}").into())),
    );
    let link = parse_quote!(#own: __Hidden<#input, Ref = __Ref, Item = __Item, Path = __Path>);
    generics.make_where_clause().predicates.push(link);
    let (parameters, _, predicates) = generics.split_for_impl();
    let helpers = quote! {
        trait __Hidden<'__a> { type Ref; type Item; type Path; }
        pub trait __Shown<'__a> { type Ref; type Item; type Path; }
        #hidden
        impl #parameters __Shown<#input> for #own #predicates { #shown }
    };
    Parts { types: types(&quote!(<Self as __Shown<#input>>)), view, public: quote!(), helpers }
}

fn whole_parts(context: &Context<'_>, view: TokenStream, helpers: TokenStream) -> Parts {
    let private = &context.private;
    Parts {
        types: [quote!(Self), quote!(Self), quote!(#private::Path<Self>)],
        view,
        public: quote!(),
        helpers,
    }
}

fn unit_enum_parts(context: &Context<'_>, variants: &[Variant]) -> Parts {
    let values = variants.iter().map(|Variant { ident, record, .. }| {
        context.construct(quote!(Self::#ident), record, |_, _| quote!())
    });
    let value = match_position(quote!(__position), values);
    whole_parts(
        context,
        quote!(__cell.variant(__CASES).map(|(__position, _)| #value)),
        context.cases(variants),
    )
}

fn record_parts(context: &Context<'_>, name: &Ident, record: &Record) -> Parts {
    let doc = format!("A `{}` that has not been decoded.", context.container.name());
    let (public, view_type, mut helpers) = record_view(context, name, &doc, record);
    let (path_helpers, path) = record_path(context, &format_ident!("__Path"), record);
    helpers.extend([path_helpers, implement_path(context, &path)]);
    let names = context.names(record);
    let view =
        quote!(__cell.record(#names).map(|__cell| #name(__cell, ::core::marker::PhantomData)));
    Parts { types: [view_type, quote!(Self), path], view, public, helpers }
}

fn enum_parts(context: &Context<'_>, name: &Ident, variants: &[Variant]) -> Parts {
    let Context { private, container, .. } = context;
    let (mut public, mut helpers) = (quote!(), context.cases(variants));
    let (mut cases, mut values, mut path_methods) = (Vec::new(), Vec::new(), Vec::new());
    let (visibility, method_names) = (&container.visibility, path_method_names(variants));
    for (position, variant @ Variant { ident, record, .. }) in variants.iter().enumerate() {
        let doc =
            format!("A `{}::{}` that has not been decoded.", container.name(), variant.name());
        if variant.is_unit() {
            cases.push(quote!(#[doc = #doc] #ident));
            values.push(quote!(#name::#ident));
            continue;
        }
        let (payload_name, path_name) =
            (format_ident!("{name}{ident}"), format_ident!("__Path{position}"));
        let (definition, payload, methods) = record_view(context, &payload_name, &doc, record);
        let (path_helpers, path) = record_path(context, &path_name, record);
        public.extend(definition);
        helpers.extend([methods, path_helpers]);
        cases.push(quote!(#[doc = #doc] #ident(#payload)));
        let names = context.names(record);
        values.push(quote!(#name::#ident(#payload_name(__cell.record(#names).map_err(|__error| __CASES.in_variant(#position, __error))?, ::core::marker::PhantomData))));
        let method = &method_names[position];
        path_methods.push(quote! {
            #visibility fn #method(self) -> #path {
                #path_name(self.0.variant(__CASES, #position), ::core::marker::PhantomData)
            }
        });
    }

    let (parameters, arguments, predicates) = context.generics.split_for_impl();
    let (doc, view_type) = (
        format!("A `{}` whose fields have not been decoded.", container.name()),
        quote!(#name #arguments),
    );
    let non_exhaustive = container.is_non_exhaustive.then(|| quote!(#[non_exhaustive]));
    public.extend(quote! {
        #[doc = #doc]
        #non_exhaustive
        #visibility enum #name #parameters #predicates { #(#cases),* }
    });
    let (idents, names) =
        (variants.iter().map(|variant| &variant.ident), variants.iter().map(Variant::name));
    let debug = quote!(__formatter.write_str(match self { #(Self::#idents { .. } => #names,)* }));
    let (path_definition, path) =
        context.helper(&format_ident!("__Path"), [quote!(#private::Steps)]);
    helpers.extend([
        implement_common_traits(context, &view_type, debug),
        path_definition,
        implement_path(context, &path),
        quote!(impl #parameters #path #predicates { #(#path_methods)* }),
    ]);
    let value = match_position(quote!(__position), values);
    let view = quote!(let (__position, __cell) = __cell.variant(__CASES)?; #private::Ok(#value));
    Parts { types: [view_type, quote!(Self), path], view, public, helpers }
}

/// The definition of a record's view, its type, and its impls.
fn record_view(
    context: &Context<'_>,
    name: &Ident,
    doc: &str,
    record: &Record,
) -> (TokenStream, TokenStream, TokenStream) {
    let Context { private, input, .. } = context;
    let (definition, view_type) = context.helper(name, [quote!(#private::Cell<#input>)]);
    let methods = record.stored.iter().map(|field| view_method(context, field));
    let (parameters, _, predicates) = context.generics.split_for_impl();
    let text = name.to_string();
    let mut impls =
        implement_common_traits(context, &view_type, quote!(self.0.debug(#text, __formatter)));
    impls.extend(quote!(impl #parameters #view_type #predicates { #(#methods)* }));
    (quote!(#[doc = #doc] #definition), view_type, impls)
}

fn view_method(context: &Context<'_>, field: &Field) -> TokenStream {
    let (Context { private, input, .. }, Field { ty, visibility, .. }) = (context, field);
    let label = context.label(field.id, &field.name());
    let default = field.attributes.default.as_ref().map(|_| default_value(field));
    let viewed = quote!(<#ty as #private::View<#input>>::Ref);
    let (output, body) = match (context.read_field(field), default) {
        (Stored { convert: Some(convert), ty: stored }, default) => {
            let default = default
                .map_or(quote!(#private::None), |default| quote!(#private::Some(|| #default)));
            (
                quote!(#ty),
                quote!(self.0.converted_field::<#stored, #ty>(#label, #convert, #default)),
            )
        }
        (_, Some(default)) => {
            let description = context.field_description(field);
            (viewed, quote!(self.0.field_or::<#ty>(const { &#description }, || #default)))
        }
        (_, None) => (viewed, quote!(self.0.field::<#ty>(#label))),
    };
    let (method, doc) = (method_name(field), format!("Reads `{}`.", field.name()));
    // Every type has these two from the prelude, by value, and a method by value is found first.
    let is_taken = ["into", "try_into"].contains(&&*field.name());
    let receiver = if is_taken { quote!(self) } else { quote!(&self) };
    let opaque = keep_opaque(context, field);
    quote! {
        #[doc = #doc]
        #[inline]
        #visibility fn #method(#receiver) -> #private::Result<#output> #opaque { #body }
    }
}

/// The definition and methods of a record's path, and its type.
fn record_path(context: &Context<'_>, name: &Ident, record: &Record) -> (TokenStream, TokenStream) {
    let Context { private, input, .. } = context;
    let (definition, path) = context.helper(name, [quote!(#private::Steps)]);
    let names = context.names(record);
    let methods = record.stored.iter().map(|field @ Field { ty, visibility, .. }| {
        let output = match (field.attributes.codec(), context.read_field(field)) {
            (Codec::Serde, _) => quote!(#private::Path<#private::Serde<#ty>>),
            (_, Stored { ty: stored, convert: Some(_) }) => quote!(#private::Path<#stored>),
            _ => quote!(<#ty as #private::View<#input>>::Path),
        };
        let (method, description) = (method_name(field), context.field_description(field));
        let opaque = keep_opaque(context, field);
        quote! {
            #[inline]
            #visibility fn #method(self) -> #output #opaque { self.0.field(const { &#description }, #names) }
        }
    });
    let (parameters, _, predicates) = context.generics.split_for_impl();
    (quote!(#definition impl #parameters #path #predicates { #(#methods)* }), path)
}

fn implement_path(context: &Context<'_>, path: &TokenStream) -> TokenStream {
    let Context { private, own, .. } = context;
    let items = quote! {
        type Target = #own;

        #[inline]
        fn from_steps(__steps: #private::Steps) -> Self { Self(__steps, ::core::marker::PhantomData) }

        #[inline]
        fn into_steps(self) -> #private::Steps { self.0 }
    };
    context.implement(quote!(#private::FieldPath), path, items)
}

/// Deriving these would ask the same of the type's parameters.
fn implement_common_traits(
    context: &Context<'_>,
    ty: &TokenStream,
    debug: TokenStream,
) -> TokenStream {
    let debug = quote!(fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #debug });
    TokenStream::from_iter([
        context.implement(
            quote!(::core::clone::Clone),
            ty,
            quote!(
                fn clone(&self) -> Self {
                    *self
                }
            ),
        ),
        context.implement(quote!(::core::marker::Copy), ty, quote!()),
        context.implement(quote!(::core::fmt::Debug), ty, debug),
    ])
}

fn method_name(field: &Field) -> Ident {
    match &field.member {
        Member::Named(ident) => ident.clone(),
        Member::Unnamed(index) => format_ident!("_{}", index.index),
    }
}

/// `as_` and the name in snake case. Variants that would share that keep their own spelling.
fn path_method_names(variants: &[Variant]) -> Vec<Ident> {
    let snakes: Vec<String> = variants.iter().map(|it| it.name().to_snake_case()).collect();
    let name = |(variant, snake): (&Variant, &String)| {
        let is_shared = snakes.iter().filter(|&other| other == snake).count() > 1;
        format_ident!("as_{}", if is_shared { variant.name() } else { snake.clone() })
    };
    variants.iter().zip(&snakes).map(name).collect()
}
