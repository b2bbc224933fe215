//! Columns of text and of bytes: the lengths, then all the bytes together.

mod dictionary;
mod read;
mod write;

pub use self::read::Texts;
pub(crate) use self::read::{Spans, Text, read_one};
pub use self::write::TextStage;
pub(crate) use self::write::{write_column, write_one, write_spans};
