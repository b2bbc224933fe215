//! Serializes instances of the classes that `surp._forms` knows.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::Serializer;
use serde::ser::SerializeStruct;

use super::{Context, numbers};
use crate::error::Fault;
use crate::package;

/// In a tree, a map from this key to a name and a value stands for a member of an `IntEnum` or a
/// `StrEnum`. A Rust enum takes the name, and any other type the value.
pub(crate) const MEMBER: &str = "\0member";

/// How the instances of one class are written.
#[pyclass(frozen, module = "surp._surp")]
pub(crate) struct Form(Twin);

enum Twin {
    /// The name of each field, for serde and for `getattr`.
    Struct(Vec<(&'static str, Py<PyString>)>),
    /// The index of each variant.
    Enum(HashMap<&'static str, u32>),
    /// An enum whose members are numbers or text.
    Valued,
    Some,
    /// Gives another object to write instead.
    Converted(Py<PyAny>),
    Numbers,
}

#[pymethods]
impl Form {
    #[staticmethod]
    fn record(py: Python<'_>, fields: Vec<(String, String)>) -> Self {
        let field = |(name, attribute): &(String, String)| {
            (for_good(name), PyString::intern(py, attribute).unbind())
        };
        Self(Twin::Struct(fields.iter().map(field).collect()))
    }

    #[staticmethod]
    fn variants(names: Vec<String>) -> Self {
        Self(Twin::Enum(names.iter().map(|name| for_good(name)).zip(0..).collect()))
    }

    #[staticmethod]
    fn valued() -> Self {
        Self(Twin::Valued)
    }

    #[staticmethod]
    fn some() -> Self {
        Self(Twin::Some)
    }

    #[staticmethod]
    fn converted(convert: Py<PyAny>) -> Self {
        Self(Twin::Converted(convert))
    }

    #[staticmethod]
    fn numbers() -> Self {
        Self(Twin::Numbers)
    }
}

/// serde wants the names of fields and variants to be static, so each is leaked, but only once.
fn for_good(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let name = &*String::leak(name.to_owned());
        names.insert(name);
        name
    })
}

impl Context<'_> {
    #[inline(never)]
    pub(super) fn instance<S: Serializer>(
        &self,
        object: &Bound<'_, PyAny>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let Some(form) = form_of(object).map_err(|error| self.fail(error))? else {
            return match &self.style.default {
                Some(default) => self.converted(object, default, to),
                None => Err(self.fail(Fault::unsupported(object))),
            };
        };
        match &form.get().0 {
            Twin::Struct(fields) => self.record(object, fields, to),
            Twin::Enum(variants) => self.variant(object, variants, to),
            Twin::Valued => self.valued(object, to),
            Twin::Some => {
                let inner = object.getattr(intern!(object.py(), "value"));
                to.serialize_some(&self.object(&inner.map_err(|error| self.fail(error))?))
            }
            Twin::Converted(convert) => self.converted(object, convert, to),
            Twin::Numbers => numbers::serialize(object, to).map_err(|error| self.fail(error))?,
        }
    }

    fn converted<S: Serializer>(
        &self,
        object: &Bound<'_, PyAny>,
        convert: &Py<PyAny>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let py = object.py();
        let plain = convert.bind(py).call1((object,)).map_err(|it| Fault::raised(py, it));
        // As a newtype it counts towards the limits, even if it is its own conversion.
        to.serialize_newtype_struct("", &self.object(&plain.map_err(|it| self.fail(it))?))
    }

    fn valued<S: Serializer>(&self, member: &Bound<'_, PyAny>, to: S) -> Result<S::Ok, S::Error> {
        let part = |name| member.getattr(name).map_err(|error| self.fail(error));
        let value = part(intern!(member.py(), "_value_"))?;
        let Some(has_members) = self.has_members else {
            return to.serialize_newtype_struct("", &self.object(&value));
        };
        has_members.set(true);
        let name = part(intern!(member.py(), "_name_"))?;
        to.serialize_newtype_variant("", 0, MEMBER, &(self.object(&name), self.object(&value)))
    }

    fn record<S: Serializer>(
        &self,
        object: &Bound<'_, PyAny>,
        fields: &[(&'static str, Py<PyString>)],
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let mut record = to.serialize_struct("", fields.len())?;
        for (name, attribute) in fields {
            let value = object.getattr(attribute).map_err(|error| self.fail(error))?;
            record.serialize_field(name, &self.object(&value))?;
        }
        record.end()
    }

    fn variant<S: Serializer>(
        &self,
        member: &Bound<'_, PyAny>,
        variants: &HashMap<&'static str, u32>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let name = member.getattr(intern!(member.py(), "_name_")).map_err(|it| self.fail(it))?;
        let name: &str = name.extract().map_err(|error: PyErr| self.fail(error))?;
        match variants.get_key_value(name) {
            Some((name, &index)) => to.serialize_unit_variant("", index, name),
            // An enum's `_missing_` can add members.
            None => to.serialize_str(name),
        }
    }
}

fn form_of<'py>(object: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, Form>>> {
    Ok(package::form_of(object.py())?.call1((object.get_type(),))?.cast_into().ok())
}
