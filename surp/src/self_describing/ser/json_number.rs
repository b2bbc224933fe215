//! Stores serde_json's `arbitrary_precision` numbers as plain numbers where that is exact.
//!
//! Any crate in a build can turn that feature on. A program built without it could not read the
//! one-field structs that its numbers then travel as.

use alloc::format;
use core::fmt::{Display, LowerExp};
use core::ops::Range;

use super::encoder::Encoder;
use super::keys::NodeId;
use super::run::Kind;
use crate::self_describing::heads::STRINGS;

/// Replaces the struct at `head_at`, whose text was just written, and says whether it did.
#[cold]
pub(super) fn simplify(encoder: &mut Encoder, head_at: usize, node: NodeId) -> bool {
    let [head, text @ ..] = &encoder.out[head_at + 1..] else { return false };
    let is_alone = encoder.keys.is_first(node) && STRINGS.inline_number(*head) == Some(text.len());
    let number = core::str::from_utf8(text).ok().filter(|_| is_alone).and_then(exact);
    let Some((kind, bits)) = number else { return false };
    encoder.truncate(head_at);
    kind.write_headed(&mut encoder.out, bits);
    true
}

/// The number that prints as `text`, so that nothing is lost, not even a trailing zero.
fn exact(text: &str) -> Option<(Kind, u64)> {
    if let Ok(value) = text.parse::<u64>() {
        (format!("{value}") == text).then_some((Kind::U64, value))
    } else if let Ok(value) = text.parse::<i64>() {
        (format!("{value}") == text).then_some((Kind::I64, value.cast_unsigned()))
    } else {
        let (text, value) = (text.replace("e+", "e"), text.parse::<f64>().ok()?);
        (prints_as(&text, value, 1e-5..1e16) || prints_as(&text, value as f32, 1e-6..1e13))
            .then_some((Kind::F64, value.to_bits()))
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
