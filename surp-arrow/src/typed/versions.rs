//! The schemas that one file has had, under the names that its table gives their fields.

use std::collections::HashMap;

use surp::Schema;
use surp::schema::{Renamer, Type};

use crate::Result;

pub(crate) struct Versions {
    /// Oldest first. There is at least one.
    schemas: Vec<Schema>,
    /// The place of each, by the text that it had before it was renamed.
    places: HashMap<String, usize>,
}

impl Versions {
    /// `renamer` has seen the files that come after this one.
    pub(crate) fn new(texts: &[String], renamer: &mut Renamer) -> Result<Self> {
        renamer.next_file();
        let renamed = texts.iter().rev().map(|text| renamer.rename(&text.parse()?));
        let mut schemas = renamed.collect::<surp::Result<Vec<_>>>()?;
        schemas.reverse();
        Ok(Self { schemas, places: texts.iter().cloned().zip(0..).collect() })
    }

    pub(crate) fn schemas(&self) -> &[Schema] {
        &self.schemas
    }

    pub(super) fn roots(&self) -> Vec<Type<'_>> {
        self.schemas.iter().map(Schema::root).collect()
    }

    pub(super) fn text_len(&self) -> usize {
        self.places.keys().map(String::len).sum()
    }

    /// The place of a block's own schema. One that is not known was appended just now, or was lost
    /// to damage, and is taken for the newest.
    pub(crate) fn place_of(&self, text: Option<&str>) -> usize {
        let newest = self.schemas.len() - 1;
        let find = |text| self.places.get(text).copied().or_else(|| self.place_of_renamed(text));
        text.filter(|_| newest > 0).and_then(find).unwrap_or(newest)
    }

    /// A [`Part`](crate::Part) brings only the renamed texts.
    fn place_of_renamed(&self, text: &str) -> Option<usize> {
        let mut renamer = Renamer::new();
        for schema in self.schemas.iter().rev() {
            renamer.rename(schema).ok()?;
        }
        let renamed = renamer.rename(&text.parse().ok()?).ok()?;
        self.schemas.iter().rposition(|schema| *schema == renamed)
    }
}
