//! Where in a text an error is, and how that prints.

use alloc::string::{String, ToString};
use core::fmt::{self, Display};

/// How many characters of a long line are shown on each side of the place.
const REACH: usize = 80;

pub(super) struct Place {
    pub(super) line: usize,
    pub(super) column: usize,
    before: String,
    after: String,
}

impl Place {
    /// A column counts characters.
    pub(super) fn of(text: &str, offset: usize) -> Option<Self> {
        let (earlier, later) = text.split_at_checked(offset)?;
        let before = earlier.rsplit(['\n', '\r']).next()?.trim_start_matches('\u{feff}');
        let after = later.split(['\n', '\r']).next()?;
        let column = before.chars().count() + 1;

        let hidden = (column - 1).saturating_sub(REACH);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" }.chars();
        let is_cut = after.chars().nth(REACH).is_some();
        Some(Self {
            line: line_breaks(earlier) + 1,
            column,
            before: dots(hidden > 0).chain(before.chars().skip(hidden).map(shown)).collect(),
            after: after.chars().take(REACH).map(shown).chain(dots(is_cut)).collect(),
        })
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, before, after } = self;
        let (margin, reach) = (line.to_string().len(), before.chars().count());
        writeln!(f, " (line {line}, column {column})\n{line} | {before}{after}")?;
        write!(f, "{:margin$} | {:reach$}^", "", "")
    }
}

/// A line ends in a line feed, a carriage return or both.
pub(crate) fn line_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

fn shown(c: char) -> char {
    match c {
        '\t' => ' ',
        c if is_unsafe_to_show(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    }
}

/// Whether `c` could drive a terminal, end a line or reorder the text around it.
pub(crate) fn is_unsafe_to_show(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
