//! Gives every record of a file the names that its fields have at the file's end.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::sync::Arc;

use surp::Schema;
use surp::file::{Config, Reader};
use surp::schema::Renamer;

pub(super) struct Schemas {
    config: Config,
    /// Made at the first block that has a schema.
    renamer: Option<Renamer>,
    last: Option<Renamed>,
}

struct Renamed {
    stored_text: String,
    text: String,
    schema: Arc<Schema>,
}

impl Schemas {
    pub(super) fn new(config: Config) -> Self {
        Self { config, renamer: None, last: None }
    }

    /// The schema to read a block with. Without a `file` to look ahead in, as with a pipe, a field
    /// keeps its first name.
    pub(super) fn of(&mut self, text: &str, file: Option<&File>) -> surp::Result<Arc<Schema>> {
        if let Some(last) = self.last.as_ref().filter(|last| last.stored_text == text) {
            return Ok(Arc::clone(&last.schema));
        }
        let renamer = match (&mut self.renamer, file) {
            (Some(renamer), _) => renamer,
            (unset, Some(file)) => unset.insert(newest_names(file, self.config)?),
            (unset, None) => unset.insert(Renamer::new()),
        };
        let schema = Arc::new(renamer.rename(&text.parse()?)?);
        let (stored_text, text) = (text.to_owned(), schema.to_string());
        self.last = Some(Renamed { stored_text, text, schema: Arc::clone(&schema) });
        Ok(schema)
    }

    pub(super) fn renamed<'a>(&'a self, text: &'a str) -> &'a str {
        self.last.as_ref().filter(|last| last.stored_text == text).map_or(text, |last| &last.text)
    }
}

/// `file` shares its position with the handle that reads the records, so that is put back.
fn newest_names(mut file: &File, config: Config) -> surp::Result<Renamer> {
    let (position, mut renamer) = (file.stream_position()?, Renamer::new());
    // What is wrong with the file is reported when its records are read.
    let texts = Reader::schemas(file, config).unwrap_or_default();
    file.seek(SeekFrom::Start(position))?;
    for schema in texts.iter().rev().filter_map(|text| text.parse().ok()) {
        renamer.rename(&schema)?;
    }
    Ok(renamer)
}
