//! Paths such as `orders[3]["a key.with dots"]`: errors print them, `get` and `set` parse them.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use crate::{Error, ErrorKind, Result};

/// One step of a path, as [`Error::segments`] gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Segment<'a> {
    /// A field, a variant or a map's string key.
    Key(Cow<'a, str>),
    /// A list's item, or a map's integer key.
    Index(i128),
    /// A map key that a path cannot spell, or one of more than 256 bytes.
    Opaque,
}

/// A longer key is printed as `[?]`. One key can recur at every level, so a small message could
/// otherwise make an error's path huge.
const MAX_PRINTED_KEY: usize = 256;

/// `segment` as an error keeps it.
pub(crate) fn keep(segment: &Segment<'_>) -> Segment<'static> {
    match segment {
        Segment::Key(key) if key.len() <= MAX_PRINTED_KEY => {
            Segment::Key(Cow::Owned((**key).into()))
        }
        Segment::Index(index) => Segment::Index(*index),
        _ => Segment::Opaque,
    }
}

fn is_bare(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '$' | '@')
}

impl Display for Segment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) if !key.is_empty() && key.chars().all(is_bare) => f.write_str(key),
            Self::Key(key) => write!(f, "[{key:?}]"),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Opaque => f.write_str("[?]"),
        }
    }
}

/// Splits a path into its steps. The empty path has none.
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
