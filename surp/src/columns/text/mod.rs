//! Columns of text and of bytes: the lengths, then all the bytes together.

mod dictionary;
mod read;
mod write;

pub(crate) use self::dictionary::prefer_dictionary;
pub(crate) use self::read::{Spans, Text, read_text};
pub(crate) use self::write::{
    write_joined_texts, write_spans, write_text, write_text_head, write_texts,
};
