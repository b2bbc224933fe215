//! Reads schema-mode blocks, under any of their file's schemas, as one set of columns.

mod buffers;
mod convert;
mod json;
mod known;
mod node;
mod planner;
mod survey;
mod versions;
mod written;

use std::collections::{HashMap, HashSet};

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, StructArray};
use arrow_schema::{DataType, Field, Fields};
use surp::arrays::{Array, Codec};
use surp::file::Block;
use surp::schema::Kind;

use self::convert::{Column, convert, convert_members};
use self::node::{Layout, Member, Node};
pub(crate) use self::node::{is_entry, without_options};
pub(crate) use self::planner::Choices;
pub(crate) use self::survey::Survey;
pub(crate) use self::versions::Versions;
use crate::Result;
use crate::budget::Budget;
use crate::stored::Stored;
use crate::types::VALUE;
use crate::unify::conform;

/// How the records of one file become columns.
pub(crate) struct Plan {
    pub(crate) versions: Versions,
    pub(crate) stored: Option<Stored>,
    root: Node,
    /// For each id that is a column of the stored table, the field that it is cast back to.
    casts: HashMap<u32, Field>,
}

impl Plan {
    pub(crate) fn new(
        versions: Versions,
        stored: Option<Stored>,
        choices: Choices<'_>,
    ) -> Result<Self> {
        let (root, casts) = match (&stored, choices.given) {
            (Some(stored), None) => written::plan(&versions, stored, choices)?,
            (_, given) => {
                let root = root_for(&versions, given, stored.as_ref(), choices)?;
                let given = given.filter(|_| stored.is_some());
                let casts = given.map(|given| written::casts_to(given, &root)).unwrap_or_default();
                (root, casts)
            }
        };
        Ok(Self { versions, stored, root, casts })
    }

    /// The columns as Surp's types give them.
    pub(crate) fn own_columns(&self) -> Fields {
        match (self.members(), &self.root.data_type) {
            (Some(members), _) => members.iter().map(Member::column).collect(),
            (_, DataType::Struct(fields)) if !self.root.is_one_value() => fields.clone(),
            _ => vec![self.root.field(VALUE).with_nullable(self.root.is_optional)].into(),
        }
    }

    /// The columns as they were written, if they were written from a table.
    pub(crate) fn columns(&self) -> Fields {
        match self.members() {
            Some(members) => members.iter().map(|member| self.column(member)).collect(),
            None => self.own_columns(),
        }
    }

    /// Whether the types of the columns depend on a [`Survey`].
    pub(crate) fn needs_survey(&self) -> bool {
        self.root.is_surveyed
    }

    pub(crate) fn survey(&self, block: Block<'_>, survey: &mut Survey) -> Result<()> {
        let chosen =
            self.members().map(|all| all.iter().filter(|it| it.node.is_surveyed).collect());
        let mut array = Array::Empty(0);
        self.append_members(
            block,
            self.versions.place_of(block.schema_text()),
            chosen,
            &mut array,
        )?;
        survey.take_in(&self.root, &array, None);
        Ok(())
    }

    /// Adds a block's records to `array`, with at least the `wanted` columns that they have.
    pub(crate) fn append(
        &self,
        block: Block<'_>,
        version: usize,
        wanted: &Fields,
        array: &mut Array,
    ) -> Result<()> {
        self.append_members(block, version, self.chosen(wanted), array)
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
        let column = Column { array, ty: self.versions.schemas()[version].root(), nulls: None };
        if let Some(members) = self.chosen(wanted) {
            let arrays = convert_members(members.iter().copied(), column, budget)?;
            let arrays = (members.iter().zip(arrays))
                .map(|(member, array)| self.cast_back(member, array, budget))
                .collect::<Result<_>>()?;
            let fields = members.iter().map(|member| self.column(member)).collect();
            return Ok(StructArray::try_new_with_length(fields, arrays, None, len)?);
        }
        let records = convert(&self.root, column, budget)?;
        match records.as_struct_opt() {
            Some(records) if !self.root.is_one_value() => Ok(records.clone()),
            _ => Ok(StructArray::try_new(self.own_columns(), vec![records], None)?),
        }
    }

    fn append_members(
        &self,
        block: Block<'_>,
        version: usize,
        chosen: Option<Vec<&Member>>,
        array: &mut Array,
    ) -> Result<()> {
        let schema = &self.versions.schemas()[version];
        let mut codec = Codec::new().schema(schema);
        if let (Some(chosen), Kind::Struct(own) | Kind::Tuple(own)) =
            (chosen, schema.root().kind()?)
        {
            let names = Vec::from_iter(chosen.iter().filter_map(|it| Some(own.get(it.id)?.name())));
            // The codec would take a name with a dot for a path.
            if names.len() < own.iter().len() && !names.iter().any(|name| name.contains('.')) {
                codec = codec.fields(names);
            }
        }
        Ok(block.append_arrays(&codec, array)?)
    }

    fn column(&self, member: &Member) -> Field {
        self.casts.get(&member.id).cloned().unwrap_or_else(|| member.column())
    }

    fn cast_back(&self, member: &Member, array: ArrayRef, budget: &mut Budget) -> Result<ArrayRef> {
        let (Some(field), Some(stored)) = (self.casts.get(&member.id), &self.stored) else {
            return Ok(array);
        };
        let dictionaries = stored.dictionaries.child(member.id as usize);
        conform(array, field.data_type(), dictionaries, budget)
            .map_err(|it| it.in_field(&member.name))
    }

    /// `None` unless the columns are the fields of the records.
    fn members(&self) -> Option<&[Member]> {
        match &self.root.layout {
            Layout::Record(members) if !self.root.is_optional => Some(members),
            _ => None,
        }
    }

    fn chosen(&self, wanted: &Fields) -> Option<Vec<&Member>> {
        let names = HashSet::<_>::from_iter(wanted.iter().map(|field| field.name()));
        Some(self.members()?.iter().filter(|member| names.contains(&member.name)).collect())
    }
}

/// The plan of records that will be cast to the `given` columns, or to none.
fn root_for(
    versions: &Versions,
    given: Option<&Fields>,
    stored: Option<&Stored>,
    choices: Choices<'_>,
) -> Result<Node> {
    let size = versions.text_len() + stored.map_or(0, Stored::field_count);
    let plan = |wanted: Option<&DataType>| Node::root(&versions.roots(), size, wanted, choices);
    let root = plan(given.cloned().map(DataType::Struct).as_ref())?;
    match given.and_then(|given| given.find(VALUE)) {
        Some((_, value)) if root.is_one_value() => plan(Some(value.data_type())),
        _ => Ok(root),
    }
}
