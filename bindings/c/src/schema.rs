//! Schemas, and schema-mode messages with the names of their fields.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use surp::Schema;

use crate::boundary::{bytes, call, free, required, result, string};
use crate::flags::Flags;
use crate::{SurpBuffer, SurpError, SurpStatus, notation};

/// The names, ids and types of schema-mode data. It never changes, so threads may share it.
#[derive(Debug)]
pub struct SurpSchema(pub(crate) Schema);

const _: () = {
    const fn threads_may_share<T: Send + Sync>() {}
    threads_may_share::<SurpSchema>();
};

/// Reads `len` bytes of a schema's text. Free the schema with `surp_schema_free`.
///
/// Any thread may call it at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_schema_parse(
    text: *const c_char,
    len: usize,
    schema: Option<&mut MaybeUninit<Option<Box<SurpSchema>>>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let schema = result(schema, "schema")?;
        // SAFETY: the crate's contract.
        let text = str::from_utf8(unsafe { bytes(text.cast(), len, "text") }?)?;
        *schema = Some(Box::new(SurpSchema(text.parse()?)));
        Ok(())
    })
}

/// Makes a schema-mode message of `len` bytes of text, by field name, and checks each value against
/// its type. Free the message with `surp_buffer_free`.
///
/// Threads may share the schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_schema_encode(
    schema: Option<&SurpSchema>,
    text: *const c_char,
    len: usize,
    flags: u32,
    message: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (message, flags) = (result(message, "message")?, Flags::new(flags)?);
        let SurpSchema(schema) = required(schema, "schema")?;
        // SAFETY: the crate's contract.
        let text = unsafe { bytes(text.cast(), len, "text") }?;
        let encode = |value: &_| flags.options().encode_with_schema(schema, value);
        *message = notation::parse_and(text, flags, encode)?.into();
        Ok(())
    })
}

/// Prints a schema-mode message with names. Free the text with `surp_buffer_free`.
///
/// Threads may share the schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_schema_decode(
    schema: Option<&SurpSchema>,
    message: *const c_void,
    len: usize,
    flags: u32,
    text: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    // SAFETY: the crate's contract.
    unsafe { surp_schema_get(schema, message, len, c"".as_ptr(), flags, text, error) }
}

/// Like `surp_schema_decode`, for the value at a path. The whole message is decoded.
///
/// Threads may share the schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_schema_get(
    schema: Option<&SurpSchema>,
    message: *const c_void,
    len: usize,
    path: *const c_char,
    flags: u32,
    text: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (text, flags) = (result(text, "text")?, Flags::new(flags)?);
        let SurpSchema(schema) = required(schema, "schema")?;
        // SAFETY: the crate's contract.
        let (message, path) = unsafe { (bytes(message, len, "message")?, string(path, "path")?) };
        *text =
            notation::print(&flags.options().decode_with_schema(schema, message)?, path, flags)?;
        Ok(())
    })
}

/// Frees a schema. No other thread may be using it. A writer has a copy of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_schema_free(schema: Option<Box<SurpSchema>>) -> SurpStatus {
    free(schema)
}
