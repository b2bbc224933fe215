//! Finds a file's schemas and metadata, by hopping from header to header.

use std::collections::HashMap;
use std::io::{Read, Seek};
use std::string::String;
use std::vec::Vec;

use super::reader::Reader;
use super::seek::read_at;
use crate::file::config::Config;
use crate::file::damage::is_damage;
use crate::file::header::{
    self, END, FILE_HEADER_LEN, Frame, HEADER_LEN, Header, METADATA, NO_SCHEMA, SCHEMA,
};
use crate::{ErrorKind, Result};

impl<R: Read + Seek> Reader<R> {
    /// The text of each schema in a file, once, with the one that was written last at the end. A
    /// self-describing file has none.
    ///
    /// It reads the header of each block, and no records. It stops at a damaged header, which is
    /// left for a reader of the records to report.
    ///
    /// ```
    /// use surp::file::{Config, Reader, SchemaWriter};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("counts.surp");
    /// SchemaWriter::append(&path, Config::new())?.write(7u8)?;
    /// SchemaWriter::append(&path, Config::new())?.write(700u16)?;
    ///
    /// let schemas = Reader::schemas(std::fs::File::open(&path)?, Config::new())?;
    /// assert_eq!(schemas, ["root u8;\n", "root u16;\n"]);
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn schemas(mut reader: R, config: Config) -> Result<Vec<String>> {
        header::check_file_header(&read_at(&mut reader, 0, FILE_HEADER_LEN)?)?;
        // For each id, where it was written last and its text.
        let mut found = HashMap::<u64, (u64, String)>::new();
        let mut start = FILE_HEADER_LEN as u64;
        while let Some(header) = Header::parse(&read_at(&mut reader, start, HEADER_LEN)?)
            && header.kind != END
        {
            if let (SCHEMA, Some(known)) = (header.kind, found.get_mut(&header.schema)) {
                known.0 = start;
            } else if header.kind == SCHEMA {
                let text = schema_in(&mut reader, Frame { start, header }, config)?;
                found.extend(text.map(|text| (header.schema, (start, text))));
            }
            start += header.block_len();
        }
        let mut schemas = Vec::from_iter(found.into_values());
        schemas.sort_unstable();
        Ok(schemas.into_iter().map(|(_, text)| text).collect())
    }

    /// The bytes that [`Encoder::with_metadata`](crate::file::Encoder::with_metadata) stored, if any.
    /// It reads only the start of the file, and no records.
    ///
    /// They go with the file's first schema. If [`schemas`](Self::schemas) gives more than one,
    /// records of another schema were appended later.
    ///
    /// ```
    /// use std::io::Cursor;
    /// use surp::file::{Config, Encoder, Reader};
    ///
    /// let schema = surp::Schema::of::<f32>();
    /// let file = Encoder::with_metadata(Some(&schema), b"unit: metres", Config::new())?.finish();
    ///
    /// let metadata = Reader::metadata(Cursor::new(file), Config::new())?;
    /// assert_eq!(metadata.unwrap(), b"unit: metres");
    /// # Ok::<(), surp::Error>(())
    /// ```
    pub fn metadata(mut reader: R, config: Config) -> Result<Option<Vec<u8>>> {
        header::check_file_header(&read_at(&mut reader, 0, FILE_HEADER_LEN)?)?;
        let mut header_at = |at| read_at(&mut reader, at, HEADER_LEN).map(|it| Header::parse(&it));
        let first = FILE_HEADER_LEN as u64;
        let (start, schema) = match header_at(first)? {
            Some(header) if header.kind == SCHEMA => (first + header.block_len(), header.schema),
            _ => (first, NO_SCHEMA),
        };
        if !header_at(start)?.is_some_and(|it| it.kind == METADATA && it.schema == schema) {
            return Ok(None);
        }
        let mut block = Reader::range(reader, start..start + 1, config)?;
        block.decoder.wants_metadata = true;
        let outcome = block.next_block().map(drop);
        match (block.decoder.metadata, outcome) {
            // A fault after the block is for a reader of the records to report, as is an early end.
            (None, Err(error)) if error.kind() != ErrorKind::Truncated => Err(error),
            (metadata, _) => Ok(metadata.map(|it| it.content)),
        }
    }
}

/// The text in a schema block, unless that is damaged.
pub(super) fn schema_in(
    file: impl Read + Seek,
    block: Frame,
    config: Config,
) -> Result<Option<String>> {
    let mut reader = Reader::range(file, block.start..block.start + 1, config)?;
    if let Some(error) = reader.next_block().err().filter(|it| !is_damage(it)) {
        return Err(error);
    }
    let is_own = |text: &&str| header::schema_id(text.as_bytes()) == block.header.schema;
    Ok(reader.schema_text().filter(is_own).map(String::from))
}
