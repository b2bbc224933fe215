//! Writes Python objects, by showing them to Surp's serializer as their Rust twins would.

mod form;
mod numbers;
mod object;

use std::cell::Cell;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Serialize;
use surp::{Options, Serializer};

pub(crate) use self::form::Form;
pub(crate) use self::object::Object;
use crate::error::Fault;
use crate::limits::{self, MAX_DEPTH};

/// The last serializer is kept for its buffers, unless its message was larger than this.
const MAX_KEPT_BYTES: usize = 16 << 20;

static KEPT: Mutex<Option<(Options, Serializer)>> = Mutex::new(None);

/// Writes `obj` as a self-describing message.
///
/// `dedup` stores repeated strings once, and `sort_keys` writes each dict in order of its keys.
#[pyfunction]
#[pyo3(signature = (obj, dedup = false, sort_keys = false, *, max_depth = MAX_DEPTH))]
pub(crate) fn dumps<'py>(
    obj: &Bound<'py, PyAny>,
    dedup: bool,
    sort_keys: bool,
    max_depth: usize,
) -> PyResult<Bound<'py, PyBytes>> {
    let options = limits::options(max_depth, None).dedup(dedup);
    // A call from another thread, or from within this one, makes do without.
    let (mut kept, mut spare) = (KEPT.try_lock(), None);
    let slot = kept.as_deref_mut().unwrap_or(&mut spare);
    slot.take_if(|(last, _)| *last != options);
    let (_, serializer) = slot.get_or_insert_with(|| (options, options.serializer()));

    let message = write(obj, sort_keys, |object| {
        object.serialize(&mut *serializer)?;
        serializer.finish().map(|message| PyBytes::new(obj.py(), message))
    });
    slot.take_if(|_| !message.as_ref().is_ok_and(|it| it.as_bytes().len() <= MAX_KEPT_BYTES));
    Ok(message?)
}

/// Lends `obj` to `serialize`, and tells what really went wrong if that fails.
pub(crate) fn write<T>(
    obj: &Bound<'_, PyAny>,
    sort_keys: bool,
    serialize: impl FnOnce(&Object<'_, '_>) -> surp::Result<T>,
) -> Result<T, Fault> {
    let context = Context { sort_keys, fault: Cell::new(None) };
    serialize(&context.object(obj)).map_err(|error| match context.fault.take() {
        Some(fault) => fault.at_path_of(&error),
        None => error.into(),
    })
}

/// What all the objects of one call share.
struct Context {
    sort_keys: bool,
    /// serde's errors carry only text, so the real one waits here.
    fault: Cell<Option<Fault>>,
}

impl Context {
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
