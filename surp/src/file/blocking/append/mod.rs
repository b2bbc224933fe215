//! Opens a file for appending: locks it, checks its end, and sets aside what is damaged there.

mod schema_check;
mod side_file;
mod tail;

use std::collections::HashSet;
use std::format;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use self::schema_check::check_schema;
use self::tail::{Tail, read};
use super::disk::sync_directory_of;
use super::guard::{self, Guard};
use super::sink::{Removed, Sink};
use crate::file::config::Config;
use crate::file::encoder::Chain;
use crate::file::header::{self, END, FILE_HEADER_LEN, Frame, SCHEMA, error_at};
use crate::wire::raw::files::sync;
use crate::{Error, ErrorKind, Mode, Result};

/// The file at `path`, ready for its next block. `schema` is the text of the new records' schema.
///
/// The file is changed only once nothing can refuse it.
#[inline]
pub(super) fn open(path: &Path, schema: Option<&str>, config: &Config) -> Result<Sink<File>> {
    let (mut file, mut guard) = open_locked(path)?;
    let len = guard.len();
    let mut removed = Removed::default();
    let tail = match header::check_file_header(&read(&file, 0..FILE_HEADER_LEN as u64)?) {
        Err(error) if error.kind() == ErrorKind::Truncated => {
            // The name comes first, so that a file with a whole header has a durable one.
            sync_directory_of(path)?;
            guard.cut(0)?;
            file.write_all(&header::file_header())?;
            guard.confirm(FILE_HEADER_LEN as u64)?;
            sync(&file, File::sync_data)?;
            removed.bytes = (len > 0).then_some(0..len);
            Tail::default()
        }
        checked => checked.and_then(|()| Tail::read(&file, len, config))?,
    };
    let previous = tail.linked.last();
    let keep = tail.linked_end();
    check(&tail, schema, config)?;
    if let Some(text) = schema.filter(|_| config.check_ids) {
        check_schema(&file, &tail, text, config)?;
    }

    // The end mark goes too, or a later cut just after it would look like a clean end.
    let mut chain = Chain::after(previous.map(|it| it.header));
    let torn = tail.end_mark().map_or(keep, Frame::end)..len;
    let mut side = None;
    if !torn.is_empty() {
        let (side_file, side_path) = side_file::save(&file, path, torn.start).map_err(|error| {
            let message = format!("cannot keep the file's damaged end in a side file: {error}");
            io::Error::new(error.kind(), message)
        })?;
        (side, removed.side_file) = (Some(side_file), Some(side_path));
        removed.bytes = Some(torn.clone());
    }
    guard.cut(keep)?;

    // Where the checked blocks hold no copy of the schema, one is due.
    if let Some(copy) = tail.linked.iter().rfind(|it| it.header.kind == SCHEMA)
        && copy.header.schema == chain.schema
    {
        chain.bytes_since_schema = keep - copy.end();
    }
    let mut sink = Sink::on(file, Some(guard), chain);
    sink.removed = removed;
    if let Some(side) = side {
        restore(&tail, &side, torn.start, &mut sink)?;
    }
    Ok(sink)
}

#[inline]
fn open_locked(path: &Path) -> Result<(File, Guard)> {
    let open = || -> Result<_> {
        let file = guard::open_options().create(true).truncate(false).open(path)?;
        Guard::new(&file).map(|guard| (file, guard))
    };
    match open()? {
        // A replacement held the lock, and has taken the file's name since it was opened.
        (file, guard) if !guard.is_named() => {
            drop((file, guard));
            open()
        }
        opened => Ok(opened),
    }
}

#[inline]
fn check(tail: &Tail, schema: Option<&str>, config: &Config) -> Result<()> {
    for Frame { header, .. } in tail.last.iter().chain(&tail.linked).chain(&tail.stranded) {
        header.check_known()?;
        let advice = match (header.mode(), schema) {
            (Mode::SelfDescribing, Some(_)) => "is self-describing; append to it with a `Writer`",
            (Mode::Schema, None) => "is in schema mode; append to it with a `SchemaWriter`",
            _ => continue,
        };
        return Err(Error::new(ErrorKind::WrongMode, format_args!("this file {advice}")));
    }
    if tail.has_inner_damage() && !config.repair {
        let message = "the file is damaged before its last sound block, so a reader would not reach \
            new records; append with `Config::repair`, or copy the file with `surp salvage`";
        return Err(error_at(tail.linked_end(), ErrorKind::Corrupt, message));
    }
    Ok(())
}

/// Writes the stranded blocks back from `side`, which holds the file from `side_start` on.
#[inline]
fn restore(tail: &Tail, side: &File, side_start: u64, sink: &mut Sink<File>) -> Result<()> {
    let identity = |frame: &Frame| frame.header.next_link().checksum;
    let mut seen: HashSet<u64> = tail.linked.iter().map(identity).collect();
    for frame in &tail.stranded {
        if frame.header.kind == END {
            // Another file follows, whose blocks are no repeats even if they are equal.
            seen.clear();
        } else if seen.insert(identity(frame)) {
            let payload = read(side, frame.payload().start - side_start..frame.end() - side_start)?;
            sink.write_moved(frame.header, &payload)?;
        }
    }
    if tail.stranded.is_empty() { Ok(()) } else { sink.sync() }
}
