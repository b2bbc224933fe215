//! Reads schema-mode blocks, under any of their file's schemas, as one set of columns.

mod convert;
mod json;
mod meaning;
mod node;

use std::collections::HashSet;

use arrow_array::StructArray;
use arrow_array::cast::AsArray;
use arrow_schema::{DataType, Field, Fields, TimeUnit};
use surp::Schema;
use surp::arrays::{Array, Codec};
use surp::file::Block;
use surp::schema::Kind;

use self::convert::{Column, convert, convert_members};
pub(crate) use self::meaning::Meaning;
use self::node::{Layout, Member, Node};
use crate::Result;
use crate::budget::Budget;
use crate::types::VALUE;

/// How the records of one file become columns.
pub(crate) struct Plan {
    /// Each schema and its text, oldest first.
    versions: Vec<(String, Schema)>,
    root: Node,
    columns: Fields,
    is_one_value: bool,
}

impl Plan {
    /// `texts` has at least one schema.
    pub(crate) fn new(texts: Vec<String>, time_unit: TimeUnit) -> Result<Self> {
        let parse = |text: String| text.parse().map(|schema: Schema| (text, schema));
        let versions = texts.into_iter().map(parse).collect::<surp::Result<Vec<_>>>()?;
        let roots = Vec::from_iter(versions.iter().map(|version| version.1.root()));
        let root = Node::root(&roots, versions.iter().map(|it| it.0.len()).sum(), time_unit)?;
        let (columns, is_one_value) = match (&root.layout, &root.data_type) {
            (Layout::Record(members), _) if !root.is_optional => {
                (members.iter().map(|member| member.column()).collect(), false)
            }
            (_, DataType::Struct(fields)) if !root.is_optional => (fields.clone(), false),
            (_, data_type) => {
                let is_nullable = root.is_optional || data_type.is_null();
                (vec![Field::new(VALUE, data_type.clone(), is_nullable)].into(), true)
            }
        };
        Ok(Self { versions, root, columns, is_one_value })
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        self.versions.iter().map(|version| &version.0)
    }

    pub(crate) fn columns(&self) -> &Fields {
        &self.columns
    }

    /// The place of the block's own schema. One that is not known was appended just now, or was
    /// lost to damage.
    pub(crate) fn version_of(&self, block: Block<'_>) -> usize {
        let is_own = |version: &(String, Schema)| Some(&*version.0) == block.schema_text();
        self.versions.iter().rposition(is_own).unwrap_or(self.versions.len() - 1)
    }

    /// Adds a block's records to `array`, with at least the `wanted` columns that they have.
    pub(crate) fn append(
        &self,
        block: Block<'_>,
        version: usize,
        wanted: &Fields,
        array: &mut Array,
    ) -> Result<()> {
        let schema = &self.versions[version].1;
        let mut codec = Codec::new().schema(schema);
        if let (Some(members), Kind::Struct(own) | Kind::Tuple(own)) =
            (self.chosen(wanted), schema.root().kind()?)
            && members.len() < self.columns.len()
        {
            codec =
                codec.fields(members.iter().filter_map(|it| own.get(it.id)).map(|it| it.name()));
        }
        Ok(block.append_arrays(&codec, array)?)
    }

    /// Takes what [`append`](Self::append) has read.
    pub(crate) fn convert(
        &self,
        array: Array,
        version: usize,
        wanted: &Fields,
        budget: &mut Budget,
    ) -> Result<StructArray> {
        let len = array.len();
        let column = Column { array, ty: self.versions[version].1.root(), nulls: None };
        if let Some(members) = self.chosen(wanted) {
            let arrays = convert_members(members.iter().copied(), column, budget)?;
            let fields = members.iter().map(|member| member.column()).collect();
            return Ok(StructArray::try_new_with_length(fields, arrays, None, len)?);
        }
        let records = convert(&self.root, column, budget)?;
        match records.as_struct_opt() {
            Some(records) if !self.is_one_value => Ok(records.clone()),
            _ => Ok(StructArray::try_new(self.columns.clone(), vec![records], None)?),
        }
    }

    /// `None` unless the columns are the fields of the records.
    fn chosen(&self, wanted: &Fields) -> Option<Vec<&Member>> {
        let Layout::Record(members) = &self.root.layout else { return None };
        let names = HashSet::<_>::from_iter(wanted.iter().map(|field| field.name()));
        (!self.is_one_value).then(|| members.iter().filter(|it| names.contains(&it.name)).collect())
    }
}
