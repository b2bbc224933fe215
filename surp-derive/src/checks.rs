//! Finds what the attributes mean together that cannot work.

use std::collections::BTreeMap;

use proc_macro2::Span;
use syn::Type;
use syn::spanned::Spanned;

use crate::attributes::{Attributes, Derive, Given};
use crate::mistakes::Mistakes;
use crate::model::{Body, Container, Field, Record, Variant};
use crate::serde_attributes;

pub(crate) fn check(container: &Container, derive: Derive, mistakes: &mut Mistakes) {
    let attributes = &container.attributes;
    check_conversion(attributes, derive, mistakes);
    let forms = [
        ("transparent", span(&attributes.transparent)),
        ("packed", span(&attributes.packed)),
        ("as", span(&attributes.adapter)),
        conversion(attributes),
    ];
    check_at_most_one(&forms, mistakes);
    check_as_is(attributes, mistakes);
    serde_attributes::check(container, mistakes);

    match &container.body {
        Body::Struct(record) => {
            check_record(record, &attributes.reserved, derive, mistakes);
            let unknown = record.unknown().and_then(|field| span(&field.attributes.unknown));
            let unaligned = container.is_unaligned.then(|| container.ident.span());
            for form in forms.into_iter().chain([("repr(packed)", unaligned)]) {
                check_at_most_one(&[form, ("unknown", unknown)], mistakes);
            }
            if let Some(transparent) = &attributes.transparent {
                check_transparent(record, transparent.span, mistakes);
            }
            if let Some(packed) = &attributes.packed {
                check_packed(container, record, packed.span, mistakes);
            }
        }
        Body::Enum(variants) => {
            for (name, span) in &forms[..2] {
                span.inspect(|&span| {
                    mistakes.at(span, format!("`{name}` is for structs; remove it from this enum"))
                });
            }
            check_variants(variants, &attributes.reserved, derive, mistakes);
        }
    }
}

fn span<T>(given: &Option<Given<T>>) -> Option<Span> {
    given.as_ref().map(|given| given.span)
}

fn conversion(attributes: &Attributes) -> (&'static str, Option<Span>) {
    match span(&attributes.into) {
        Some(span) => ("into", Some(span)),
        None => ("try_from", span(&attributes.try_from)),
    }
}

fn check_at_most_one(choices: &[(&str, Option<Span>)], mistakes: &mut Mistakes) {
    let mut given = choices.iter().filter_map(|&(name, span)| Some((name, span?)));
    if let Some((first, _)) = given.next() {
        given.for_each(|(name, span)| {
            mistakes.at(span, format!("`{name}` cannot go with `{first}`; remove one"))
        });
    }
}

fn check_conversion(attributes: &Attributes, derive: Derive, mistakes: &mut Mistakes) {
    match (span(&attributes.into), span(&attributes.try_from), derive) {
        (Some(into), None, Derive::Decode) => {
            mistakes.at(into, "`Decode` needs the way back; add `try_from = Type`")
        }
        (None, Some(from), Derive::Encode) => {
            mistakes.at(from, "`Encode` needs the way there; add `into = Type`")
        }
        _ => {}
    }
}

fn check_as_is(attributes: &Attributes, mistakes: &mut Mistakes) {
    let contrary = [
        ("skip", span(&attributes.skip)),
        ("as", span(&attributes.adapter)),
        ("with", span(&attributes.with)),
        conversion(attributes),
    ];
    for other in contrary {
        check_at_most_one(&[other, ("as_is", span(&attributes.as_is))], mistakes);
    }
}

/// `members` are each field's or variant's name, place and id.
fn check_ids(
    members: Vec<(String, Span, Option<&Given<u32>>)>,
    reserved: &[Given<u32>],
    mistakes: &mut Mistakes,
) {
    let has_ids = members.iter().any(|member| member.2.is_some());
    if let (false, false, Some(first)) = (has_ids, members.is_empty(), reserved.first()) {
        mistakes.at(
            first.span,
            "`reserved` needs ids; give each member `#[surp(id = N)]`, with the number it has now",
        );
    }
    let mut owners = BTreeMap::new();
    for (name, span, id) in members {
        let Some(&Given { value, span }) = id else {
            if has_ids {
                mistakes.at(span, format!("`{name}` has no id, but others do; add `#[surp(id = N)]` with an unused number"));
            }
            continue;
        };
        if reserved.iter().any(|reserved| reserved.value == value) {
            mistakes.at(
                span,
                format!("id {value} is reserved, since old data may use it; choose another"),
            );
        } else if let Some(owner) = owners.insert(value, name) {
            mistakes.at(span, format!("id {value} already belongs to `{owner}`; choose another"));
        }
    }
}

