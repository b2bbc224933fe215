//! Refuses the `#[serde(...)]` attributes that hide, change or check a value. These derives do not
//! follow them, so the type's author must say what is to be stored.

use crate::attributes::{Attributes, Place};
use crate::bypassed::{Bypassed, Effect};
use crate::mistakes::Mistakes;
use crate::model::{Body, Codec, Container};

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
    for Bypassed { name, span, effect } in &attributes.bypassed {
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
