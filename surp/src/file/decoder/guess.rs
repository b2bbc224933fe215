//! Guesses what bytes are, where they are not what was due.

use crate::file::header::{self, HEADER_LEN, error_at};
use crate::file::mark::MARK;
use crate::{Error, ErrorKind, Mode};

/// How much of a payload [`starts_like_payload`] looks at.
pub(super) const PAYLOAD_SAMPLE: usize = 16;

/// Whether `bytes` start as a schema, a zstd frame or a message does, plain or in lz4.
#[inline]
pub(super) fn starts_like_payload(bytes: &[u8]) -> bool {
    let is_message = |bytes| Mode::of(bytes).is_ok();
    // An lz4 block starts with the length of its first literal bytes, and then has them.
    let is_lz4 = match bytes {
        [0x10..0xF0, literals @ ..] => is_message(literals),
        [0xF0..=0xFF, rest @ ..] => match rest.iter().position(|&byte| byte < 0xFF) {
            Some(last) => is_message(&rest[last + 1..]) || last + 2 == PAYLOAD_SAMPLE,
            None => bytes.len() == PAYLOAD_SAMPLE,
        },
        _ => false,
    };
    is_lz4 || is_message(bytes) || matches!(bytes.get(..4), Some(b"root" | b"\x28\xB5\x2F\xFD"))
}

#[cold]
pub(super) fn explain_missing_header(start: u64, bytes: &[u8]) -> Error {
    let starts_like_mark = bytes.iter().zip(MARK).all(|(&found, byte)| found == byte);
    let (kind, message) = match bytes.len() {
        0 => (ErrorKind::Unfinished, "the file has no end mark: it was never finished"),
        1..HEADER_LEN if starts_like_mark => {
            (ErrorKind::Truncated, "the file is cut short inside a block's header")
        }
        _ if bytes.starts_with(&header::MAGIC) => (ErrorKind::Corrupt, "another file starts here"),
        _ => (ErrorKind::Corrupt, "a block's header is damaged"),
    };
    error_at(start, kind, message)
}
