//! Reads a `Cow<'static, _>`, which cannot borrow from a message, by way of its owned form.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    GenericArgument, Generics, PathArguments, PathSegment, TraitBound, Type, TypeParamBound,
    WherePredicate,
};

/// The type to read in another's place, and the expression that makes the other of `__stored`.
pub(crate) struct Owned {
    pub(crate) ty: TokenStream,
    pub(crate) convert: TokenStream,
}

/// `None` if `ty` can be read as it is, or holds its `Cow` where a derive cannot see or reach it.
pub(crate) fn of(ty: &Type, generics: &Generics, private: &TokenStream) -> Option<Owned> {
    let finder = Finder { generics, private };
    finder.inside(ty).or_else(|| static_cow(ty).map(|borrowed| finder.cow(borrowed)))
}

/// The `X` of a `Cow<'static, X>`.
pub(crate) fn static_cow(ty: &Type) -> Option<&Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == "Cow")?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Lifetime(it) if it.ident == "static" => type_arguments(segment).next(),
        _ => None,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    if let Type::Path(path) = ty { path.path.segments.last() } else { None }
}

pub(crate) fn type_arguments(segment: &PathSegment) -> impl Iterator<Item = &Type> {
    let arguments = match &segment.arguments {
        PathArguments::AngleBracketed(arguments) => Some(&arguments.args),
        _ => None,
    };
    arguments.into_iter().flatten().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

struct Finder<'a> {
    generics: &'a Generics,
    private: &'a TokenStream,
}

