//! Stores serde_json's `arbitrary_precision` numbers as plain numbers where that is exact.
//!
//! Any crate in a build can turn that feature on. A program built without it could not read the
//! one-field structs that its numbers then travel as.

use alloc::format;

use super::encoder::Encoder;
use super::keys::NodeId;
use super::scalar;
use crate::shapes::heads::STRINGS;

/// Replaces the struct at `head_at`, whose text was just written, and says whether it did.
#[cold]
pub(super) fn simplify(encoder: &mut Encoder, head_at: usize, node: NodeId) -> bool {
    let number = match &encoder.out[head_at + 1..] {
        [head, text @ ..]
            if encoder.keys.is_first(node) && STRINGS.inline_number(*head) == Some(text.len()) =>
        {
            core::str::from_utf8(text).ok().and_then(exact)
        }
        _ => None,
    };
    let Some(number) = number else { return false };
    encoder.truncate(head_at);
    match number {
        Number::Unsigned(value) => scalar::unsigned(&mut encoder.out, value),
        Number::Signed(value) => scalar::signed(&mut encoder.out, value),
        Number::Float(value) => scalar::float_64(&mut encoder.out, value.to_bits()),
    }
    true
}

enum Number {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

/// The number that prints as `text`, so that nothing is lost, not even a trailing zero.
fn exact(text: &str) -> Option<Number> {
    let (number, printed) = if let Ok(value) = text.parse::<u64>() {
        (Number::Unsigned(value), format!("{value}"))
    } else if let Ok(value) = text.parse::<i64>() {
        (Number::Signed(value), format!("{value}"))
    } else {
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
        // serde_json turns to an exponent one power of ten later than Rust does.
        let is_plain = (1e-5..1e-4).contains(&value.abs());
        (Number::Float(value), if is_plain { format!("{value}") } else { format!("{value:?}") })
    };
    (printed == text.replace("e+", "e")).then_some(number)
}
