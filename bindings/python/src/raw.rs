//! The calls to CPython for which PyO3 has no safe form that is as fast.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};
use pyo3::{Borrowed, PyTypeInfo, ffi};

/// An object of just one of the common types, and not of a subclass.
pub(crate) enum Exact<'a, 'py> {
    Str(&'a Bound<'py, PyString>),
    Int(i64),
    Float(f64),
    Dict(&'a Bound<'py, PyDict>),
    List(&'a Bound<'py, PyList>),
    Bool(bool),
    None,
    /// Any other object, or an integer that does not fit.
    Other,
}

impl<'a, 'py> Exact<'a, 'py> {
    /// Runs no Python code.
    #[inline(always)]
    pub(crate) fn of(object: &'a Bound<'py, PyAny>) -> Self {
        if let Some(text) = exactly(object) {
            Self::Str(text)
        } else if let Some(integer) = exactly::<PyInt>(object) {
            let mut overflow = 0;
            // SAFETY: the object is alive. For an `int`, overflow is the only failure, and sets no
            // exception.
            let value =
                unsafe { ffi::PyLong_AsLongLongAndOverflow(integer.as_ptr(), &mut overflow) };
            if overflow == 0 { Self::Int(value) } else { Self::Other }
        } else if let Some(float) = exactly::<PyFloat>(object) {
            Self::Float(float.value())
        } else if let Some(dict) = exactly(object) {
            Self::Dict(dict)
        } else if let Some(list) = exactly(object) {
            Self::List(list)
        } else if let Some(flag) = exactly::<PyBool>(object) {
            Self::Bool(flag.is_true())
        } else if object.is_none() {
            Self::None
        } else {
            Self::Other
        }
    }
}

/// Like `cast_exact`, with no error to build and drop.
#[inline(always)]
pub(crate) fn exactly<'a, 'py, T: PyTypeInfo>(
    object: &'a Bound<'py, PyAny>,
) -> Option<&'a Bound<'py, T>> {
    // SAFETY: the type has just been checked.
    object.is_exact_instance_of::<T>().then(|| unsafe { object.cast_unchecked() })
}

/// The text of `string`, if it is known to be ASCII. Runs no Python code.
#[cfg(not(Py_3_14))]
#[inline(always)]
pub(crate) fn ascii<'a>(string: &'a Bound<'_, PyString>) -> Option<&'a str> {
    // SAFETY: a compact ASCII string has its characters right after its header, one byte each, and
    // they do not change while it is borrowed.
    unsafe {
        (ffi::PyUnicode_IS_COMPACT_ASCII(string.as_ptr()) != 0).then(|| {
            let header = string.as_ptr().cast::<ffi::PyASCIIObject>();
            let bytes = std::slice::from_raw_parts(header.add(1).cast(), (*header).length as usize);
            std::str::from_utf8_unchecked(bytes)
        })
    }
}

/// From 3.14 on, PyO3 does not know where a string's flags are.
#[cfg(Py_3_14)]
#[inline(always)]
pub(crate) fn ascii<'a>(_: &'a Bound<'_, PyString>) -> Option<&'a str> {
    None
}

/// Like `to_str`, with no call for ASCII. A lone surrogate can run Python code: the codecs' error
/// handler, or a finalizer.
#[inline(always)]
pub(crate) fn text<'a>(string: &'a Bound<'_, PyString>) -> PyResult<&'a str> {
    ascii(string).map_or_else(|| string.to_str(), Ok)
}

/// The entry at `position`, which it moves on. The dict may change between calls.
///
/// # Safety
///
/// The key and the value are the dict's own references. Before any Python code runs, the caller
/// must be done with them, or have taken references of its own.
#[inline(always)]
pub(crate) unsafe fn next_entry<'a, 'py>(
    dict: &'a Bound<'py, PyDict>,
    position: &mut ffi::Py_ssize_t,
) -> Option<[Borrowed<'a, 'py, PyAny>; 2]> {
    let (mut key, mut value) = (std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: `PyDict_Next` checks the position against the dict as it is now, and on success gives
    // two live objects.
    unsafe {
        (ffi::PyDict_Next(dict.as_ptr(), position, &mut key, &mut value) != 0)
            .then(|| [key, value].map(|object| Borrowed::from_ptr(dict.py(), object)))
    }
}

/// The item at `index`, if the list has one now.
///
/// # Safety
///
/// As for [`next_entry`].
#[inline(always)]
pub(crate) unsafe fn item<'a, 'py>(
    list: &'a Bound<'py, PyList>,
    index: usize,
) -> Option<Borrowed<'a, 'py, PyAny>> {
    // SAFETY: the index is in bounds, and the GIL keeps it so until the item has been read.
    (index < list.len()).then(|| unsafe {
        Borrowed::from_ptr(list.py(), ffi::PyList_GET_ITEM(list.as_ptr(), index as ffi::Py_ssize_t))
    })
}

/// Starts to load the records that come after `index`. A long list of them is rarely in the cache,
/// and each step from a dict to its entries would wait for memory.
#[inline(always)]
pub(crate) fn prefetch_records(list: &Bound<'_, PyList>, index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: no Python code runs, the one field that is read is a dict's, and a prefetch accepts
    // any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let (Some(near), Some(far)) = (item(list, index + 4), item(list, index + 8)) else {
            return;
        };
        _mm_prefetch::<_MM_HINT_T0>(far.as_ptr().cast());
        if near.is_exact_instance_of::<PyDict>() {
            let entries = (*near.as_ptr().cast::<ffi::PyDictObject>()).ma_keys.cast::<i8>();
            for line in 0..3 {
                _mm_prefetch::<_MM_HINT_T0>(entries.wrapping_add(64 * line));
            }
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (list, index);
}

/// Like `PyString::new`, but ASCII is copied and not decoded.
#[inline(always)]
pub(crate) fn new_str<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    let (start, len) = (text.as_ptr(), text.len() as ffi::Py_ssize_t);
    // CPython shares its strings of one character.
    if len < 2 || !text.is_ascii() {
        // SAFETY: these are `len` bytes of UTF-8, and the result is a new reference or null.
        return unsafe {
            Bound::from_owned_ptr_or_err(py, ffi::PyUnicode_FromStringAndSize(start.cast(), len))
        };
    }
    // SAFETY: a new string whose greatest character is 127 has room for `len` of one byte each,
    // and all of them are written before anyone else sees it.
    unsafe {
        let string = Bound::from_owned_ptr_or_err(py, ffi::PyUnicode_New(len, 127))?;
        start.copy_to_nonoverlapping(ffi::PyUnicode_1BYTE_DATA(string.as_ptr()), text.len());
        Ok(string)
    }
}

