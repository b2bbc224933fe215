//! Adds records to a file.

use std::ffi::c_char;
use std::fs::File;
use std::mem::MaybeUninit;

use surp::file::{ValueWriter, Writer};

use crate::SurpStatus::SurpMisuse;
use crate::boundary::{Result, bytes, call, file_name, free, required, result};
use crate::flags::Flags;
use crate::{SurpError, SurpSchema, SurpStatus, notation};

/// A file that is open for more records. It may move between threads.
#[derive(Debug)]
pub struct SurpWriter {
    /// `None` once it is finished.
    file: Option<InMode>,
    flags: Flags,
}

#[derive(Debug)]
enum InMode {
    SelfDescribing(Box<Writer<File>>),
    Schema(Box<ValueWriter<File>>),
}

const _: () = {
    const fn moves_between_threads<T: Send>() {}
    moves_between_threads::<SurpWriter>();
};

fn unfinished<T>(file: Option<T>) -> Result<T> {
    file.ok_or_else(|| SurpError::new(SurpMisuse, "this writer is finished"))
}

/// Opens a self-describing file to add records to it, or creates it. The file is locked until the
/// writer is finished or freed. Free the writer with `surp_writer_free`.
///
/// Any thread may call it at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_writer_append(
    file: *const c_char,
    flags: u32,
    writer: Option<&mut MaybeUninit<Option<Box<SurpWriter>>>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (writer, flags) = (result(writer, "writer")?, Flags::new(flags)?);
        // SAFETY: the crate's contract.
        let file = Writer::append(unsafe { file_name(file) }?, flags.config())?;
        *writer =
            Some(Box::new(SurpWriter { file: Some(InMode::SelfDescribing(file.into())), flags }));
        Ok(())
    })
}

/// Like `surp_writer_append`, for a schema-mode file whose records are of this schema.
///
/// Threads may share the schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_schema_writer_append(
    schema: Option<&SurpSchema>,
    file: *const c_char,
    flags: u32,
    writer: Option<&mut MaybeUninit<Option<Box<SurpWriter>>>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (writer, flags) = (result(writer, "writer")?, Flags::new(flags)?);
        let SurpSchema(schema) = required(schema, "schema")?;
        // SAFETY: the crate's contract.
        let file = ValueWriter::append(unsafe { file_name(file) }?, schema, flags.config())?;
        *writer = Some(Box::new(SurpWriter { file: Some(InMode::Schema(file.into())), flags }));
        Ok(())
    })
}

/// Adds a record from `len` bytes of text, as the writer's flags say. One that is refused is left
/// out, and the writer can go on.
///
/// One thread at a time may use a writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_writer_write(
    writer: Option<&mut SurpWriter>,
    text: *const c_char,
    len: usize,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let SurpWriter { file, flags } = required(writer, "writer")?;
        // SAFETY: the crate's contract.
        let text = unsafe { bytes(text.cast(), len, "text") }?;
        let file = unfinished(file.as_mut())?;
        notation::parse_and(text, *flags, |record| match file {
            InMode::SelfDescribing(file) => file.write(record),
            InMode::Schema(file) => file.write(record),
        })
    })
}

/// Waits until the disk has the records so far, so that no crash loses them.
///
/// One thread at a time may use a writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_writer_sync(
    writer: Option<&mut SurpWriter>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        Ok(match unfinished(required(writer, "writer")?.file.as_mut())? {
            InMode::SelfDescribing(file) => file.sync(),
            InMode::Schema(file) => file.sync(),
        }?)
    })
}

/// Marks the end of the file, waits for the disk and closes the file. You still free the writer.
///
/// One thread at a time may use a writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_writer_finish(
    writer: Option<&mut SurpWriter>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let file = match unfinished(required(writer, "writer")?.file.take())? {
            InMode::SelfDescribing(file) => file.finish(),
            InMode::Schema(file) => file.finish(),
        }?;
        Ok(surp::file::sync_all(&file)?)
    })
}

/// Frees a writer. No other thread may be using it. One that was not finished writes the records
/// that it holds, but no end mark.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_writer_free(writer: Option<Box<SurpWriter>>) -> SurpStatus {
    free(writer)
}
