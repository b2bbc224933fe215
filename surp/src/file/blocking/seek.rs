//! Finds a record by its number, with a binary search over the file's bytes.

use core::ops::Range;
use std::io::{self, Read, Seek, SeekFrom};
use std::vec::Vec;

use crate::file::header::{self, END, Frame, HEADER_LEN};
use crate::file::mark::SEARCH_STEP;

/// The last whole block that starts before the record `number`. An end mark is none, since an
/// append replaces it.
pub(super) fn block_before(
    file: &mut (impl Read + Seek),
    number: u64,
) -> io::Result<Option<Frame>> {
    let len = file.seek(SeekFrom::End(0))?;
    let (mut starts, mut found) = (0..len, None);
    while !starts.is_empty() {
        let middle = starts.start.midpoint(starts.end);
        match first_block(file, middle..starts.end)? {
            Some(it)
                if it.header.link.records < number && it.header.kind != END && it.end() <= len =>
            {
                (starts.start, found) = (it.start + HEADER_LEN as u64, Some(it));
            }
            _ => starts.end = middle,
        }
    }
    Ok(found)
}

/// The first sound header among those that would start at `starts`.
pub(super) fn first_block(
    file: &mut (impl Read + Seek),
    starts: Range<u64>,
) -> io::Result<Option<Frame>> {
    for offset in starts.clone().step_by(SEARCH_STEP) {
        let len = (starts.end - offset).min(SEARCH_STEP as u64) as usize;
        let chunk = read_at(file, offset, len + HEADER_LEN - 1)?;
        if let Some(first) = header::frames(&chunk, offset).find(|it| it.header.is_consistent()) {
            return Ok(Some(first));
        }
    }
    Ok(None)
}

/// As many of `len` bytes as the file has.
pub(super) fn read_at(
    file: &mut (impl Read + Seek),
    offset: u64,
    len: usize,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len);
    file.seek(SeekFrom::Start(offset))?;
    file.take(len as u64).read_to_end(&mut bytes).map(|_| bytes)
}
