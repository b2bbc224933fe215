//! The one error type: what went wrong, in which field and at which byte.

pub(crate) mod place;
pub(crate) mod segment;
#[cfg(feature = "serde")]
mod serde_impls;

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

use self::place::Place;
use self::segment::{Ends, Segment};

/// A result whose error is Surp's [`Error`].
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a value could not be written or read.
///
/// ```
/// let bytes = surp::to_vec(&[("ok", 1), ("too big", 300)])?;
/// let error = surp::from_slice::<Vec<(&str, u8)>>(&bytes).unwrap_err();
///
/// assert_eq!(error.kind(), surp::ErrorKind::OutOfRange);
/// assert_eq!(error.path(), "[1][1]");
/// assert_eq!(error.to_string(), "[1][1]: 300 is out of range for u8 (byte 18)");
/// # Ok::<(), surp::Error>(())
/// ```
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    limit: Option<Limit>,
    message: String,
    segments: Vec<Segment<'static>>,
    /// The segments as text.
    path: String,
    /// Whether the fault is in the key that ends the path, and not in its value.
    is_about_key: bool,
    offset: Option<u64>,
    place: Option<Place>,
    needed_len: Option<usize>,
    /// The row of the column being read, until a list turns it into an index in the path.
    row: Option<usize>,
    #[cfg(feature = "std")]
    source: Option<std::io::Error>,
}

/// The class of an [`Error`], for programs to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is something else, such as JSON text.
    NotSurp,
    /// The input was written in Surp's other mode.
    WrongMode,
    /// The input uses a format version or a flag that this release does not know.
    UnsupportedVersion,
    /// A reader was at its end before the first byte of a message.
    EndOfInput,
    /// The input stops before its end.
    Truncated,
    /// Bytes follow the message.
    TrailingBytes,
    /// The bytes break the rules of the format.
    Malformed,
    /// The stored value is of another kind than the type asks for.
    TypeMismatch,
    /// A number does not fit the type. That includes any integer that a serde type refuses.
    OutOfRange,
    /// The type refuses the stored value.
    InvalidValue,
    /// A list has more or fewer items than the type holds.
    InvalidLength,
    /// A field with no default is not in the data.
    MissingField,
    /// The data has a field that the type denies.
    UnknownField,
    /// The data has a variant that the type lacks.
    UnknownVariant,
    /// A key, a field or a set's item occurs twice.
    DuplicateKey,
    /// Nesting passed [`max_depth`](crate::Options::max_depth) or
    /// [`max_stack`](crate::Options::max_stack).
    DepthLimit,
    /// Decoding would pass [`max_alloc`](crate::Options::max_alloc).
    MemoryLimit,
    /// A path is not well formed.
    InvalidPath,
    /// A path names a key, a variant or an optional value that is not there.
    MissingKey,
    /// A path names an item past the end of its list.
    IndexOutOfRange,
    /// A schema's text is not well formed.
    InvalidSchema,
    /// A file stops between two blocks, with no end mark: its writer has not finished it.
    Unfinished,
    /// A file fails a checksum, or its blocks are not in the order in which they were written.
    Corrupt,
    /// Another writer is appending to the file.
    Locked,
    /// A file's compression needs a Cargo feature that this build lacks.
    MissingFeature,
    /// A reader or a writer failed; [`source`](core::error::Error::source) has the cause.
    Io,
    /// A `Serialize` or `Deserialize` implementation gave its own error or broke serde's rules.
    Custom,
    /// A field or a variant is not where the data has it: the data's name check differs, or the
    /// file's own schema gives its name another id.
    MovedId,
    /// A position is from another file, or a file was cut or replaced while it was in use.
    WrongFile,
    /// Text breaks the grammar of the [notation](crate::text).
    InvalidText,
    /// A message does not fit the caller's buffer; [`Error::needed_len`] says what would hold it.
    BufferTooSmall,
}

