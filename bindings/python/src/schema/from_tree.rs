//! Makes Python objects of a tree.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};
use surp::{Schema, Value};

use super::parts::Parts;
use crate::loads::Keys;
use crate::{limits, package, raw};

/// An object for each of `trees`, which are of the schema's type.
pub(crate) fn objects<'py>(
    py: Python<'py>,
    trees: &[Value],
    schema: Option<&Schema>,
) -> PyResult<Bound<'py, PyList>> {
    let parts = schema.map_or(Parts::Nothing, |schema| Parts::Items(schema.root()));
    Builder { py, keys: Keys::recent(), is_in_key: false }.list(trees, parts)
}

pub(super) fn object<'py>(py: Python<'py>, tree: &Value) -> PyResult<Bound<'py, PyAny>> {
    Builder { py, keys: Keys::recent(), is_in_key: false }.object(tree, Parts::Nothing)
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
            (Value::Some(inner), _) => self.object(inner, parts),
            (Value::Null, _) => Ok(self.py.None().into_bound(self.py)),
            (_, Parts::Known(name)) => {
                package::restore(self.py)?.call1((name, self.object(tree, Parts::Nothing)?))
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
                Ok(value) => value.into_bound_py_any(py),
                Err(_) => value.into_bound_py_any(py),
            },
            Value::BigUint(value) => value.into_bound_py_any(py),
            Value::F32(value) => value.into_bound_py_any(py),
            Value::F64(value) => value.into_bound_py_any(py),
            Value::String(ref text) => raw::new_str(py, text),
            Value::Bytes(ref bytes) => Ok(PyBytes::new(py, bytes).into_any()),
            _ => Err(PyNotImplementedError::new_err("a value of a new kind")),
        }
    }

    fn list(&mut self, items: &[Value], parts: Parts<'_>) -> PyResult<Bound<'py, PyList>> {
        limits::check_stack()?;
        let list = PyList::empty(self.py);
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
        let dict = PyDict::new(self.py);
        for (index, (key, value)) in entries.iter().enumerate() {
            let value = self.object(value, parts.value(index, key))?;
            let key = match key {
                Value::String(name) => self.keys.get(self.py, name)?,
                _ => {
                    let outer = std::mem::replace(&mut self.is_in_key, true);
                    let key = self.object(key, parts.key())?;
                    self.is_in_key = outer;
                    key
                }
            };
            dict.set_item(key, value)?;
        }
        Ok(dict.into_any())
    }
}
