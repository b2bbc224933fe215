//! Rewrites a type's definition so that its parts mean the same wherever they are pasted.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    DeriveInput, Expr, ExprPath, Lifetime, LitStr, Macro, MetaList, Path, Type, parse_quote,
};

/// Puts real brackets around a macro's `$expr`. The compiler ignores the invisible ones in a
/// derive's output, so `$n * 2` would become `1 + 2 * 2`.
pub(crate) fn bracket_expressions(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for at in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[at] else { continue };
        let inner = bracket_expressions(group.stream());
        let is_operation = group.delimiter() == Delimiter::None
            && matches!(
                syn::parse2(inner.clone()),
                Ok(Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_))
            );
        let is_mark = |at: usize, marks: &str| matches!(tokens.get(at), Some(TokenTree::Punct(mark)) if marks.contains(mark.as_char()));
        let delimiter = match is_operation {
            // A generic argument takes only braces.
            true if is_mark(at.wrapping_sub(1), "<,") && is_mark(at + 1, ">,") => Delimiter::Brace,
            true => Delimiter::Parenthesis,
            false => group.delimiter(),
        };
        let mut bracketed = Group::new(delimiter, inner);
        bracketed.set_span(group.span());
        tokens[at] = bracketed.into();
    }
    tokens.into_iter().collect()
}

/// Marks the user's tokens in generated code as the derive's, in their old places. Lints then pass
/// over them as over the rest, which needs no `allow` that a crate could forbid.
pub(crate) fn mark_generated(tokens: TokenStream) -> TokenStream {
    // These take their meaning from the macro or the edition that they were written in.
    const KEPT: [&str; 6] = ["$crate", "async", "await", "dyn", "gen", "try"];
    let mark = |mut token: TokenTree| {
        let span = token.span().resolved_at(Span::call_site());
        match &token {
            TokenTree::Group(group) => {
                token = Group::new(group.delimiter(), mark_generated(group.stream())).into()
            }
            TokenTree::Ident(ident) if KEPT.contains(&&*ident.to_string()) => return token,
            _ => {}
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(mark).collect()
}

/// Spells out `Self`, since readers and views are other types. Also removes the invisible groups
/// that `macro_rules!` puts around a `$ty`, so that checks see the path inside.
pub(crate) fn normalize(input: &DeriveInput) -> DeriveInput {
    let (ident, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let mut normal = input.clone();
    let turbofish = arguments.as_turbofish();
    Normalizer { own: parse_quote!(#ident #arguments), own_path: quote!(#ident #turbofish) }
        .visit_derive_input_mut(&mut normal);
    if input.generics.lifetimes().all(|own| own.lifetime.ident != "de") {
        FreeInputLifetime.visit_derive_input_mut(&mut normal);
    }
    normal
}

/// Renames the `'de` that a `for<'de>` in `predicate` declares, if it has one.
pub(crate) fn free_input_lifetime(predicate: &mut syn::WherePredicate) {
    if predicate.to_token_stream().to_string().replace(' ', "").contains("for<'de>") {
        FreeInputLifetime.visit_where_predicate_mut(predicate);
    }
}

/// Renames `'de`, which the impls declare themselves.
struct FreeInputLifetime;

impl VisitMut for FreeInputLifetime {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "de" {
            lifetime.ident = Ident::new("__de", lifetime.ident.span());
        }
    }
}

struct Normalizer {
    own: Type,
    /// The type as `Name::<T>`, which is valid in types and in expressions alike.
    own_path: TokenStream,
}

impl Normalizer {
    /// Spells out `Self` in tokens that have not been parsed. Attributes may have code in quotes.
    fn spell_out(&self, tokens: TokenStream, strings_are_code: bool) -> TokenStream {
        let spell_out = |token: TokenTree| match &token {
            TokenTree::Ident(ident) if ident == "Self" => self.own_path.clone(),
            TokenTree::Group(group) => {
                let inner = self.spell_out(group.stream(), strings_are_code);
                let mut spelled = Group::new(group.delimiter(), inner);
                spelled.set_span(group.span());
                spelled.into_token_stream()
            }
            TokenTree::Literal(_) if strings_are_code => {
                let text = syn::parse2::<LitStr>(token.to_token_stream());
                match text.and_then(|text| text.parse()) {
                    Ok(code) => LitStr::new(&self.spell_out(code, false).to_string(), token.span())
                        .into_token_stream(),
                    Err(_) => token.into(),
                }
            }
            _ => token.into(),
        };
        tokens.into_iter().map(spell_out).collect()
    }
}

impl VisitMut for Normalizer {
    fn visit_meta_list_mut(&mut self, list: &mut MetaList) {
        if list.path.is_ident("surp") {
            list.tokens = self.spell_out(list.tokens.clone(), true);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        call.tokens = self.spell_out(call.tokens.clone(), false);
    }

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