/// PyO3's own constructors panic where these raise `MemoryError`.
macro_rules! constructors {
    ($($name:ident($($argument:ident: $type:ty)?) -> $object:ty = $call:expr;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name<'py>(py: Python<'py> $(, $argument: $type)?) -> PyResult<Bound<'py, $object>> {
            // SAFETY: the call gives a new object of that type, or null.
            unsafe { Ok(Bound::from_owned_ptr_or_err(py, $call)?.cast_into_unchecked()) }
        }
    )*};
}

constructors! {
    new_dict() -> PyDict = ffi::PyDict_New();
    new_int(value: i64) -> PyAny = ffi::PyLong_FromLongLong(value);
    new_unsigned(value: u64) -> PyAny = ffi::PyLong_FromUnsignedLongLong(value);
    new_float(value: f64) -> PyAny = ffi::PyFloat_FromDouble(value);
    new_bytes(bytes: &[u8]) -> PyAny =
        ffi::PyBytes_FromStringAndSize(bytes.as_ptr().cast(), bytes.len() as ffi::Py_ssize_t);
}

/// The id of the interpreter that runs this thread.
pub(crate) fn interpreter(_attached: Python<'_>) -> i64 {
    // SAFETY: an attached thread has an interpreter.
    unsafe { ffi::PyInterpreterState_GetID(ffi::PyInterpreterState_Get()) }
}

/// An empty list with room for `capacity` items.
#[inline(always)]
pub(crate) fn new_list(py: Python<'_>, capacity: u16) -> PyResult<Bound<'_, PyList>> {
    // SAFETY: the result is a new list or null. Its slots hold nothing, so they can be spare room.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(capacity as ffi::Py_ssize_t))?;
        (*list.as_ptr().cast::<ffi::PyVarObject>()).ob_size = 0;
        Ok(list.cast_into_unchecked())
    }
}

/// Like `append`, with no call while the list has room.
#[inline(always)]
pub(crate) fn push(list: &Bound<'_, PyList>, item: Bound<'_, PyAny>) -> PyResult<()> {
    let fields = list.as_ptr().cast::<ffi::PyListObject>();
    // SAFETY: a list has `allocated` slots, of which those from its size on are spare. The next one
    // takes over the reference, as in CPython's own `append`.
    unsafe {
        let len = (*fields).ob_base.ob_size;
        if len >= (*fields).allocated {
            return list.append(item);
        }
        (*fields).ob_item.offset(len).write(item.into_ptr());
        (*fields).ob_base.ob_size = len + 1;
    }
    Ok(())
}

/// Shows `dict` to the cycle collector now. Before 3.14, CPython waits until it holds a container.
#[inline(always)]
pub(crate) fn track(dict: &Bound<'_, PyDict>) {
    // SAFETY: the dict is whole, and is not tracked twice. Storing a container does the same.
    unsafe {
        if ffi::PyObject_GC_IsTracked(dict.as_ptr()) == 0 {
            ffi::PyObject_GC_Track(dict.as_ptr().cast());
        }
    }
}

/// Like `set_item`, which is not inlined.
#[inline(always)]
pub(crate) fn set_item(
    dict: &Bound<'_, PyDict>,
    key: &Bound<'_, PyAny>,
    value: &Bound<'_, PyAny>,
) -> PyResult<()> {
    // SAFETY: all three are alive, and the dict takes references of its own.
    match unsafe { ffi::PyDict_SetItem(dict.as_ptr(), key.as_ptr(), value.as_ptr()) } {
        0 => Ok(()),
        _ => Err(PyErr::fetch(dict.py())),
    }
}

/// Turns the cycle collector off, and says whether it was on.
#[inline]
pub(crate) fn disable_gc(_attached: Python<'_>) -> bool {
    // SAFETY: the thread is attached.
    unsafe { ffi::PyGC_Disable() != 0 }
}

#[inline]
pub(crate) fn enable_gc(_attached: Python<'_>) {
    // SAFETY: the thread is attached.
    unsafe { ffi::PyGC_Enable() };
}
