//! An annotation, as `surp._plans` compiles it. That module describes each of these fields.

use std::ops::Deref;

use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Loaded;
use crate::error::Fault;
use crate::package;

/// What an annotation accepts. Nodes refer to each other by index, and the first is the root.
#[pyclass(frozen, module = "surp._surp")]
pub(crate) struct Plan(Vec<Node>);

#[pymethods]
impl Plan {
    #[new]
    fn new(nodes: Vec<Node>) -> Self {
        Self(nodes)
    }
}

impl Plan {
    pub(crate) fn of(annotation: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Py<Self>>> {
        let Some(annotation) = annotation else { return Ok(None) };
        let plan = package::plan_of(annotation.py())?.call1((annotation,))?;
        Ok(Some(plan.cast_into()?.unbind()))
    }

    pub(super) fn root(&self) -> Place<'_> {
        Place { nodes: &self.0, node: &self.0[0] }
    }
}

/// A node within its plan.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    nodes: &'a [Node],
    pub(super) node: &'a Node,
}

impl Place<'_> {
    pub(super) fn at(self, index: usize) -> Self {
        Self { node: &self.nodes[index], ..self }
    }
}

impl Deref for Place<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node
    }
}

#[derive(FromPyObject)]
pub(super) struct Node {
    pub(super) name: String,
    pub(super) is_any: bool,
    pub(super) keeps_some: bool,
    pub(super) null: Option<Step>,
    pub(super) boolean: Option<Step>,
    pub(super) integer: Option<Step>,
    pub(super) real: Option<Step>,
    pub(super) text: Option<Step>,
    pub(super) binary: Option<Step>,
    pub(super) items: Option<Items>,
    pub(super) numbers: Option<Py<PyAny>>,
    pub(super) entries: Option<Entries>,
    pub(super) records: Vec<Record>,
    pub(super) wrapper: Option<Wrapper>,
}

#[derive(FromPyObject)]
pub(super) struct Wrapper {
    pub(super) content: usize,
    pub(super) then: Step,
}

/// What becomes of a plain value.
#[derive(FromPyObject)]
pub(super) struct Step {
    convert: Option<Py<PyAny>>,
}

impl Step {
    pub(super) fn apply<'py>(&self, plain: Bound<'py, PyAny>) -> Loaded<'py> {
        let (py, Some(convert)) = (plain.py(), &self.convert) else { return Ok(plain) };
        convert.bind(py).call1((plain,)).map_err(|error| Fault::refused(py, error))
    }
}

#[derive(FromPyObject)]
pub(super) struct Items {
    pub(super) first: Vec<usize>,
    pub(super) rest: Option<usize>,
    pub(super) least: usize,
    pub(super) are_keys: bool,
    pub(super) then: Step,
}

#[derive(FromPyObject)]
pub(super) struct Entries {
    pub(super) key: usize,
    pub(super) value: usize,
    pub(super) then: Step,
}

#[derive(FromPyObject)]
pub(super) struct Record {
    pub(super) name: String,
    pub(super) fields: HashMap<String, Field>,
    pub(super) build: Py<PyAny>,
    pub(super) keeps_unknown: bool,
}

#[derive(FromPyObject)]
pub(super) struct Field {
    pub(super) name: Py<PyString>,
    pub(super) position: usize,
    pub(super) node: usize,
    pub(super) has_default: bool,
    pub(super) tags: Vec<String>,
}
