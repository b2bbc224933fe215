//! What went wrong, in which file and in which value.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use arrow_schema::ArrowError;
use surp::{ErrorKind, PathSegment};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table could not be read or written.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    path: String,
    /// The row of the array at hand, until a list turns it into an index in the path.
    row: Option<usize>,
    file: Option<PathBuf>,
    offset: Option<u64>,
    source: Option<io::Error>,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the file, the path and the offset.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The value at fault, such as `[5000].code`, or its column.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The file that was being read.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in that file the value, or its block, starts.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The system's own error if there was one, and else this.
    pub fn into_io(mut self) -> Result<io::Error, Self> {
        self.0.source.take().ok_or(self)
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        // Messages quote stored text, and may be printed to a terminal.
        let mut shown = String::new();
        for c in message.to_string().chars() {
            if c.is_control() { shown.extend(c.escape_debug()) } else { shown.push(c) }
        }
        Self(Box::new(Details {
            kind,
            message: shown,
            path: String::new(),
            row: None,
            file: None,
            offset: None,
            source: None,
        }))
    }

    pub(crate) fn mismatch(expected: impl Display, found: impl Display) -> Self {
        Self::new(ErrorKind::TypeMismatch, format_args!("expected {expected}, found {found}"))
    }

    pub(crate) fn advise(mut self, advice: &str) -> Self {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    pub(crate) fn in_row(mut self, row: usize) -> Self {
        self.0.row = Some(row);
        self
    }

    pub(crate) fn map_row(mut self, change: impl FnOnce(usize) -> Option<usize>) -> Self {
        self.0.row = self.0.row.and_then(change);
        self
    }

    pub(crate) fn in_field(self, name: &str) -> Self {
        self.within(&PathSegment::Key(name.into()))
    }

    /// Restates an error in the items of lists as one in the list that holds that item.
    pub(crate) fn in_lists(self, offsets: &[impl Copy + Into<i128>]) -> Self {
        let Some(item) = self.0.row.map(|item| item as i128) else { return self };
        let row = offsets.partition_point(|&start| start.into() <= item).saturating_sub(1);
        self.within(&PathSegment::Index(item - offsets[row].into())).in_row(row)
    }

    /// For an error in records that are numbered from `first`.
    pub(crate) fn in_records(mut self, first: u64) -> Self {
        let Some(row) = self.0.row.take() else { return self };
        self.within(&PathSegment::Index(i128::from(first) + row as i128))
    }

    /// For an error in the records of consecutive blocks, given the first record and the offset of
    /// each.
    pub(crate) fn in_blocks(mut self, starts: &[(u64, u64)]) -> Self {
        let first = starts.first().map_or(0, |start| start.0);
        let record = first + self.0.row.unwrap_or(0) as u64;
        let block = starts.iter().rfind(|start| start.0 <= record);
        self.0.offset = self.0.offset.or(block.map(|start| start.1));
        self.in_records(first)
    }

    fn within(mut self, segment: &PathSegment<'_>) -> Self {
        let inner = &self.0.path;
        let dot = if inner.is_empty() || inner.starts_with('[') { "" } else { "." };
        self.0.path = format!("{segment}{dot}{inner}");
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{file:?}: ")?;
        }
        // Only the two ends of a long path fit a line of a log.
        let path = self.path();
        let mut offsets = path.char_indices().map(|(offset, _)| offset);
        match (offsets.nth(80), offsets.nth_back(79)) {
            (Some(cut), Some(resumed)) => write!(f, "{} ... {}: ", &path[..cut], &path[resumed..])?,
            _ if path.is_empty() => {}
            _ => write!(f, "{path}: ")?,
        }
        f.write_str(self.message())?;
        self.offset().map_or(Ok(()), |offset| write!(f, " (byte {offset})"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

impl From<surp::Error> for Error {
    fn from(cause: surp::Error) -> Self {
        if cause.kind() == ErrorKind::Io {
            return io::Error::from(cause).into();
        }
        let mut error = Self::new(cause.kind(), cause.message());
        (error.0.path, error.0.offset) = (cause.path().into(), cause.offset());
        error
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, &cause);
        error.0.source = Some(cause);
        error
    }
}

impl From<ArrowError> for Error {
    fn from(cause: ArrowError) -> Self {
        Self::new(ErrorKind::InvalidValue, cause)
    }
}

impl From<Error> for ArrowError {
    fn from(error: Error) -> Self {
        Self::ExternalError(error.into())
    }
}
