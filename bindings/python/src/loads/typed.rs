//! Reads a value as an annotation asks.

use std::fmt::Display;

use pyo3::prelude::*;
use pyo3::types::{PyList, PySet};
use surp::ErrorKind;
use surp::scan::{Map, Token};

use super::plain::Loader;
use super::plan::{Entries, Items, Place};
use super::{Loaded, next_item, next_key};
use crate::error::Fault;
use crate::limits::{self, Collisions};
use crate::raw;

impl<'de, 'py> Loader<'de, 'py> {
    /// The value that starts with `token`. The caller gives a fault its offset.
    pub(super) fn typed(&mut self, token: Token<'de>, place: Place<'_>) -> Loaded<'py> {
        match (token, &place.items, &place.numbers) {
            (token, ..) if place.is_any => self.untyped(token),
            (token @ Token::Bytes(_), ..) if place.binary.is_some() => {
                self.typed_scalar(token, place)
            }
            (list @ (Token::List(_) | Token::Bytes(_)), _, Some(build)) => self.array(list, build),
            (list @ (Token::List(_) | Token::Bytes(_)), Some(items), _) => {
                self.typed_list(list, items, place)
            }
            (Token::Map(map), ..) if place.entries.is_some() || !place.records.is_empty() => {
                self.typed_map(map, place)
            }
            (token, ..) => self.typed_scalar(token, place),
        }
    }

    /// The next value of a map.
    pub(super) fn typed_value(&mut self, place: Place<'_>) -> Loaded<'py> {
        let (start, token) = (self.scanner.offset(), self.scanner.value()?);
        self.typed(token, place).map_err(|fault| fault.at(start))
    }

    #[inline(never)]
    fn typed_scalar(&mut self, token: Token<'de>, place: Place<'_>) -> Loaded<'py> {
        let step = match token {
            Token::Null if place.keeps_some && self.scanner.somes() > 0 => {
                return self.scalar(token);
            }
            Token::Null => &place.null,
            Token::Bool(_) => &place.boolean,
            Token::U64(_) | Token::I64(_) | Token::U128(_) | Token::I128(_) => &place.integer,
            Token::F32(_) | Token::F64(_) => &place.real,
            Token::Str(_) | Token::Shared(_) => &place.text,
            Token::Bytes(_) => &place.binary,
            _ => &None,
        };
        let Some(step) = step else {
            let Some(wrapper) = &place.wrapper else { return Err(mismatch(&place.name, &token)) };
            // A model can be a root of itself, and then no input is consumed.
            limits::check_stack()?;
            return wrapper.then.apply(self.typed(token, place.at(wrapper.content))?);
        };
        step.apply(match token {
            Token::Null => self.py.None().into_bound(self.py),
            token => self.scalar(token)?,
        })
    }

    fn typed_list(
        &mut self,
        mut stored: Token<'de>,
        items: &Items,
        place: Place<'_>,
    ) -> Loaded<'py> {
        self.allowance.spend_on_list(if let Token::List(it) = &stored {
            it.remaining()
        } else {
            0
        })?;
        let list = raw::new_list(self.py, 0)?;
        loop {
            let (index, start) = (list.len(), self.scanner.offset());
            let in_item = |fault: Fault| fault.at(start).in_item(index);
            let Some(token) = next_item(&mut self.scanner, &mut stored).map_err(in_item)? else {
                break;
            };
            let Some(node) = items.first.get(index).copied().or(items.rest) else {
                return Err(wrong_length(place, format_args!("more than {index}")));
            };
            let read = |this: &mut Self| this.typed(token, place.at(node));
            let item = if items.are_keys { self.hashable(read) } else { read(self) };
            list.append(item.map_err(in_item)?)?;
        }
        if list.len() < items.least {
            return Err(wrong_length(place, list.len()));
        }
        items.then.apply(if items.are_keys { set_of(&list)? } else { list.into_any() })
    }

    pub(super) fn typed_dict(
        &mut self,
        mut map: Map,
        entries: &Entries,
        place: Place<'_>,
    ) -> Loaded<'py> {
        self.allowance.spend_on_dict(0)?;
        let (dict, mut index, mut collisions) = (raw::new_dict(self.py)?, 0, Collisions::default());
        while let Some(token) = next_key(&mut self.scanner, &mut map, &mut index)? {
            self.allowance.spend_on_entry()?;
            let known = dict.len();
            let key = self.hashable(|this| this.typed(token, place.at(entries.key)))?;
            let value = self.typed_value(place.at(entries.value));
            let value = value.map_err(|fault| fault.in_entry(&key))?;
            dict.set_item(&key, value).map_err(|error| Fault::refused(self.py, error))?;
            if dict.len() > known {
                collisions.count(&key)?;
            }
        }
        entries.then.apply(dict.into_any())
    }
}

fn set_of<'py>(items: &Bound<'py, PyList>) -> Loaded<'py> {
    let (set, mut collisions) = (PySet::empty(items.py())?, Collisions::default());
    for item in items {
        let known = set.len();
        set.add(&item).map_err(|error| Fault::refused(items.py(), error))?;
        if set.len() > known {
            collisions.count(&item)?;
        }
    }
    Ok(set.into_any())
}

#[cold]
pub(super) fn mismatch(expected: &str, found: &Token<'_>) -> Fault {
    let found = match found {
        Token::Null => "null",
        Token::Bool(_) => "a boolean",
        Token::U64(_) | Token::I64(_) | Token::U128(_) | Token::I128(_) => "an integer",
        Token::F32(_) | Token::F64(_) => "a float",
        Token::Str(_) | Token::Shared(_) => "a string",
        Token::Bytes(_) => "bytes",
        Token::List(_) => "a list",
        Token::Map(_) => "a map",
        _ => "a value of a new kind",
    };
    Fault::new(ErrorKind::TypeMismatch, format_args!("expected {expected}, found {found}"))
}

#[cold]
fn wrong_length(expected: Place<'_>, found: impl Display) -> Fault {
    let message = format_args!("expected {}, found a length of {found}", expected.name);
    Fault::new(ErrorKind::InvalidLength, message)
}