/// The setting that an [`Error`] ran into, and that can be raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::max_depth`](crate::Options::max_depth).
    Depth,
    /// [`Options::max_stack`](crate::Options::max_stack).
    Stack,
    /// [`Options::max_alloc`](crate::Options::max_alloc).
    Alloc,
    /// `max_block_size` in a file's `Config`.
    BlockSize,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The value at fault, such as `orders[3].lines[0].sku`. Empty for the outermost value.
    ///
    /// This is the whole path. A printed error shows only the two ends of a long one. `[?]` stands
    /// for a key that is neither text nor an integer, or that has more than 256 bytes.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The steps of [`path`](Self::path), from the outermost value inwards.
    ///
    /// ```
    /// use surp::PathSegment::{Index, Key};
    ///
    /// let bytes = surp::to_vec(&serde_json::json!({"sizes": [1, 300]}))?;
    /// let error = surp::get::<Vec<u8>>(&bytes, "sizes").unwrap_err();
    ///
    /// assert_eq!(error.segments(), [Key("sizes".into()), Index(1)]);
    /// assert_eq!(error.message(), "300 is out of range for u8");
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn segments(&self) -> &[Segment<'static>] {
        &self.0.segments
    }

    /// What went wrong, without the path and the offset. The wording may differ between releases.
    ///
    /// It may quote stored text. Control characters are escaped, so it is safe for a terminal.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The limit that was hit, if any.
    ///
    /// ```
    /// let error = surp::Options::new().max_depth(1).to_vec(&[["deep"]]).unwrap_err();
    ///
    /// assert_eq!(error.limit(), Some(surp::Limit::Depth));
    /// ```
    pub fn limit(&self) -> Option<Limit> {
        self.0.limit
    }

    /// The length of the message, if that was [too long](ErrorKind::BufferTooSmall) for its buffer.
    pub fn needed_len(&self) -> Option<usize> {
        self.0.needed_len
    }

    /// Where in the input the value at fault, or its column, starts. `None` when writing.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// Where in a [text](crate::text) the fault is. Both count from 1, and a column is a character.
    ///
    /// ```
    /// assert_eq!(surp::text::parse("[1,\n 2 3]").unwrap_err().line_and_column(), Some((2, 4)));
    /// ```
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.place.as_ref().map(|place| (place.line, place.column))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            limit: None,
            message: printable(message.to_string()),
            segments: Vec::new(),
            path: String::new(),
            is_about_key: false,
            offset: None,
            place: None,
            needed_len: None,
            row: None,
            #[cfg(feature = "std")]
            source: None,
        }))
    }

    #[cold]
    pub(crate) fn over_limit(limit: Limit, message: impl Display) -> Self {
        let kind = match limit {
            Limit::Depth | Limit::Stack => ErrorKind::DepthLimit,
            Limit::Alloc | Limit::BlockSize => ErrorKind::MemoryLimit,
        };
        let mut error = Self::new(kind, message);
        error.0.limit = Some(limit);
        error
    }

    #[cold]
    pub(crate) fn buffer_too_small(needed: usize, available: usize) -> Self {
        let message =
            format_args!("the message needs {needed} bytes, and the buffer has {available}");
        let mut error = Self::new(ErrorKind::BufferTooSmall, message);
        error.0.needed_len = Some(needed);
        error
    }

    #[cold]
    pub(crate) fn out_of_memory(cause: alloc::collections::TryReserveError) -> Self {
        Self::new(ErrorKind::MemoryLimit, cause)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn malformed(problem: &str, offset: usize) -> Self {
        Self::new(ErrorKind::Malformed, problem).at(offset)
    }

    #[cold]
    pub(crate) fn unassigned_head(head: u8, offset: usize) -> Self {
        let message = format_args!("head byte {head:#04x} has no meaning here");
        Self::new(ErrorKind::Malformed, message).at(offset)
    }

    #[cold]
    pub(crate) fn mismatch(expected: impl Display, found: impl Display) -> Self {
        let message = format_args!("expected {expected}, found {found}");
        Self::new(ErrorKind::TypeMismatch, message)
    }

    #[cold]
    pub(crate) fn missing(field: &str) -> Self {
        Self::new(ErrorKind::MissingField, format_args!("missing field `{field}`"))
    }

    #[cold]
    pub(crate) fn out_of_range(value: impl Display, target: impl Display) -> Self {
        let message = format_args!("{value} is out of range for {target}");
        Self::new(ErrorKind::OutOfRange, message)
    }

    #[cold]
    pub(crate) fn wrong_length(expected: impl Display, found: usize) -> Self {
        let message = format_args!("expected {expected}, found a length of {found}");
        Self::new(ErrorKind::InvalidLength, message)
    }

    #[cold]
    pub(crate) fn no_such_index(index: impl Display, len: usize) -> Self {
        let message = format_args!("index {index} is out of range for a length of {len}");
        Self::new(ErrorKind::IndexOutOfRange, message)
    }

    /// Sets the offset, unless a more exact one is known.
    #[cold]
    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset as u64);
        self
    }

    /// Sets an offset in a file, which may be past what a `usize` holds.
    #[cfg(feature = "std")]
    #[cold]
    pub(crate) fn in_file_at(mut self, offset: u64) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Takes the offset as one in `text`, and keeps the line that it is in.
    #[cold]
    pub(crate) fn in_text(mut self, text: &str) -> Self {
        self.0.place = self.0.offset.and_then(|offset| Place::of(text, offset as usize));
        self
    }

    /// Makes this the error of a key. A path cannot lead into one, so the message takes it.
    #[cold]
    pub(crate) fn about_key(mut self) -> Self {
        let details = &mut *self.0;
        if !details.path.is_empty() {
            let path = core::mem::take(&mut details.path);
            details.message = alloc::format!("{} (at {} in the key)", details.message, Ends(&path));
            details.segments.clear();
        }
        details.is_about_key = true;
        self
    }

    pub(crate) fn is_about_key(&self) -> bool {
        self.0.is_about_key
    }

    /// Restates the offset for the input that the caller sees.
    #[cold]
    pub(crate) fn map_offset(mut self, change: impl FnOnce(u64) -> Option<u64>) -> Self {
        self.0.offset = self.0.offset.and_then(change);
        self
    }

    /// Restates the index that starts the path, for a list that continues `earlier` items.
    #[cfg(feature = "std")]
    #[cold]
    pub(crate) fn after_items(mut self, earlier: u64) -> Self {
        let mut segments = core::mem::take(&mut self.0.segments);
        if let Some(Segment::Index(index)) = segments.first_mut() {
            *index = index.saturating_add(earlier.into());
        }
        self.0.path.clear();
        segments.iter().rfold(self, Self::within)
    }

    /// Adds one step to the front of the path, for code that walks a value itself. Errors do this
    /// on their way out, so success pays nothing for paths.
    #[cold]
    #[inline(never)]
    #[must_use]
    pub fn within(mut self, segment: &Segment<'_>) -> Self {
        let (segment, inner) = (segment::keep(segment), &self.0.path);
        let dot = if inner.is_empty() || inner.starts_with('[') { "" } else { "." };
        self.0.path = alloc::format!("{segment}{dot}{inner}");
        self.0.segments.insert(0, segment);
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_field(self, name: &str) -> Self {
        self.within(&Segment::Key(name.into()))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_item(self, index: usize) -> Self {
        self.within(&Segment::Index(index as i128))
    }

    /// The row at fault. A fault of the whole column shows in its first row.
    pub(crate) fn row(&self) -> usize {
        self.0.row.unwrap_or(0)
    }

    /// Names the field that a `MissingField` error was made for, where only its type was known.
    #[cold]
    pub(crate) fn name_missing_field(mut self, name: &str) -> Self {
        if self.0.kind == ErrorKind::MissingField && self.0.path.is_empty() {
            self.0.message = alloc::format!("missing field `{name}`");
        }
        self
    }

    #[cold]
    pub(crate) fn in_row(mut self, row: usize) -> Self {
        self.0.row = Some(row);
        self
    }
}

/// Messages quote stored names, and may be printed to a terminal.
fn printable(message: String) -> String {
    let mut shown = String::with_capacity(message.len());
    for c in message.chars() {
        if c.is_control() { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_empty() {
            write!(f, "{}: ", Ends(&self.0.path))?;
        }
        f.write_str(&self.0.message)?;
        match (&self.0.place, self.0.offset) {
            (Some(place), _) => place.fmt(f),
            (None, Some(offset)) => write!(f, " (byte {offset})"),
            (None, None) => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.0.kind)
    }
}

impl core::error::Error for Error {
    #[cfg(feature = "std")]
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    fn from(source: std::io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, &source);
        error.0.source = Some(source);
        error
    }
}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(mut error: Error) -> Self {
        use std::io::ErrorKind::{InvalidData, UnexpectedEof};
        match (error.0.source.take(), error.kind()) {
            (Some(source), _) => source,
            (None, ErrorKind::EndOfInput | ErrorKind::Truncated) => Self::new(UnexpectedEof, error),
            (None, _) => Self::new(InvalidData, error),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_result_is_one_pointer() {
        assert_eq!(size_of::<super::Result<()>>(), size_of::<usize>());
    }
}
