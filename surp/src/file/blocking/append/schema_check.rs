//! Refuses to append records of a type that does not go with those in the file.

use std::collections::BTreeMap;
use std::fs::File;
use std::vec::Vec;

use super::tail::Tail;
use crate::file::blocking::schemas::schema_in;
use crate::file::blocking::seek::{first_block, read_at};
use crate::file::config::Config;
use crate::file::header::{self, FILE_HEADER_LEN, Frame, HEADER_LEN, Header, SCHEMA};
use crate::schema::{Change, Verdict};
use crate::{Error, ErrorKind, Result, Schema};

/// What a file holds under one schema id.
#[derive(Default)]
struct Stored {
    /// `None` if its text was lost, or this release cannot parse it. Nothing is checked then.
    schema: Option<Schema>,
    /// Where its last block of records starts, if it has any.
    last_records: Option<u64>,
}

/// Checks the schema `text` against every schema in the file, unless the last block has it too.
#[inline]
pub(super) fn check_schema(file: &File, tail: &Tail, text: &str, config: &Config) -> Result<()> {
    let id = header::schema_id(text.as_bytes());
    let Some(last) = tail.last.filter(|last| last.header.schema != id) else { return Ok(()) };
    let Ok(new) = text.parse::<Schema>() else { return Ok(()) };

    let mut history = Vec::new();
    for Stored { schema, last_records } in stored_schemas(file, last.end(), config)? {
        let Some(schema) = schema else { continue };
        schema.check_ids(&new)?;
        history.extend(last_records.map(|_| schema));
    }
    history.push(new);

    // The new type, or else the latest or the earliest old one, must read all the records.
    let newest = history.len() - 1;
    let Some(change) = breaking_change(&history, newest) else { return Ok(()) };
    if [newest - 1, 0].into_iter().any(|old| breaking_change(&history, old).is_none()) {
        return Ok(());
    }
    let message = format_args!(
        "{}: {}, so neither this type nor the old one would read the whole file; start another \
         file, or append all the same with `Config::check_ids(false)`",
        change.path(),
        change.description()
    );
    Err(Error::new(ErrorKind::TypeMismatch, message))
}

/// A change that keeps `history[reader]` from reading what an earlier or a later schema wrote.
#[inline]
fn breaking_change(history: &[Schema], reader: usize) -> Option<Change> {
    let find = |old: &Schema, new, verdict: fn(&Change) -> Verdict| {
        old.compare(new).changes().iter().find(|it| verdict(it) == Verdict::Breaking).cloned()
    };
    let (earlier, later, reader) = (&history[..reader], &history[reader + 1..], &history[reader]);
    (earlier.iter().find_map(|old| find(old, reader, Change::new_reading_old)))
        .or_else(|| later.iter().find_map(|new| find(reader, new, Change::old_reading_new)))
}

/// The schemas of the blocks before `end`, in the order of their last records. It reads each
/// block's header, and goes on after damage.
#[inline]
fn stored_schemas(mut file: &File, end: u64, config: &Config) -> Result<Vec<Stored>> {
    let mut by_id = BTreeMap::<u64, Stored>::new();
    let mut start = FILE_HEADER_LEN as u64;
    while start < end {
        let block = match Header::parse(&read_at(&mut file, start, HEADER_LEN)?) {
            Some(header) => Some(Frame { start, header }),
            None => first_block(&mut file, start..end)?,
        };
        let Some(block) = block else { break };
        let stored = by_id.entry(block.header.schema).or_default();
        if block.header.count > 0 {
            stored.last_records = Some(block.start);
        } else if block.header.kind == SCHEMA && stored.schema.is_none() {
            stored.schema = schema_in(file, block, *config)?.and_then(|text| text.parse().ok());
        }
        start = block.end();
    }
    let mut schemas = Vec::from_iter(by_id.into_values());
    schemas.sort_by_key(|stored| stored.last_records);
    Ok(schemas)
}
