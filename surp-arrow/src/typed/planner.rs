//! Chooses the Arrow type for each part of a schema.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use arrow_array::StringArray;
use arrow_schema::{DataType, Field, TimeUnit};
use surp::ErrorKind;
use surp::schema::{Fields, Kind, Known, Missing, Type, Variants};

use super::known::{family, known_type};
use super::node::{Layout, Member, Node, Place, fields_of, is_entry, without_options};
use super::survey::Survey;
use crate::offset::Offset;
use crate::types::{
    MAX_DEPTH, MAX_WRITTEN_DEPTH, TAG, child_fields, claim, list_item, map_of, nullable,
    variant_names,
};
use crate::unify::common_leaf;
use crate::{Error, Result};

/// How many times a recursive type is unrolled, unless that makes too many columns.
const MAX_UNROLLING: usize = 3;

/// How many more types than its text has bytes a schema may spell out to.
const SPARE_NODES: usize = 2000;

/// A null takes as much room as any other row of a list of fixed length.
const MAX_FIXED_LEN: u64 = 1 << 16;

/// What decides the types of columns, besides the schemas.
#[derive(Clone, Copy)]
pub(crate) struct Choices<'a> {
    pub(crate) time_unit: Option<TimeUnit>,
    /// The columns of a given schema.
    pub(crate) given: Option<&'a arrow_schema::Fields>,
    pub(crate) survey: &'a Survey,
}

impl Node {
    /// `wanted` is the type that the records will be cast to. `size` is that of the schemas' text.
    pub(super) fn root(
        versions: &[Type<'_>],
        size: usize,
        wanted: Option<&DataType>,
        choices: Choices<'_>,
    ) -> Result<Self> {
        let attempt = |unrolling| {
            let nodes_left = SPARE_NODES + size;
            let (ancestors, place) = (Vec::new(), Vec::new());
            Planner { choices, unrolling, nodes_left, ancestors, place }.node(versions, wanted)
        };
        (1..=MAX_UNROLLING).rev().find_map(attempt).ok_or_else(|| {
            Error::new(ErrorKind::MemoryLimit, "the schema spells out to too many columns")
        })
    }

    /// Whether records of this type are one column, and not one for each field.
    pub(super) fn is_one_value(&self) -> bool {
        self.is_optional || !matches!(self.data_type, DataType::Struct(_))
    }

    pub(super) fn field(&self, name: &str) -> Field {
        let mut field = Field::new(name, self.data_type.clone(), true);
        self.offset.mark(&mut field);
        field
    }

    fn new(data_type: DataType, layout: Layout) -> Self {
        let is_surveyed = match &layout {
            Layout::List(item) => item.is_surveyed,
            Layout::Record(members) | Layout::Enum { payloads: members, .. } => {
                members.iter().any(|member| member.node.is_surveyed)
            }
            _ => false,
        };
        Self {
            is_optional: data_type.is_null(),
            data_type,
            layout,
            is_surveyed,
            offset: Offset::UTC,
        }
    }

    fn json() -> Self {
        Self::new(DataType::Utf8, Layout::Json)
    }

    fn record(members: Vec<Member>) -> Self {
        let fields = members.iter().map(|member| member.node.field(&member.name));
        Self::new(DataType::Struct(fields.collect()), Layout::Record(members))
    }

    fn newtype(only: Member) -> Self {
        let Self { ref data_type, is_optional, is_surveyed, offset, .. } = only.node;
        let data_type = data_type.clone();
        Self { data_type, is_optional, is_surveyed, offset, layout: Layout::Newtype(only.into()) }
    }
}

pub(super) fn is_newtype(kind: Kind<'_>) -> bool {
    matches!(kind, Kind::Struct(fields) | Kind::Packed(fields) if fields.only_unnamed().is_some())
}

/// The type of the values, if `wanted` is a dictionary or has runs.
fn values_of(wanted: &DataType) -> &DataType {
    match wanted {
        DataType::Dictionary(_, values) => values_of(values),
        DataType::RunEndEncoded(_, values) => values_of(values.data_type()),
        other => other,
    }
}

/// The types that are wanted for the fields of a record.
type WantedFields<'w> = HashMap<&'w str, &'w DataType>;

fn wanted_fields(wanted: Option<&DataType>) -> WantedFields<'_> {
    let Some(DataType::Struct(fields)) = wanted else { return HashMap::new() };
    fields.iter().map(|field| (&**field.name(), field.data_type())).collect()
}

