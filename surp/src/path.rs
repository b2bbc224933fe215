//! Parses paths such as `orders[3]["a key.with dots"]`, for `get` and `set`.

use alloc::string::String;
use alloc::vec::Vec;

pub(crate) use crate::error::segment::Segment;
use crate::error::segment::is_bare;
use crate::{Error, ErrorKind, Result};

/// Splits a path into its steps. The empty path has none.
#[inline]
pub(crate) fn parse(path: &str) -> Result<Vec<Segment<'_>>> {
    let mut segments = Vec::new();
    let mut rest = path;
    while !rest.is_empty() {
        let (segment, after) = next_segment(rest, segments.is_empty()).map_err(|expected| {
            let column = path[..path.len() - rest.len()].chars().count() + 1;
            let message =
                format_args!("invalid path {path:?}: expected {expected} at character {column}");
            Error::new(ErrorKind::InvalidPath, message)
        })?;
        segments.push(segment);
        rest = after;
    }
    Ok(segments)
}

#[inline]
fn next_segment(text: &str, is_first: bool) -> Result<(Segment<'_>, &str), &'static str> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let (key, rest) = unquote(quoted).ok_or("a quoted key that ends in `\"]`")?;
        return Ok((Segment::Key(key.into()), rest));
    }
    if let Some(inside) = text.strip_prefix('[') {
        let (digits, rest) = inside.split_once(']').ok_or("an index that ends in `]`")?;
        let index = digits.parse().map_err(|_| "an index or a quoted key")?;
        return Ok((Segment::Index(index), rest));
    }
    let text = if is_first { text } else { text.strip_prefix('.').ok_or("`.` or `[`")? };
    match text.split_at(text.find(|c| !is_bare(c)).unwrap_or(text.len())) {
        ("", _) => Err("a name"),
        (name, rest) => Ok((Segment::Key(name.into()), rest)),
    }
}

/// Reads up to the closing `"]`, undoing the escapes of Rust's string syntax.
#[inline]
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut key = String::new();
    let mut chars = text.chars();
    loop {
        key.push(match chars.next()? {
            '"' => return Some((key, chars.as_str().strip_prefix(']')?)),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let (hex, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
                    chars = rest.chars();
                    char::from_u32(u32::from_str_radix(hex, 16).ok()?)?
                }
                c @ ('"' | '\'' | '\\') => c,
                _ => return None,
            },
            c => c,
        });
    }
}
