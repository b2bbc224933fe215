//! The bytes that a program stores beside a file's records, to describe them.

use std::string::String;
use std::vec::Vec;

/// A metadata block that a decoder has read, with what it takes to write the block again.
pub(super) struct Metadata {
    pub(super) content: Vec<u8>,
    /// The id of the schema that it goes with, and that schema's text unless it was lost.
    pub(super) schema: u64,
    pub(super) schema_text: Option<String>,
}
