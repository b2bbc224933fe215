//! Gives the columns of a file that was written from a table the types that they had there.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, Fields};
use surp::Schema;

use super::node::{Layout, Member, Node, fields_of};
use super::planner::Choices;
use super::versions::Versions;
use crate::Result;
use crate::describe::describe;
use crate::stored::Stored;
use crate::types::with_unit;

/// The plan of the records, and the field that each id is cast back to.
///
/// Records of another type may have been appended. A column whose type they change is left as
/// Surp's types give it.
pub(super) fn plan(
    versions: &Versions,
    stored: &Stored,
    choices: Choices<'_>,
) -> Result<(Node, HashMap<u32, Field>)> {
    let size = versions.text_len() + stored.field_count();
    let plan = |roots: &[_], fields: &[Field]| {
        Node::root(roots, size, Some(&DataType::Struct(fields.to_vec().into())), choices)
    };
    let written = Vec::from_iter(stored.schema.fields().iter().map(|field| {
        let data_type = field.data_type();
        let data_type = choices.time_unit.map_or(data_type.clone(), |it| with_unit(data_type, it));
        Field::clone(field).with_data_type(data_type)
    }));
    let original: Schema = describe(stored.schema.fields(), &stored.dictionaries)?;
    let original = plan(&[original.root()], &written)?;

    let roots = versions.roots();
    let name_of =
        |id| roots.iter().find_map(|root| Some(fields_of(root.kind().ok()?)?.get(id)?.name()));
    let renamed = Vec::from_iter((0..).zip(written).map(|(id, field)| match name_of(id) {
        Some(name) => field.with_name(name),
        None => field,
    }));
    let root = plan(&roots, &renamed)?;

    let cast = |member: &Member| {
        let place = member.id as usize;
        let (before, field) = (&members(&original).get(place)?.node, renamed.get(place)?);
        let is_nullable = field.is_nullable() || member.node.is_optional && !before.is_optional;
        let is_same = before.data_type == member.node.data_type;
        is_same.then(|| (member.id, field.clone().with_nullable(is_nullable)))
    };
    let casts = members(&root).iter().filter_map(cast).collect();
    Ok((root, casts))
}

/// The field of a given schema that each id is cast to.
pub(super) fn casts_to(given: &Fields, root: &Node) -> HashMap<u32, Field> {
    let given = HashMap::<_, _>::from_iter(given.iter().map(|field| (field.name(), field)));
    let cast = |member: &Member| Some((member.id, Field::clone(given.get(&member.name)?)));
    members(root).iter().filter_map(cast).collect()
}

fn members(node: &Node) -> &[Member] {
    if let Layout::Record(members) = &node.layout { members } else { &[] }
}
