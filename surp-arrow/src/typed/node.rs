//! Chooses the Arrow type of each place in a record, given the types that a file has had there.
//!
//! Fields and variants match by id, and take their newest names.

use std::collections::{BTreeMap, HashSet};
use std::iter;
use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_schema::{DataType, Field, TimeUnit};
use surp::ErrorKind;
use surp::schema::{Fields, Kind, Missing, Type, Variants};

use super::meaning::Meaning;
use crate::types::{MAX_DEPTH, TAG, claim, list_of, map_of, nullable, variant_names};
use crate::unify::common_leaf;
use crate::{Error, Result};

/// How many times a recursive type is unrolled, unless that makes too many columns.
const MAX_UNROLLING: usize = 3;

/// How many more types than its text has bytes a schema may spell out to.
const SPARE_NODES: usize = 2000;

/// A null takes as much room as any other row of a list of fixed length.
const MAX_FIXED_LEN: u64 = 1 << 16;

pub(super) struct Node {
    pub(super) data_type: DataType,
    pub(super) is_optional: bool,
    pub(super) layout: Layout,
}

pub(super) enum Layout {
    /// Holds nothing, as `()` does.
    Unit,
    /// Booleans, numbers or text.
    Plain,
    Meaning(Meaning),
    Json,
    Bytes,
    List(Box<Node>),
    /// A struct of one unnamed field, which shows as that field.
    Newtype(Box<Member>),
    Record(Vec<Member>),
    /// `ids` rise, and `names` go with them. Only variants with fields have a payload.
    Enum {
        ids: Vec<u32>,
        names: ArrayRef,
        payloads: Vec<Member>,
    },
}

pub(super) struct Member {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) node: Node,
}

impl Member {
    /// As a column of the table. Everything below one is nullable, as engines expect.
    pub(super) fn column(&self) -> Field {
        Field::new(&self.name, self.node.data_type.clone(), self.node.is_optional)
    }
}

impl Node {
    pub(super) fn root(versions: &[Type<'_>], text_len: usize, unit: TimeUnit) -> Result<Self> {
        let attempt = |unrolling| {
            let nodes_left = SPARE_NODES + text_len;
            Planner { unit, unrolling, nodes_left, ancestors: Vec::new() }.node(versions)
        };
        (1..=MAX_UNROLLING).rev().find_map(attempt).ok_or_else(|| {
            Error::new(ErrorKind::MemoryLimit, "the schema spells out to too many columns")
        })
    }

    fn new(data_type: DataType, layout: Layout) -> Self {
        Self { is_optional: data_type.is_null(), data_type, layout }
    }

    fn json() -> Self {
        Self::new(DataType::Utf8, Layout::Json)
    }

    fn record(members: Vec<Member>) -> Self {
        if members.is_empty() {
            return Self::new(DataType::Null, Layout::Unit);
        }
        let fields = members.iter().map(|it| nullable(&it.name, it.node.data_type.clone()));
        Self::new(DataType::Struct(fields.collect()), Layout::Record(members))
    }
}

/// What lies within the options of `ty`. A type can be an option of itself, so this is bounded.
pub(super) fn without_options(ty: Type<'_>) -> Type<'_> {
    fn inside<'s>(ty: &Type<'s>) -> Option<Type<'s>> {
        if let Ok(Kind::Option(inner)) = ty.kind() { Some(inner) } else { None }
    }
    iter::successors(Some(ty), inside).take(MAX_DEPTH).last().unwrap_or(ty)
}

