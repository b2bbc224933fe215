//! The rules for a value whose type changes: wrappers, numbers, lists and kinds.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::report::Verdict::{self, Breaking, Lossy, Safe};
use super::walk::{BREAKING, Misreading, Pair, Role, SAFE, STEP, Verdicts, Walk};
use crate::schema::model::{self, Leaf, ListKind};
use crate::schema::types::{Kind, Layer, MAX_WRAPPERS, Type};

/// A type with its options and wrappers taken off.
struct Peeled<'a> {
    core: Type<'a>,
    kind: Kind<'a>,
    options: usize,
    /// The names of the `checked` types on the way, from the outside in.
    checks: Vec<&'a str>,
}

impl<'a> Peeled<'a> {
    /// `None` for a type that wraps itself.
    #[inline]
    fn new(mut core: Type<'a>) -> Option<Self> {
        let (mut options, mut checks) = (0, Vec::new());
        for _ in 0..MAX_WRAPPERS {
            match core.layer() {
                Layer::Stored(Kind::Option(inner)) => (core, options) = (inner, options + 1),
                Layer::Stored(kind) => return Some(Self { core, kind, options, checks }),
                Layer::Wrapper { inner, check } => {
                    checks.extend(check);
                    core = inner;
                }
            }
        }
        None
    }
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn compare(&mut self, Pair { path, role, old, new }: Pair<'a>) {
        let (Some(old), Some(new)) = (Peeled::new(old), Peeled::new(new)) else {
            return self.report(&path, "is wrapped too many times to be compared", BREAKING);
        };
        self.spend(old.checks.iter().chain(&new.checks).map(|name| STEP + name.len()).sum());
        self.compare_options(&path, old.options, new.options);
        self.compare_checks(&path, &old.checks, &new.checks);
        self.compare_cores(&path, role, &old, &new);
        if let Some((old, new)) = other_meanings(&old, &new) {
            self.first_misreading.get_or_insert_with(|| {
                Misreading::OtherMeaning(format!("`{path}` has changed from {old} to {new}"))
            });
        }
    }

    #[inline]
    fn compare_options(&mut self, path: &str, old: usize, new: usize) {
        let (description, verdicts) = match (old, new) {
            _ if old == new => return,
            // The bytes tell only the innermost option from the others.
            (2.., 2..) => {
                ("has another number of nested options, so a `None` changes level", BREAKING)
            }
            (0, _) => ("became optional", (Safe, Lossy)),
            (_, 0) => ("is no longer optional", (Lossy, Safe)),
            (1, _) => ("gained an option around its option", (Safe, Lossy)),
            _ => ("lost the option around its option", (Lossy, Safe)),
        };
        self.report(path, description, verdicts);
    }

    #[inline]
    fn compare_checks(&mut self, path: &str, old: &[&str], new: &[&str]) {
        if old == new {
            return;
        }
        if new.ends_with(old) {
            self.report(
                path,
                format_args!("became {}, which may refuse values", new[0]),
                (Lossy, Safe),
            );
        } else if old.ends_with(new) {
            self.report(
                path,
                format_args!("is no longer {}, which may refuse values", old[0]),
                (Safe, Lossy),
            );
        } else {
            let description = format_args!(
                "changed from {} to {}, which may give values another meaning",
                old[0], new[0]
            );
            self.report(path, description, BREAKING);
        }
    }

    #[inline]
    fn compare_cores(&mut self, path: &str, role: Role, old: &Peeled<'a>, new: &Peeled<'a>) {
        use model::Type;
        let verdicts = match (old.core.written, new.core.written) {
            (Type::Leaf(old), Type::Leaf(new)) if old == new => return,
            (&Type::Leaf(old), &Type::Leaf(new)) => (reads_leaf(new, old), reads_leaf(old, new)),
            (Type::List(old_kind, old_item), Type::List(new_kind, new_item)) => {
                if self.is_first_visit(old.core, new.core, role) {
                    let item_role = role_of_items(role, *old_kind, *new_kind);
                    self.queue(
                        format!("{path}[]"),
                        item_role,
                        old.core.schema.view(old_item),
                        new.core.schema.view(new_item),
                    );
                }
                if old_kind == new_kind {
                    return;
                }
                (reads_list(*new_kind, *old_kind), reads_list(*old_kind, *new_kind))
            }
            _ => return self.compare_kinds(path, role, old, new),
        };
        self.report_other_type(
            path,
            old,
            new,
            if role == Role::Packed { BREAKING } else { verdicts },
        );
    }

