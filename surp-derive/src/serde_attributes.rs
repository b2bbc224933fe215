//! Finds the `#[serde(...)]` attributes that hide, change or check a value. These derives do not
//! follow them, so the type's author must say what is to be stored.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{Attribute, LitStr};

use crate::attributes::{Attributes, Given, Place};
use crate::mistakes::Mistakes;
use crate::model::{Body, Codec, Container};

/// What an attribute makes serde do with a value.
#[derive(Clone, Copy)]
enum Effect {
    Skips,
    Converts,
}

/// One attribute that these derives would otherwise bypass.
pub(crate) struct Bypassed {
    name: Given<String>,
    effect: Effect,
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
    Some(Bypassed { name: Given { value: name, span: word.span() }, effect })
}

/// Whether `value` is `= "serde_bytes"` or one of that crate's functions, which change no byte.
fn is_serde_bytes(value: &[TokenTree]) -> bool {
    let path = syn::parse2::<LitStr>(value.iter().skip(1).cloned().collect())
        .and_then(|text| text.parse::<syn::Path>());
    path.is_ok_and(|path| path.segments[0].ident == "serde_bytes")
}

/// Refuses each such attribute that no `#[surp(...)]` beside it settles.
pub(crate) fn check(container: &Container, mistakes: &mut Mistakes) {
    // The members of a converted type are not stored.
    if is_converted(&container.attributes) {
        return;
    }
    check_one(&container.attributes, Place::Type, mistakes);
    if let Body::Enum(variants) = &container.body {
        variants.iter().for_each(|it| check_one(&it.attributes, Place::Variant, mistakes));
    }
    for record in container.records() {
        record.stored.iter().for_each(|it| check_one(&it.attributes, Place::Field, mistakes));
    }
}

/// `#[surp(serde)]` does not count: it uses the impls of the field's type, not the field's attributes.
fn is_converted(attributes: &Attributes) -> bool {
    !matches!(attributes.codec(), Codec::Direct | Codec::Serde)
}

fn check_one(attributes: &Attributes, place: Place, mistakes: &mut Mistakes) {
    if attributes.as_is.is_some() || attributes.other.is_some() || is_converted(attributes) {
        return;
    }
    for Bypassed { name: Given { value: name, span }, effect } in &attributes.bypassed {
        let remedy = match (place, effect) {
            // A field that was added after the move from serde, and so is missing from old data.
            (Place::Field, Effect::Skips) if attributes.default.is_some() => continue,
            (Place::Field, Effect::Skips) => "`#[surp(skip)]` to leave this field out",
            (Place::Field, Effect::Converts) => "`#[surp(as = Adapter)]` to convert this field",
            (Place::Variant, _) => {
                "`#[surp(into = Type, try_from = Type)]` to the enum to store another type"
            }
            (Place::Type, _) => "`#[surp(into = Type, try_from = Type)]` to convert this type",
        };
        let message = format!(
            "Surp does not follow `#[serde({name})]`; add {remedy}, or `#[surp(as_is)]` here to \
             store and read it as it is"
        );
        mistakes.at(*span, message);
    }
}
