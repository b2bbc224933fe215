//! A notation for people that holds any [`Value`], so that a message can be edited by hand.
//!
//! ```
//! let value = surp::text::parse(r#"
//!     // Comments are allowed.
//!     {
//!       name: "Ada";
//!       ratio: 0.1::f32;
//!       photo: b64#aGk=;
//!       7: [inf, null, Some(null)];
//!     }
//! "#)?;
//!
//! assert_eq!(value["photo"].as_bytes(), Some(&b"hi"[..]));
//! assert_eq!(surp::text::parse(&surp::text::print(&value, 2))?, value);
//! # Ok::<(), surp::Error>(())
//! ```
//!
//! JSON is part of the notation. `docs/text.md` in the repository has the grammar.

mod cursor;
mod numbers;
mod parser;
mod printer;
mod strings;

use core::fmt;
use core::iter::FusedIterator;

use self::parser::Parser;
pub use self::printer::print;
pub(crate) use self::printer::segment_of;
pub(crate) use self::strings::from_base64;
use crate::{Error, Options, Result, Value};

/// Reads text that holds just one value.
///
/// An error has a [line and a column](Error::line_and_column), and prints with its source line.
///
/// ```
/// let error = surp::text::parse("{\n  level 3;\n}").unwrap_err();
///
/// assert_eq!(error.to_string(), "\
/// expected `:` after the key, found `3` (line 2, column 9)
/// 2 |   level 3;
///   |         ^");
/// ```
#[inline]
pub fn parse(text: &str) -> Result<Value> {
    Options::new().parse_text(text)
}

/// Reads text that holds any number of values, one after another.
///
/// ```
/// let values = surp::text::documents("1; [2] {three: 3}").collect::<surp::Result<Vec<_>>>()?;
/// assert_eq!(values.len(), 3);
/// # Ok::<(), surp::Error>(())
/// ```
#[inline]
pub fn documents(text: &str) -> Documents<'_> {
    Options::new().text_documents(text)
}

impl Options {
    /// Like [`text::parse`](parse), with these limits.
    ///
    /// ```
    /// let error = surp::Options::new().max_depth(1).parse_text("[[]]").unwrap_err();
    /// assert_eq!(error.kind(), surp::ErrorKind::DepthLimit);
    /// ```
    #[inline]
    pub fn parse_text(&self, text: &str) -> Result<Value> {
        Parser::new(text, 0, self).only_document().map_err(|error| error.in_text(text))
    }

    /// Like [`text::documents`](documents), with these limits for each.
    #[inline]
    pub fn text_documents<'a>(&self, text: &'a str) -> Documents<'a> {
        Documents { text, options: *self, last: 0, next: Some(0) }
    }
}

/// The values of a text, from [`documents`]. It ends after an error.
#[derive(Clone)]
pub struct Documents<'a> {
    text: &'a str,
    options: Options,
    /// Where the last value was read from.
    last: usize,
    next: Option<usize>,
}

impl Documents<'_> {
    /// Gives a line and a column to an error about the last value, by following the error's path.
    /// Before any value is read, that is the first.
    ///
    /// ```
    /// let mut documents = surp::text::documents("[1, 2]\n[3, 400]");
    /// let value = documents.nth(1).unwrap()?;
    /// let error = surp::Schema::of::<[u8]>().encode(&value).unwrap_err();
    ///
    /// assert_eq!(documents.locate(error).line_and_column(), Some((2, 5)));
    /// # Ok::<(), surp::Error>(())
    /// ```
    #[inline]
    pub fn locate(&self, error: Error) -> Error {
        let offset = Parser::new(self.text, self.last, &self.options).find(&error);
        error.map_offset(|_| None).at(offset).in_text(self.text)
    }
}

impl Iterator for Documents<'_> {
    type Item = Result<Value>;

    #[inline]
    fn next(&mut self) -> Option<Result<Value>> {
        let start = self.next.take()?;
        let mut parser = Parser::new(self.text, start, &self.options);
        let document = parser.document().transpose()?;
        (self.last, self.next) = (start, document.is_ok().then(|| parser.position()));
        Some(document.map_err(|error| error.in_text(self.text)))
    }
}

impl FusedIterator for Documents<'_> {}

impl fmt::Debug for Documents<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Documents").field("next", &self.next).finish_non_exhaustive()
    }
}
