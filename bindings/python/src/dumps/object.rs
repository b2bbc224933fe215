//! Serializes Python's built-in types.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString, PyTuple};
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use surp::ErrorKind;

use super::Context;
use crate::error::Fault;
use crate::package;
use crate::raw::{self, Exact, exactly};

/// A Python object as a serde value.
///
/// It may be only its container's reference, which Python code can drop: a property, say, or another
/// thread. So `serialize` takes a reference of its own before it does anything that can run any.
pub(crate) struct Object<'a, 'py> {
    pub(super) object: &'a Bound<'py, PyAny>,
    pub(super) context: &'a Context<'a>,
}

impl Serialize for Object<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match Exact::of(self.object) {
            Exact::Str(text) => match raw::ascii(text) {
                Some(ascii) => to.serialize_str(ascii),
                None => self.context.text(text.clone(), to),
            },
            Exact::Int(value @ 0..) => to.serialize_u64(value.cast_unsigned()),
            Exact::Int(value) => to.serialize_i64(value),
            Exact::Float(value) => to.serialize_f64(value),
            Exact::Bool(value) => to.serialize_bool(value),
            Exact::None => to.serialize_none(),
            Exact::Dict(dict) => self.context.dict(dict.clone(), to),
            Exact::List(list) => self.context.list(list.clone(), to),
            Exact::Other => self.context.other(self.object.clone(), to),
        }
    }
}

impl Context<'_> {
    #[inline]
    fn text<S: Serializer>(&self, text: Bound<'_, PyString>, to: S) -> Result<S::Ok, S::Error> {
        let py = text.py();
        to.serialize_str(text.to_str().map_err(|error| self.fail(Fault::refused(py, error)))?)
    }

    #[inline(never)]
    fn dict<S: Serializer>(&self, dict: Bound<'_, PyDict>, to: S) -> Result<S::Ok, S::Error> {
        let len = dict.len();
        if self.style.sort_keys && len > 1 {
            return self.sorted_dict(&dict, to);
        }
        let (mut map, mut position) = (to.serialize_map(Some(len))?, 0);
        for _ in 0..len {
            // SAFETY: writing an ASCII key runs no Python code, an `Object` takes its own
            // reference before it runs any, and `entry` is given references of its own.
            let Some([key, value]) = (unsafe { raw::next_entry(&dict, &mut position) }) else {
                return Err(self.changed("dict"));
            };
            match exactly(&key).and_then(raw::ascii) {
                Some(name) => {
                    map.serialize_key(name)?;
                    map.serialize_value(&self.object(&value))?;
                }
                None => self.entry(&mut map, &key.to_owned(), &value.to_owned())?,
            }
        }
        if dict.len() == len { map.end() } else { Err(self.changed("dict")) }
    }

    #[inline(never)]
    fn entry<M: SerializeMap>(
        &self,
        map: &mut M,
        key: &Bound<'_, PyAny>,
        value: &Bound<'_, PyAny>,
    ) -> Result<(), M::Error> {
        map.serialize_entry(&self.object(key), &self.object(value))
    }

    #[inline(never)]
    fn sorted_dict<S: Serializer>(
        &self,
        dict: &Bound<'_, PyDict>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let entries = sorted_entries(dict).map_err(|error| self.fail(error))?;
        let mut map = to.serialize_map(Some(entries.len()))?;
        entries.iter().try_for_each(|(key, value)| self.entry(&mut map, key, value))?;
        map.end()
    }

    #[inline(never)]
    fn list<S: Serializer>(&self, list: Bound<'_, PyList>, to: S) -> Result<S::Ok, S::Error> {
        let len = list.len();
        let mut items = to.serialize_seq(Some(len))?;
        for index in 0..len {
            // SAFETY: an `Object` takes its own reference before it runs any Python code.
            let Some(item) = (unsafe { raw::item(&list, index) }) else { break };
            if item.is_exact_instance_of::<PyDict>() {
                raw::prefetch_records(&list, index);
            }
            items.serialize_element(&self.object(&item))?;
        }
        if list.len() == len { items.end() } else { Err(self.changed("list")) }
    }

    #[inline(never)]
    fn other<S: Serializer>(&self, object: Bound<'_, PyAny>, to: S) -> Result<S::Ok, S::Error> {
        if let Some(integer) = exactly(&object) {
            self.large_integer(integer, to)
        } else if let Some(bytes) = exactly::<PyBytes>(&object) {
            to.serialize_bytes(bytes.as_bytes())
        } else if let Some(tuple) = exactly(&object) {
            self.tuple(tuple, to)
        } else {
            self.instance(&object, to)
        }
    }

    #[inline(never)]
    fn tuple<S: Serializer>(&self, tuple: &Bound<'_, PyTuple>, to: S) -> Result<S::Ok, S::Error> {
        let mut items = to.serialize_seq(Some(tuple.len()))?;
        tuple.as_slice().iter().try_for_each(|item| items.serialize_element(&self.object(item)))?;
        items.end()
    }

    fn large_integer<S: Serializer>(
        &self,
        integer: &Bound<'_, PyInt>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        if let Ok(value) = integer.extract() {
            to.serialize_u64(value)
        } else if let Ok(value) = integer.extract() {
            to.serialize_u128(value)
        } else if let Ok(value) = integer.extract() {
            to.serialize_i128(value)
        } else {
            let message = "the integer does not fit in 128 bits";
            Err(self.fail(Fault::new(ErrorKind::OutOfRange, message)))
        }
    }

    #[cold]
    fn changed<E: serde::ser::Error>(&self, container: &str) -> E {
        let message = format_args!("the {container} changed while it was written");
        self.fail(Fault::new(ErrorKind::InvalidValue, message))
    }
}

type Entry<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

fn sorted_entries<'py>(dict: &Bound<'py, PyDict>) -> PyResult<Vec<Entry<'py>>> {
    fn name<'a>((key, _): &'a Entry<'_>) -> Option<&'a str> {
        raw::text(exactly(key)?).ok()
    }
    // No Python code runs between the steps of this iterator, so the dict cannot change under it.
    let mut entries = Vec::from_iter(dict);
    if entries.iter().all(|entry| name(entry).is_some()) {
        entries.sort_unstable_by(|a, b| name(a).cmp(&name(b)));
        return Ok(entries);
    }
    let keys = PyList::new(dict.py(), entries.iter().map(|(key, _)| key))?;
    let order: Vec<usize> = package::in_order(dict.py())?.call1((keys,))?.extract()?;
    Ok(order.into_iter().map(|index| entries[index].clone()).collect())
}
