//! Turns Surp's errors into Python's exceptions.

use std::fmt::{Display, Write};
use std::io;
use std::path::Path;

use pyo3::exceptions::{
    PyArithmeticError, PyException, PyOSError, PyOverflowError, PyRecursionError, PyTypeError,
    PyValueError,
};
use pyo3::prelude::*;
use surp::{ErrorKind, Limit, PathSegment};

pyo3::import_exception!(surp._error, Error);
pyo3::import_exception!(surp._error, UnsupportedTypeError);

/// Rust's names in Surp's advice, and Python's.
const NAMES: [(&str, &str); 8] = [
    ("`surp::from_slice", "`surp.loads"),
    ("`surp::decode", "`Schema.decode"),
    ("`surp::file", "`surp.read"),
    (", or append all the same with `check_ids(false)`", ""),
    ("`Options::", "`"),
    ("`Config::", "`"),
    ("to it with a `Writer`", "to it without a schema"),
    ("to it with a `SchemaWriter`", "to it with a schema"),
];

pub(crate) const STACK_IS_FULL: &str = "the value is nested too deeply for the stack";

/// As in Surp's own paths, a longer key is not spelled out.
const MAX_PRINTED_KEY: usize = 256;

/// `surp.Error`, or the matching `OSError` where the system refused.
#[cold]
pub(crate) fn to_python(error: surp::Error) -> PyErr {
    Fault::from(error).into()
}

/// Like [`to_python`], with the `errno` and `filename` that `open` would give.
#[cold]
pub(crate) fn about_file(error: impl Into<surp::Error>, path: &Path) -> PyErr {
    let error = error.into();
    if error.kind() != ErrorKind::Io {
        return to_python(error);
    }
    let error = io::Error::from(error);
    let Some(errno) = error.raw_os_error().filter(|_| cfg!(unix)) else { return error.into() };
    let message = error.to_string().replace(&format!(" (os error {errno})"), "");
    PyOSError::new_err((errno, message, path.as_os_str().to_owned()))
}

/// An error on its way out, which gains its path as it goes. It is one pointer.
pub(crate) struct Fault(Box<Reason>);

enum Reason {
    BadData(BadData),
    /// Any other exception, which passes through as it is.
    Raised(PyErr),
}

struct BadData {
    kind: String,
    message: String,
    /// From the value at fault outwards.
    steps: Vec<PathSegment<'static>>,
    offset: Option<u64>,
    cause: Option<PyErr>,
    is_unsupported_type: bool,
}

