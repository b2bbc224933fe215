//! Finds a field or a variant by its name or id, or else the name that was probably meant.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::text::segment_of;
use crate::{Error, ErrorKind, Result, Value};

/// Up to this many names are searched in turn.
const FEW: usize = 32;
/// Only so much of a name is compared for a hint, or quoted.
const LONGEST: usize = 64;

/// An index for each type with many members, found by the address of its first name.
#[derive(Default)]
pub(super) struct Names<'s>(HashMap<usize, HashMap<&'s str, u32>>);

impl<'s> Names<'s> {
    /// The id that `key` stands for. `unknown` is the kind of error for a name that is not there.
    pub(super) fn id_of(
        &mut self,
        key: &Value,
        members: impl ExactSizeIterator<Item = (&'s str, u32)> + Clone,
        unknown: ErrorKind,
    ) -> Result<u32> {
        let Value::String(name) = key else { return id(key) };
        let found = match members.clone().next().filter(|_| members.len() > FEW) {
            Some((first, _)) => {
                let index = self.0.entry(first.as_ptr().addr());
                index.or_insert_with(|| members.clone().collect()).get(&**name).copied()
            }
            None => members.clone().find(|member| member.0 == name).map(|member| member.1),
        };
        match found.ok_or_else(|| id(key)) {
            Ok(id) => Ok(id),
            Err(Ok(id)) if members.clone().any(|member| member.1 == id) => Ok(id),
            // With no type to go by, bytes would be stored as text, and a variant as a number.
            Err(Ok(id)) => Err(Error::new(
                unknown,
                format_args!(
                    "the schema lacks the id {id}; only the text notation keeps its value"
                ),
            )),
            Err(Err(_)) => Err(no_such_name(name, members.map(|member| member.0), unknown)),
        }
    }
}

/// An id is an integer, which JSON puts in a string where it is a key.
#[inline]
pub(super) fn id(key: &Value) -> Result<u32> {
    match key {
        Value::Int(id) => u32::try_from(*id).map_err(|_| Error::out_of_range(id, "an id")),
        Value::String(digits) => digits.parse().map_err(|_| Error::mismatch("an id", "a name")),
        _ => Err(Error::mismatch("a name or an id", key.kind_name())),
    }
}

/// Marks `error` as one about the value that has `key`.
#[inline]
pub(super) fn under(key: &Value, error: Error) -> Error {
    error.within(&segment_of(key))
}

/// Marks `error` as one about `key` itself.
#[inline]
pub(super) fn about(key: &Value, error: Error) -> Error {
    under(key, error.about_key())
}

#[cold]
fn no_such_name<'s>(name: &str, known: impl Iterator<Item = &'s str>, kind: ErrorKind) -> Error {
    let nearest = known.map(|known| (distance(name, known), known)).min_by_key(|it| it.0);
    let hint = match nearest {
        Some((edits, near)) if edits <= name.len().div_ceil(3) => {
            alloc::format!("; did you mean `{near}`?")
        }
        Some((_, near)) => alloc::format!("; the nearest is `{near}`"),
        None => String::new(),
    };
    let noun = if kind == ErrorKind::UnknownVariant { "variant" } else { "field" };
    Error::new(kind, format_args!("unknown {noun} `{name:.LONGEST$}`{hint}"))
}

/// How many characters must be added, removed, changed or swapped, whatever their case.
#[inline]
fn distance(a: &str, b: &str) -> usize {
    let [a, b] =
        [a, b].map(|it| Vec::from_iter(it.chars().flat_map(char::to_lowercase).take(LONGEST)));
    let mut table = alloc::vec![Vec::from_iter(0..=b.len())];
    for i in 0..a.len() {
        let mut row = alloc::vec![i + 1];
        for j in 0..b.len() {
            let changed = table[i][j] + usize::from(a[i] != b[j]);
            let is_swap = i > 0 && j > 0 && (a[i], a[i - 1]) == (b[j - 1], b[j]);
            let swapped = if is_swap { table[i - 1][j - 1] + 1 } else { changed };
            row.push(changed.min(swapped).min(table[i][j + 1] + 1).min(row[j] + 1));
        }
        table.push(row);
    }
    table[a.len()][b.len()]
}
