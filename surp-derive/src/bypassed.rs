//! Finds the attributes of serde that hide, change or check a value, which schema mode would bypass.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{Attribute, LitStr};

/// One attribute that these derives would otherwise bypass.
pub(crate) struct Bypassed {
    pub(crate) name: String,
    pub(crate) span: proc_macro2::Span,
    pub(crate) effect: Effect,
}

/// Looks only at the first word between commas, so any syntax that serde has or gains can pass.
pub(crate) fn find(attributes: &[Attribute]) -> Vec<Bypassed> {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut found = Vec::new();
    for list in lists.filter(|list| list.path.is_ident("serde")) {
        let is_comma = |token: &_| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',');
        found.extend(ungrouped(list.tokens.clone()).split(is_comma).filter_map(bypassed));
    }
    found
}

/// Removes the invisible groups that `macro_rules!` puts around its arguments.
fn ungrouped(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            ungrouped(group.stream())
        }
        token => vec![token],
    };
    tokens.into_iter().flat_map(open).collect()
}

fn bypassed(tokens: &[TokenTree]) -> Option<Bypassed> {
    let [TokenTree::Ident(word), rest @ ..] = tokens else { return None };
    let name = word.to_string();
    let effect = match name.as_str() {
        "skip" | "skip_serializing" | "skip_deserializing" => Effect::Skips,
        "with" | "serialize_with" | "deserialize_with" if is_serde_bytes(rest) => return None,
        "with" | "serialize_with" | "deserialize_with" => Effect::Converts,
        "from" | "try_from" | "into" => Effect::Converts,
        _ => return None,
    };
    Some(Bypassed { name, span: word.span(), effect })
}

/// Whether `value` is `= "serde_bytes"` or one of that crate's functions, which change no byte.
fn is_serde_bytes(value: &[TokenTree]) -> bool {
    let path = syn::parse2::<LitStr>(value.iter().skip(1).cloned().collect())
        .and_then(|text| text.parse::<syn::Path>());
    path.is_ok_and(|path| path.segments[0].ident == "serde_bytes")
}

/// What an attribute makes serde do with a value.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Skips,
    Converts,
}
