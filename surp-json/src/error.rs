//! Why JSON could not be read, and where.

use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// JSON that could not be read.
#[derive(Debug)]
pub struct Error {
    cause: Cause,
    place: Option<Place>,
}

#[derive(Debug)]
enum Cause {
    Io(io::Error),
    Refused(ErrorKind, String),
}

/// What was wrong with the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It could not be read.
    Io,
    /// It is not JSON.
    Syntax,
    /// A document is not the array that [`split_array`](crate::Settings::split_array) needs.
    NotAnArray,
    /// A number has digits that only [`round`](crate::Settings::round) would drop.
    Rounded,
    /// A number is beyond every 64-bit float.
    OutOfRange,
    /// Arrays and objects nest deeper than Surp reads by default.
    TooDeep,
    /// A record is larger than [`max_size`](crate::Settings::max_size).
    TooLarge,
}

/// A place in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The line, from 1.
    pub line: u64,
    /// The character in that line, from 1.
    pub column: u64,
    /// The bytes before it, once the text is UTF-8.
    pub offset: u64,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { cause: Cause::Refused(kind, message.into()), place: None }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// What was wrong.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::Io(_) => ErrorKind::Io,
            Cause::Refused(kind, _) => kind,
        }
    }

    /// Where the text is wrong, if it is at one place.
    pub fn place(&self) -> Option<Place> {
        self.place
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self { cause: Cause::Io(error), place: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, .. }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        match &self.cause {
            Cause::Io(error) => error.fmt(f),
            Cause::Refused(_, message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Cause::Io(error) = &self.cause { Some(error) } else { None }
    }
}
