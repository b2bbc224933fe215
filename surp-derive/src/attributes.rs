//! Parses `#[surp(...)]`, and refuses what is unknown, repeated or in the wrong place.

use proc_macro2::{Span, TokenStream};
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, ExprPath, Ident, LitInt, LitStr, Path, Token, Type, WherePredicate};

use crate::bypassed::{self, Bypassed};
use crate::mistakes::Mistakes;

/// An attribute's value, and where its name stands.
#[derive(Clone)]
pub(crate) struct Given<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

pub(crate) type Flag = Option<Given<()>>;

#[derive(Clone, Copy)]
pub(crate) enum Place {
    Type,
    Variant,
    Field,
}

impl Place {
    fn name(self) -> &'static str {
        match self {
            Self::Type => "a type",
            Self::Variant => "a variant",
            Self::Field => "a field",
        }
    }

    fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Type => &[
                "reserved",
                "transparent",
                "packed",
                "as",
                "into",
                "try_from",
                "as_is",
                "bound",
                "view",
                "crate",
            ],
            Self::Variant => &["id", "reserved", "other", "as_is"],
            Self::Field => &[
                "id", "default", "skip", "unknown", "as", "with", "into", "try_from", "serde",
                "as_is", "bound",
            ],
        }
    }
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) id: Option<Given<u32>>,
    pub(crate) reserved: Vec<Given<u32>>,
    /// Holds `None` for `Default::default`.
    pub(crate) default: Option<Given<Option<ExprPath>>>,
    pub(crate) skip: Flag,
    pub(crate) unknown: Flag,
    pub(crate) other: Flag,
    pub(crate) transparent: Flag,
    pub(crate) packed: Flag,
    pub(crate) serde: Flag,
    pub(crate) as_is: Flag,
    /// What the `#[serde(...)]` attributes in the same place do to the value.
    pub(crate) bypassed: Vec<Bypassed>,
    pub(crate) adapter: Option<Given<Type>>,
    pub(crate) with: Option<Given<Path>>,
    pub(crate) into: Option<Given<Type>>,
    pub(crate) try_from: Option<Given<Type>>,
    pub(crate) view: Option<Given<Ident>>,
    pub(crate) krate: Option<Given<Path>>,
    bounds: [Option<Given<Vec<WherePredicate>>>; 3],
}

impl Attributes {
    pub(crate) fn parse(attributes: &[Attribute], place: Place, mistakes: &mut Mistakes) -> Self {
        let mut parsed = Self { bypassed: bypassed::find(attributes), ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("surp")) {
            let result = attribute.parse_nested_meta(|meta| {
                if mistakes.keep(parsed.parse_one(&meta, place)).is_none() {
                    skip_to_comma(meta.input)?;
                }
                Ok(())
            });
            mistakes.keep(result);
        }
        parsed
    }

    pub(crate) fn bound(&self, derive: Derive) -> Option<&[WherePredicate]> {
        self.bounds[derive as usize].as_ref().map(|bound| &bound.value[..])
    }

