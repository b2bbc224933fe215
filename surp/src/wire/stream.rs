//! Takes one message from a reader, and not a byte more.

use std::io::{self, Read};
use std::vec::Vec;

use super::header::{self, Mode, message_len};
use super::limits;
use crate::{Error, ErrorKind, Options, Result};

pub(crate) fn read_message(
    mut reader: impl Read,
    mode: Mode,
    options: &Options,
) -> Result<Vec<u8>> {
    let mut message = Vec::new();
    let len = loop {
        let mut byte = [0];
        match reader.read_exact(&mut byte) {
            Ok(()) => message.extend(byte),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error.into()),
            Err(_) if message.is_empty() => {
                return Err(
                    Error::new(ErrorKind::EndOfInput, "the input has no more messages").at(0)
                );
            }
            Err(_) => return Err(header::truncated(message.len(), None)),
        }
        mode.require(&message)?;
        if let Some(len) = message_len(&message)? {
            break len;
        }
    };
    if options.max_alloc.is_some_and(|limit| len > limit) {
        return Err(limits::over_budget().at(1));
    }

    // Past a first modest step, the buffer grows with the bytes received, not the bytes claimed.
    let missing = len - message.len();
    message.reserve(missing.min(64 << 10));
    reader.take(missing as u64).read_to_end(&mut message)?;
    if message.len() < len {
        return Err(header::truncated(message.len(), Some(len)));
    }
    Ok(message)
}