    #[inline]
    fn compare_kinds(&mut self, path: &str, role: Role, old: &Peeled<'a>, new: &Peeled<'a>) {
        match (old.kind, new.kind) {
            (
                Kind::Struct(old_fields) | Kind::Tuple(old_fields),
                Kind::Struct(new_fields) | Kind::Tuple(new_fields),
            ) => {
                if let Some(path) = self.enter(path, role, old, new) {
                    self.compare_fields(&path, role, old_fields, new_fields);
                }
            }
            (Kind::Packed(old_fields), Kind::Packed(new_fields)) => {
                if let Some(path) = self.enter(path, Role::Packed, old, new) {
                    self.compare_fields(&path, Role::Packed, old_fields, new_fields);
                }
            }
            (Kind::Enum(old_variants), Kind::Enum(new_variants)) => {
                if let Some(path) = self.enter(path, role, old, new) {
                    self.compare_variants(&path, role, old_variants, new_variants);
                }
            }
            (Kind::Struct(_) | Kind::Tuple(_), Kind::Packed(_)) => {
                self.report(path, "became packed", BREAKING)
            }
            (Kind::Packed(_), Kind::Struct(_) | Kind::Tuple(_)) => {
                self.report(path, "is no longer packed", BREAKING)
            }
            _ => self.report_other_type(path, old, new, BREAKING),
        }
    }

    /// The path to the members of two types, unless they have been compared already.
    #[inline]
    fn enter(
        &mut self,
        path: &str,
        role: Role,
        old: &Peeled<'a>,
        new: &Peeled<'a>,
    ) -> Option<String> {
        if !self.is_first_visit(old.core, new.core, role) {
            return None;
        }
        let path = new.core.definition().map_or_else(|| path.into(), ToString::to_string);
        match (old.core.name(), new.core.name()) {
            (Some(old), Some(new)) if old != new => {
                self.report(&path, format_args!("renamed from `{old}`"), SAFE);
            }
            (Some(_), None) | (None, Some(_)) => self.report_other_type(&path, old, new, SAFE),
            _ => {}
        }
        Some(path)
    }

    #[inline]
    fn report_other_type(
        &mut self,
        path: &str,
        old: &Peeled<'a>,
        new: &Peeled<'a>,
        verdicts: Verdicts,
    ) {
        let (old, new) = (old.core.brief(), new.core.brief());
        self.report(path, format_args!("changed from {old} to {new}"), verdicts);
    }
}

/// The names of two built-in types, if the stored numbers of one would pass for those of the other.
/// A change to or from a user's own type or the bare stored form is taken to be meant.
#[inline]
fn other_meanings<'a>(old: &Peeled<'a>, new: &Peeled<'a>) -> Option<(&'a str, &'a str)> {
    /// The types in one group stand for the same thing, and differ only in what they can hold.
    const GROUPS: &[&[&str]] = &[
        &["Timestamp", "OffsetTimestamp"],
        &["Duration", "TimeDelta"],
        &["NaiveDateTime"],
        &["NaiveDate"],
        &["NaiveTime"],
        &["Decimal"],
        &["f16"],
        &["bf16"],
        &["Uuid"],
        &["Ipv6Addr"],
        &["Range"],
        &["RangeInclusive"],
        &["RangeFrom"],
        &["RangeTo"],
        &["RangeToInclusive"],
    ];
    let group = |name| GROUPS.iter().position(|group| group.contains(&name));
    match (old.checks.last(), new.checks.last(), old.kind, new.kind) {
        (_, _, Kind::Char, Kind::Int { .. }) => Some(("char", "an integer")),
        (_, _, Kind::Int { .. }, Kind::Char) => Some(("an integer", "char")),
        (Some(&old), Some(&new), ..) => (group(old)? != group(new)?).then_some((old, new)),
        _ => None,
    }
}

#[inline]
fn role_of_items(role: Role, old: ListKind, new: ListKind) -> Role {
    match (role, old, new) {
        (Role::Key | Role::Packed, ..) => role,
        (_, ListKind::Set, _) | (_, _, ListKind::Set) => Role::Key,
        (_, ListKind::Map, _) | (_, _, ListKind::Map) => Role::Entry,
        _ => Role::Plain,
    }
}

#[inline]
fn reads_leaf(reader: Leaf, writer: Leaf) -> Verdict {
    match (reader, writer) {
        (Leaf::Int { signed, bits }, Leaf::Int { signed: was_signed, bits: had_bits }) => {
            let holds_all =
                if signed == was_signed { bits >= had_bits } else { signed && bits > had_bits };
            if holds_all { Safe } else { Lossy }
        }
        (Leaf::F64, Leaf::F32) => Safe,
        (Leaf::F32, Leaf::F64) => Lossy,
        // That includes `char` and an integer, which read as each other with another meaning.
        _ => Breaking,
    }
}

/// The two kinds differ.
#[inline]
fn reads_list(reader: ListKind, writer: ListKind) -> Verdict {
    match (reader, writer) {
        (ListKind::Vec, _) => Safe,
        (ListKind::Array(_), ListKind::Array(_)) => Breaking,
        _ => Lossy,
    }
}
