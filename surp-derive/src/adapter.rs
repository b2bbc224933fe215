//! Turns the type in `#[surp(as = ...)]` into one that has `WriteAs` and `ReadAs`.
//!
//! A blanket impl for every `Adapter` would overlap with those for `_` and `Box`. So containers are
//! told from adapters here, by name, and each adapter is wrapped.

use proc_macro2::TokenStream;
use syn::visit::Visit;
use syn::{GenericArgument, PathArguments, Type, TypeInfer, parse_quote};

/// How many of a container's leading arguments are adapters. Any others are hashers or sizes.
fn adapted_arguments(name: &str) -> usize {
    match name {
        "Option" | "Box" | "Rc" | "Arc" | "Vec" | "VecDeque" | "LinkedList" | "BinaryHeap"
        | "SmallVec" | "ArrayVec" | "BTreeSet" | "HashSet" | "IndexSet" => 1,
        "Result" | "BTreeMap" | "HashMap" | "IndexMap" => 2,
        _ => 0,
    }
}

pub(crate) fn expand(adapter: &Type, private: &TokenStream) -> Type {
    let mut expanded = adapter.clone();
    let parts: Vec<&mut Type> = match &mut expanded {
        Type::Infer(_) => return parse_quote!(#private::AsIs),
        Type::Group(group) => vec![&mut group.elem],
        Type::Paren(paren) => vec![&mut paren.elem],
        Type::Array(array) => vec![&mut array.elem],
        Type::Slice(slice) => vec![&mut slice.elem],
        Type::Tuple(tuple) => tuple.elems.iter_mut().collect(),
        Type::Path(path) => path.path.segments.last_mut().map_or_else(Vec::new, |last| {
            let PathArguments::AngleBracketed(list) = &mut last.arguments else {
                return Vec::new();
            };
            let types = list.args.iter_mut().filter_map(|argument| match argument {
                GenericArgument::Type(ty) => Some(ty),
                _ => None,
            });
            types.take(adapted_arguments(&last.ident.to_string())).collect()
        }),
        _ => Vec::new(),
    };
    if parts.is_empty() {
        return parse_quote!(#private::Through<#adapter>);
    }
    parts.into_iter().for_each(|part| *part = expand(part, private));
    expanded
}

/// Whether `adapter` has a `_`.
pub(crate) fn keeps_a_part(adapter: &Type) -> bool {
    struct Finder(bool);

    impl Visit<'_> for Finder {
        fn visit_type_infer(&mut self, _: &TypeInfer) {
            self.0 = true;
        }
    }

    let mut finder = Finder(false);
    finder.visit_type(adapter);
    finder.0
}
