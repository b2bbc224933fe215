//! The exact text form of a value that `conformance/README.md` defines.

use surp::Value;

pub fn exact(value: &Value) -> String {
    match value {
        Value::Null => "null".into(),
        Value::Some(inner) => format!("Some({})", exact(inner)),
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::BigUint(value) => value.to_string(),
        Value::F32(value) => format!("f32({:08x})", value.to_bits()),
        Value::F64(value) => format!("f64({:016x})", value.to_bits()),
        Value::String(text) => format!("\"{}\"", join(text.chars().map(escaped), "")),
        Value::Bytes(bytes) => {
            format!("bytes({})", join(bytes.iter().map(|byte| format!("{byte:02x}")), ""))
        }
        Value::List(items) => format!("[{}]", join(items.iter().map(exact), ", ")),
        Value::Map(entries) => {
            let entry = |(key, value): &(_, _)| format!("{}: {}", exact(key), exact(value));
            format!("{{{}}}", join(entries.iter().map(entry), ", "))
        }
        _ => panic!("format version 1 has no such value: {value:?}"),
    }
}

fn escaped(character: char) -> String {
    match character {
        ' '..='~' if !matches!(character, '"' | '\\') => character.into(),
        _ => format!("\\u{{{:x}}}", u32::from(character)),
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
