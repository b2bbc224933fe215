//! Rewrites a type's definition so that its parts mean the same wherever they are pasted.

use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{DeriveInput, ExprPath, Path, Type, parse_quote};

/// Spells out `Self`, since readers and views are other types. Also removes the invisible groups
/// that `macro_rules!` puts around a `$ty`, so that checks see the path inside.
pub(crate) fn normalize(input: &DeriveInput) -> DeriveInput {
    let (ident, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let mut normal = input.clone();
    Normalizer { own: parse_quote!(#ident #arguments) }.visit_derive_input_mut(&mut normal);
    normal
}

struct Normalizer {
    own: Type,
}

impl VisitMut for Normalizer {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        match ty {
            Type::Path(path) if path.qself.is_none() && path.path.is_ident("Self") => {
                *ty = self.own.clone();
            }
            Type::Group(group) if matches!(*group.elem, Type::Path(_)) => {
                *ty = (*group.elem).clone();
            }
            _ => {}
        }
    }

    /// For an array's length, as in `[u8; Self::LEN]`.
    fn visit_expr_path_mut(&mut self, expr: &mut ExprPath) {
        let Path { segments, .. } = &expr.path;
        if expr.qself.is_none() && segments.len() > 1 && segments[0].ident == "Self" {
            let (own, rest) = (&self.own, segments.iter().skip(1));
            let rest = quote!(#(::#rest)*);
            *expr = parse_quote!(<#own> #rest);
        }
        visit_mut::visit_expr_path_mut(self, expr);
    }
}
