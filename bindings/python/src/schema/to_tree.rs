//! Gives times, ids, decimals and the like in a tree the forms that schema mode stores.

use pyo3::prelude::*;
use surp::{PathSegment, Value};

use super::from_tree;
use super::parts::Parts;
use crate::error::Fault;
use crate::{dumps, limits, package};

/// `tree` has them as serde writes them, which is mostly as text.
pub(super) fn store_known_types(
    py: Python<'_>,
    tree: &mut Value,
    parts: Parts<'_>,
) -> Result<(), Fault> {
    limits::check_stack()?;
    match (tree, parts) {
        (Value::Null, _) | (_, Parts::Nothing) => {}
        (tree, Parts::Known(name)) => *tree = stored(py, tree, name)?,
        (Value::List(items), _) => {
            for (index, item) in items.iter_mut().enumerate() {
                store_known_types(py, item, parts.item(index)).map_err(|it| it.in_item(index))?;
            }
        }
        (Value::Map(entries), _) => {
            for (index, (key, value)) in entries.iter_mut().enumerate() {
                store_known_types(py, value, parts.value(index, key))
                    .and_then(|()| store_known_types(py, key, parts.key()))
                    .map_err(|fault| in_entry(fault, key))?;
            }
        }
        _ => {}
    }
    Ok(())
}

#[inline(never)]
fn stored(py: Python<'_>, tree: &Value, name: &str) -> Result<Value, Fault> {
    let stored = package::store(py)?.call1((name, from_tree::object(py, tree)?));
    let stored = stored.map_err(|error| Fault::refused(py, error))?;
    dumps::write(&stored, false, |object| surp::to_value(object))
}

#[cold]
fn in_entry(fault: Fault, key: &Value) -> Fault {
    match *key {
        Value::String(ref name) => fault.in_field(name),
        Value::Int(index) => fault.within(PathSegment::Index(index)),
        _ => fault.within(PathSegment::Opaque),
    }
}