pub(super) fn fields_of(kind: Kind<'_>) -> Option<Fields<'_>> {
    match kind {
        Kind::Struct(fields) | Kind::Tuple(fields) | Kind::Packed(fields) => Some(fields),
        _ => None,
    }
}

pub(super) fn is_newtype(kind: Kind<'_>) -> bool {
    matches!(kind, Kind::Struct(fields) | Kind::Packed(fields)
        if fields.iter().map(|field| field.name()).eq(["0"]))
}

/// Its methods take the versions of one place, oldest first, and give `None` when out of nodes.
struct Planner {
    unit: TimeUnit,
    unrolling: usize,
    nodes_left: usize,
    /// The types around the place, with `None` for those that have no name.
    ancestors: Vec<Option<String>>,
}

impl Planner {
    fn node(&mut self, versions: &[Type<'_>]) -> Option<Node> {
        self.nodes_left = self.nodes_left.checked_sub(versions.len())?;
        let inner = Vec::from_iter(versions.iter().copied().map(without_options));
        let name = inner.last().filter(|ty| ty.name().is_some()).map(Type::to_string);
        let repeats = self.ancestors.iter().filter(|it| it.is_some() && **it == name).count();
        let mut node = Node::json();
        if repeats < self.unrolling && self.ancestors.len() < MAX_DEPTH {
            self.ancestors.push(name);
            node = self.present(&inner)?;
            self.ancestors.pop();
        }
        node.is_optional |= versions.iter().any(|ty| matches!(ty.kind(), Ok(Kind::Option(_))));
        Some(node)
    }

    /// Versions that no one type holds are JSON text.
    fn present(&mut self, versions: &[Type<'_>]) -> Option<Node> {
        if let Some(meaning) = agreed(versions.iter().map(|&ty| Meaning::of(ty))) {
            return Some(Node::new(meaning.data_type(self.unit), Layout::Meaning(meaning)));
        }
        let Some(kinds) = all(versions, |ty| ty.kind().ok()) else { return Some(Node::json()) };
        let variants = |kind| if let Kind::Enum(variants) = kind { Some(variants) } else { None };
        if let Some(records) = all(&kinds, fields_of) {
            let mut members = self.members(&records)?;
            if members.len() > 1 || !kinds.iter().copied().all(is_newtype) {
                return Some(Node::record(members));
            }
            let only = members.pop()?;
            let (data_type, is_optional) = (only.node.data_type.clone(), only.node.is_optional);
            Some(Node { data_type, is_optional, layout: Layout::Newtype(only.into()) })
        } else if let Some(enums) = all(&kinds, variants) {
            self.variants(&enums)
        } else if let Some(items) = all(&kinds, Kind::item) {
            self.node(&items).map(|item| list(&kinds, item))
        } else {
            let common = |a: Option<DataType>, b: Option<DataType>| common_leaf(&a?, &b?);
            let leaf = kinds.into_iter().map(leaf_type).reduce(common).flatten();
            Some(leaf.map_or_else(Node::json, |leaf| Node::new(leaf, Layout::Plain)))
        }
    }

    fn members(&mut self, records: &[Fields<'_>]) -> Option<Vec<Member>> {
        let fields = records.iter().flat_map(|fields| fields.iter());
        let histories = by_id(fields.map(|it| (it.id(), it.name(), it)), None);
        let member = |History { id, name, versions }: History<surp::schema::Field<'_>>| {
            let mut node = self.node(&Vec::from_iter(versions.iter().map(|field| field.ty())))?;
            node.is_optional |= versions.len() < records.len()
                || versions.iter().any(|field| field.when_missing() != Missing::Error);
            Some(Member { id, name, node })
        };
        histories.into_iter().map(member).collect()
    }

    fn variants(&mut self, enums: &[Variants<'_>]) -> Option<Node> {
        let variants = enums.iter().flat_map(|variants| variants.iter());
        let has_data = variants.clone().any(|variant| variant.fields().iter().len() > 0);
        let variants = variants.map(|it| (it.id(), it.name(), it.fields()));
        let histories = by_id(variants, has_data.then_some(TAG));
        self.nodes_left = self.nodes_left.checked_sub(histories.len() / 16)?;
        let ids = histories.iter().map(|history| history.id).collect();
        let names = Arc::new(StringArray::from_iter_values(histories.iter().map(|it| &it.name)));

        let (mut fields, mut payloads) = (vec![nullable(TAG, variant_names())], Vec::new());
        for History { id, name, versions } in histories {
            let node = Node::record(self.members(&versions)?);
            if !node.data_type.is_null() {
                fields.push(nullable(&name, node.data_type.clone()));
                payloads.push(Member { id, name, node });
            }
        }
        let data_type = if has_data { DataType::Struct(fields.into()) } else { variant_names() };
        Some(Node::new(data_type, Layout::Enum { ids, names, payloads }))
    }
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
        (_, Some(len)) => DataType::FixedSizeList(nullable("item", item.data_type.clone()), len),
        (_, None) => list_of(item.data_type.clone()),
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