impl Finder<'_> {
    fn cow(&self, borrowed: &Type) -> Owned {
        let private = self.private;
        let Owned { ty, convert } = self.inside(borrowed).unwrap_or_else(|| Owned {
            ty: quote!(<#borrowed as #private::ToOwned>::Owned),
            convert: quote!(__stored),
        });
        Owned { ty, convert: quote!(#private::Cow::Owned(#convert)) }
    }

    /// For a type at any depth. There a `Cow` of a sized type is left alone, as it never borrows.
    fn inside(&self, ty: &Type) -> Option<Owned> {
        let private = self.private;
        let Owned { ty: stored, convert } = match ty {
            Type::Paren(inner) => return self.inside(&inner.elem),
            Type::Group(inner) => return self.inside(&inner.elem),
            // A slice stands behind a pointer, which takes a `Vec`.
            Type::Slice(slice) => {
                let Owned { ty, convert } = self.inside(&slice.elem)?;
                let (item, items) = (&slice.elem, collect(quote!(__stored), convert));
                let convert = quote!({ let __items: #private::Vec<#item> = #items; __items });
                return Some(Owned { ty: quote!(#private::Vec<#ty>), convert });
            }
            Type::Array(array) => {
                let (Owned { ty, convert }, len) = (self.inside(&array.elem)?, &array.len);
                Owned {
                    ty: quote!([#ty; #len]),
                    convert: quote!(__stored.map(|__stored| #convert)),
                }
            }
            Type::Tuple(tuple) => {
                let (types, converts) = self.each(tuple.elems.iter())?;
                let (pattern, value) = fields(&converts);
                Owned {
                    ty: quote!((#(#types,)*)),
                    convert: quote!({ let #pattern = __stored; #value }),
                }
            }
            _ => self.path(ty)?,
        };
        Some(Owned { ty: stored, convert: quote!({ let __owned: #ty = #convert; __owned }) })
    }

    fn path(&self, ty: &Type) -> Option<Owned> {
        if let Some(borrowed) = static_cow(ty) {
            let may_borrow = matches!(borrowed, Type::Slice(_))
                || last_segment(borrowed).is_some_and(|segment| segment.ident == "str")
                || may_be_unsized(borrowed, self.generics);
            return (may_borrow || self.inside(borrowed).is_some()).then(|| self.cow(borrowed));
        }
        let (Type::Path(path), segment) = (ty, last_segment(ty)?) else { return None };
        let (types, converts) = self.each(type_arguments(segment))?;
        let convert = match (segment.ident.to_string().as_str(), &converts[..]) {
            ("Box" | "Rc" | "Arc", [inner]) => {
                let convert = quote!(::core::convert::From::from(#inner));
                return Some(Owned { ty: types[0].clone(), convert });
            }
            ("Option", [some]) => quote!(__stored.map(|__stored| #some)),
            ("Result", [ok, error]) => {
                quote!(__stored.map(|__stored| #ok).map_err(|__stored| #error))
            }
            ("Vec" | "VecDeque" | "BTreeSet" | "HashSet" | "IndexSet", [item, ..]) => {
                collect(quote!(__stored), item.clone())
            }
            ("BTreeMap" | "HashMap" | "IndexMap", [_, _, ..]) => {
                let (pattern, entry) = fields(&converts[..2]);
                collect(pattern, entry)
            }
            _ => return None,
        };
        let mut container = path.path.clone();
        container.segments.last_mut()?.arguments = PathArguments::None;
        Some(Owned { ty: quote!(#container<#(#types),*>), convert })
    }

    /// The types to read and their conversions, unless all of `parts` can be read as they are.
    fn each<'t>(
        &self,
        parts: impl Iterator<Item = &'t Type>,
    ) -> Option<(Vec<TokenStream>, Vec<TokenStream>)> {
        let parts: Vec<_> = parts.map(|ty| (ty, self.inside(ty))).collect();
        parts.iter().find(|(_, owned)| owned.is_some())?;
        let split = |(ty, owned): (&Type, Option<Owned>)| match owned {
            Some(Owned { ty, convert }) => (ty, convert),
            None => (ty.to_token_stream(), quote!(__stored)),
        };
        Some(parts.into_iter().map(split).unzip())
    }
}

/// A tuple's pattern, and the tuple of its converted fields.
fn fields(converts: &[TokenStream]) -> (TokenStream, TokenStream) {
    let names: Vec<_> = (0..converts.len()).map(|index| format_ident!("__part{index}")).collect();
    (quote!((#(#names,)*)), quote!((#({ let __stored = #names; #converts },)*)))
}

fn collect(pattern: TokenStream, item: TokenStream) -> TokenStream {
    let iterator = quote!(::core::iter::Iterator);
    quote!(#iterator::collect(#iterator::map(::core::iter::IntoIterator::into_iter(__stored), |#pattern| #item)))
}

/// Whether `ty` is a parameter that stands for the likes of `str`.
pub(crate) fn may_be_unsized(ty: &Type, generics: &Generics) -> bool {
    let mut bounds = declared(ty, generics).map(|(name, _)| name);
    bounds.any(|name| name == "?Sized" || name == "ToOwned")
}

/// The name of each trait that `generics` ask of `ty`, and whether it stands under a `for`.
pub(crate) fn declared<'a>(
    ty: &Type,
    generics: &'a Generics,
) -> impl Iterator<Item = (String, bool)> + 'a {
    let text = |tokens: &dyn ToTokens| tokens.to_token_stream().to_string();
    let wanted = text(ty);
    let inline = generics.type_params().map(move |it| (text(&it.ident), &it.bounds, false));
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let later = predicates.filter_map(move |predicate| match predicate {
        WherePredicate::Type(it) => {
            Some((text(&it.bounded_ty), &it.bounds, it.lifetimes.is_some()))
        }
        _ => None,
    });
    let own = inline.chain(later).filter(move |(bounded, ..)| *bounded == wanted);
    own.flat_map(move |(_, bounds, is_for_all)| {
        bounds.iter().filter_map(move |bound| {
            let TypeParamBound::Trait(TraitBound { path, lifetimes, .. }) = bound else {
                return None;
            };
            let maybe = if text(bound).starts_with('?') { "?" } else { "" };
            Some((
                format!("{maybe}{}", path.segments.last()?.ident),
                is_for_all || lifetimes.is_some(),
            ))
        })
    })
}
