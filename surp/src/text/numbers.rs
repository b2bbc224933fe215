//! Numbers, and the suffixes that name a value's type.

use core::fmt::{self, Write};

use super::cursor::{Cursor, QUOTED, mistake};
use crate::wire::wide::Wide;
use crate::{Error, ErrorKind, Result, Value};

/// Where a width of float keeps its parts.
#[derive(Clone, Copy)]
struct Width {
    name: &'static str,
    bits: u32,
    fraction_bits: u32,
}

const F32: Width = Width { name: "f32", bits: 32, fraction_bits: 23 };
const F64: Width = Width { name: "f64", bits: 64, fraction_bits: 52 };

impl Width {
    #[inline]
    fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    #[inline]
    fn fraction(self) -> u64 {
        (1 << self.fraction_bits) - 1
    }

    #[inline]
    fn infinity(self) -> u64 {
        (self.sign() - 1) & !self.fraction()
    }

    /// The fraction of a plain `NaN`.
    #[inline]
    fn quiet(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    #[inline]
    fn value(self, bits: u64) -> Value {
        if self.bits == 32 {
            f32::from_bits(bits as u32).into()
        } else {
            f64::from_bits(bits).into()
        }
    }
}

enum Form {
    Integer,
    Decimal,
    Infinity,
    /// With its fraction, if that is given.
    NotANumber(Option<u64>),
}

impl<'a> Cursor<'a> {
    /// Reads a number and its suffix. It is converted only then, so that an `f32` is rounded once.
    #[inline]
    pub(super) fn number(&mut self) -> Result<Value> {
        let start = self.pos;
        _ = self.eat("-") || self.eat("+");
        let form = self.form()?;
        let text = &self.text[start..self.pos];
        let suffix = self.suffix()?;
        match (suffix, &form) {
            ("f32", _) => float(text, form, F32),
            (_, Form::Integer) if suffix != "f64" => integer(text),
            _ => float(text, form, F64),
        }
        .and_then(|value| check_suffix(&value, suffix).map(|()| value))
        .map_err(|error| error.at(start))
    }

    #[inline]
    fn form(&mut self) -> Result<Form> {
        let mut form = Form::Integer;
        if self.eat("inf") {
            form = Form::Infinity;
        } else if self.eat("NaN") {
            form = Form::NotANumber(self.eat("(").then(|| self.nan_fraction()).transpose()?);
        } else {
            self.digits()?;
            if self.eat(".") {
                form = self.digits().map(|()| Form::Decimal)?;
            }
            if self.eat("e") || self.eat("E") {
                _ = self.eat("-") || self.eat("+");
                form = self.digits().map(|()| Form::Decimal)?;
            }
        }
        // Or `1-2` and `1true` would each pass for two documents.
        match self.peek() {
            Some(next) if next.is_ascii_alphanumeric() || b"_.+-".contains(&next) => {
                Err(self.expected("the end of the number"))
            }
            _ => Ok(form),
        }
    }

    #[inline]
    fn digits(&mut self) -> Result<()> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        if digits.is_empty() { Err(self.expected("a digit")) } else { Ok(()) }
    }

    #[inline]
    fn nan_fraction(&mut self) -> Result<u64> {
        let start = self.pos;
        let digits = self.word().strip_prefix("0x").filter(|_| self.eat(")"));
        let fraction = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
        fraction.ok_or_else(|| mistake("expected the bits of a NaN, as in `NaN(0x1)`", start))
    }

    /// The name after `::`, or nothing. White space is passed over either way.
    #[inline]
    pub(super) fn suffix(&mut self) -> Result<&'a str> {
        self.skip_space()?;
        if !self.eat("::") {
            return Ok("");
        }
        match self.word() {
            "" => Err(self.expected("the name of a type")),
            name => self.skip_space().map(|()| name),
        }
    }
}

#[inline]
fn integer(text: &str) -> Result<Value> {
    if let Ok(small) = text.parse::<i64>() {
        return Ok(small.into());
    }
    (text.parse::<i128>().map(Value::from))
        .or_else(|_| text.parse::<u128>().map(Value::from))
        .map_err(|_| out_of_range(text, "a 128-bit integer"))
}

#[inline]
fn float(text: &str, form: Form, width: Width) -> Result<Value> {
    let sign = if text.starts_with('-') { width.sign() } else { 0 };
    let is_zero = || text.bytes().take_while(|it| !b"eE".contains(it)).all(|it| it <= b'0');
    let bits = match form {
        Form::Infinity => Some(sign | width.infinity()),
        Form::NotANumber(fraction) => Some(fraction.unwrap_or(width.quiet()))
            .filter(|fraction| (1..=width.fraction()).contains(fraction))
            .map(|fraction| sign | width.infinity() | fraction),
        Form::Integer | Form::Decimal => match width.bits {
            32 => text.parse::<f32>().ok().map(|it| it.to_bits().into()),
            _ => text.parse::<f64>().ok().map(f64::to_bits),
        }
        .filter(|&bits| bits != sign | width.infinity() && (bits != sign || is_zero())),
    };
    bits.map(|bits| width.value(bits)).ok_or_else(|| out_of_range(text, width.name))
}

#[inline]
fn out_of_range(text: &str, target: &str) -> Error {
    let dots = if text.len() > QUOTED { "..." } else { "" };
    Error::out_of_range(format_args!("{text:.QUOTED$}{dots}"), target)
}

/// Refuses a value that is not of the type `suffix`. Other tools have more types, so a name that
/// is not known passes.
#[inline]
pub(super) fn check_suffix(value: &Value, suffix: &str) -> Result<()> {
    let fits = match suffix {
        "" => true,
        "bool" => matches!(value, Value::Bool(_)),
        "str" | "String" => matches!(value, Value::String(_)),
        "char" => value.as_str().is_some_and(|text| text.chars().count() == 1),
        "bytes" => matches!(value, Value::Bytes(_)),
        "f32" | "f64" => matches!(value, Value::F32(_) | Value::F64(_)),
        _ => match (Wide::type_named(suffix), Wide::of(value)) {
            (Some((signed, bits)), Some(integer)) => return integer.fit(signed, bits).map(drop),
            (named, _) => named.is_none(),
        },
    };
    let message =
        format_args!("expected {suffix} before `::{suffix}`, found {}", value.kind_name());
    if fits { Ok(()) } else { Err(Error::new(ErrorKind::TypeMismatch, message)) }
}

pub(super) fn print_f32(value: f32, out: &mut impl Write) -> fmt::Result {
    if value.is_nan() {
        print_nan(value.to_bits().into(), F32, out)?;
    } else {
        write!(out, "{value:?}")?;
    }
    out.write_str("::f32")
}

pub(super) fn print_f64(value: f64, out: &mut impl Write) -> fmt::Result {
    if value.is_nan() { print_nan(value.to_bits(), F64, out) } else { write!(out, "{value:?}") }
}

fn print_nan(bits: u64, width: Width, out: &mut impl Write) -> fmt::Result {
    out.write_str(if bits & width.sign() == 0 { "NaN" } else { "-NaN" })?;
    match bits & width.fraction() {
        fraction if fraction == width.quiet() => Ok(()),
        fraction => write!(out, "({fraction:#x})"),
    }
}
