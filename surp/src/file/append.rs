//! Opens a file for appending: locks it, finds its last whole block and removes what follows.

use core::ops::Range;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::vec::Vec;

use super::Config;
use super::header::{self, END, FILE_HEADER_LEN, HEADER_LEN, Header, Link, NO_SCHEMA};
use super::lock::Lock;
use super::mark::{self, MARK};
use super::sink::Sink;
use crate::{Error, ErrorKind, Mode, Result};

/// How many bytes the search for the last block reads at a time.
const SEARCH_STEP: u64 = 16 << 10;

/// The file at `path`, ready for its next block, and the range of the torn tail that it had.
///
/// The file is changed only once nothing can refuse it.
pub(super) fn open(
    path: &Path,
    mode: Mode,
    config: &Config,
) -> Result<(Sink<File>, Option<Range<u64>>)> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let lock = Lock::take(&file)?;
    let len = file.metadata()?.len();
    let tail_from = |start| (start < len).then_some(start..len);

    match header::check_file_header(&read(&mut file, 0..FILE_HEADER_LEN as u64)?) {
        Err(error) if error.kind() == ErrorKind::Truncated => {
            file.rewind()?;
            file.write_all(&header::file_header())?;
            file.sync_data()?;
            sync_directory_of(path)?;
            return Ok((Sink::resume(file, Some(lock), Link::first(), NO_SCHEMA), tail_from(0)));
        }
        checked => checked?,
    }

    let (mut keep, mut link, mut schema) = (FILE_HEADER_LEN as u64, Link::first(), NO_SCHEMA);
    let mut torn_tail = tail_from(keep);
    if let Some((start, last)) = last_whole_block(&mut file, len, config)? {
        last.check_known()?;
        require_mode(last.mode(), mode)?;
        let end = start + last.block_len();
        // The end mark goes, or a later cut just after it would look like a clean end.
        (keep, link) = if last.kind == END { (start, last.link) } else { (end, last.next_link()) };
        (schema, torn_tail) = (last.schema, tail_from(end));
    }
    file.set_len(keep)?;
    file.seek(SeekFrom::Start(keep))?;
    Ok((Sink::resume(file, Some(lock), link, schema), torn_tail))
}

/// Searches from the end, so that opening a long file is quick and damage further back cannot
/// hide the blocks after it.
fn last_whole_block(file: &mut File, len: u64, config: &Config) -> Result<Option<(u64, Header)>> {
    let mut next_mark = len;
    let mut chunk_end = len;
    while chunk_end >= (FILE_HEADER_LEN + MARK.len()) as u64 {
        let chunk_start = chunk_end.saturating_sub(SEARCH_STEP);
        let mut chunk = read(file, chunk_start..chunk_end)?;
        while let Some(found) = mark::find_last(&chunk) {
            let start = chunk_start + found as u64;
            if let Some(header) = whole_block_in(file, start..next_mark, config)? {
                return Ok(Some((start, header)));
            }
            next_mark = start;
            chunk.truncate(found);
        }
        // Chunks overlap, for a mark that lies across two.
        chunk_end = chunk_start + MARK.len() as u64 - 1;
    }
    Ok(None)
}

fn whole_block_in(file: &mut File, room: Range<u64>, config: &Config) -> Result<Option<Header>> {
    let payload_start = room.start + HEADER_LEN as u64;
    let Some(header) = Header::parse(&read(file, room.start..payload_start)?) else {
        return Ok(None);
    };
    let end = room.start + header.block_len();
    if end > room.end || !header.is_consistent() {
        return Ok(None);
    }
    config.check_block_size(header.content_len as usize)?;
    Ok(header.matches(&read(file, payload_start..end)?).then_some(header))
}

/// As much of `range` as the file has.
fn read(file: &mut File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(range.start))?;
    file.take(range.end - range.start).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn require_mode(found: Mode, wanted: Mode) -> Result<()> {
    let advice = match found {
        _ if found == wanted => return Ok(()),
        Mode::SelfDescribing => "this file is self-describing; append to it with a `Writer`",
        Mode::Schema => "this file is in schema mode; append to it with a `SchemaWriter`",
    };
    Err(Error::new(ErrorKind::WrongMode, advice))
}

/// Makes a new file's name durable. Only Unix has a call for that.
fn sync_directory_of(path: &Path) -> io::Result<()> {
    if cfg!(unix)
        && let Some(directory) = path.canonicalize()?.parent()
    {
        File::open(directory)?.sync_all()?;
    }
    Ok(())
}
