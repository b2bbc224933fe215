//! Gives the versions of a type one set of names, so that a renamed field stays one field.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use super::model::{Body, Definition, Field, Members, Name, Schema, Type};
use super::types::MAX_WRAPPERS;
use crate::{Error, ErrorKind, Result};

/// Two schemas can pair each definition of one with each of the other. So the work for a schema is
/// limited to this many steps for each member seen so far, and [`SPARE_STEPS`] more.
const STEPS_PER_MEMBER: usize = 64;
const SPARE_STEPS: usize = 1 << 18;

/// Renames the fields and variants of schemas, so that each has one name in all of them.
///
/// A member keeps the first name that the renamer sees for it, so give it the newest schema first.
/// Decode each block with the renamed form of the block's own schema.
///
/// - Within a file, members match by id.
/// - Between files, members with explicit ids match by id where their types have the same name. So
///   do those of a type that had no ids yet, unless one of its names has another id now.
/// - Other members match by name.
///
/// Where two members that do not match have one name, the second gets an underscore added.
///
/// ```
/// use surp::schema::{Renamer, Schema};
///
/// let old: Schema = "root Ride; struct Ride { tip @0: u16 }".parse()?;
/// let new: Schema = "root Ride; struct Ride { gratuity @0: u32 }".parse()?;
///
/// let mut renamer = Renamer::new();
/// assert_eq!(renamer.rename(&new)?, new);
/// renamer.next_file();
/// assert_eq!(renamer.rename(&old)?, "root Ride; struct Ride { gratuity @0: u16 }".parse()?);
/// # Ok::<(), surp::Error>(())
/// ```
#[derive(Default)]
pub struct Renamer {
    /// A place is never changed once its schema is done, because several paths may share it. Each
    /// schema makes new places from the old ones.
    places: Vec<Place>,
    root: Option<usize>,
    file: usize,
    members_seen: usize,
}

/// What the schemas so far have had at one path from the root.
#[derive(Clone, Default)]
struct Place {
    /// The place within a transparent or checked type, which has no members of its own.
    wrapped: Option<usize>,
    /// The file that `in_file` is about.
    file: usize,
    in_file: Names,
    /// The members with explicit ids, under the name of their type.
    in_type: BTreeMap<Name, Names>,
    /// The place within each member, under its given name.
    within: BTreeMap<Name, usize>,
}

/// The names that ids have been given.
#[derive(Clone, Default)]
struct Names {
    by_id: BTreeMap<u32, Name>,
    taken: BTreeSet<Name>,
}

impl Renamer {
    /// A renamer that has seen no schema.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the schemas which follow are those of another file.
    #[inline]
    pub fn next_file(&mut self) {
        self.file += 1;
    }

    /// `schema`, with the names that the schemas before it gave to its members.
    ///
    /// Only schemas that were made to take too long are an error.
    #[inline]
    pub fn rename(&mut self, schema: &Schema) -> Result<Schema> {
        self.members_seen += schema.definitions.iter().map(member_count).sum::<usize>();
        let mut pass = Pass {
            steps_left: SPARE_STEPS + self.members_seen.saturating_mul(STEPS_PER_MEMBER),
            renamer: self,
            pairs: Vec::new(),
            indexes: BTreeMap::new(),
            has_renamed: false,
        };
        let mut root = schema.root.clone();
        let root_place = pass.ty(&mut root, pass.renamer.root)?;
        let mut definitions = Vec::new();
        while let Some(&Pair { definition, old, new }) = pass.pairs.get(definitions.len()) {
            let mut definition = schema.definitions[definition].clone();
            pass.renamer.places[new] = pass.definition(&mut definition, old)?;
            definitions.push(Some(definition));
        }
        let has_renamed = pass.has_renamed;
        self.root = root_place;
        Ok(if has_renamed { Schema::canonical(root, definitions) } else { schema.clone() })
    }

    #[inline]
    fn add(&mut self, place: Place) -> usize {
        self.places.push(place);
        self.places.len() - 1
    }

    /// A copy of the place at `index`, to be brought up to date.
    #[inline]
    fn copy_of(&self, index: Option<usize>) -> Place {
        let inward = core::iter::successors(index, |&index| self.places[index].wrapped);
        let innermost = inward.take(MAX_WRAPPERS).last();
        let mut place = innermost.map_or_else(Place::default, |index| self.places[index].clone());
        if place.file != self.file {
            place.in_file = Names::default();
        }
        Place { wrapped: None, file: self.file, ..place }
    }
}

impl core::fmt::Debug for Renamer {
    #[inline]
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Renamer").finish_non_exhaustive()
    }
}

#[inline]
fn member_count(definition: &Definition) -> usize {
    1 + match &definition.body {
        Body::Struct(fields) | Body::Packed(fields) => fields.items.len(),
        Body::Enum(variants) => {
            variants.items.iter().map(|variant| 1 + variant.content.fields.items.len()).sum()
        }
        Body::Transparent(_) | Body::Checked(_) => 0,
    }
}

/// A definition of the schema at one of the old places. Each pair becomes a definition of the result.
#[derive(Clone, Copy)]
struct Pair {
    definition: usize,
    old: Option<usize>,
    new: usize,
}

