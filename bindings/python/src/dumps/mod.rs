//! Writes Python objects, by showing them to Surp's serializer as their Rust twins would.

mod form;
mod numbers;
mod object;

use std::cell::Cell;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Serialize;
use surp::{Options, Serializer, Value};

pub(crate) use self::form::{Form, MEMBER};
pub(crate) use self::object::Object;
use crate::error::Fault;
use crate::limits::{self, MAX_DEPTH};

/// The last serializer is kept for its buffers, unless its message was larger than this.
const MAX_KEPT_BYTES: usize = 16 << 20;

static KEPT: Mutex<Option<(Options, Serializer)>> = Mutex::new(None);

/// Writes `obj` as a self-describing message.
///
/// `dedup` stores repeated strings once, and `sort_keys` writes each dict in order of its keys.
/// `default` gives what to write for an object of a class that Surp does not know.
#[pyfunction]
#[pyo3(signature = (obj, dedup = false, sort_keys = false, *, default = None, max_depth = MAX_DEPTH))]
pub(crate) fn dumps<'py>(
    obj: &Bound<'py, PyAny>,
    dedup: bool,
    sort_keys: bool,
    default: Option<Py<PyAny>>,
    max_depth: usize,
) -> PyResult<Bound<'py, PyBytes>> {
    let options = limits::options(max_depth, None).dedup(dedup);
    // A call from another thread, or from within this one, makes do without.
    let (mut kept, mut spare) = (KEPT.try_lock(), None);
    let slot = kept.as_deref_mut().unwrap_or(&mut spare);
    slot.take_if(|(last, _)| *last != options);
    let (_, serializer) = slot.get_or_insert_with(|| (options, options.serializer()));

    let message = write(obj, &Style { sort_keys, default }, |object| {
        object.serialize(&mut *serializer)?;
        serializer.finish().map(|message| PyBytes::new(obj.py(), message))
    });
    slot.take_if(|_| !message.as_ref().is_ok_and(|it| it.as_bytes().len() <= MAX_KEPT_BYTES));
    Ok(message?)
}

/// How the caller wants objects written.
#[derive(Default)]
pub(crate) struct Style {
    pub(crate) sort_keys: bool,
    pub(crate) default: Option<Py<PyAny>>,
}

/// Lends `obj` to `serialize`, and tells what really went wrong if that fails.
pub(crate) fn write<T>(
    obj: &Bound<'_, PyAny>,
    style: &Style,
    serialize: impl FnOnce(&Object<'_, '_>) -> surp::Result<T>,
) -> Result<T, Fault> {
    Context { style, has_members: None, fault: Cell::new(None) }.lend(obj, serialize)
}

/// `obj` as a tree for a schema, and whether any [`MEMBER`] is in it.
pub(crate) fn tree(
    obj: &Bound<'_, PyAny>,
    style: &Style,
    options: &Options,
) -> Result<(Value, bool), Fault> {
    let has_members = Cell::new(false);
    let context = Context { style, has_members: Some(&has_members), fault: Cell::new(None) };
    Ok((context.lend(obj, |object| options.to_value(object))?, has_members.get()))
}

/// What all the objects of one call share.
struct Context<'s> {
    style: &'s Style,
    /// `None` unless a schema is to choose between the name and the value of an enum's member.
    has_members: Option<&'s Cell<bool>>,
    /// serde's errors carry only text, so the real one waits here.
    fault: Cell<Option<Fault>>,
}

impl Context<'_> {
    fn lend<T>(
        &self,
        obj: &Bound<'_, PyAny>,
        serialize: impl FnOnce(&Object<'_, '_>) -> surp::Result<T>,
    ) -> Result<T, Fault> {
        serialize(&self.object(obj)).map_err(|error| match self.fault.take() {
            Some(fault) => fault.at_path_of(&error),
            None => error.into(),
        })
    }

    #[inline(always)]
    fn object<'a, 'py>(&'a self, object: &'a Bound<'py, PyAny>) -> Object<'a, 'py> {
        Object { object, context: self }
    }

    #[cold]
    fn fail<E: serde::ser::Error>(&self, fault: impl Into<Fault>) -> E {
        self.fault.set(Some(fault.into()));
        E::custom("a Python object was refused")
    }
}
