//! Loads a schema that the user names.

use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use surp::file::Reader;
use surp::{Mode, Schema};

use crate::limits::Limits;
use crate::{input, source};

/// Reads a schema's text form, or the last schema in a Surp file.
pub fn load_schema(path: &Path, limits: Limits) -> Result<Schema> {
    input::with(path, |input| {
        let mut bytes = Vec::new();
        input.take(1).read_to_end(&mut bytes)?;
        if source::is_file(&bytes) {
            // Damage elsewhere, or a writer that is still at work, should not hide the schema.
            let file = BufReader::new(bytes.chain(input));
            let mut reader = Reader::new(file, limits.config()).salvage();
            while reader.next_block()?.is_some() {}
            return Ok(reader.schema_text().context("this file has no schema")?.parse()?);
        }
        ensure!(Mode::of(&bytes).is_err(), "a bare message has no schema");

        input.take(limits.block_size() as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limits.block_size(), "this is too long for a schema");
        Ok(surp_json::read_text(&bytes[..])?.parse()?)
    })
}
