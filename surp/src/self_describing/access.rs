//! Reads or replaces one value of a message, and skips the rest.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use serde_core::{Deserialize, Serialize};

use super::de::{Decoder, MapHead, Run, Token};
use super::ser::Encoder;
use super::{references, run_edit, unused_entries};
use crate::path::{self, Segment};
use crate::wire::varint::{self, Prefix};
use crate::{Error, ErrorKind, Options, Result};

/// Reads the value at `path` in a self-describing message, and skips what comes before it.
///
/// A path is written as errors print it, as in `orders[3].lines[0].sku`. The empty path is the
/// whole value. Of a repeated key, the first is found.
///
/// | Step | Finds | If it is not there |
/// |---|---|---|
/// | `name`, `.name` | a field, a string key, or a variant's payload | `MissingKey` |
/// | `["a key.with dots"]` | the same, with Rust's string escapes | `MissingKey` |
/// | `[3]` | an item of a list or a byte string | `IndexOutOfRange` |
/// | `[-3]` | a map's integer key | `MissingKey` |
///
/// A step into null is `MissingKey`, a step into any other scalar is `TypeMismatch`, and a path
/// that is not well formed is `InvalidPath`.
///
/// The time grows with the value's position. The header, the table of keys and the value itself are
/// checked in full, skipped values for structure and depth only, and later ones not at all.
///
/// ```
/// use std::collections::BTreeMap;
///
/// let bytes = surp::to_vec(&BTreeMap::from([("tags", ["red", "green"])]))?;
///
/// assert_eq!(surp::get::<&str>(&bytes, "tags[1]")?, "green");
/// # Ok::<(), surp::Error>(())
/// ```
pub fn get<'de, T: Deserialize<'de>>(bytes: &'de [u8], path: &str) -> Result<T> {
    Options::new().get(bytes, path)
}

/// Replaces the value at `path` in a self-describing message with one of any size or shape.
///
/// The path is as for [`get`], and must exist: to add or remove a key or an item, replace its
/// container. Your type is not known here, so a string can take the place of a number. On any error
/// `bytes` are unchanged.
///
/// The old value is erased, with the keys, variant names and deduplicated strings that no other
/// value uses. Finding those can take a pass over the whole message. If that pass meets damage,
/// they stay, since the damaged part may use them.
///
/// ```
/// let mut bytes = surp::to_vec(&[10, 20, 30])?;
/// surp::set(&mut bytes, "[1]", &70_000)?;
///
/// assert_eq!(surp::from_slice::<Vec<u32>>(&bytes)?, [10, 70_000, 30]);
/// # Ok::<(), surp::Error>(())
/// ```
pub fn set<T: Serialize + ?Sized>(bytes: &mut Vec<u8>, path: &str, value: &T) -> Result<()> {
    Options::new().set(bytes, path, value)
}

impl Options {
    /// Like [`get`], with these limits.
    ///
    /// ```
    /// assert!(surp::Options::new().max_depth(1).get::<u8>(&surp::to_vec(&[[7]])?, "[0][0]").is_err());
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn get<'de, T: Deserialize<'de>>(&self, bytes: &'de [u8], path: &str) -> Result<T> {
        let segments = path::parse(path)?;
        let mut decoder = self.decoder(bytes)?;
        let value = match seek(&mut decoder, &segments)? {
            Found::Headed => decoder.value(PhantomData),
            Found::InRun { run, index, .. } => {
                run.item(bytes, index, decoder.is_readable, PhantomData)
            }
        };
        value
            .and_then(|value| decoder.check_bounds().map(|()| value))
            .map_err(|error| under(&segments, error))
    }

    /// Like [`set`], with these limits. The message's own `compact_types` setting is used.
    ///
    /// ```
    /// assert!(surp::Options::new().max_depth(1).set(&mut surp::to_vec(&[7])?, "[0]", &[7]).is_err());
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn set<T: Serialize + ?Sized>(
        &self,
        bytes: &mut Vec<u8>,
        path: &str,
        value: &T,
    ) -> Result<()> {
        let segments = path::parse(path)?;
        let mut decoder = self.decoder(bytes)?;
        let (body_at, table_len) = (decoder.input.pos, bytes.len() - decoder.body_end);
        let found = seek(&mut decoder, &segments)?;
        // The encoder copies the table's keys, to reuse its shapes.
        decoder
            .budget
            .spend(decoder.table.key_bytes())
            .map_err(|error| error.at(decoder.body_end))?;
        let encoder = Encoder::new(self.dedup(false).compact_types(!decoder.is_readable));
        let locate = |error| under(&segments, error);
        let (new, entries) =
            encoder.fragment(value, &decoder.table, decoder.nesting.depth).map_err(locate)?;
        let (old, new) = replacement(&mut decoder, found, new).map_err(locate)?;
        let old_entries = match found {
            Found::Headed if references::may_refer(bytes[old.start]) => {
                Some(unused_entries::entries_of(&decoder, old.start).map_err(locate)?)
            }
            _ => None,
        };

        drop(decoder);
        bytes.extend_from_slice(&entries);
        let mut longest = bytes.len();
        varint::replace(bytes, old.start, old.len(), &new);
        let table_len = table_len + entries.len();
        let new_body_at = rewrite_lengths(bytes, body_at, table_len);
        if let Some(old_entries) = old_entries.filter(|entries| !entries.is_empty()) {
            longest = longest.max(bytes.len());
            let new_value_at = old.start - body_at + new_body_at;
            // Damage after the value is no error of `set`.
            if let Ok(removed) = unused_entries::remove(bytes, old_entries, new_value_at) {
                rewrite_lengths(bytes, new_body_at, table_len - removed);
            }
        }
        clear_vacated(bytes, longest);
        Ok(())
    }
}

