//! Messages, to and from text, without a schema.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use surp::{Mode, Value};

use crate::boundary::{bytes, call, result, string};
use crate::flags::Flags;
use crate::{SurpBuffer, SurpError, SurpStatus, notation};

/// Makes a self-describing message of `len` bytes of text. Free it with `surp_buffer_free`.
///
/// Any thread may call it at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_encode(
    text: *const c_char,
    len: usize,
    flags: u32,
    message: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (message, flags) = (result(message, "message")?, Flags::new(flags)?);
        // SAFETY: the crate's contract.
        let text = unsafe { bytes(text.cast(), len, "text") }?;
        *message = notation::parse_and(text, flags, |value| flags.options().to_vec(value))?.into();
        Ok(())
    })
}

/// Prints a message of either mode. In schema mode, ids stand for names. Free the text with
/// `surp_buffer_free`.
///
/// Any thread may call it at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_decode(
    message: *const c_void,
    len: usize,
    flags: u32,
    text: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    // SAFETY: the crate's contract.
    unsafe { surp_get(message, len, c"".as_ptr(), flags, text, error) }
}

/// Like `surp_decode`, for the value at a path such as `orders[3].sku`.
///
/// Any thread may call it at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_get(
    message: *const c_void,
    len: usize,
    path: *const c_char,
    flags: u32,
    text: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (text, flags) = (result(text, "text")?, Flags::new(flags)?);
        // SAFETY: the crate's contract.
        let (message, path) = unsafe { (bytes(message, len, "message")?, string(path, "path")?) };
        *text = match Mode::of(message)? {
            Mode::SelfDescribing => notation::print_message(message, path, flags)?,
            _ => notation::print(&flags.options().decode::<Value>(message)?, path, flags)?,
        };
        Ok(())
    })
}
