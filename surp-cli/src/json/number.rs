//! Turns a JSON number into one that Surp holds, or refuses it.

/// Every decimal of this many digits survives a normal `f64`.
const SAFE_DIGITS: usize = f64::DIGITS as usize;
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
pub fn parse(text: &str, may_round: bool) -> Result<Number, String> {
    // As an integer, `-0` would lose its sign.
    let is_integer = !text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) && text != "-0";
    if is_integer && let Some(integer) = parse_integer(text) {
        return Ok(integer);
    }
    let shown = || format!("{text:.50}{}", if text.len() > 50 { "..." } else { "" });
    match text.parse::<f64>() {
        Ok(float) if !float.is_finite() => {
            Err(format!("{} is too large for a 64-bit float; put it in quotes", shown()))
        }
        Ok(float) if may_round || !is_integer && spells(text, float) => Ok(Number::Float(float)),
        Ok(float) => Err(format!(
            "{} would be rounded to {float:?}; put it in quotes, or allow that with --round",
            shown()
        )),
        Err(error) => Err(error.to_string()),
    }
}

fn parse_integer(text: &str) -> Option<Number> {
    (text.parse().map(Number::Unsigned))
        .or_else(|_| text.parse().map(Number::Signed))
        .or_else(|_| text.parse().map(Number::BigUnsigned))
        .or_else(|_| text.parse().map(Number::BigSigned))
        .ok()
}

/// Whether `text` is a way to print `float`: in the fewest digits, or rounded to as many as it
/// has. Then `float` holds all that the text says.
fn spells(text: &str, float: f64) -> bool {
    if float.is_normal() && (text.len() <= SAFE_DIGITS || rounds_to(text, float) == Some(true)) {
        return true;
    }
    let count = digits(text).count();
    let same_digits = |printed: &str| digits(text).eq(digits(printed));
    count == 0
        || count <= SAFE_DIGITS && float.is_normal()
        || same_digits(zmij::Buffer::new().format_finite(float))
        || same_digits(&format!("{float:e}"))
        || count <= MAX_DIGITS && same_digits(&format!("{float:.*e}", count - 1))
}

/// Whether the normal `float` is within half a unit of the last digit of `text`. This is the quick
/// way, in integers, and gives `None` for exponents and for numbers too long for it.
fn rounds_to(text: &str, float: f64) -> Option<bool> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const EXPONENT_BIAS: u32 = f64::MAX_EXP as u32 - 1;

    let text = text.trim_start_matches('-').as_bytes();
    let (whole, fraction) = text.split_at(text.iter().position(|&byte| byte == b'.')?);
    let (fraction, mut decimal) = (&fraction[1..], 0u64);
    for part in [whole, fraction] {
        for &digit in part {
            decimal =
                decimal.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())?;
        }
    }
    let places = u32::try_from(fraction.len()).ok()?;

    // In units of the last digit, the text is `decimal` and the float is `scaled / 2^shift`.
    let bits = float.abs().to_bits();
    let mantissa = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let scaled = u128::from(mantissa) * u128::from(5u64.checked_pow(places)?);
    let exponent = (bits >> FRACTION_BITS) as u32;
    let shift = (EXPONENT_BIAS + FRACTION_BITS).checked_sub(exponent + places)?;
    let unit = 1u128.checked_shl(shift)?;
    Some(scaled.abs_diff(unit.checked_mul(decimal.into())?) <= unit / 2)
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
                assert_eq!(parse(text, false), Ok(Number::Float(float)), "{text}");
            }
        }
    }

    #[test]
    fn the_quick_check_agrees_with_printing() {
        for (step, places) in (1..3000u32).zip((12..19).cycle()) {
            let exact = format!("{:.places$}", f64::from(step) / 307.0);
            for last in 0..10 {
                let text = format!("{}{last}", &exact[..exact.len() - 1]);
                let float: f64 = text.parse().unwrap();
                assert_eq!(rounds_to(&text, float), Some(format!("{float:.places$}") == text));
            }
        }
    }

    #[test]
    fn digits_that_no_float_holds_are_refused() {
        let long_integer = format!("1{}", "0".repeat(39));
        for text in ["9007199254740993.0", "0.1000000000000000000001", "1e-400", &long_integer] {
            assert!(parse(text, false).unwrap_err().contains("would be rounded"), "{text}");
            assert_eq!(parse(text, true), Ok(Number::Float(text.parse().unwrap())));
        }
        assert!(parse("1e400", true).unwrap_err().contains("too large"));
    }
}
