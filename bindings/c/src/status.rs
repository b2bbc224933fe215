//! What every function returns.

use surp::ErrorKind;

/// How a call ended. Every status after `SURP_END` is an error, and later releases may add more.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SurpStatus {
    /// Success.
    SurpOk,
    /// A reader has passed the last record of a whole file.
    SurpEnd,
    /// A pointer is null.
    SurpNullPointer,
    /// A flag is unknown, or the call does not fit the state of its writer or reader.
    SurpMisuse,
    /// A bug in Surp. Free the writer or reader that the call was for.
    SurpPanic,
    /// An error of no kind listed here.
    SurpOther,
    /// The input is something else, such as JSON text.
    SurpNotSurp,
    /// The input was written in Surp's other mode.
    SurpWrongMode,
    /// The input uses a format version that this release does not know.
    SurpUnsupportedVersion,
    /// The input stops before its end.
    SurpTruncated,
    /// Bytes follow the message.
    SurpTrailingBytes,
    /// The bytes break the rules of the format.
    SurpMalformed,
    /// A value is of another kind than the schema or the path asks for.
    SurpTypeMismatch,
    /// A number does not fit its type.
    SurpOutOfRange,
    /// A value is not one that its type allows.
    SurpInvalidValue,
    /// A list has more or fewer items than its type holds.
    SurpInvalidLength,
    /// A field with no default is not in the data.
    SurpMissingField,
    /// The data has a field that the schema lacks.
    SurpUnknownField,
    /// The data has a variant that the schema lacks.
    SurpUnknownVariant,
    /// A key or a field occurs twice.
    SurpDuplicateKey,
    /// Values nest too deeply, for the limit or for the stack. See `SURP_MAX_STACK`.
    SurpDepthLimit,
    /// The data would take too much memory. See `SURP_TRUSTED`.
    SurpMemoryLimit,
    /// A path within a value is not well formed.
    SurpInvalidPath,
    /// A path names something that is not there.
    SurpMissingKey,
    /// A path names an item past the end of its list.
    SurpIndexOutOfRange,
    /// A schema's text is not well formed.
    SurpInvalidSchema,
    /// JSON or text notation is not well formed, or is not UTF-8.
    SurpInvalidText,
    /// A file has no end mark: its writer is still at work, or stopped early.
    SurpUnfinished,
    /// A file fails a checksum.
    SurpCorrupt,
    /// Another writer is appending to the file.
    SurpLocked,
    /// The schema has a field or a variant in another place than the data does.
    SurpMovedId,
    /// A file could not be read or written.
    SurpIo,
}

impl From<ErrorKind> for SurpStatus {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::NotSurp => Self::SurpNotSurp,
            ErrorKind::WrongMode => Self::SurpWrongMode,
            ErrorKind::UnsupportedVersion => Self::SurpUnsupportedVersion,
            ErrorKind::Truncated => Self::SurpTruncated,
            ErrorKind::TrailingBytes => Self::SurpTrailingBytes,
            ErrorKind::Malformed => Self::SurpMalformed,
            ErrorKind::TypeMismatch => Self::SurpTypeMismatch,
            ErrorKind::OutOfRange => Self::SurpOutOfRange,
            ErrorKind::InvalidValue => Self::SurpInvalidValue,
            ErrorKind::InvalidLength => Self::SurpInvalidLength,
            ErrorKind::MissingField => Self::SurpMissingField,
            ErrorKind::UnknownField => Self::SurpUnknownField,
            ErrorKind::UnknownVariant => Self::SurpUnknownVariant,
            ErrorKind::DuplicateKey => Self::SurpDuplicateKey,
            ErrorKind::DepthLimit => Self::SurpDepthLimit,
            ErrorKind::MemoryLimit => Self::SurpMemoryLimit,
            ErrorKind::InvalidPath => Self::SurpInvalidPath,
            ErrorKind::MissingKey => Self::SurpMissingKey,
            ErrorKind::IndexOutOfRange => Self::SurpIndexOutOfRange,
            ErrorKind::InvalidSchema => Self::SurpInvalidSchema,
            ErrorKind::InvalidText => Self::SurpInvalidText,
            ErrorKind::Unfinished => Self::SurpUnfinished,
            ErrorKind::Corrupt => Self::SurpCorrupt,
            ErrorKind::Locked => Self::SurpLocked,
            ErrorKind::MovedId => Self::SurpMovedId,
            ErrorKind::Io => Self::SurpIo,
            _ => Self::SurpOther,
        }
    }
}

impl From<surp_json::ErrorKind> for SurpStatus {
    fn from(kind: surp_json::ErrorKind) -> Self {
        use surp_json::ErrorKind::{OutOfRange, Rounded, TooDeep, TooLarge};
        match kind {
            OutOfRange | Rounded => Self::SurpOutOfRange,
            TooDeep => Self::SurpDepthLimit,
            TooLarge => Self::SurpMemoryLimit,
            _ => Self::SurpInvalidText,
        }
    }
}
