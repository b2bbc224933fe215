//! Turns a JSON number into one that Surp holds, or refuses it.

use crate::error::{Error, ErrorKind, Result};

/// This many digits tell every `f64` from its neighbours. Printers differ in the last of them.
const PRINTED_DIGITS: usize = 17;
/// No `f64` has more significant digits than this.
const MAX_DIGITS: usize = 767;

#[derive(Debug, PartialEq)]
pub enum Number {
    Unsigned(u64),
    Signed(i64),
    BigUnsigned(u128),
    BigSigned(i128),
    Float(f64),
}

/// Reads `text`, which has JSON's syntax. With `may_round`, the nearest `f64` will do.
pub fn parse(text: &str, may_round: bool) -> Result<Number> {
    // As an integer, `-0` would lose its sign.
    let is_integer = !text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) && text != "-0";
    if is_integer && let Some(integer) = parse_integer(text) {
        return Ok(integer);
    }
    let shown = || format!("{text:.50}{}", if text.len() > 50 { "..." } else { "" });
    match text.parse::<f64>() {
        Ok(float) if !float.is_finite() => {
            let message = format!("{} is too large for a 64-bit float; put it in quotes", shown());
            Err(Error::new(ErrorKind::OutOfRange, message))
        }
        Ok(float) if may_round || !is_integer && spells(text, float) => Ok(Number::Float(float)),
        Ok(float) => {
            let message = format!("{} would be rounded to {float:?}; put it in quotes", shown());
            Err(Error::new(ErrorKind::Rounded, message))
        }
        Err(error) => Err(Error::new(ErrorKind::Syntax, error.to_string())),
    }
}

fn parse_integer(text: &str) -> Option<Number> {
    (text.parse().map(Number::Unsigned))
        .or_else(|_| text.parse().map(Number::Signed))
        .or_else(|_| text.parse().map(Number::BigUnsigned))
        .or_else(|_| text.parse().map(Number::BigSigned))
        .ok()
}

/// Whether `text` is a way to print `float`: in no more digits than printers use, or rounded to as
/// many as it has.
fn spells(text: &str, float: f64) -> bool {
    if float != 0.0 && text.len() <= PRINTED_DIGITS + 1 {
        return true;
    }
    match digits(text).count() {
        0 => true,
        count @ ..=MAX_DIGITS if float != 0.0 => {
            count <= PRINTED_DIGITS || digits(text).eq(digits(&format!("{float:.*e}", count - 1)))
        }
        _ => false,
    }
}

/// The significant digits: from the first to the last that is not zero, before any exponent.
fn digits(text: &str) -> impl Iterator<Item = u8> {
    let end = text.bytes().position(|byte| matches!(byte, b'e' | b'E')).unwrap_or(text.len());
    text[..end].trim_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_usual_spelling_of_a_float_is_accepted() {
        let mut bits = 0x9E37_79B9_7F4A_7C15_u64;
        let scattered = std::iter::repeat_with(|| {
            bits = bits.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            bits
        });
        let powers_of_two = (0..2047).map(|exponent| exponent << 52);
        for float in scattered.take(2000).chain(powers_of_two).chain(1..20).map(f64::from_bits) {
            let spellings = [
                format!("{float:e}"),
                format!("{float:.16e}"),
                format!("{float:.40e}"),
                serde_json::to_string(&float).unwrap(),
            ];
            for text in spellings.iter().filter(|_| float.is_finite()) {
                assert_eq!(parse(text, false).unwrap(), Number::Float(float), "{text}");
            }
        }
    }

    #[test]
    fn a_last_digit_that_another_printer_chose_is_accepted() {
        for text in
            ["17.655504298117934", "9.693574667769437e-10", "9007199254740993.0", "4.9E-324"]
        {
            assert_eq!(parse(text, false).unwrap(), Number::Float(text.parse().unwrap()));
        }
    }

    #[test]
    fn digits_that_no_float_holds_are_refused() {
        let long_integer = format!("1{}", "0".repeat(39));
        for text in ["9007199254740993.01", "0.1000000000000000000001", "1e-400", &long_integer] {
            assert_eq!(parse(text, false).unwrap_err().kind(), ErrorKind::Rounded, "{text}");
            assert_eq!(parse(text, true).unwrap(), Number::Float(text.parse().unwrap()));
        }
        assert_eq!(parse("1e400", true).unwrap_err().kind(), ErrorKind::OutOfRange);
    }
}