impl Fault {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Reason::BadData(BadData {
            kind: format!("{kind:?}"),
            message: message.to_string(),
            steps: Vec::new(),
            offset: None,
            cause: None,
            is_unsupported_type: false,
        })))
    }

    #[cold]
    pub(crate) fn unsupported(object: &Bound<'_, PyAny>) -> Self {
        match object.get_type().fully_qualified_name() {
            Ok(name) => Self::new(ErrorKind::TypeMismatch, format_args!("cannot write a `{name}`"))
                .with(|data| data.is_unsupported_type = true),
            Err(error) => error.into(),
        }
    }

    /// A `surp.Error` from Python's half of the package, which knows no paths, or any other exception.
    #[cold]
    pub(crate) fn raised(py: Python<'_>, error: PyErr) -> Self {
        if !error.is_instance_of::<Error>(py) {
            return error.into();
        }
        let text = |name| error.value(py).getattr(name)?.extract::<String>();
        match text("kind").and_then(|kind| Ok((kind, text("message")?))) {
            Ok((kind, message)) => {
                Self::new(ErrorKind::Custom, message).with(|data| data.kind = kind)
            }
            Err(error) => error.into(),
        }
    }

    /// For the exception of a constructor that was given stored data. Those that mean "not this
    /// value" become bad data.
    #[cold]
    pub(crate) fn refused(py: Python<'_>, error: PyErr) -> Self {
        if error.is_instance_of::<Error>(py) {
            return Self::raised(py, error);
        }
        let kind = if error.is_instance_of::<PyOverflowError>(py) {
            ErrorKind::OutOfRange
        } else if error.is_instance_of::<PyValueError>(py)
            || error.is_instance_of::<PyTypeError>(py)
            || error.is_instance_of::<PyArithmeticError>(py)
        {
            ErrorKind::InvalidValue
        } else {
            return error.into();
        };
        Self::new(kind, error.value(py)).with(|data| data.cause = Some(error))
    }

    /// Whether this is Ctrl-C or an exit, which say nothing about the data.
    pub(crate) fn is_interruption(&self, py: Python<'_>) -> bool {
        matches!(&*self.0, Reason::Raised(error) if !error.is_instance_of::<PyException>(py))
    }

    #[cold]
    pub(crate) fn advise(self, advice: &str) -> Self {
        self.with(|data| _ = write!(data.message, "; {advice}"))
    }

    /// Adds one step to the front of the path.
    #[cold]
    pub(crate) fn within(self, step: PathSegment<'static>) -> Self {
        self.with(|data| data.steps.push(step))
    }

    #[cold]
    pub(crate) fn in_item(self, index: usize) -> Self {
        self.within(PathSegment::Index(index as i128))
    }

    #[cold]
    pub(crate) fn in_field(self, name: &str) -> Self {
        self.within(match name.len() {
            ..=MAX_PRINTED_KEY => PathSegment::Key(name.to_owned().into()),
            _ => PathSegment::Opaque,
        })
    }

    #[cold]
    pub(crate) fn in_entry(self, key: &Bound<'_, PyAny>) -> Self {
        match key.extract::<&str>() {
            Ok(name) => self.in_field(name),
            Err(_) => self.within(key.extract().map_or(PathSegment::Opaque, PathSegment::Index)),
        }
    }

    /// Takes the path of `error`, which stood in for this fault where only Surp's own could pass.
    #[cold]
    pub(crate) fn at_path_of(self, error: &surp::Error) -> Self {
        self.with(|data| data.steps.extend(error.segments().iter().rev().cloned()))
    }

    /// Sets the offset, unless a more exact one is known.
    #[cold]
    pub(crate) fn at(self, offset: usize) -> Self {
        self.map_offset(|known| known.or(Some(offset as u64)))
    }

    /// Restates the offset for the input that the caller sees.
    #[cold]
    pub(crate) fn map_offset(self, change: impl FnOnce(Option<u64>) -> Option<u64>) -> Self {
        self.with(|data| data.offset = change(data.offset))
    }

    fn with(mut self, change: impl FnOnce(&mut BadData)) -> Self {
        if let Reason::BadData(data) = &mut *self.0 {
            change(data);
        }
        self
    }
}

impl From<surp::Error> for Fault {
    #[cold]
    fn from(error: surp::Error) -> Self {
        if error.kind() == ErrorKind::Io {
            return PyErr::from(io::Error::from(error)).into();
        }
        let message = match error.limit() {
            Some(Limit::Stack) => STACK_IS_FULL.to_owned(),
            _ => NAMES.iter().fold(error.message().to_owned(), |message, (rust, python)| {
                message.replace(rust, python)
            }),
        };
        Self::new(error.kind(), message).at_path_of(&error).map_offset(|_| error.offset())
    }
}

impl From<PyErr> for Fault {
    #[cold]
    fn from(error: PyErr) -> Self {
        // From 3.14 on, CPython guards the stack too, and gives up sooner than Surp.
        if Python::attach(|py| error.is_instance_of::<PyRecursionError>(py)) {
            return Self::new(ErrorKind::DepthLimit, STACK_IS_FULL)
                .with(|data| data.cause = Some(error));
        }
        Self(Box::new(Reason::Raised(error)))
    }
}

impl From<Fault> for PyErr {
    #[cold]
    fn from(fault: Fault) -> Self {
        let data = match *fault.0 {
            Reason::BadData(data) => data,
            Reason::Raised(error) => return error,
        };
        let mut path = String::new();
        for step in data.steps.iter().rev().map(PathSegment::to_string) {
            let dot = if path.is_empty() || step.starts_with('[') { "" } else { "." };
            _ = write!(path, "{dot}{step}");
        }
        let arguments = (data.message, data.kind, path, data.offset);
        let error = match data.is_unsupported_type {
            true => UnsupportedTypeError::new_err(arguments),
            false => Error::new_err(arguments),
        };
        if data.cause.is_some() {
            Python::attach(|py| error.set_cause(py, data.cause));
        }
        error
    }
}
