//! Gives times, ids, decimals and the like in a tree the forms that schema mode stores.

use pyo3::prelude::*;
use surp::{PathSegment, Value};

use super::from_tree;
use super::parts::Parts;
use crate::dumps::{self, MEMBER, Style};
use crate::error::Fault;
use crate::{limits, package};

pub(super) struct Storer<'py> {
    pub(super) py: Python<'py>,
    /// Whether a [`MEMBER`] may lie even where the schema says nothing.
    pub(super) has_members: bool,
}

impl Storer<'_> {
    /// `tree` has them as serde writes them, which is mostly as text.
    pub(super) fn store(&self, tree: &mut Value, parts: Parts<'_>) -> Result<(), Fault> {
        limits::check_stack()?;
        self.choose(tree, parts);
        match (tree, parts) {
            (Value::Null | Value::Some(_), _) => {}
            (_, Parts::Nothing) if !self.has_members => {}
            (tree, Parts::Known(known)) => *tree = stored(self.py, tree, known.name())?,
            (Value::List(items), _) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.store(item, parts.item(index)).map_err(|it| it.in_item(index))?;
                }
            }
            (Value::Map(entries), _) => {
                for (index, (key, value)) in entries.iter_mut().enumerate() {
                    // The key of a struct or of a variant is one of its names.
                    self.choose(
                        key,
                        if matches!(parts, Parts::Entries(_)) { parts.key() } else { parts },
                    );
                    self.store(value, parts.value(index, key))
                        .and_then(|()| self.store(key, parts.key()))
                        .map_err(|fault| in_entry(fault, key))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Turns a [`MEMBER`] into its name if the schema has that here, and else into its value.
    fn choose(&self, tree: &mut Value, parts: Parts<'_>) {
        if self.has_members
            && let Value::Map(entries) = tree
            && let [(Value::String(key), Value::List(pair))] = &entries[..]
            && let (MEMBER, [name, value]) = (key.as_str(), &pair[..])
        {
            // A number would be taken for the id of a variant, which is seldom what it means.
            let is_named = |it: &Value| it.as_str().is_some_and(|name| parts.has_name(name));
            let takes_name =
                is_named(name) || matches!(parts, Parts::Variants(_)) && !is_named(value);
            *tree = if takes_name { name } else { value }.clone();
        }
    }
}

#[inline(never)]
fn stored(py: Python<'_>, tree: &Value, name: &str) -> Result<Value, Fault> {
    let stored = package::store(py)?.call1((name, from_tree::object(py, tree)?));
    let stored = stored.map_err(|error| Fault::refused(py, error))?;
    dumps::write(&stored, &Style::default(), |object| surp::to_value(object))
}

#[cold]
fn in_entry(fault: Fault, key: &Value) -> Fault {
    match *key {
        Value::String(ref name) => fault.in_field(name),
        Value::Int(index) => fault.within(PathSegment::Index(index)),
        _ => fault.within(PathSegment::Opaque),
    }
}
