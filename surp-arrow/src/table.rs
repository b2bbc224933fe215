//! Some files, and the columns that are wanted of them.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fmt, io};

use arrow_schema::SchemaRef;
use surp::ErrorKind;

use crate::open::open;
use crate::scan::Dataset;
use crate::{Batches, Error, Options, Part, Result};

/// Files whose columns are known, and whose records can be read any number of times.
///
/// It holds no file open, and is cheap to clone. Records that are appended later are not part of
/// it, except that a block which starts within the length that the file had may be.
#[derive(Clone)]
pub struct Table(Dataset);

impl Table {
    /// Opens one file with the default [`Options`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Options::new().open([path])
    }

    /// The columns of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.0.schema.clone()
    }

    /// The table with only these columns, in this order. The others are not decoded.
    pub fn select(&self, columns: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let names =
            Vec::from_iter(self.0.schema.fields().iter().map(|field| field.name().as_str()));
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
        Ok(Self(Dataset { schema: self.0.schema.project(&chosen)?.into(), ..self.0.clone() }))
    }

    /// Starts to read the records, in the order of the files.
    pub fn batches(&self) -> Batches {
        Batches::new(self.0.clone())
    }

    /// Cuts the table into parts of at most `max_bytes`, with each record in exactly one.
    ///
    /// Open each with [`Options::open_parts`] and this table's [`schema`](Options::schema).
    pub fn parts(&self, max_bytes: u64) -> Vec<Part> {
        let parts = self.0.sources.iter().flat_map(|source| {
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
        f.debug_struct("Table").field("schema", &self.0.schema).finish_non_exhaustive()
    }
}

impl Options {
    /// Opens files as one table, in this order. Their columns match by explicit id or by name, as
    /// [`Renamer`](surp::schema::Renamer) describes, and take the names that the last file has.
    pub fn open(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Table> {
        self.open_parts(paths.into_iter().map(|path| Part::new(path, 0..u64::MAX)), || Ok(()))
    }

    /// Opens parts of files as one table. A part has the columns of its whole file.
    ///
    /// `go_on` is called between steps, and its error ends a long inference.
    ///
    /// ```
    /// use surp_arrow::{Options, Part};
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("log.surp");
    /// # surp::file::encode_to_path(&path, &7u8)?;
    /// let first_gigabyte = Options::new().open_parts([Part::new(&path, 0..1 << 30)], || Ok(()))?;
    /// # assert_eq!(first_gigabyte.batches().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_parts(
        &self,
        parts: impl IntoIterator<Item = Part>,
        mut go_on: impl FnMut() -> io::Result<()>,
    ) -> Result<Table> {
        open(parts, self, &mut go_on).map(Table)
    }
}
