//! `--fields`: keeps some fields of each record.

use anyhow::{Result, bail};
use surp::arrays::Codec;
use surp::schema::{Field, Kind, Type};
use surp::{Schema, ValueRef};

use crate::failure::Usage;

/// A type can be a list of itself.
const MAX_WRAPPERS: usize = 256;

#[derive(clap::Args)]
pub struct FieldsOption {
    /// Keep only these fields, as in `a,b.c`. A path leads through options and lists
    #[arg(long, value_name = "PATHS", value_delimiter = ',', value_parser = path)]
    pub fields: Vec<String>,
}

fn path(text: &str) -> Result<String, &'static str> {
    Some(text.trim()).filter(|it| !it.is_empty()).map(String::from).ok_or("a path is empty")
}

#[derive(Default)]
pub struct Fields {
    /// With none, every field is kept.
    paths: Vec<String>,
    /// How far the input is known to have each path. Empty until there is a record.
    found: Vec<Reach>,
}

/// The furthest that a path has led is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reach {
    bytes_left: usize,
    /// It led to a null or an empty list, which may well stand for something that has the rest.
    may_go_on: bool,
}

impl Reach {
    const NOWHERE: Self = Self { bytes_left: usize::MAX, may_go_on: false };
    const WHOLE: Self = Self { bytes_left: 0, may_go_on: true };

    fn extend(&mut self, rest: &str, may_go_on: bool) {
        *self = Self { bytes_left: rest.len(), may_go_on }.min(*self);
    }
}

impl Fields {
    pub fn new(option: &FieldsOption) -> Self {
        Self { paths: option.fields.clone(), found: Vec::new() }
    }

    pub fn is_choice(&self) -> bool {
        !self.paths.is_empty()
    }

    /// A codec that jumps over the columns that no path leads into, and whether it leaves nothing
    /// for [`keep`](Self::keep) to do.
    pub fn codec<'s>(&mut self, schema: Option<&'s Schema>) -> (Codec<'s>, bool) {
        let Some(schema) = schema else { return (Codec::new(), !self.is_choice()) };
        let codec = Codec::new().schema(schema).as_stored(true);
        self.found.resize(self.paths.len(), Reach::NOWHERE);
        let (mut columns, mut is_exact) = (Vec::new(), true);
        for (path, found) in self.paths.iter().zip(&mut self.found) {
            match column_of(path, schema.root()) {
                Some("") => return (codec, false),
                Some(column) => {
                    if column == path {
                        *found = Reach::WHOLE;
                    }
                    is_exact &= column == path;
                    columns.push(column);
                }
                // Other blocks may have a schema with this field.
                None => {}
            }
        }
        (if self.is_choice() { codec.fields(columns) } else { codec }, is_exact)
    }

    pub fn keep(&mut self, records: &mut [ValueRef<'_>]) {
        if self.is_choice() && !records.is_empty() {
            self.found.resize(self.paths.len(), Reach::NOWHERE);
            let paths = Vec::from_iter(self.paths.iter().map(String::as_str).enumerate());
            for record in records {
                if !keep(record, &paths, &mut self.found) {
                    *record = ValueRef::Map(Vec::new());
                }
            }
        }
    }

    pub fn check_all_found(&self) -> Result<()> {
        match self.paths.iter().zip(&self.found).find(|(_, found)| !found.may_go_on) {
            Some((path, _)) => bail!(Usage(format!("no record has the field `{path}`"))),
            None => Ok(()),
        }
    }
}

/// As much of `path` as leads through structs. `None` if one of them lacks its field.
fn column_of<'p>(path: &'p str, mut ty: Type<'_>) -> Option<&'p str> {
    let mut len = 0usize;
    for name in path.split('.') {
        let inside = std::iter::successors(ty.kind().ok(), |kind| match *kind {
            Kind::Option(inner) | Kind::List(inner) | Kind::Array(inner, _) | Kind::Set(inner) => {
                inner.kind().ok()
            }
            _ => None,
        });
        match inside.take(MAX_WRAPPERS).last() {
            Some(Kind::Struct(fields)) if fields.has_names() => {
                let Some(field) = fields.iter().find(|field| field.name() == name) else {
                    // The name may have dots of its own, or be the id of a field that has none.
                    let starts_rest = |field: Field<'_>| path[len..].starts_with(field.name());
                    let is_other = name.parse::<u32>().is_ok() || fields.iter().any(starts_rest);
                    return is_other.then(|| &path[..len.saturating_sub(1)]);
                };
                (ty, len) = (field.ty(), len + name.len() + 1);
            }
            _ => break,
        }
    }
    Some(&path[..len.saturating_sub(1)])
}

/// What is left of `path` below `key`, which may have dots of its own or be an id.
fn below<'p>(path: &'p str, key: &ValueRef<'_>) -> Option<&'p str> {
    let rest = match key {
        ValueRef::String(name) => path.strip_prefix(name)?,
        ValueRef::Int(id) => path.strip_prefix(&id.to_string())?,
        _ => return None,
    };
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// Removes what no path leads to, and says whether `value` is of a kind that can have fields.
fn keep(value: &mut ValueRef<'_>, paths: &[(usize, &str)], found: &mut [Reach]) -> bool {
    match value {
        ValueRef::Some(inner) => return keep(inner, paths, found),
        ValueRef::List(items) if !items.is_empty() => items.iter_mut().for_each(|item| {
            if !keep(item, paths, found) {
                *item = ValueRef::Null;
            }
        }),
        ValueRef::Null | ValueRef::List(_) => {
            paths.iter().for_each(|&(index, rest)| found[index].extend(rest, true))
        }
        ValueRef::Map(entries) => entries.retain_mut(|(key, value)| {
            let (mut deeper, mut is_chosen) = (Vec::new(), false);
            for &(index, path) in paths {
                found[index].extend(path, false);
                match below(path, key) {
                    Some("") => (found[index], is_chosen) = (Reach::WHOLE, true),
                    rest => deeper.extend(rest.map(|rest| (index, rest))),
                }
            }
            if is_chosen {
                deeper.iter().for_each(|&(index, _)| found[index] = Reach::WHOLE);
            }
            is_chosen || !deeper.is_empty() && keep(value, &deeper, found)
        }),
        _ => return false,
    }
    true
}

/// The value at `path`. A list on the way gives a list of what its items have there.
pub fn find<'a>(value: &ValueRef<'a>, path: &str) -> Option<ValueRef<'a>> {
    match value {
        _ if path.is_empty() => Some(value.clone()),
        ValueRef::Some(inner) => find(inner, path),
        ValueRef::List(items) => Some(ValueRef::List(
            items.iter().map(|it| find(it, path).unwrap_or_default()).collect(),
        )),
        ValueRef::Map(entries) => {
            entries.iter().find_map(|(key, value)| find(value, below(path, key)?))
        }
        _ => None,
    }
}
