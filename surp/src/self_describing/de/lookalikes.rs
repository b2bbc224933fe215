//! Refuses two values that serde's own visitors would take for something else.

use core::any::type_name;
use core::mem::needs_drop;

use serde_core::de::{self, Unexpected, Visitor};

use crate::{Error, Result};

/// Gives `value` to a visitor that asked for an `f32`. serde would cast too large a number to infinity.
pub(super) fn visit_as_f32<'de, V: Visitor<'de>>(value: f64, visitor: V) -> Result<V::Value> {
    if value.is_finite() && (value as f32).is_infinite() {
        return Err(Error::out_of_range("the stored f64", "f32"));
    }
    visitor.visit_f64(value)
}

/// Gives `number` to a visitor that asked for the name of a field or a variant.
///
/// serde's own visitors take a number for a position, although its serializers always write names.
/// A handwritten visitor may well match a type that writes numbers, so it decides for itself.
pub(super) fn visit_as_name<'de, V: Visitor<'de>>(number: u64, visitor: V) -> Result<V::Value> {
    // A struct with a flattened field keeps each key that it does not know, and counts no positions.
    let keeps_key = needs_drop::<V::Value>();
    if !keeps_key && is_serdes(type_name::<V>()) {
        return Err(de::Error::invalid_type(Unexpected::Unsigned(number), &visitor));
    }
    visitor.visit_u64(number)
}

/// Whether the visitor of this name comes from serde's derive or from serde itself.
fn is_serdes(visitor: &str) -> bool {
    let krate = visitor.trim_start_matches('<').split("::").next();
    visitor.ends_with("::__FieldVisitor") || matches!(krate, Some("serde" | "serde_core"))
}
