//! Builds Python objects straight from a self-describing message.

mod collector;
mod keys;
mod numbers;
mod plain;
mod plan;
mod records;
mod typed;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView};
use surp::scan::{Map, Scanner, Token};
use surp::{ErrorKind, Options};

pub(crate) use self::keys::Keys;
use self::plain::Loader;
pub(crate) use self::plan::Plan;
use crate::error::{Fault, to_python};
use crate::limits::{self, Allowance, MAX_DEPTH};

pub(crate) type Loaded<'py> = Result<Bound<'py, PyAny>, Fault>;

/// Reads a self-describing message.
///
/// With `type`, the value is checked against that annotation and restored to it.
#[pyfunction]
#[pyo3(signature = (data, r#type = None, *, max_depth = MAX_DEPTH, max_alloc = None))]
pub(crate) fn loads<'py>(
    data: &Bound<'py, PyAny>,
    r#type: Option<&Bound<'py, PyAny>>,
    max_depth: usize,
    max_alloc: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let (plan, options) = (Plan::of(r#type)?, limits::options(max_depth, max_alloc));
    let (plan, allowance) = (plan.as_ref().map(Py::get), Allowance::new(max_alloc));
    Ok(load(data.py(), bytes_of(data)?.as_bytes(), plan, &options, allowance)?)
}

/// The length of the message that starts with `prefix`, or `None` if more bytes are needed to tell.
#[pyfunction]
pub(crate) fn message_len(prefix: &[u8]) -> PyResult<Option<usize>> {
    surp::message_len(prefix).map_err(to_python)
}

/// Any other buffer is copied, since it could change while it is read.
pub(crate) fn bytes_of<'py>(data: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    match data.cast() {
        Ok(bytes) => Ok(Bound::clone(bytes)),
        Err(_) => {
            let copy = PyMemoryView::from(data)?.call_method0(intern!(data.py(), "tobytes"))?;
            Ok(copy.cast_into()?)
        }
    }
}

pub(crate) fn load<'py>(
    py: Python<'py>,
    message: &[u8],
    plan: Option<&Plan>,
    options: &Options,
    allowance: Allowance,
) -> Loaded<'py> {
    let mut loader = Loader::new(py, message, options, allowance)?;
    let (start, token) = (loader.scanner.offset(), loader.scanner.value()?);
    let object = loader.root(token, plan).map_err(|fault| fault.at(start))?;
    loader.scanner.end()?;
    Ok(object)
}

/// Reads the records of a file's block, which have these `numbers`. Those before a fault reach `records`.
pub(crate) fn load_records(
    py: Python<'_>,
    message: &[u8],
    plan: Option<&Plan>,
    options: &Options,
    allowance: Allowance,
    numbers: std::ops::Range<u64>,
    records: &mut impl Extend<Py<PyAny>>,
) -> Result<(), Fault> {
    let wrong_count = || {
        Fault::new(ErrorKind::Malformed, "a block holds more or fewer records than its header says")
    };
    let mut loader = Loader::new(py, message, options, allowance)?;
    if plan.is_none() {
        loader.pacer.hold();
    }
    let mut list = loader.scanner.value()?;
    for number in numbers {
        let start = loader.scanner.offset();
        let in_record =
            |fault: Fault| fault.at(start).within(surp::PathSegment::Index(number.into()));
        let token = next_item(&mut loader.scanner, &mut list)
            .map_err(in_record)?
            .ok_or_else(wrong_count)?;
        records.extend([loader.root(token, plan).map_err(in_record)?.unbind()]);
    }
    match next_item(&mut loader.scanner, &mut list)? {
        Some(_) => Err(wrong_count()),
        None => Ok(loader.scanner.end()?),
    }
}

/// The next item of `list`. As in Rust, bytes are a list of integers too.
#[inline]
fn next_item<'de>(
    scanner: &mut Scanner<'de>,
    list: &mut Token<'de>,
) -> Result<Option<Token<'de>>, Fault> {
    match list {
        Token::List(list) => Ok(scanner.item(list)?),
        Token::Bytes(bytes) => Ok(bytes.split_off_first().map(|&byte| Token::U64(byte.into()))),
        other => Err(typed::mismatch("a list", other)),
    }
}

/// The key after the first `index` of `map`, however it is stored.
fn next_key<'de>(
    scanner: &mut Scanner<'de>,
    map: &mut Map,
    index: &mut usize,
) -> surp::Result<Option<Token<'de>>> {
    let key = match scanner.keys(map).get(*index) {
        Some(key) => Some(Token::Shared(key)),
        None => scanner.pair(map)?,
    };
    *index += usize::from(key.is_some());
    Ok(key)
}

impl<'de, 'py> Loader<'de, 'py> {
    fn root(&mut self, token: Token<'de>, plan: Option<&Plan>) -> Loaded<'py> {
        match plan {
            Some(plan) => self.typed(token, plan.root()),
            None => self.untyped(token),
        }
    }
}
