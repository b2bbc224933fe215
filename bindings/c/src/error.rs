//! The details of a failed call.

use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::io;
use std::str::Utf8Error;

use crate::SurpStatus::{self, SurpInvalidText, SurpIo};
use crate::boundary;

/// Why a call failed. Any thread may read it. Do not change it.
#[repr(C)]
#[derive(Debug)]
pub struct SurpError {
    /// The status that the call returned.
    pub kind: SurpStatus,
    /// What went wrong, in UTF-8 with control characters escaped. The wording may change.
    pub message: *const c_char,
    /// The value at fault, such as `orders[3].sku`. Empty for the outermost value, or for none.
    pub path: *const c_char,
    /// The byte of the input at which it went wrong, or -1 if there is no such place.
    pub offset: i64,
}

impl SurpError {
    pub(crate) fn new(kind: SurpStatus, message: impl Display) -> Box<Self> {
        Self::placed(kind, &message.to_string(), "", None)
    }

    fn placed(kind: SurpStatus, message: &str, path: &str, offset: Option<u64>) -> Box<Self> {
        let offset = offset.and_then(|offset| offset.try_into().ok()).unwrap_or(-1);
        Box::new(Self { kind, message: printable(message), path: printable(path), offset })
    }

    /// For an error in bytes that the caller has never seen.
    pub(crate) fn without_offset(mut self: Box<Self>) -> Box<Self> {
        self.offset = -1;
        self
    }
}

fn printable(text: &str) -> *const c_char {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    CString::new(shown).expect("a zero byte is a control character").into_raw()
}

impl Drop for SurpError {
    fn drop(&mut self) {
        for text in [self.message, self.path] {
            // SAFETY: both came from `printable`, and only this error owns them.
            drop(unsafe { CString::from_raw(text.cast_mut()) });
        }
    }
}

impl From<surp::Error> for Box<SurpError> {
    fn from(error: surp::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&surp::Error> for Box<SurpError> {
    fn from(error: &surp::Error) -> Self {
        let mut message = error.message().to_owned();
        if let Some((line, column)) = error.line_and_column() {
            message += &format!(" (line {line}, column {column})");
        }
        SurpError::placed(error.kind().into(), &message, error.path(), error.offset())
    }
}

impl From<surp_json::Error> for Box<SurpError> {
    fn from(error: surp_json::Error) -> Self {
        let offset = error.place().map(|place| place.offset);
        SurpError::placed(error.kind().into(), &error.to_string(), "", offset)
    }
}

impl From<Utf8Error> for Box<SurpError> {
    fn from(error: Utf8Error) -> Self {
        let offset = Some(error.valid_up_to() as u64);
        SurpError::placed(SurpInvalidText, "the text is not UTF-8", "", offset)
    }
}

impl From<io::Error> for Box<SurpError> {
    fn from(error: io::Error) -> Self {
        SurpError::new(SurpIo, error)
    }
}

/// Frees an error and its strings. No other thread may be reading it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_error_free(error: Option<Box<SurpError>>) -> SurpStatus {
    boundary::free(error)
}
