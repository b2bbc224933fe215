//! Reads and prints one value, as JSON or in the text notation.

use serde::Serialize;
use surp::{ErrorKind, Value};
use surp_json::{Documents, Json, Printer, Settings};

use crate::SurpStatus::SurpInvalidText;
use crate::boundary::Result;
use crate::flags::{Flags, SURP_PRETTY, SURP_ROUND, SURP_TEXT};
use crate::{SurpBuffer, SurpError};

const INDENT: usize = 2;

/// Hands the value of `text` to `store`. In the text notation, a value that it refuses gets a place.
pub(crate) fn parse_and<T>(
    text: &[u8],
    flags: Flags,
    store: impl FnOnce(&Value) -> surp::Result<T>,
) -> Result<T> {
    if !flags.has(SURP_TEXT) {
        return Ok(store(&parse_json(text, flags)?)?);
    }
    let (text, options) = (str::from_utf8(text)?, flags.options());
    store(&options.parse_text(text)?).map_err(|error| match error.kind() {
        ErrorKind::Io => error.into(),
        _ => options.text_documents(text).locate(error).into(),
    })
}

fn parse_json(text: &[u8], flags: Flags) -> Result<Value> {
    let not_one = || SurpError::new(SurpInvalidText, "expected exactly one JSON document");
    let mut documents = Documents::new(text, Settings::new().round(flags.has(SURP_ROUND)))?;
    let value = flags.options().to_value(documents.next_record()?.ok_or_else(not_one)?)?;
    documents.next_record()?.map_or(Ok(value), |_| Err(not_one()))
}

/// Prints what `path` leads to in a self-describing message.
pub(crate) fn print_message(message: &[u8], path: &str, flags: Flags) -> Result<SurpBuffer> {
    let (options, is_pretty) = (flags.options(), flags.has(SURP_PRETTY));
    if flags.has(SURP_TEXT) {
        let indent = if is_pretty { INDENT } else { 0 };
        return Ok(surp::text::print(&options.get(message, path)?, indent).into_bytes().into());
    }
    let mut json = Vec::new();
    Printer::new(is_pretty).print(&Json(&options.get(message, path)?), &mut json)?;
    json.pop_if(|last| *last == b'\n');
    Ok(json.into())
}

/// As a self-describing message, a value from either mode takes the library's paths.
pub(crate) fn print(value: &impl Serialize, path: &str, flags: Flags) -> Result<SurpBuffer> {
    print_message(&flags.options().to_vec(value)?, path, flags).map_err(SurpError::without_offset)
}