fn check_record(record: &Record, reserved: &[Given<u32>], derive: Derive, mistakes: &mut Mistakes) {
    let members = record
        .stored
        .iter()
        .map(|field| (field.name(), name_span(field), field.attributes.id.as_ref()));
    check_ids(members.collect(), reserved, mistakes);
    let unknown = record.skipped.iter().filter_map(|field| span(&field.attributes.unknown));
    unknown.skip(1).for_each(|span| {
        mistakes.at(span, "another field already keeps the unknown ones; remove one")
    });
    for Field { attributes, .. } in record.stored.iter().chain(&record.skipped) {
        if let (Some(_), Some(id)) = (&attributes.unknown, &attributes.id) {
            mistakes.at(id.span, "the field that keeps unknown ones has no id; remove it");
        }
        check_conversion(attributes, derive, mistakes);
        check_as_is(attributes, mistakes);
        check_at_most_one(
            &[
                [("skip", span(&attributes.skip)), ("unknown", span(&attributes.unknown))]
                    .as_slice(),
                &codecs(attributes),
            ]
            .concat(),
            mistakes,
        );
        if let (Some(_), Some(id)) = (&attributes.skip, &attributes.id) {
            mistakes.at(
                id.span,
                format!("a skipped field has no id; move it to `reserved({})`", id.value),
            );
        }
    }
}

fn codecs(attributes: &Attributes) -> [(&'static str, Option<Span>); 4] {
    [
        ("as", span(&attributes.adapter)),
        ("with", span(&attributes.with)),
        ("serde", span(&attributes.serde)),
        conversion(attributes),
    ]
}

fn name_span(field: &Field) -> Span {
    match &field.member {
        syn::Member::Named(ident) => ident.span(),
        syn::Member::Unnamed(_) => field.ty.span(),
    }
}

fn check_variants(
    variants: &[Variant],
    reserved: &[Given<u32>],
    derive: Derive,
    mistakes: &mut Mistakes,
) {
    let members = variants
        .iter()
        .map(|variant| (variant.name(), variant.ident.span(), variant.attributes.id.as_ref()));
    check_ids(members.collect(), reserved, mistakes);
    let mut fallback = None;
    for variant in variants {
        check_record(&variant.record, &variant.attributes.reserved, derive, mistakes);
        let Some(other) = span(&variant.attributes.other) else { continue };
        if !variant.is_unit() {
            mistakes.at(
                other,
                "put `other` on a variant with no fields, or with one `surp::Unknown` to keep what it stands for",
            );
        } else if let Some(first) = fallback.replace(variant.name()) {
            mistakes.at(other, format!("`{first}` is already the `other` variant; remove one"));
        }
    }
}

/// Reports the attributes that only a record's fields can use.
fn check_no_evolution(field: &Field, form: &str, mistakes: &mut Mistakes) {
    for (name, span) in
        [("id", span(&field.attributes.id)), ("default", span(&field.attributes.default))]
    {
        span.inspect(|&span| {
            mistakes.at(
                span,
                format!("a {form} struct cannot change, so `{name}` has no use; remove it"),
            )
        });
    }
}

fn check_transparent(record: &Record, span: Span, mistakes: &mut Mistakes) {
    match &record.stored[..] {
        [field] => check_no_evolution(field, "transparent", mistakes),
        _ => mistakes.at(
            span,
            "`transparent` needs exactly one stored field; mark any others `#[surp(skip)]`",
        ),
    }
}

fn check_packed(container: &Container, record: &Record, span: Span, mistakes: &mut Mistakes) {
    if record.stored.is_empty() {
        mistakes.at(span, "a packed struct needs a stored field; remove `packed`");
    }
    if let Some(parameter) = container.generics.params.first() {
        mistakes.at(
            parameter.span(),
            "a packed struct has one fixed layout; remove its generics, or `packed`",
        );
    }
    for field in &record.stored {
        check_no_evolution(field, "packed", mistakes);
        for (name, span) in codecs(&field.attributes) {
            span.inspect(|&span| {
                mistakes.at(
                    span,
                    format!("a packed struct holds plain numbers; remove `{name}`, or `packed`"),
                )
            });
        }
        if is_known_not_to_pack(&field.ty) {
            let message = "a packed struct holds only fixed-width integers, floats, arrays of them and other \
                           packed structs; change this field, or remove `packed`";
            mistakes.at(field.ty.span(), message);
        }
    }
}

/// The common mistakes get one clear error here. Any other type fails on its trait bound.
fn is_known_not_to_pack(ty: &Type) -> bool {
    const NAMES: [&str; 8] = ["String", "Vec", "Option", "Box", "bool", "char", "usize", "isize"];
    match ty {
        Type::Array(array) => is_known_not_to_pack(&array.elem),
        Type::Path(path) => path
            .path
            .segments
            .last()
            .is_some_and(|last| NAMES.iter().any(|name| last.ident == name)),
        _ => matches!(ty, Type::Reference(_) | Type::Tuple(_)),
    }
}
