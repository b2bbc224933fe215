//! Some files, and the columns that are wanted of them.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use arrow_schema::SchemaRef;
use surp::ErrorKind;

use crate::scan::Source;
use crate::{Batches, Error, Options, Part, Result};

/// Files whose columns are known, and whose records can be read any number of times.
///
/// It holds no file open, and is cheap to clone. Records that are appended later are not part of
/// it, except that a block which starts within the length that the file had may be.
#[derive(Clone)]
pub struct Table {
    pub(crate) sources: Arc<[Source]>,
    pub(crate) schema: SchemaRef,
    /// Whether each self-describing record is one column, unless only the records can tell.
    pub(crate) is_one_value: Option<bool>,
    pub(crate) options: Options,
}

impl Table {
    /// Opens one file with the default [`Options`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Options::new().open([path])
    }

    /// The columns of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// The table with only these columns, in this order. The others are not decoded.
    pub fn select(&self, columns: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let names = Vec::from_iter(self.schema.fields().iter().map(|field| field.name().as_str()));
        let places = HashMap::<_, _>::from_iter(names.iter().copied().zip(0..));
        let (mut chosen, mut seen) = (Vec::new(), HashSet::new());
        for name in columns {
            let name = name.as_ref();
            let &place = places.get(name).ok_or_else(|| {
                let message = format_args!("there is no column {name:?} among {names:?}");
                Error::new(ErrorKind::InvalidPath, message)
            })?;
            if !seen.insert(place) {
                let message = format_args!("the column {name:?} is chosen twice");
                return Err(Error::new(ErrorKind::DuplicateKey, message));
            }
            chosen.push(place);
        }
        Ok(Self { schema: self.schema.project(&chosen)?.into(), ..self.clone() })
    }

    /// Starts to read the records, in the order of the files.
    pub fn batches(&self) -> Batches {
        Batches::new(self.clone())
    }

    /// Cuts the table into parts of at most `max_bytes`, with each record in exactly one.
    ///
    /// Open each with [`Options::open_parts`] and this table's [`schema`](Options::schema).
    pub fn parts(&self, max_bytes: u64) -> Vec<Part> {
        let parts = self.sources.iter().flat_map(|source| {
            let schemas = source.plan.iter().flat_map(|plan| plan.versions.schemas());
            let texts = Vec::from_iter(schemas.map(ToString::to_string));
            source.split(max_bytes).map(move |bytes| Part {
                schemas: Some(texts.clone()),
                ..Part::new(&source.path, bytes)
            })
        });
        parts.collect()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("schema", &self.schema).finish_non_exhaustive()
    }
}
