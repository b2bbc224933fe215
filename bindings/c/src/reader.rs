//! Walks the records of a file of either mode.

use std::ffi::c_char;
use std::fs::File;
use std::mem::MaybeUninit;
use std::vec;

use surp::file::Reader;
use surp::{Mode, Schema, Value};

use crate::SurpStatus::{SurpEnd, SurpMisuse, SurpOk, SurpWrongMode};
use crate::boundary::{Result, call, file_name, free, required, result, string};
use crate::flags::Flags;
use crate::{SurpBuffer, SurpError, SurpStatus, notation};

/// A file that is being read, and its current record. It may move between threads.
#[derive(Debug)]
pub struct SurpReader {
    file: Reader<File>,
    flags: Flags,
    /// The current block's schema, with its text.
    schema: Option<(String, Schema)>,
    record: Option<Value>,
    rest_of_block: vec::IntoIter<Value>,
    /// Kept, so that going on after an error neither skips records nor looks like a clean end.
    failure: Option<surp::Error>,
}

const _: () = {
    const fn threads_may_share<T: Send + Sync>() {}
    threads_may_share::<SurpReader>();
};

impl SurpReader {
    /// Says whether there was another record.
    fn advance(&mut self) -> Result<bool> {
        let failure = match self.failure.take().map_or_else(|| self.read_record(), Err) {
            Ok(has_record) => return Ok(has_record),
            Err(error) => self.failure.insert(error),
        };
        Err(Box::from(&*failure))
    }

    fn read_record(&mut self) -> surp::Result<bool> {
        loop {
            self.record = self.rest_of_block.next();
            if self.record.is_some() {
                return Ok(true);
            }
            let Some(block) = self.file.next_block()? else { return Ok(false) };
            let text = block.schema_text().filter(|_| block.mode() == Mode::Schema);
            if text != self.schema.as_ref().map(|(known, _)| known.as_str()) {
                self.schema =
                    text.map(|it| it.parse().map(|schema| (it.into(), schema))).transpose()?;
            }
            let records = match (block.mode(), &self.schema) {
                (Mode::SelfDescribing, _) => block.deserialize(),
                (_, Some((_, schema))) => block.decode_with_schema(schema),
                (_, None) => block.decode(),
            };
            self.rest_of_block = records?.into_iter();
        }
    }

    fn record(&self) -> Result<&Value> {
        let advice = "there is no current record; `surp_reader_next` must return SURP_OK first";
        self.record.as_ref().ok_or_else(|| SurpError::new(SurpMisuse, advice))
    }
}

/// Opens a file of either mode, such as a log or a save, before its first record. Free the reader
/// with `surp_reader_free`.
///
/// Any thread may call it at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_reader_open(
    file: *const c_char,
    flags: u32,
    reader: Option<&mut MaybeUninit<Option<Box<SurpReader>>>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (reader, flags) = (result(reader, "reader")?, Flags::new(flags)?);
        // SAFETY: the crate's contract.
        let file = File::open(unsafe { file_name(file) }?)?;
        let config = flags.config_to_read(file.metadata()?.len());
        *reader = Some(Box::new(SurpReader {
            file: Reader::range(file, 0..u64::MAX, config)?,
            flags,
            failure: None,
            schema: None,
            record: None,
            rest_of_block: vec::IntoIter::default(),
        }));
        Ok(())
    })
}

/// Moves to the next record, or returns `SURP_END` after the last. After an error, every later
/// call gives that error again.
///
/// One thread at a time may move a reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_reader_next(
    reader: Option<&mut SurpReader>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    let mut has_record = false;
    match call(error, || required(reader, "reader")?.advance().map(|moved| has_record = moved)) {
        SurpOk if !has_record => SurpEnd,
        status => status,
    }
}

/// Prints the value at a path in the current record, as the reader's flags say. The empty path is
/// the whole record. Free the text with `surp_buffer_free`.
///
/// Threads may share the reader while none moves or frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_reader_get(
    reader: Option<&SurpReader>,
    path: *const c_char,
    text: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (text, reader) = (result(text, "text")?, required(reader, "reader")?);
        // SAFETY: the crate's contract.
        let path = unsafe { string(path, "path") }?;
        *text = notation::print(reader.record()?, path, reader.flags)?;
        Ok(())
    })
}

/// Gives the text of the current record's schema, or `SURP_WRONG_MODE` if it has none. Free the
/// text with `surp_buffer_free`.
///
/// Threads may share the reader while none moves or frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_reader_schema(
    reader: Option<&SurpReader>,
    text: Option<&mut MaybeUninit<SurpBuffer>>,
    error: Option<&mut MaybeUninit<Option<Box<SurpError>>>>,
) -> SurpStatus {
    call(error, || {
        let (text, reader) = (result(text, "text")?, required(reader, "reader")?);
        reader.record()?;
        let none = || SurpError::new(SurpWrongMode, "this record has no schema");
        *text = Vec::from(reader.schema.as_ref().ok_or_else(none)?.0.as_str()).into();
        Ok(())
    })
}

/// Closes the file and frees the reader. No other thread may be using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surp_reader_free(reader: Option<Box<SurpReader>>) -> SurpStatus {
    free(reader)
}
