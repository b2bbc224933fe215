//! Schema-mode messages, which pass through Surp's tree because their bytes are in columns.

mod from_tree;
mod parts;
mod to_tree;

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use surp::{Options, Value};

pub(crate) use self::from_tree::objects;
use self::parts::Parts;
use self::to_tree::Storer;
use crate::dumps::{self, Style};
use crate::error::{Fault, to_python};
use crate::limits::{self, Allowance, MAX_DEPTH};
use crate::loads::{self, Plan};

/// What a Rust type stores in schema mode: names, ids and kinds.
#[pyclass(frozen, eq, hash, module = "surp")]
#[derive(PartialEq)]
pub(crate) struct Schema {
    pub(crate) inner: surp::Schema,
}

impl Hash for Schema {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.inner.fingerprint());
    }
}

#[pymethods]
impl Schema {
    /// Reads the text form, as Rust's `Schema` prints it.
    #[staticmethod]
    pub(crate) fn parse(text: &str) -> PyResult<Self> {
        Ok(Self { inner: text.parse().map_err(to_python)? })
    }

    /// Writes `obj` as a message of this type, which it must fit.
    #[pyo3(signature = (obj, dedup = false, sort_keys = false, *, default = None, max_depth = MAX_DEPTH))]
    fn encode<'py>(
        &self,
        obj: &Bound<'py, PyAny>,
        dedup: bool,
        sort_keys: bool,
        default: Option<Py<PyAny>>,
        max_depth: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let options = limits::options(max_depth, None).dedup(dedup);
        let tree = self.tree(obj, &Style { sort_keys, default }, &options)?;
        let message = options.encode_with_schema(&self.inner, &tree);
        Ok(PyBytes::new(obj.py(), &message.map_err(to_python)?))
    }

    /// Reads a message of this type, with names.
    ///
    /// With `type`, the value is checked against that annotation and restored to it.
    #[pyo3(signature = (data, r#type = None, *, max_depth = MAX_DEPTH, max_alloc = None))]
    fn decode<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        r#type: Option<&Bound<'py, PyAny>>,
        max_depth: usize,
        max_alloc: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        /// Below this, getting the GIL back could take longer than the work.
        const WORTH_DETACHING: usize = 64 << 10;
        let (py, data, plan) = (data.py(), loads::bytes_of(data)?, Plan::of(r#type)?);
        let (message, options) = (data.as_bytes(), limits::options(max_depth, max_alloc));
        let options = options.tag_unknown(plan.is_none());
        let decode = || options.decode_with_schema(&self.inner, message);
        let tree = if message.len() < WORTH_DETACHING { decode() } else { py.detach(decode) };
        let (trees, allowance) = ([tree.map_err(to_python)?], Allowance::new(max_alloc));
        let object = objects(py, &trees, Some(&self.inner), allowance)?.get_item(0)?;
        drop(trees);
        let Some(plan) = plan else { return Ok(object) };
        let message = as_message(&object, &options)?;
        drop(object);
        let typed = loads::load(py, &message, Some(plan.get()), &options, allowance);
        Ok(typed.map_err(|fault| fault.map_offset(|_| None))?)
    }

    /// A hash of the text form, the same as in Rust.
    #[getter]
    fn fingerprint(&self) -> u64 {
        self.inner.fingerprint()
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<surp.Schema of {}>", self.inner.root())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((PyType::new::<Self>(py).getattr("parse")?, (self.__str__(),)))
    }
}

impl Schema {
    /// `obj` as Surp's encoder takes it under this schema.
    pub(crate) fn tree(
        &self,
        obj: &Bound<'_, PyAny>,
        style: &Style,
        options: &Options,
    ) -> Result<Value, Fault> {
        let (mut tree, has_members) = dumps::tree(obj, style, options)?;
        Storer { py: obj.py(), has_members }.store(&mut tree, Parts::of(self.inner.root()))?;
        Ok(tree)
    }
}

/// A self-describing message of `obj`. Reading that as a type means that both modes follow one set
/// of rules.
pub(crate) fn as_message(obj: &Bound<'_, PyAny>, options: &Options) -> Result<Vec<u8>, Fault> {
    dumps::write(obj, &Style::default(), |object| options.to_vec(object))
}
