//! Makes Python objects of a tree.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use surp::{Schema, Value};

use super::parts::Parts;
use crate::error::Fault;
use crate::limits::{Allowance, Collisions};
use crate::loads::Keys;
use crate::{limits, package, raw};

/// An object for each of `trees`, which are of the schema's type.
pub(crate) fn objects<'py>(
    py: Python<'py>,
    trees: &[Value],
    schema: Option<&Schema>,
    mut allowance: Allowance,
) -> PyResult<Bound<'py, PyList>> {
    if allowance.is_limited() {
        trees.iter().try_for_each(|tree| spend_on(tree, &mut allowance))?;
    }
    let parts = schema.map_or(Parts::Nothing, |schema| Parts::Items(schema.root()));
    Builder { py, keys: Keys::recent(), is_in_key: false }.list(trees, parts)
}

pub(super) fn object<'py>(py: Python<'py>, tree: &Value) -> PyResult<Bound<'py, PyAny>> {
    Builder { py, keys: Keys::recent(), is_in_key: false }.object(tree, Parts::Nothing)
}

/// Counts a tree and its objects, which are in memory at the same time.
fn spend_on(tree: &Value, allowance: &mut Allowance) -> Result<(), Fault> {
    limits::check_stack()?;
    allowance.spend(size_of::<Value>())?;
    match tree {
        Value::String(text) => allowance.spend(2 * text.len()),
        Value::Bytes(bytes) => allowance.spend(2 * bytes.len()),
        Value::List(items) => {
            allowance.spend_on_list(items.len())?;
            items.iter().try_for_each(|item| spend_on(item, allowance))
        }
        Value::Map(entries) => {
            allowance.spend_on_dict(entries.len())?;
            let mut parts = entries.iter().flat_map(|(key, value)| [key, value]);
            parts.try_for_each(|part| spend_on(part, allowance))
        }
        _ => Ok(()),
    }
}

struct Builder<'py> {
    py: Python<'py>,
    keys: Keys,
    /// There, as in `loads`, lists become tuples and dicts become frozen.
    is_in_key: bool,
}

impl<'py> Builder<'py> {
    fn object(&mut self, tree: &Value, parts: Parts<'_>) -> PyResult<Bound<'py, PyAny>> {
        match (tree, parts) {
            (Value::Some(inner), _) => {
                limits::check_stack()?;
                package::some(self.py)?.call1((self.object(inner, parts)?,))
            }
            (Value::Null, _) => Ok(self.py.None().into_bound(self.py)),
            (_, Parts::Known(known)) => {
                package::restore(self.py)?.call1((known.name(), self.object(tree, Parts::Nothing)?))
            }
            (Value::List(items), _) if self.is_in_key => {
                Ok(self.list(items, parts)?.to_tuple().into_any())
            }
            (Value::Map(entries), _) if self.is_in_key => {
                package::frozen_dict(self.py)?.call1((self.dict(entries, parts)?,))
            }
            (Value::List(items), _) => self.list(items, parts).map(Bound::into_any),
            (Value::Map(entries), _) => self.dict(entries, parts),
            _ => self.scalar(tree),
        }
    }

    #[inline(never)]
    fn scalar(&self, tree: &Value) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match *tree {
            Value::Bool(value) => value.into_bound_py_any(py),
            Value::Int(value) => match i64::try_from(value) {
                Ok(value) => raw::new_int(py, value),
                Err(_) => value.into_bound_py_any(py),
            },
            Value::BigUint(value) => value.into_bound_py_any(py),
            Value::F32(value) => raw::new_float(py, value.into()),
            Value::F64(value) => raw::new_float(py, value),
            Value::String(ref text) => raw::new_str(py, text),
            Value::Bytes(ref bytes) => raw::new_bytes(py, bytes),
            _ => Err(PyNotImplementedError::new_err("a value of a new kind")),
        }
    }

    fn list(&mut self, items: &[Value], parts: Parts<'_>) -> PyResult<Bound<'py, PyList>> {
        limits::check_stack()?;
        let list = raw::new_list(self.py, 0)?;
        for (index, item) in items.iter().enumerate() {
            list.append(self.object(item, parts.item(index))?)?;
        }
        Ok(list)
    }

    fn dict(
        &mut self,
        entries: &[(Value, Value)],
        parts: Parts<'_>,
    ) -> PyResult<Bound<'py, PyAny>> {
        limits::check_stack()?;
        let (dict, mut collisions) = (raw::new_dict(self.py)?, Collisions::default());
        for (index, (key, value)) in entries.iter().enumerate() {
            let value = self.object(value, parts.value(index, key))?;
            if let Value::String(name) = key {
                dict.set_item(self.keys.get(self.py, name)?, value)?;
                continue;
            }
            let outer = std::mem::replace(&mut self.is_in_key, true);
            let mut object = self.object(key, parts.key())?;
            // Two times that differ only in nanoseconds are equal in Python.
            if matches!(parts.key(), Parts::Known(_)) && dict.contains(&object)? {
                object = self.object(key, Parts::Nothing)?;
            }
            self.is_in_key = outer;
            dict.set_item(&object, value)?;
            collisions.count(&object)?;
        }
        Ok(dict.into_any())
    }
}
