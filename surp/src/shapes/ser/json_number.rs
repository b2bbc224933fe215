//! Stores serde_json's `arbitrary_precision` numbers as plain numbers where that is exact.
//!
//! Any crate in a build can turn that feature on. A program built without it could not read the
//! one-field structs that its numbers then travel as.

use alloc::format;
use core::fmt::{Display, LowerExp};
use core::ops::Range;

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
    if let Ok(value) = text.parse::<u64>() {
        (format!("{value}") == text).then_some(Number::Unsigned(value))
    } else if let Ok(value) = text.parse::<i64>() {
        (format!("{value}") == text).then_some(Number::Signed(value))
    } else {
        let (text, value) = (text.replace("e+", "e"), text.parse::<f64>().ok()?);
        let is_printed =
            prints_as(&text, value, 1e-5..1e16) || prints_as(&text, value as f32, 1e-6..1e13);
        is_printed.then_some(Number::Float(value))
    }
}

/// Whether serde_json could print `value` as `text`. It uses no exponent for sizes in `plain`.
fn prints_as<F: Copy + Display + LowerExp + Into<f64>>(
    text: &str,
    value: F,
    plain: Range<F>,
) -> bool {
    let size = value.into().abs();
    let is_plain = size == 0.0 || (plain.start.into()..plain.end.into()).contains(&size);
    let mut shortest = if is_plain { format!("{value}") } else { format!("{value:e}") };
    if is_plain && !shortest.contains('.') {
        shortest += ".0";
    }
    // Halfway between two shortest forms, Rust rounds up. Given a precision it rounds to even, as
    // serde_json does.
    let places = shortest
        .bytes()
        .skip_while(|&byte| byte != b'.')
        .skip(1)
        .take_while(u8::is_ascii_digit)
        .count();
    let even = || if is_plain { format!("{value:.places$}") } else { format!("{value:.places$e}") };
    size.is_finite() && (text == shortest || (text == even()))
}
