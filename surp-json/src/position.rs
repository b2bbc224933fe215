//! Counts the lines and columns of a text that comes in pieces.

use crate::error::Place;

pub const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy)]
pub struct Position {
    pub place: Place,
    follows_cr: bool,
}

impl Position {
    pub const START: Self =
        Self { place: Place { line: 1, column: 1, offset: 0 }, follows_cr: false };

    pub fn after(mut self, text: &[u8]) -> Self {
        let mut line_start = 0;
        for at in memchr::memchr2_iter(b'\n', b'\r', text) {
            let follows_cr = if at == 0 { self.follows_cr } else { text[at - 1] == b'\r' };
            self.place.line += u64::from(!(follows_cr && text[at] == b'\n'));
            (self.place.column, line_start) = (1, at + 1);
        }
        let line = &text[line_start..];
        let line = line.strip_prefix(BOM).unwrap_or(line);
        let starts_char = |byte: &&u8| !matches!(byte, 0x80..0xC0);
        self.place.offset += text.len() as u64;
        self.place.column += line.iter().filter(starts_char).count() as u64;
        self.follows_cr = text.last().map_or(self.follows_cr, |&last| last == b'\r');
        self
    }
}