/// Its methods take the versions of one place, oldest first, and give `None` when out of nodes.
///
/// They also take the type that the place will be cast to, if that is known. A node has that type
/// only where the cast could not make up for another.
struct Planner<'a> {
    choices: Choices<'a>,
    unrolling: usize,
    nodes_left: usize,
    /// The types around the place, with `None` for those that have no name.
    ancestors: Vec<Option<String>>,
    place: Place,
}

impl Planner<'_> {
    fn node(&mut self, versions: &[Type<'_>], wanted: Option<&DataType>) -> Option<Node> {
        self.nodes_left = self.nodes_left.checked_sub(versions.len())?;
        let inner = Vec::from_iter(versions.iter().copied().map(without_options));
        let name = inner.last().filter(|ty| ty.name().is_some()).map(Type::to_string);
        let repeats = self.ancestors.iter().filter(|it| it.is_some() && **it == name).count();
        let wants_json = wanted.is_none_or(DataType::is_string) && self.is_too_deep(&inner);
        let mut node = Node::json();
        if repeats < self.unrolling && !wants_json && self.ancestors.len() <= MAX_WRITTEN_DEPTH {
            self.ancestors.push(name);
            node = self.present(&inner, wanted)?;
            self.ancestors.pop();
        }
        node.is_optional |= versions.iter().any(|ty| matches!(ty.kind(), Ok(Kind::Option(_))));
        Some(node)
    }

    /// Text never is, since as JSON it would only gain quotes.
    fn is_too_deep(&self, versions: &[Type<'_>]) -> bool {
        self.ancestors.len() >= MAX_DEPTH && !versions.iter().all(|ty| is_text(*ty))
    }

    /// Versions that no one type holds are JSON text.
    fn present(&mut self, versions: &[Type<'_>], packed: Option<&DataType>) -> Option<Node> {
        let wanted = packed.map(values_of);
        if let Some(family) = agreed(versions.iter().map(|ty| ty.known().map(family))) {
            return Some(self.known(family, versions, wanted));
        }
        let Some(kinds) = all(versions, |ty| ty.kind().ok()) else { return Some(Node::json()) };
        let variants = |kind| if let Kind::Enum(variants) = kind { Some(variants) } else { None };
        if let Some(records) = all(&kinds, fields_of) {
            self.record(&records, kinds.iter().copied().all(is_newtype), packed)
        } else if let Some(enums) = all(&kinds, variants) {
            self.variants(&enums, wanted)
        } else if let Some(items) = all(&kinds, Kind::item) {
            let item = wanted.and_then(list_item).map(|item| match wanted {
                Some(DataType::Map(..)) => by_position(item.data_type()),
                _ => item.data_type().clone(),
            });
            self.node(&items, item.as_ref()).map(|item| list(&kinds, item))
        } else if kinds.iter().all(|kind| matches!(kind, Kind::Char)) {
            Some(Node::new(DataType::Utf8, Layout::Char))
        } else {
            let common = |a: Option<DataType>, b: Option<DataType>| common_leaf(&a?, &b?);
            let leaf = kinds.into_iter().map(leaf_type).reduce(common).flatten();
            Some(leaf.map_or_else(Node::json, |leaf| Node::new(leaf, Layout::Plain)))
        }
    }

    fn known(&self, family: Known, versions: &[Type<'_>], wanted: Option<&DataType>) -> Node {
        let Choices { time_unit, given, survey } = self.choices;
        let may_round = time_unit.is_some() || given.is_some();
        let layout = Layout::Known { family, may_round, place: self.place.clone() };
        let mut node = Node::new(known_type(family, wanted, time_unit), layout);
        if given.is_none() && wanted.is_none() {
            if family == Known::Decimal {
                (node.is_surveyed, node.data_type) = (true, survey.decimal_type(&self.place));
            } else if versions.iter().any(|ty| ty.known() == Some(Known::OffsetTimestamp)) {
                (node.is_surveyed, node.offset) = (true, survey.offset(&self.place));
            }
        }
        node
    }

    fn record(
        &mut self,
        records: &[Fields<'_>],
        is_newtype: bool,
        packed: Option<&DataType>,
    ) -> Option<Node> {
        let wanted = packed.map(values_of);
        let is_entry = records.iter().copied().all(is_entry);
        let first = records[0].iter().next().filter(|_| is_newtype || is_entry);
        let mut members = match first {
            Some(first) => {
                let inner = if is_entry { wanted } else { packed };
                self.members(records, &inner.map(|it| (first.name(), it)).into_iter().collect())?
            }
            None => self.members(records, &wanted_fields(wanted))?,
        };
        let keeps_keys = packed.is_some_and(is_dictionary);
        Some(match members.len() {
            0 if wanted != Some(&DataType::Struct(arrow_schema::Fields::empty())) => {
                Node::new(DataType::Null, Layout::Unit)
            }
            1 if is_newtype => Node::newtype(members.remove(0)),
            _ if is_entry && !keeps_keys => Node::newtype(members.remove(0)),
            _ => Node::record(members),
        })
    }

    fn members(
        &mut self,
        records: &[Fields<'_>],
        wanted: &WantedFields<'_>,
    ) -> Option<Vec<Member>> {
        let fields = records.iter().flat_map(|fields| fields.iter());
        let histories = by_id(fields.map(|it| (it.id(), it.name(), it)), None);
        let member = |History { id, name, versions }: History<surp::schema::Field<'_>>| {
            let types = Vec::from_iter(versions.iter().map(|field| field.ty()));
            self.place.push(name.clone());
            let mut node = self.node(&types, wanted.get(&*name).copied())?;
            self.place.pop();
            node.is_optional |= versions.len() < records.len()
                || versions.iter().any(|field| field.when_missing() != Missing::Error);
            Some(Member { id, name, node })
        };
        histories.into_iter().map(member).collect()
    }

    fn variants(&mut self, enums: &[Variants<'_>], wanted: Option<&DataType>) -> Option<Node> {
        let variants = enums.iter().flat_map(|variants| variants.iter());
        let has_data = variants.clone().any(|variant| variant.fields().iter().len() > 0);
        let variants = variants.map(|it| (it.id(), it.name(), it.fields()));
        let histories = by_id(variants, has_data.then_some(TAG));
        self.nodes_left = self.nodes_left.checked_sub(histories.len() / 16)?;
        let ids = histories.iter().map(|history| history.id).collect();
        let names = Arc::new(StringArray::from_iter_values(histories.iter().map(|it| &it.name)));

        let (mut fields, mut payloads) = (vec![nullable(TAG, variant_names())], Vec::new());
        let wanted = wanted_fields(wanted);
        for History { id, name, versions } in histories {
            self.place.push(name.clone());
            let members = self.members(&versions, &wanted_fields(wanted.get(&*name).copied()))?;
            self.place.pop();
            if !members.is_empty() {
                let node = Node::record(members);
                fields.push(node.field(&name).into());
                payloads.push(Member { id, name, node });
            }
        }
        let data_type = if has_data { DataType::Struct(fields.into()) } else { variant_names() };
        Some(Node::new(data_type, Layout::Enum { ids, names, payloads }))
    }
}

fn is_text(ty: Type<'_>) -> bool {
    matches!(ty.kind(), Ok(Kind::Text))
}

fn is_dictionary(wanted: &DataType) -> bool {
    match wanted {
        DataType::RunEndEncoded(_, values) => is_dictionary(values.data_type()),
        other => matches!(other, DataType::Dictionary(..)),
    }
}

/// The entries of a map, with the names that the fields of a tuple have.
fn by_position(entry: &DataType) -> DataType {
    let pair = child_fields(entry).into_iter().zip(["0", "1"]);
    DataType::Struct(pair.map(|(field, name)| nullable(name, field.data_type().clone())).collect())
}

fn list(kinds: &[Kind<'_>], item: Node) -> Node {
    let fixed_len = agreed(kinds.iter().map(|kind| match *kind {
        Kind::Array(_, len @ 1..=MAX_FIXED_LEN) => Some(len as i32),
        _ => None,
    }));
    if matches!((&item.layout, &item.data_type), (Layout::Plain, DataType::UInt8))
        && !item.is_optional
    {
        let data_type = fixed_len.map_or(DataType::Binary, DataType::FixedSizeBinary);
        return Node::new(data_type, Layout::Bytes);
    }
    let is_map = kinds.iter().all(|kind| matches!(kind, Kind::Map(_)));
    let data_type = match (&item.layout, fixed_len) {
        (Layout::Record(pair), _) if is_map && !pair[0].node.is_optional => {
            map_of(&pair[0].column(), &pair[1].column().with_nullable(true))
        }
        (_, Some(len)) => DataType::FixedSizeList(item.field("item").into(), len),
        (_, None) => DataType::List(item.field("item").into()),
    };
    Node::new(data_type, Layout::List(item.into()))
}

fn leaf_type(kind: Kind<'_>) -> Option<DataType> {
    Some(match kind {
        Kind::Bool => DataType::Boolean,
        Kind::Int { signed: false, bits: 8 } => DataType::UInt8,
        Kind::Int { signed: false, bits: 16 } => DataType::UInt16,
        Kind::Int { signed: false, bits: 32 } | Kind::Char => DataType::UInt32,
        Kind::Int { signed: false, bits: 64 } => DataType::UInt64,
        Kind::Int { signed: true, bits: 8 } => DataType::Int8,
        Kind::Int { signed: true, bits: 16 } => DataType::Int16,
        Kind::Int { signed: true, bits: 32 } => DataType::Int32,
        Kind::Int { signed: true, bits: 64 } => DataType::Int64,
        Kind::Int { .. } | Kind::Text => DataType::Utf8,
        Kind::F32 => DataType::Float32,
        Kind::F64 => DataType::Float64,
        _ => return None,
    })
}

/// The versions of one field or variant.
struct History<T> {
    id: u32,
    name: String,
    versions: Vec<T>,
}

/// Groups `members`, which come oldest first, in order of id. Where two ids have had one name, the
/// newer keeps it.
fn by_id<'s, T>(
    members: impl Iterator<Item = (u32, &'s str, T)>,
    reserved: Option<&str>,
) -> Vec<History<T>> {
    let mut taken = HashSet::from_iter(reserved.map(String::from));
    let mut histories = BTreeMap::new();
    for (id, name, member) in Vec::from_iter(members).into_iter().rev() {
        let start = || History { id, name: claim(name.into(), &mut taken), versions: Vec::new() };
        histories.entry(id).or_insert_with(start).versions.push(member);
    }
    histories.values_mut().for_each(|history| history.versions.reverse());
    histories.into_values().collect()
}

fn all<T: Copy, U>(items: &[T], part: impl Fn(T) -> Option<U>) -> Option<Vec<U>> {
    items.iter().copied().map(part).collect()
}

fn agreed<T: PartialEq>(answers: impl Iterator<Item = Option<T>>) -> Option<T> {
    answers.reduce(|a, b| a.filter(|a| b.as_ref() == Some(a))).flatten()
}
