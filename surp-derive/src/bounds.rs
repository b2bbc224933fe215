//! Infers the generics of an impl.
//!
//! Bounds go on type parameters, never on whole field types: those would make a recursive type's
//! impl depend on itself.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::visit::{self, Visit};
use syn::{
    GenericParam, Generics, Lifetime, LifetimeParam, Type, TypePath, WherePredicate, parse_quote,
};

use crate::Derive;
use crate::attributes::Attributes;
use crate::model::{Codec, Container};

/// The lifetime of the bytes being read. A type that declares `'de` itself shares it.
pub(crate) fn input_lifetime() -> Lifetime {
    Lifetime::new("'de", Span::call_site())
}

/// The type's own generics, with the input's lifetime where `derive` reads.
pub(crate) fn with_lifetime(container: &Container, derive: Derive) -> Generics {
    let mut generics = container.generics.clone();
    if derive == Derive::Encode {
        return generics;
    }
    let input = input_lifetime();
    let others: Vec<Lifetime> =
        generics.lifetimes().map(|own| own.lifetime.clone()).filter(|own| *own != input).collect();
    if others.len() == generics.lifetimes().count() {
        generics.params.insert(0, GenericParam::Lifetime(LifetimeParam::new(input.clone())));
    }
    generics
        .make_where_clause()
        .predicates
        .extend(others.iter().map(|own| -> WherePredicate { parse_quote!(#input: #own) }));
    generics
}

/// Like [`with_lifetime`], with the bounds that `derive` needs. `private` is the path of
/// `surp::__private`.
pub(crate) fn with_bounds(
    container: &Container,
    derive: Derive,
    private: &TokenStream,
) -> Generics {
    let mut inferred = Inferred { generics: &container.generics, private, predicates: Vec::new() };
    inferred.container(container, derive);
    if derive == Derive::View {
        inferred.container(container, Derive::Encode);
        inferred.container(container, Derive::Decode);
    }
    let mut generics = with_lifetime(container, derive);
    generics.make_where_clause().predicates.extend(inferred.predicates);
    generics
}

struct Inferred<'a> {
    generics: &'a Generics,
    private: &'a TokenStream,
    predicates: Vec<WherePredicate>,
}

impl Inferred<'_> {
    fn container(&mut self, container: &Container, derive: Derive) {
        if let Some(given) = container.attributes.bound(derive) {
            return self.predicates.extend_from_slice(given);
        }
        if let Codec::Convert { .. } = container.attributes.codec() {
            let (ident, (_, arguments, _)) =
                (&container.ident, container.generics.split_for_impl());
            return self.stored(&parse_quote!(#ident #arguments), &container.attributes, derive);
        }
        for record in container.records() {
            for field in record.stored.iter().chain(&record.skipped) {
                let attributes = &field.attributes;
                if let Some(given) = attributes.bound(derive) {
                    self.predicates.extend_from_slice(given);
                    continue;
                }
                if attributes.skip.is_none() {
                    self.stored(&field.ty, attributes, derive);
                }
                // Encoding needs a stored field's default too, to fill it in when editing.
                let needs_default = match &attributes.default {
                    Some(default) => {
                        default.value.is_none()
                            && (attributes.skip.is_none() || derive != Derive::Encode)
                    }
                    None => attributes.skip.is_some() && derive != Derive::Encode,
                };
                if needs_default {
                    self.whole(&field.ty, quote!(::core::default::Default));
                }
            }
        }
    }

    fn stored(&mut self, ty: &Type, attributes: &Attributes, derive: Derive) {
        let (private, input) = (self.private, input_lifetime());
        match (attributes.codec(), derive) {
            (Codec::Direct, Derive::Encode) => self.parameters(ty, quote!(#private::Encode)),
            (Codec::Direct, Derive::Decode) => {
                self.parameters(ty, quote!(#private::Decode<#input>))
            }
            (Codec::Direct, Derive::View) => self.parameters(ty, quote!(#private::View<#input>)),
            (Codec::Serde, Derive::Encode) => self.parameters(ty, quote!(#private::Serialize)),
            (Codec::Serde, Derive::Decode) => {
                self.parameters(ty, quote!(#private::Deserialize<#input>))
            }
            (Codec::Convert { into: Some(stored), .. }, Derive::Encode) => {
                self.parameters(stored, quote!(#private::Encode));
                self.whole(ty, quote!(::core::clone::Clone + ::core::convert::Into<#stored>));
            }
            (Codec::Convert { try_from: Some(stored), .. }, Derive::Decode) => {
                self.parameters(stored, quote!(#private::Decode<#input>));
                self.whole(
                    ty,
                    quote!(::core::convert::TryFrom<#stored, Error: ::core::fmt::Display>),
                );
            }
            _ => {}
        }
    }

    fn parameters(&mut self, ty: &Type, bound: TokenStream) {
        let used = used_parameters(ty, self.generics);
        self.predicates.extend(
            used.iter().map(|parameter| -> WherePredicate { parse_quote!(#parameter: #bound) }),
        );
    }

    /// For traits that are not ours, and so make no cycle.
    fn whole(&mut self, ty: &Type, bound: TokenStream) {
        if !self.generics.params.is_empty() {
            self.predicates.push(parse_quote!(#ty: #bound));
        }
    }
}

/// The type parameters in `ty`, and their associated types, outside any `PhantomData`.
fn used_parameters(ty: &Type, generics: &Generics) -> Vec<TypePath> {
    struct Finder<'a>(&'a Generics, Vec<TypePath>);

    impl Visit<'_> for Finder<'_> {
        fn visit_type_path(&mut self, ty: &TypePath) {
            let segments = &ty.path.segments;
            let starts_with_parameter = match &ty.qself {
                Some(qself) => !used_parameters(&qself.ty, self.0).is_empty(),
                None => self.0.type_params().any(|parameter| parameter.ident == segments[0].ident),
            };
            if starts_with_parameter {
                self.1.push(ty.clone());
            } else if segments.last().is_some_and(|last| last.ident != "PhantomData") {
                visit::visit_type_path(self, ty);
            }
        }
    }

    let mut finder = Finder(generics, Vec::new());
    finder.visit_type(ty);
    finder.1
}
