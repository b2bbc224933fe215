//! Moves one message through a reader or a writer, and not a byte more.

use std::io::{self, Read, Write};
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
        // `read_exact` could not tell the end from a reader's own `UnexpectedEof`.
        let mut byte = [0];
        match reader.read(&mut byte) {
            Ok(1..) => message.extend(byte),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(failed_after(message.len(), error)),
            Ok(0) if message.is_empty() => {
                return Err(
                    Error::new(ErrorKind::EndOfInput, "the input has no more messages").at(0)
                );
            }
            Ok(0) => return Err(header::truncated(message.len(), None)),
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
    let outcome = reader.take(missing as u64).read_to_end(&mut message);
    outcome.map_err(|error| failed_after(message.len(), error))?;
    if message.len() < len {
        return Err(header::truncated(message.len(), Some(len)));
    }
    Ok(message)
}

pub(crate) fn write_message(mut writer: impl Write, message: &[u8]) -> Result<()> {
    let mut written = 0;
    while written < message.len() {
        match writer.write(&message[written..]) {
            Ok(0) => return Err(io::Error::from(io::ErrorKind::WriteZero).into()),
            Ok(len) => written += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(failed_after(written, error)),
        }
    }
    Ok(())
}

/// A stall invites another try, which must not start in the middle of a message.
#[cold]
fn failed_after(len: usize, error: io::Error) -> Error {
    let kind = match error.kind() {
        io::ErrorKind::WouldBlock if len > 0 => io::ErrorKind::Other,
        io::ErrorKind::TimedOut if len > 0 => io::ErrorKind::TimedOut,
        _ => return error.into(),
    };
    let message = std::format!("the stream's place is lost, {len} bytes into a message: {error}");
    io::Error::new(kind, message).into()
}
