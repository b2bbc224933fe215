//! Infers the generics of an impl.
//!
//! Bounds go on type parameters, never on whole field types: those would make a recursive type's
//! impl depend on itself.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{
    GenericParam, Generics, Ident, Lifetime, LifetimeParam, Type, WherePredicate, parse_quote,
};

use crate::attributes::{Attributes, Derive};
use crate::model::{Codec, Container};
use crate::{adapter, owned};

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
    let mut borrowed =
        Lifetimes { own: &container.ident, generics: &container.generics, found: Vec::new() };
    match container.attributes.codec() {
        Codec::Convert { try_from: Some(stored), .. } => borrowed.visit_type(stored),
        _ => {
            for field in container.records().iter().flat_map(|record| &record.stored) {
                match field.attributes.codec() {
                    Codec::Convert { try_from: Some(stored), .. } => borrowed.visit_type(stored),
                    Codec::Adapter(it) if !adapter::keeps_a_part(it) => {}
                    Codec::Direct | Codec::Serde | Codec::Adapter(_) => {
                        borrowed.visit_type(&field.ty);
                        borrowed
                            .found
                            .extend(borrows_forever(&field.ty).then(|| parse_quote!('static)));
                    }
                    _ => {}
                }
            }
        }
    }
    if generics.lifetimes().all(|own| own.lifetime != input) {
        generics.params.insert(0, GenericParam::Lifetime(LifetimeParam::new(input.clone())));
    }
    let outlives =
        borrowed.found.iter().map(|own| -> WherePredicate { parse_quote!(#input: #own) });
    generics.make_where_clause().predicates.extend(outlives);
    generics
}

/// Whether `ty` surely holds a `&'static`. As with serde, it then reads only a message that lives as long.
fn borrows_forever(ty: &Type) -> bool {
    const HOLDERS: [&str; 8] =
        ["Option", "Vec", "VecDeque", "Box", "BTreeSet", "BTreeMap", "HashSet", "HashMap"];
    match ty {
        Type::Reference(reference) => {
            reference.lifetime.as_ref().is_some_and(|it| it.ident == "static")
        }
        Type::Group(group) => borrows_forever(&group.elem),
        Type::Array(array) => borrows_forever(&array.elem),
        Type::Tuple(tuple) => tuple.elems.iter().any(borrows_forever),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| {
            HOLDERS.iter().any(|name| last.ident == name)
                && owned::type_arguments(last).any(borrows_forever)
        }),
        _ => false,
    }
}

/// Finds the lifetimes that a stored type may borrow for.
struct Lifetimes<'a> {
    own: &'a Ident,
    generics: &'a Generics,
    found: Vec<Lifetime>,
}

impl Visit<'_> for Lifetimes<'_> {
    fn visit_lifetime(&mut self, lifetime: &Lifetime) {
        if self.generics.lifetimes().any(|own| own.lifetime == *lifetime) {
            self.found.push(lifetime.clone());
        }
    }

    fn visit_type(&mut self, ty: &Type) {
        match ty {
            Type::Macro(_) => {
                self.found.extend(self.generics.lifetimes().map(|own| own.lifetime.clone()))
            }
            _ if is_marker(ty) || is_own(ty, self.own, self.generics) => return,
            _ => {}
        }
        visit::visit_type(self, ty);
    }
}

/// Like [`with_lifetime`], with the bounds that `derive` needs. `private` is the path of
/// `surp::__private`.
pub(crate) fn with_bounds(
    container: &Container,
    derive: Derive,
    private: &TokenStream,
) -> Generics {
    let mut inferred = Inferred {
        own: &container.ident,
        generics: &container.generics,
        private,
        predicates: Vec::new(),
    };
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
    own: &'a Ident,
    generics: &'a Generics,
    private: &'a TokenStream,
    predicates: Vec<WherePredicate>,
}

impl Inferred<'_> {
    fn container(&mut self, container: &Container, derive: Derive) {
        if let Some(given) = container.attributes.bound(derive) {
            return self.predicates.extend_from_slice(given);
        }
        if let Codec::Convert { .. } | Codec::Adapter(_) = container.attributes.codec() {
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
                if attributes.skip.is_none() && attributes.unknown.is_none() {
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
            (Codec::Direct, Derive::View) if owned::of(ty, self.generics, private).is_some() => {}
            (Codec::Direct, _) => self.parameters(ty, derive),
            (Codec::Adapter(it), Derive::Encode | Derive::Decode) if adapter::keeps_a_part(it) => {
                self.parameters(ty, derive)
            }
            (Codec::Serde, Derive::Encode | Derive::Decode) => {
                for Use { ty, .. } in self.uses(ty, false).iter().filter(|it| !it.is_hasher) {
                    if derive == Derive::Encode {
                        self.bound(ty, quote!(#private::Serialize));
                    } else if !is_owned(ty, self.generics, "Deserialize") {
                        self.bound(ty, quote!(#private::Deserialize<#input>));
                    }
                }
            }
            (Codec::Convert { into: Some(stored), .. }, Derive::Encode) => {
                self.parameters(stored, derive);
                self.whole(ty, quote!(::core::clone::Clone + ::core::convert::Into<#stored>));
            }
            (Codec::Convert { try_from: Some(stored), .. }, Derive::Decode) => {
                self.parameters(stored, derive);
                self.whole(
                    ty,
                    quote!(::core::convert::TryFrom<#stored, Error: ::core::fmt::Display>),
                );
            }
            _ => {}
        }
    }

    /// Bounds what `ty` holds by the trait of `derive`.
    fn parameters(&mut self, ty: &Type, derive: Derive) {
        let (private, input) = (self.private, input_lifetime());
        for Use { ty, is_hasher } in self.uses(ty, derive != Derive::Encode) {
            // A bound for `'de` beside one for every lifetime would make each call ambiguous.
            let bound = match (derive, is_owned(&ty, self.generics, "Decode")) {
                (Derive::Encode, _) if is_hasher => continue,
                _ if is_hasher => quote!(::core::hash::BuildHasher + ::core::default::Default),
                (Derive::Encode, _) => quote!(#private::Encode),
                (Derive::Decode, true) => continue,
                (Derive::Decode, false) => quote!(#private::Decode<#input>),
                (Derive::View, true) => quote!(for<'__any> #private::View<'__any>),
                (Derive::View, false) => quote!(#private::View<#input>),
            };
            self.bound(&ty, bound);
        }
    }

    /// For traits that are not ours, and so make no cycle.
    fn whole(&mut self, ty: &Type, bound: TokenStream) {
        if !self.generics.params.is_empty() {
            self.bound(ty, bound);
        }
    }

    fn bound(&mut self, ty: &Type, bound: TokenStream) {
        // Without the brackets, `<T>::Id` would read as a list of parameters.
        self.predicates.push(parse_quote!((#ty): #bound));
    }

    fn uses(&self, ty: &Type, needs_size: bool) -> Vec<Use> {
        let mut finder = Uses { inferred: self, needs_size, found: Vec::new() };
        finder.visit_type(ty);
        finder.found
    }
}

/// A type to put a bound on.
struct Use {
    ty: Type,
    is_hasher: bool,
}

/// Finds type parameters and their associated types, outside any `PhantomData`.
struct Uses<'a> {
    inferred: &'a Inferred<'a>,
    /// Whether an unsized parameter cannot have the trait, so that what holds it must.
    needs_size: bool,
    found: Vec<Use>,
}

impl Uses<'_> {
    fn add(&mut self, ty: Type) {
        self.found.push(Use { ty, is_hasher: false });
    }
}

impl Visit<'_> for Uses<'_> {
    fn visit_type(&mut self, ty: &Type) {
        let Inferred { own, generics, private, .. } = *self.inferred;
        let parameters = || generics.type_params().map(|parameter| &parameter.ident);
        let is_unsized = |ty: &Type| self.needs_size && owned::may_be_unsized(ty, generics);
        match ty {
            Type::Macro(call) => {
                for parameter in parameters().filter(|it| mentions(call.mac.tokens.clone(), it)) {
                    self.add(parse_quote!(#parameter));
                }
            }
            Type::Reference(reference) if is_unsized(&reference.elem) => self.add(ty.clone()),
            Type::Path(path) if !is_marker(ty) && !is_own(ty, own, generics) => {
                let segments = &path.path.segments;
                let last = &segments[segments.len() - 1];
                let starts_with_parameter = match &path.qself {
                    Some(qself) => !self.inferred.uses(&qself.ty, false).is_empty(),
                    None => parameters().any(|parameter| *parameter == segments[0].ident),
                };
                if let Some(borrowed) = owned::static_cow(ty).filter(|it| is_unsized(it)) {
                    return self.add(parse_quote!(<#borrowed as #private::ToOwned>::Owned));
                }
                let holds_unsized = owned::type_arguments(last).any(is_unsized);
                if starts_with_parameter || (holds_unsized && last.ident != *own) {
                    return self.add(ty.clone());
                }
                let hasher_at = match last.ident.to_string().as_str() {
                    "HashSet" | "IndexSet" => Some(1),
                    "HashMap" | "IndexMap" => Some(2),
                    _ if path.qself.is_some() => return visit::visit_type(self, ty),
                    _ => None,
                };
                for (at, argument) in owned::type_arguments(last).enumerate() {
                    if Some(at) == hasher_at {
                        if !self.inferred.uses(argument, false).is_empty() {
                            self.found.push(Use { ty: argument.clone(), is_hasher: true });
                        }
                    } else {
                        self.visit_type(argument);
                    }
                }
            }
            Type::Path(_) => {}
            _ => visit::visit_type(self, ty),
        }
    }
}

/// Whether `ty` is the type itself, which further in needs only what its other fields need.
fn is_own(ty: &Type, own: &Ident, generics: &Generics) -> bool {
    let (arguments, text) =
        (generics.split_for_impl().1, |tokens: TokenStream| tokens.to_string().replace(' ', ""));
    text(ty.to_token_stream()) == text(quote!(#own #arguments))
}

fn is_marker(ty: &Type) -> bool {
    matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

/// Whether `ty` is declared to have the trait `name` for every lifetime.
fn is_owned(ty: &Type, generics: &Generics, name: &str) -> bool {
    owned::declared(ty, generics)
        .any(|(bound, is_for_all)| bound == format!("{name}Owned") || (bound == name && is_for_all))
}
