//! The first byte of a message, `10vvvmff`, and the length that follows it.

use super::input::Input;
use super::varint;
use crate::{Error, ErrorKind, Result};

/// `10` on top is a UTF-8 continuation byte, so no text starts like a message.
const MARK: u8 = 0b1000_0000;
const MARK_MASK: u8 = 0b1100_0000;
const VERSION: u8 = 1;
const VERSION_SHIFT: u8 = 3;

pub(crate) const SELF_DESCRIBING: u8 = MARK | VERSION << VERSION_SHIFT;
pub(crate) const COMPACT_TYPES: u8 = SELF_DESCRIBING | 0b001;
pub(crate) const SCHEMA: u8 = SELF_DESCRIBING | 0b100;

/// The first byte of a file of checksummed blocks. It cannot start text or a message.
pub(crate) const FILE_START: u8 = 0xF7;

/// Which of Surp's two layouts a message uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Written through serde, with field names.
    SelfDescribing,
    /// Written through `Encode`, with field ids.
    Schema,
}

impl Mode {
    /// The mode of the message that `bytes` start with. Only the first byte is read.
    ///
    /// ```
    /// assert_eq!(surp::Mode::of(&surp::to_vec("hello")?)?, surp::Mode::SelfDescribing);
    /// assert!(surp::Mode::of(b"{}").is_err());
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn of(bytes: &[u8]) -> Result<Self> {
        match bytes.first() {
            Some(&(SELF_DESCRIBING | COMPACT_TYPES)) => Ok(Self::SelfDescribing),
            Some(&SCHEMA) => Ok(Self::Schema),
            _ => Err(name_foreign_input(bytes).at(0)),
        }
    }

    pub(crate) fn require(self, bytes: &[u8]) -> Result<()> {
        let advice = match Self::of(bytes)? {
            found if found == self => return Ok(()),
            Self::SelfDescribing => {
                "this is a self-describing message; read it with `surp::from_slice`"
            }
            Self::Schema => "this is a schema-mode message; read it with `surp::decode`",
        };
        Err(Error::new(ErrorKind::WrongMode, advice).at(0))
    }
}

#[cold]
fn name_foreign_input(bytes: &[u8]) -> Error {
    let Some(&first) = bytes.first() else {
        return Error::new(ErrorKind::Truncated, "the input is empty");
    };
    let version = (first & !MARK_MASK) >> VERSION_SHIFT;
    if first & MARK_MASK == MARK && version >= VERSION {
        let message = if version == VERSION {
            format_args!("header {first:#04x} has a flag that this release of Surp does not know")
        } else {
            format_args!(
                "this is format version {version}, and this release of Surp reads version {VERSION}"
            )
        };
        return Error::new(ErrorKind::UnsupportedVersion, message);
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let message = match text.trim_ascii_start() {
        _ if first == FILE_START => {
            "this looks like a Surp file, not a bare message; read it with `surp::file`"
        }
        [b'{' | b'[' | b'"' | b'-' | b'0'..=b'9', ..] | b"true" | b"false" | b"null" => {
            "this looks like JSON text, not a Surp message"
        }
        _ => "this is not a Surp message",
    };
    Error::new(ErrorKind::NotSurp, message)
}

/// The whole length of the message that starts with `prefix`, or `None` if more bytes are needed
/// to tell. Eleven bytes are always enough.
///
/// This frames messages of both modes on a socket, with no I/O. The length is the sender's claim:
/// bound it before you allocate for it.
///
/// ```
/// let message = surp::to_vec("hello")?;
///
/// assert_eq!(surp::message_len(&message[..1])?, None);
/// assert_eq!(surp::message_len(&message[..2])?, Some(message.len()));
/// # Ok::<(), surp::Error>(())
/// ```
pub fn message_len(prefix: &[u8]) -> Result<Option<usize>> {
    if prefix.is_empty() {
        return Ok(None);
    }
    Mode::of(prefix)?;
    Ok(extent(prefix)?.map(|(_, end)| end))
}

/// Where the content starts and ends.
#[inline]
fn extent(prefix: &[u8]) -> Result<Option<(usize, usize)>> {
    let end = match varint::read(&prefix[1..]) {
        Ok((len, taken)) => {
            usize::try_from(len).ok().and_then(|len| Some((1 + taken, len.checked_add(1 + taken)?)))
        }
        Err(varint::Fault::Cut) => return Ok(None),
        Err(varint::Fault::TooLarge) => None,
    };
    end.map(Some).ok_or_else(|| Error::malformed("the message's length is too large", 1))
}

/// The first message in `bytes`, positioned after its length.
#[inline]
pub(crate) fn open(bytes: &[u8], mode: Mode) -> Result<Input<'_>> {
    if !matches!(Mode::of(bytes), Ok(found) if found == mode) {
        mode.require(bytes)?;
    }
    match extent(bytes)? {
        Some((pos, end)) if end <= bytes.len() => Ok(Input { data: &bytes[..end], pos }),
        extent => Err(truncated(bytes.len(), extent.map(|(_, end)| end))),
    }
}

/// Like [`open`], for input that must be one message and no more.
#[inline(always)]
pub(crate) fn open_whole(bytes: &[u8], mode: Mode) -> Result<Input<'_>> {
    /// A lone number comes back in a register.
    #[inline]
    fn content_start(bytes: &[u8], mode: Mode) -> Result<usize> {
        let input = open(bytes, mode)?;
        if input.data.len() < bytes.len() {
            return Err(trailing(input.data.len(), bytes.len()));
        }
        Ok(input.pos)
    }
    Ok(Input { data: bytes, pos: content_start(bytes, mode)? })
}

#[cold]
pub(crate) fn truncated(found: usize, expected: Option<usize>) -> Error {
    match expected {
        Some(expected) => {
            let message =
                format_args!("the message is cut short: {found} of its {expected} bytes are here");
            Error::new(ErrorKind::Truncated, message)
        }
        None => Error::new(ErrorKind::Truncated, "the message is cut short in its header"),
    }
    .at(found)
}

#[cold]
fn trailing(message_len: usize, input_len: usize) -> Error {
    let message =
        format_args!("the input has {input_len} bytes, but its message ends after {message_len}");
    Error::new(ErrorKind::TrailingBytes, message).at(message_len)
}
