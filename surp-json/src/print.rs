//! Prints records as JSON, with a spelling for each thing that JSON lacks.

use std::io::{self, Write};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use serde::{Serialize, Serializer};
use surp::ValueRef;

/// Writes JSON documents, each ended by a line feed, with no control character raw.
pub struct Printer {
    is_pretty: bool,
    line: Vec<u8>,
}

impl Printer {
    /// A pretty printer indents each document over several lines.
    pub fn new(is_pretty: bool) -> Self {
        Self { is_pretty, line: Vec::new() }
    }

    /// Writes one document, whole or not at all if it fails to serialize.
    pub fn print(&mut self, json: &impl Serialize, output: impl Write) -> io::Result<()> {
        self.line.clear();
        if self.is_pretty {
            serde_json::to_writer_pretty(&mut self.line, json)?;
        } else {
            serde_json::to_writer(&mut self.line, json)?;
        }
        self.line.push(b'\n');
        write_without_controls(&self.line, output)
    }
}

/// serde_json escapes only the controls that JSON forbids. Terminals also act on U+007F to U+009F.
fn write_without_controls(json: &[u8], mut output: impl Write) -> io::Result<()> {
    let mut written = 0;
    for at in memchr::memchr2_iter(0x7F, 0xC2, json) {
        let (code, len) = match json[at..] {
            [0x7F, ..] => (0x7F, 1),
            [_, code @ 0x80..0xA0, ..] => (code, 2),
            _ => continue,
        };
        output.write_all(&json[written..at])?;
        write!(output, "\\u{code:04x}")?;
        written = at + len;
    }
    output.write_all(&json[written..])
}

/// A value as JSON can hold it: bytes in base64, and NaN and the infinities as strings.
pub struct Json<'a>(pub &'a ValueRef<'a>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            ValueRef::List(items) => serializer.collect_seq(items.iter().map(Json)),
            ValueRef::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (Key(key), Json(value))))
            }
            ValueRef::Bytes(bytes) => serializer.collect_str(&Base64Display::new(bytes, &STANDARD)),
            scalar => match non_finite_name(scalar) {
                Some(name) => serializer.serialize_str(name),
                None => scalar.serialize(serializer),
            },
        }
    }
}

/// A value as the key of a JSON object, which is always a string.
pub struct Key<'a>(pub &'a ValueRef<'a>);

impl Serialize for Key<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            ValueRef::String(text) => serializer.serialize_str(text),
            key if key.as_bytes().is_some() || non_finite_name(key).is_some() => {
                Json(key).serialize(serializer)
            }
            // Not as JSON in a string: keys within keys would double the backslashes at each level.
            key => serializer.collect_str(key),
        }
    }
}

fn non_finite_name(value: &ValueRef<'_>) -> Option<&'static str> {
    let float = match *value {
        ValueRef::F32(float) => float.into(),
        ValueRef::F64(float) => float,
        _ => return None,
    };
    match float {
        f64::INFINITY => Some("Infinity"),
        f64::NEG_INFINITY => Some("-Infinity"),
        _ => float.is_nan().then_some("NaN"),
    }
}
