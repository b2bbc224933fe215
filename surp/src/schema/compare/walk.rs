//! Goes through two schemas side by side, with no recursion and a bound on its work.

use alloc::collections::{BTreeSet, VecDeque};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::report::{Change, Verdict};
use crate::schema::model::{self, Schema};
use crate::schema::types::Type;

/// Each definition can meet every one of the other schema. Real ones meet few, so the work is
/// capped, in bytes of paths and descriptions, by the length of the two texts.
const BASE_WORK: usize = 16 << 20;
const WORK_PER_BYTE: usize = 64;
/// What one step costs beside its text.
pub(super) const STEP: usize = 32;

/// The verdicts for the new type reading old data, and for the old type reading new data.
pub(super) type Verdicts = (Verdict, Verdict);

pub(super) const SAFE: Verdicts = (Verdict::Safe, Verdict::Safe);
pub(super) const BREAKING: Verdicts = (Verdict::Breaking, Verdict::Breaking);

/// What the types around a value ask of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Plain,
    /// Part of a set's item or of a map's key, so values must stay distinct.
    Key,
    /// The pair of a map's key and value.
    Entry,
    /// Part of a packed struct, whose layout cannot change.
    Packed,
}

/// Two types that are stored in the same place.
pub(super) struct Pair<'a> {
    pub(super) path: String,
    pub(super) role: Role,
    pub(super) old: Type<'a>,
    pub(super) new: Type<'a>,
}

pub(super) struct Walk<'a> {
    pending: VecDeque<Pair<'a>>,
    visited: BTreeSet<(Identity, Identity, Role)>,
    pub(super) changes: Vec<Change>,
    work_left: usize,
    /// Whether `new` may be the older of the two, as when a program reads a file.
    pub(super) is_either_order: bool,
    pub(super) first_misreading: Option<Misreading>,
}

/// A change after which stored values would be read without an error, but as something else.
pub(super) enum Misreading {
    /// A named member has another id.
    Moved(String),
    /// A built-in type has given way to another with the same stored form.
    OtherMeaning(String),
}

/// A definition is the same wherever it is mentioned. Any other type is known by its place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Definition(usize),
    Place(*const model::Type),
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn new(old: &'a Schema, new: &'a Schema) -> Self {
        let text_len = old.to_string().len() + new.to_string().len();
        let root =
            Pair { path: "root".into(), role: Role::Plain, old: old.root(), new: new.root() };
        Self {
            pending: [root].into(),
            visited: BTreeSet::new(),
            changes: Vec::new(),
            is_either_order: false,
            first_misreading: None,
            work_left: text_len.saturating_mul(WORK_PER_BYTE).saturating_add(BASE_WORK),
        }
    }

    #[inline]
    pub(super) fn next_pair(&mut self) -> Option<Pair<'a>> {
        if self.work_left > 0 {
            return self.pending.pop_front();
        }
        self.changes.push(change("root", "the schemas differ too much to be compared", BREAKING));
        None
    }

    /// Says whether there was that much work left.
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    #[inline]
    pub(super) fn queue(&mut self, path: String, role: Role, old: Type<'a>, new: Type<'a>) {
        if self.spend(STEP + path.len()) {
            self.pending.push_back(Pair { path, role, old, new });
        }
    }

    #[inline]
    pub(super) fn is_first_visit(&mut self, old: Type<'_>, new: Type<'_>, role: Role) -> bool {
        let identity = |ty: Type<'_>| match ty.written {
            model::Type::Named(index) => Identity::Definition(*index),
            place => Identity::Place(place),
        };
        self.visited.insert((identity(old), identity(new), role))
    }

    pub(super) fn report(&mut self, path: &str, description: impl Display, verdicts: Verdicts) {
        let change = change(path, description, verdicts);
        if self.spend(STEP + change.path.len() + change.description.len()) {
            self.changes.push(change);
        }
    }
}

fn change(path: &str, description: impl Display, verdicts: Verdicts) -> Change {
    let (new_reading_old, old_reading_new) = verdicts;
    Change {
        path: path.into(),
        description: description.to_string(),
        new_reading_old,
        old_reading_new,
    }
}
