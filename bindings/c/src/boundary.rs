//! Turns C's pointers into Rust's values, and Rust's errors and panics into a status.
//!
//! An `Option` of a reference or a box is a pointer that may be null, so most arguments need no
//! unsafe code.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use crate::SurpError;
use crate::SurpStatus::{self, SurpNullPointer, SurpOk, SurpPanic};

pub(crate) type Result<T> = std::result::Result<T, Box<SurpError>>;

/// Runs the body of a function, and reports how it ended.
pub(crate) fn call(
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
    body: impl FnOnce() -> Result<()>,
) -> SurpStatus {
    let outcome = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(SurpError::new(SurpPanic, text.unwrap_or("a panic with no message")))
    });
    let status = outcome.as_ref().map_or_else(|failure| failure.kind, |()| SurpOk);
    if let Some(error) = error {
        error.write(outcome.err());
    }
    status
}

/// The body of every function that frees.
pub(crate) fn free<T>(owned: Option<T>) -> SurpStatus {
    if owned.is_none() {
        return SurpNullPointer;
    }
    call(None, || {
        drop(owned);
        Ok(())
    })
}

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| SurpError::new(SurpNullPointer, format_args!("`{name}` is null")))
}

/// Empties the place for a result, which C need not have initialised.
pub(crate) fn result<'a, T: Default>(
    place: Option<&'a mut MaybeUninit<T>>,
    name: &str,
) -> Result<&'a mut T> {
    Ok(required(place, name)?.write(T::default()))
}

/// `data` must be null or valid for `len` bytes.
pub(crate) unsafe fn bytes<'a>(data: *const c_void, len: usize, name: &str) -> Result<&'a [u8]> {
    required((!data.is_null()).then_some(()), name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(data.cast(), len) })
}

/// `text` must be null or end with a zero byte.
unsafe fn until_zero<'a>(text: *const c_char, name: &str) -> Result<&'a [u8]> {
    required((!text.is_null()).then_some(()), name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// `text` must be null or end with a zero byte.
pub(crate) unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    Ok(str::from_utf8(unsafe { until_zero(text, name) }?)?)
}

/// `file` must be null or end with a zero byte.
pub(crate) unsafe fn file_name<'a>(file: *const c_char) -> Result<&'a Path> {
    // SAFETY: the caller's promise.
    let name = unsafe { until_zero(file, "file") }?;
    #[cfg(unix)]
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(name);
    #[cfg(not(unix))]
    let name = str::from_utf8(name)?;
    Ok(Path::new(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let mut place = MaybeUninit::uninit();
        assert_eq!(call(Some(&mut place), || panic!("{} went wrong", "this")), SurpPanic);

        // SAFETY: `call` has written it, and a message ends with a zero byte.
        let (_error, message) = unsafe {
            let error = place.assume_init().unwrap();
            let message = string(error.message, "message").unwrap();
            (error, message)
        };
        assert_eq!(message, "this went wrong");
    }
}
