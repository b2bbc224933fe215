//! Lists a file's schemas, by hopping from header to header.

use std::collections::HashMap;
use std::io::{Read, Seek};
use std::string::String;
use std::vec::Vec;

use super::reader::Reader;
use super::seek::read_at;
use crate::Result;
use crate::file::config::Config;
use crate::file::damage::is_damage;
use crate::file::header::{self, END, FILE_HEADER_LEN, HEADER_LEN, Header, SCHEMA};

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
                let mut block = Reader::range(&mut reader, start..start + 1, config)?;
                if let Some(error) = block.next_block().err().filter(|it| !is_damage(it)) {
                    return Err(error);
                }
                let is_own = |text: &&str| header::schema_id(text.as_bytes()) == header.schema;
                let text = block.schema_text().filter(is_own);
                found.extend(text.map(|text| (header.schema, (start, text.into()))));
            }
            start += header.block_len();
        }
        let mut schemas = Vec::from_iter(found.into_values());
        schemas.sort_unstable();
        Ok(schemas.into_iter().map(|(_, text)| text).collect())
    }
}