/// The renaming of one schema. Its methods take an old place, and give the new one.
struct Pass<'r> {
    renamer: &'r mut Renamer,
    pairs: Vec<Pair>,
    indexes: BTreeMap<(usize, Option<usize>), usize>,
    steps_left: usize,
    has_renamed: bool,
}

impl Pass<'_> {
    #[inline]
    fn ty(&mut self, ty: &mut Type, old: Option<usize>) -> Result<Option<usize>> {
        match ty {
            Type::Leaf(_) => Ok(old),
            Type::Option(inner) | Type::List(_, inner) => self.ty(inner, old),
            Type::Tuple(fields) => {
                let place = self.fields(fields, &Name::bare(""), old)?;
                Ok(Some(self.renamer.add(place)))
            }
            Type::Named(index) => {
                *index = *self.indexes.entry((*index, old)).or_insert_with(|| {
                    let new = self.renamer.add(Place::default());
                    self.pairs.push(Pair { definition: *index, old, new });
                    self.pairs.len() - 1
                });
                Ok(Some(self.pairs[*index].new))
            }
        }
    }

    #[inline]
    fn definition(&mut self, definition: &mut Definition, old: Option<usize>) -> Result<Place> {
        let owner = Name::bare(&definition.name);
        match &mut definition.body {
            Body::Struct(fields) | Body::Packed(fields) => self.fields(fields, &owner, old),
            Body::Enum(variants) => self.members(variants, &owner, old, |pass, variant, old| {
                let place = pass.fields(&mut variant.fields, &owner, old)?;
                Ok(Some(pass.renamer.add(place)))
            }),
            Body::Transparent(inner) | Body::Checked(inner) => {
                self.spend(1)?;
                Ok(Place { wrapped: self.ty(inner, old)?, ..Place::default() })
            }
        }
    }

    #[inline]
    fn fields(
        &mut self,
        fields: &mut Members<Field>,
        owner: &Name,
        old: Option<usize>,
    ) -> Result<Place> {
        self.members(fields, owner, old, |pass, field, old| pass.ty(&mut field.ty, old))
    }

    fn members<T>(
        &mut self,
        members: &mut Members<T>,
        owner: &Name,
        old: Option<usize>,
        content: impl Fn(&mut Self, &mut T, Option<usize>) -> Result<Option<usize>>,
    ) -> Result<Place> {
        let mut place = self.renamer.copy_of(old);
        self.spend(1 + members.items.len() + place.size())?;
        let names = place.give_names(members, owner);
        for (member, name) in members.items.iter_mut().zip(names) {
            if let Some(new) = content(self, &mut member.content, place.within.get(&name).copied())?
            {
                place.within.insert(name.clone(), new);
            }
            if member.name != name && !member.is_positional() {
                // Only a type with ids reads data that was written under other names.
                (member.name, members.has_ids, self.has_renamed) = (name, true, true);
            }
        }
        Ok(place)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<()> {
        let message = "the schemas pair up in too many ways to match their fields";
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.ok_or_else(|| Error::new(ErrorKind::MemoryLimit, message))?;
        Ok(())
    }
}

impl Place {
    #[inline]
    fn size(&self) -> usize {
        let in_types = self.in_type.values().map(|names| names.by_id.len()).sum::<usize>();
        self.in_file.by_id.len() + in_types + self.within.len()
    }

    /// The name of each of `members`, which belong to a type called `owner`.
    fn give_names<T>(&mut self, members: &Members<T>, owner: &Name) -> Vec<Name> {
        let mut no_names = Names::default();
        let in_type = match self.in_type.get_mut(owner) {
            Some(names) if members.has_ids || !names.has_moved_any(members) => names,
            None if members.has_ids => self.in_type.entry(owner.clone()).or_default(),
            _ => &mut no_names,
        };
        let mut names = Vec::new();
        for member in &members.items {
            let name = match (self.in_file.by_id.get(&member.id), in_type.by_id.get(&member.id)) {
                (Some(name), _) => name.clone(),
                _ if member.is_positional() => member.name.clone(),
                (_, Some(name)) if !self.in_file.taken.contains(name) => name.clone(),
                _ => {
                    let mut name = member.name.clone();
                    while self.in_file.taken.contains(&name) || in_type.taken.contains(&name) {
                        name = Name::quoted(format!("{}_", &*name));
                    }
                    name
                }
            };
            if !member.is_positional() {
                self.in_file.give(member.id, &name);
                if members.has_ids {
                    in_type.give(member.id, &name);
                }
            }
            names.push(name);
        }
        names
    }
}

impl Names {
    #[inline]
    fn give(&mut self, id: u32, name: &Name) {
        self.by_id.entry(id).or_insert_with(|| name.clone());
        self.taken.insert(name.clone());
    }

    /// Whether one of `members` has a name that belongs to another id.
    fn has_moved_any<T>(&self, members: &Members<T>) -> bool {
        members.items.iter().any(|member| {
            self.taken.contains(&member.name) && self.by_id.get(&member.id) != Some(&member.name)
        })
    }
}
