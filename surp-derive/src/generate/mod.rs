//! The generators, and the pieces of code that they share.
//!
//! Generated code names everything by an absolute path, and its own names start with `__`, so
//! that nothing in the user's scope can change its meaning.

mod decode;
mod describe;
mod encode;
mod field;
mod floats;
mod hold;
mod packed;
mod parts;
mod placeholder;
mod record;
mod reuse;
mod stage;
mod unaligned;
mod unknown;
mod view;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Generics, Lifetime};

pub(crate) use self::placeholder::placeholder;
use crate::attributes::Derive;
use crate::bounds;
use crate::model::{Body, Codec, Container, Field, Record, Variant};
use crate::name_checks::variant_checks;

pub(crate) fn implementation(container: &Container, derive: Derive) -> TokenStream {
    let context = Context::new(container, derive);
    match derive {
        Derive::Encode => scoped(&context, encode::generate(&context)),
        Derive::Decode => scoped(&context, decode::generate(&context)),
        Derive::View => view::generate(&context),
    }
}

/// Keeps helper types out of the user's module. It also counts as a use of the type, which may
/// exist only to describe stored data.
fn scoped(context: &Context<'_>, items: TokenStream) -> TokenStream {
    let (own, (parameters, _, predicates)) =
        (&context.own, context.container.generics.split_for_impl());
    let marker = quote!(::core::marker::PhantomData<#own>);
    quote! {
        const _: () = {
            #items

            struct __Used;
            impl #parameters ::core::convert::From<#marker> for __Used #predicates {
                #[inline]
                fn from(_: #marker) -> Self { Self }
            }
            let _ = __Used;
        };
    }
}

/// How a type is stored.
enum Form<'a> {
    Record(&'a Record),
    Packed(&'a Record),
    Transparent(&'a Record, &'a Field),
    Enum(&'a [Variant]),
    Converted,
}

struct Context<'a> {
    container: &'a Container,
    derive: Derive,
    /// The path of `surp::__private`.
    private: TokenStream,
    /// The impl's generics, with bounds.
    generics: Generics,
    /// The type, with its arguments.
    own: TokenStream,
    input: Lifetime,
}

impl<'a> Context<'a> {
    fn new(container: &'a Container, derive: Derive) -> Self {
        let private = match &container.attributes.krate {
            Some(crate::attributes::Given { value: path, .. }) => quote!(#path::__private),
            None => quote!(::surp::__private),
        };
        let (ident, (_, arguments, _)) = (&container.ident, container.generics.split_for_impl());
        let generics = bounds::with_bounds(container, derive, &private);
        Self {
            container,
            derive,
            private,
            generics,
            own: quote!(#ident #arguments),
            input: bounds::input_lifetime(),
        }
    }

    /// A copy of a large type's code in each caller would cost build time, and gain nothing.
    fn inline_if_small(&self) -> TokenStream {
        let fields = match self.form() {
            Form::Record(record) => record.stored.len(),
            Form::Enum(variants) => variants.iter().map(|it| it.record.stored.len()).sum(),
            _ => 0,
        };
        if fields <= 8 { quote!(#[inline]) } else { lazy() }
    }

    fn form(&self) -> Form<'a> {
        let attributes = &self.container.attributes;
        match &self.container.body {
            _ if matches!(attributes.codec(), Codec::Convert { .. } | Codec::Adapter(_)) => {
                Form::Converted
            }
            Body::Enum(variants) => Form::Enum(variants),
            Body::Struct(record) if attributes.packed.is_some() => Form::Packed(record),
            Body::Struct(record) if attributes.transparent.is_some() => {
                Form::Transparent(record, &record.stored[0])
            }
            Body::Struct(record) => Form::Record(record),
        }
    }

    /// `impl #name for #ty`, with this context's generics.
    fn implement(&self, name: TokenStream, ty: &TokenStream, items: TokenStream) -> TokenStream {
        let (parameters, _, predicates) = self.generics.split_for_impl();
        quote! {
            #[automatically_derived]
            impl #parameters #name for #ty #predicates { #items }
        }
    }

    /// A helper struct with this context's generics, and its type. Its last field is a marker.
    fn helper(
        &self,
        name: &syn::Ident,
        fields: impl IntoIterator<Item = TokenStream>,
    ) -> (TokenStream, TokenStream) {
        let Self { own, input, .. } = self;
        let (parameters, arguments, predicates) = self.generics.split_for_impl();
        let (visibility, fields) = (&self.container.visibility, fields.into_iter());
        let definition = quote! {
            #visibility struct #name #parameters (
                #(#fields,)*
                ::core::marker::PhantomData<fn(&#input ()) -> #own>,
            ) #predicates;
        };
        (definition, quote!(#name #arguments))
    }

    /// The expression that builds `path` from its stored fields' values.
    fn construct(
        &self,
        path: TokenStream,
        record: &Record,
        value: impl Fn(usize, &Field) -> TokenStream,
    ) -> TokenStream {
        let stored = record
            .stored
            .iter()
            .enumerate()
            .map(|(index, field)| (&field.member, value(index, field)));
        let skipped =
            record.skipped.iter().map(|field| (&field.member, field::default_value(field)));
        let fields = stored.chain(skipped).map(|(member, value)| quote!(#member: #value));
        quote!(#path { #(#fields),* })
    }

    /// The `&'static Cases` of an enum.
    fn cases(&self, variants: &[Variant]) -> TokenStream {
        let private = &self.private;
        let labels = variants.iter().map(|variant| self.label(variant.id, &variant.name()));
        let is_unit = variants.iter().map(Variant::is_unit);
        let other = match variants.iter().position(|variant| variant.attributes.other.is_some()) {
            Some(position) => quote!(#private::Some(#position)),
            None => quote!(#private::None),
        };
        let checks = Literal::byte_string(&variant_checks(variants));
        quote! {
            const __CASES: &#private::Cases = &#private::Cases {
                labels: &[#(#labels),*], is_unit: &[#(#is_unit),*], other: #other, checks: #checks,
            };
        }
    }

    /// The `&'static Names` of a record.
    fn names(&self, record: &Record) -> TokenStream {
        let (private, checks) = (&self.private, record.name_checks());
        if checks.is_empty() {
            return quote!(#private::Names::NONE);
        }
        let spelled = Vec::from_iter(record.stored.iter().map(Field::name)).join(" ");
        let checks = Literal::byte_string(&checks);
        quote!(&#private::Names { checks: #checks, spelled: #spelled })
    }

    fn label(&self, id: u32, name: &str) -> TokenStream {
        let private = &self.private;
        quote!(#private::Label { id: #id, name: #name })
    }
}

/// Keeps a debug build from compiling a function that its crate does not call, as it does for
/// serde's generic code. An optimised build compiles it once, and not in each caller.
fn lazy() -> TokenStream {
    quote!(#[cfg_attr(debug_assertions, inline)])
}

/// A `match` on a variant's position. The last arm takes all others, which spares a panic path.
fn match_position(
    position: TokenStream,
    arms: impl IntoIterator<Item = TokenStream>,
) -> TokenStream {
    let mut arms: Vec<TokenStream> = arms.into_iter().collect();
    let last = arms
        .pop()
        .unwrap_or_else(|| quote!(::core::unreachable!("an enum with no variants has no rows")));
    let positions = 0..arms.len();
    quote!(match #position { #(#positions => #arms,)* _ => #last })
}
