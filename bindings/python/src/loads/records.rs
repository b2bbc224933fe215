//! Reads a map as a class with named fields, and tells the classes of a union apart.

use std::borrow::Cow;
use std::cmp::Reverse;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use surp::ErrorKind;
use surp::scan::{Map, Scanner, Token};

use super::plain::Loader;
use super::plan::{Field, Place, Record};
use super::typed::mismatch;
use super::{Loaded, next_key};
use crate::error::Fault;
use crate::raw;

impl<'de, 'py> Loader<'de, 'py> {
    pub(super) fn typed_map(&mut self, map: Map, place: Place<'_>) -> Loaded<'py> {
        let records = place.node.records.as_slice();
        if let Some(variant) = variant_named(self.scanner.keys(&map), records) {
            return self.variant(map, variant, place);
        }
        let record = match (records, &place.entries) {
            ([], _) => None,
            ([only], None) => Some(only),
            _ => self.scanner.look_ahead(|scanner| best_fit(scanner, map.clone(), place))?,
        };
        match (record, &place.entries) {
            (Some(record), _) => self.record(map, record, place),
            (None, Some(entries)) => self.typed_dict(map, entries, place),
            (None, None) => {
                let message = format_args!("the map's fields fit none of {}", place.name);
                Err(Fault::new(ErrorKind::TypeMismatch, message))
            }
        }
    }

    /// A Rust variant with fields is a map from its name to them.
    fn variant(&mut self, mut map: Map, record: &Record, place: Place<'_>) -> Loaded<'py> {
        let start = self.scanner.offset();
        let object = match self.scanner.value()? {
            Token::Map(fields) => self.record(fields, record, place),
            other => Err(mismatch(&record.name, &other)),
        };
        let object = object.map_err(|fault| fault.at(start).in_field(&record.name))?;
        match self.scanner.pair(&mut map)? {
            None => Ok(object),
            Some(_) => {
                Err(Fault::new(ErrorKind::InvalidLength, "expected one variant, found more"))
            }
        }
    }

    fn record(&mut self, mut map: Map, record: &Record, place: Place<'_>) -> Loaded<'py> {
        self.allowance.spend_on_dict(record.fields.len())?;
        let (arguments, mut index) = (raw::new_dict(self.py)?, 0);
        while let Some(key) = next_key(&mut self.scanner, &mut map, &mut index)? {
            let (Token::Str(name) | Token::Shared(name)) = key else {
                self.untyped(key)?;
                self.scanner.skip()?;
                continue;
            };
            let Some(field) = record.fields.get(name) else {
                self.unknown_field(name, record, &arguments).map_err(|it| it.in_field(name))?;
                continue;
            };
            let value = self.typed_value(place.at(field.node)).map_err(|it| it.in_field(name))?;
            let known = arguments.len();
            arguments.set_item(&field.name, value)?;
            if arguments.len() == known {
                let message = format_args!("duplicate field `{name}`");
                return Err(Fault::new(ErrorKind::DuplicateKey, message));
            }
        }
        if arguments.len() < record.fields.len() || record.keeps_unknown {
            fill_in(&arguments, record, place)?;
        }
        let object = record.build.bind(self.py).call((), Some(&arguments));
        object.map_err(|error| Fault::refused(self.py, error))
    }

    fn unknown_field(
        &mut self,
        name: &str,
        record: &Record,
        arguments: &Bound<'py, PyDict>,
    ) -> Result<(), Fault> {
        if !record.keeps_unknown {
            return Ok(self.scanner.skip()?);
        }
        self.allowance.spend_on_entry()?;
        let token = self.scanner.value()?;
        Ok(arguments.set_item(name, self.untyped(token)?)?)
    }
}

/// As in serde, a missing field that can be `None` is.
fn fill_in(arguments: &Bound<'_, PyDict>, record: &Record, place: Place<'_>) -> Result<(), Fault> {
    let mut missing = Vec::new();
    for (name, field) in &record.fields {
        if field.has_default || arguments.contains(&field.name)? {
            continue;
        }
        match is_required(field, place) {
            true => missing.push((field.position, name)),
            false => arguments.set_item(&field.name, arguments.py().None())?,
        }
    }
    let Some((_, name)) = missing.into_iter().min() else { return Ok(()) };
    Err(Fault::new(ErrorKind::MissingField, format_args!("missing field `{name}`")))
}

fn is_required(field: &Field, place: Place<'_>) -> bool {
    !field.has_default && place.at(field.node).null.is_none()
}

fn variant_named<'a>(keys: &[&str], records: &'a [Record]) -> Option<&'a Record> {
    let &[key] = keys else { return None };
    let is_field = || records.iter().any(|record| record.fields.contains_key(key));
    records.iter().find(|record| record.name == key).filter(|_| !is_field())
}

/// How well a map matches a record.
#[derive(Clone, Copy, Default)]
struct Fit {
    known: usize,
    required: usize,
    has_wrong_tag: bool,
}

/// Of the records that have what they require, the one that knows the most keys, and then the one
/// with the fewest fields. Beside a dict in the union, it must know them all.
fn best_fit<'a>(
    scanner: &mut Scanner<'_>,
    mut map: Map,
    place: Place<'a>,
) -> Result<Option<&'a Record>, Fault> {
    let records = &place.node.records;
    let (mut fits, mut len) = (vec![Fit::default(); records.len()], 0);
    while let Some(key) = next_key(scanner, &mut map, &mut len)? {
        match key {
            Token::Str(name) | Token::Shared(name) => {
                let text = match scanner.look_ahead(Scanner::value)? {
                    Token::Str(text) | Token::Shared(text) => Some(Cow::from(text)),
                    Token::U64(number) => Some(number.to_string().into()),
                    Token::I64(number) => Some(number.to_string().into()),
                    _ => None,
                };
                let is_value = |tag: &String| Some(tag.as_str()) == text.as_deref();
                for (record, fit) in records.iter().zip(&mut fits) {
                    let Some(field) = record.fields.get(name) else { continue };
                    fit.known += 1;
                    fit.required += usize::from(is_required(field, place));
                    fit.has_wrong_tag |= !field.tags.is_empty() && !field.tags.iter().any(is_value);
                }
            }
            Token::List(_) | Token::Map(_) => return Ok(None),
            _ => {}
        }
        scanner.skip()?;
    }

    let is_possible = |(record, fit): &(&Record, Fit)| {
        let required = record.fields.values().filter(|field| is_required(field, place)).count();
        fit.required >= required
            && !fit.has_wrong_tag
            && (fit.known == len || place.entries.is_none())
    };
    let rank = |(record, fit): &(&Record, Fit)| (Reverse(fit.known), record.fields.len());
    let mut possible: Vec<_> = records.iter().zip(fits).filter(is_possible).collect();
    possible.sort_by_key(rank);
    match possible.as_slice() {
        [best, next, ..] if rank(best) == rank(next) => {
            let message = format_args!(
                "the map fits both {} and {}; give each a `Literal` field to tell them apart",
                best.0.name, next.0.name
            );
            Err(Fault::new(ErrorKind::TypeMismatch, message))
        }
        possible => Ok(possible.first().map(|&(record, _)| record)),
    }
}