    fn parse_one(&mut self, meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<()> {
        let name = meta.path.get_ident().map(Ident::to_string).unwrap_or_default();
        if !place.attributes().contains(&name.as_str()) {
            return Err(misplaced(meta, &name, place));
        }
        match name.as_str() {
            "id" => {
                let id = parse_id(value_of(meta, "id = 3")?)?;
                set(&mut self.id, meta, id.value)?;
                self.id = Some(id);
                Ok(())
            }
            "reserved" => {
                if !meta.input.peek(syn::token::Paren) {
                    return Err(meta.error("list the ids in parentheses, as in `reserved(2, 5)`"));
                }
                let parse = |input: ParseStream<'_>| input.parse_terminated(parse_id, Token![,]);
                self.reserved.extend(parse.parse2(in_parentheses(meta)?)?);
                Ok(())
            }
            "default" => {
                let path = meta
                    .input
                    .peek(Token![=])
                    .then(|| maybe_quoted(meta, "default = path"))
                    .transpose()?;
                set(&mut self.default, meta, path)
            }
            "skip" => set_flag(&mut self.skip, meta),
            "unknown" => set_flag(&mut self.unknown, meta),
            "other" => set_flag(&mut self.other, meta),
            "transparent" => set_flag(&mut self.transparent, meta),
            "packed" => set_flag(&mut self.packed, meta),
            "serde" => set_flag(&mut self.serde, meta),
            "as_is" => set_flag(&mut self.as_is, meta),
            "as" => set(&mut self.adapter, meta, maybe_quoted(meta, "as = Adapter")?),
            "with" => set(&mut self.with, meta, maybe_quoted(meta, "with = module")?),
            "into" => set(&mut self.into, meta, maybe_quoted(meta, "into = Type")?),
            "try_from" => set(&mut self.try_from, meta, maybe_quoted(meta, "try_from = Type")?),
            "view" => set(&mut self.view, meta, maybe_quoted(meta, "view = Name")?),
            "crate" => set(&mut self.krate, meta, maybe_quoted(meta, "crate = path")?),
            _ => self.parse_bound(meta),
        }
    }

    fn parse_bound(&mut self, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
        let predicates = |meta: &ParseNestedMeta<'_>| -> syn::Result<Vec<WherePredicate>> {
            let text: LitStr = value_of(meta, "bound = \"T: Trait\"")?.parse()?;
            let mut predicates = text.parse_with(Punctuated::<_, Token![,]>::parse_terminated)?;
            predicates.iter_mut().for_each(crate::normalize::free_input_lifetime);
            Ok(predicates.into_iter().collect())
        };
        if !meta.input.peek(syn::token::Paren) {
            let predicates = predicates(meta)?;
            return self
                .bounds
                .iter_mut()
                .try_for_each(|bound| set(bound, meta, predicates.clone()));
        }
        let parser = syn::meta::parser(|meta| {
            let derive =
                ["encode", "decode", "view"].iter().position(|name| meta.path.is_ident(name));
            let derive =
                derive.ok_or_else(|| meta.error("expected `encode`, `decode` or `view`"))?;
            set(&mut self.bounds[derive], &meta, predicates(&meta)?)
        });
        parser.parse2(in_parentheses(meta)?)
    }
}

fn misplaced(meta: &ParseNestedMeta<'_>, name: &str, place: Place) -> syn::Error {
    let homes = [Place::Type, Place::Variant, Place::Field]
        .into_iter()
        .filter(|home| home.attributes().contains(&name));
    let homes: Vec<&str> = homes.map(Place::name).collect();
    meta.error(if homes.is_empty() {
        format!("unknown attribute; {} takes `{}`", place.name(), place.attributes().join("`, `"))
    } else {
        format!("`{name}` does not go on {}; put it on {}", place.name(), homes.join(" or "))
    })
}

fn set<T>(slot: &mut Option<Given<T>>, meta: &ParseNestedMeta<'_>, value: T) -> syn::Result<()> {
    match slot.replace(Given { value, span: meta.path.span() }) {
        Some(_) => Err(meta.error("this attribute is given twice; remove one")),
        None => Ok(()),
    }
}

fn set_flag(slot: &mut Flag, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
    if !meta.input.is_empty() && !meta.input.peek(Token![,]) {
        return Err(meta.error("this attribute takes no value; write its name alone"));
    }
    set(slot, meta, ())
}

fn value_of<'a>(meta: &ParseNestedMeta<'a>, example: &str) -> syn::Result<ParseStream<'a>> {
    meta.value().map_err(|_| meta.error(format!("this attribute needs a value, as in `{example}`")))
}

fn maybe_quoted<T: Parse>(meta: &ParseNestedMeta<'_>, example: &str) -> syn::Result<T> {
    let input = value_of(meta, example)?;
    if input.peek(LitStr) { input.parse::<LitStr>()?.parse() } else { input.parse() }
}

/// Takes the whole group, so that a mistake inside it leaves no tokens to cause another.
fn in_parentheses(meta: &ParseNestedMeta<'_>) -> syn::Result<TokenStream> {
    let content;
    syn::parenthesized!(content in meta.input);
    content.parse()
}

fn parse_id(input: ParseStream<'_>) -> syn::Result<Given<u32>> {
    let span = input.span();
    let value = input.parse::<LitInt>().and_then(|id| id.base10_parse());
    let value =
        value.map_err(|_| syn::Error::new(span, "an id is an integer from 0 to 4294967295"))?;
    Ok(Given { value, span })
}

fn skip_to_comma(input: ParseStream<'_>) -> syn::Result<()> {
    while !input.is_empty() && !input.peek(Token![,]) {
        input.parse::<proc_macro2::TokenTree>()?;
    }
    Ok(())
}

/// Which of the three derives is running.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Derive {
    Encode,
    Decode,
    View,
}