/// Overwrites what `bytes` left in their spare capacity as they shrank from `old_len`.
#[inline]
fn clear_vacated(bytes: &mut Vec<u8>, old_len: usize) {
    let len = bytes.len();
    if len < old_len {
        bytes.resize(old_len, 0);
        bytes.truncate(len);
    }
}

/// The bytes to take out, and those to put in, so that the value `found` becomes `new`.
#[inline]
fn replacement(
    decoder: &mut Decoder<'_>,
    found: Found,
    new: Vec<u8>,
) -> Result<(Range<usize>, Vec<u8>)> {
    let start = decoder.input.pos;
    if let Found::Headed = found {
        decoder.skip_values(1)?;
    }
    decoder.check_bounds()?;
    match found {
        Found::Headed => Ok((start..decoder.input.pos, new)),
        Found::InRun { run, index, is_bytes } => {
            run_edit::replace(decoder.input.data, run, index, is_bytes, &new)
        }
    }
}

/// Keeps each length's width where it can, so that the body stays at `body_at`. Returns where it is.
#[inline]
fn rewrite_lengths(bytes: &mut Vec<u8>, body_at: usize, table_len: usize) -> usize {
    let len_room = 1 + bytes[1..].iter().take_while(|&&byte| byte >= 0x80).count();
    let table_room = varint::len(table_len).max(body_at - 1 - len_room);
    let len = table_room + bytes.len() - body_at;
    let prefix = Prefix::default().number(len, len_room).number(table_len, table_room);
    varint::replace(bytes, 1, body_at - 1, &prefix);
    1 + prefix.len()
}

#[derive(Clone, Copy)]
enum Found {
    /// The decoder stands at the value.
    Headed,
    InRun {
        run: Run,
        index: usize,
        is_bytes: bool,
    },
}

#[inline]
fn under(segments: &[Segment<'_>], error: Error) -> Error {
    segments.iter().rev().fold(error, Error::within)
}

#[inline]
fn seek(decoder: &mut Decoder<'_>, segments: &[Segment<'_>]) -> Result<Found> {
    let mut found = Found::Headed;
    for (depth, segment) in segments.iter().enumerate() {
        let start = decoder.input.pos;
        found = match found {
            Found::Headed => descend(decoder, segment),
            Found::InRun { run, index, .. } => {
                Err(Error::mismatch(container_for(segment), "a number or a boolean")
                    .at(run.offset_of(index)))
            }
        }
        .map_err(|error| under(&segments[..depth], error.at(start)))?;
    }
    Ok(found)
}

#[inline]
fn container_for(segment: &Segment<'_>) -> &'static str {
    if matches!(segment, Segment::Index(_)) { "a sequence or a map" } else { "a map" }
}

#[inline]
fn descend(decoder: &mut Decoder<'_>, segment: &Segment<'_>) -> Result<Found> {
    let start = decoder.input.pos;
    let mut token = decoder.token()?;
    while let Token::Some = token {
        token = decoder.token()?;
    }
    let position = |index: i128, len: usize| {
        usize::try_from(index)
            .ok()
            .filter(|&index| index < len)
            .ok_or_else(|| Error::no_such_index(index, len))
    };
    match (token, segment) {
        (Token::List(len), &Segment::Index(index)) => {
            decoder.nesting.enter()?;
            let in_run = decoder.skip_items(position(index, len)?, len)?;
            Ok(in_run.map_or(Found::Headed, |(run, index)| Found::InRun {
                run,
                index,
                is_bytes: false,
            }))
        }
        (Token::Bytes(bytes), &Segment::Index(index)) => {
            let run = Run::of_bytes(start, decoder.input.pos, bytes.len());
            Ok(Found::InRun { run, index: position(index, bytes.len())?, is_bytes: true })
        }
        (Token::Map(head), _) => seek_key(decoder, head, segment).map(|()| Found::Headed),
        (Token::Null, _) => {
            Err(Error::new(ErrorKind::MissingKey, format_args!("there is no `{segment}` in null")))
        }
        (token, _) => Err(decoder.refuse(start, &token, &container_for(segment))),
    }
}

#[inline]
fn seek_key(decoder: &mut Decoder<'_>, head: MapHead, wanted: &Segment<'_>) -> Result<()> {
    decoder.nesting.enter()?;
    let keys = &decoder.table.keys[head.shape.first..head.shape.end];
    if let Some(index) = keys.iter().position(|&key| Segment::Key(key.into()) == *wanted) {
        return decoder.skip_values(index);
    }
    if head.has_pairs {
        decoder.skip_values(head.shape.len())?;
        for _ in 0..decoder.pair_count()? {
            let key_at = decoder.input.pos;
            if decoder.token()?.segment() == *wanted {
                return Ok(());
            }
            decoder.input.pos = key_at;
            decoder.skip_values(2)?;
        }
    }
    Err(Error::new(ErrorKind::MissingKey, format_args!("there is no key `{wanted}`")))
}
