//! The rules for fields and variants that come, go, move or are renamed.

use alloc::collections::BTreeMap;
use alloc::format;

use super::report::Verdict::{self, Breaking, Lossy, Safe};
use super::walk::{BREAKING, Misreading, Role, SAFE, STEP, Walk};
use crate::schema::model::{Member, Members};
use crate::schema::types::{Field, Fields, Missing, Variants};

const NEEDS_IDS: &str = "; give the type ids before you rename a member";

/// What became of one id.
enum Fate<'m, T> {
    Added(&'m Member<T>),
    Removed(&'m Member<T>),
    Kept(&'m Member<T>, &'m Member<T>),
}

impl<'a> Walk<'a> {
    #[inline]
    pub(super) fn compare_fields(
        &mut self,
        path: &str,
        role: Role,
        Fields(old_schema, old): Fields<'a>,
        Fields(new_schema, new): Fields<'a>,
    ) {
        let can_add = |field: &_| when_missing(Field(old_schema, field), role) != Breaking;
        self.match_up(path, ".", old, new, can_add, |walk, path, id, fate| {
            let role = match (role, id) {
                (Role::Entry, 0) => Role::Key,
                (Role::Entry, _) => Role::Plain,
                _ => role,
            };
            match fate {
                Fate::Added(field) => {
                    let verdicts =
                        (when_missing(Field(new_schema, field), role), when_unknown(role));
                    let note = if verdicts.0 == Breaking && role != Role::Packed {
                        " with no default"
                    } else {
                        ""
                    };
                    walk.report(path, format_args!("field added{note}"), verdicts);
                }
                Fate::Removed(field) => {
                    let verdicts =
                        (when_unknown(role), when_missing(Field(old_schema, field), role));
                    walk.report(
                        path,
                        format_args!("field removed{}", reservation_note(new, id)),
                        verdicts,
                    );
                }
                Fate::Kept(old, new) => {
                    let (old, new) = (Field(old_schema, old), Field(new_schema, new));
                    match [old, new].map(|field| field.when_missing() == Missing::Default).into() {
                        (false, true) => walk.report(path, "gained a default", SAFE),
                        (true, false) => {
                            let verdict = when_missing(new, role).min(Lossy);
                            walk.report(
                                path,
                                "lost its default, which older data may need",
                                (verdict, Safe),
                            );
                        }
                        _ => {}
                    }
                    walk.queue(path.into(), role, old.ty(), new.ty());
                }
            }
        });
    }

    #[inline]
    pub(super) fn compare_variants(
        &mut self,
        path: &str,
        role: Role,
        Variants(old_schema, old): Variants<'a>,
        Variants(new_schema, new): Variants<'a>,
    ) {
        self.match_up(
            path,
            "::",
            old,
            new,
            |_| true,
            |walk, path, id, fate| match fate {
                Fate::Added(_) => walk.report(path, "variant added", (Safe, Lossy)),
                Fate::Removed(_) => {
                    walk.report(
                        path,
                        format_args!("variant removed{}", reservation_note(new, id)),
                        (Lossy, Safe),
                    );
                }
                Fate::Kept(Member { content: old, .. }, Member { content: new, .. }) => {
                    match (old.is_other, new.is_other) {
                        (false, true) => walk.report(path, "now stands for unknown variants", SAFE),
                        (true, false) => {
                            walk.report(path, "no longer stands for unknown variants", SAFE)
                        }
                        _ => {}
                    }
                    walk.compare_fields(
                        path,
                        role,
                        Fields(old_schema, &old.fields),
                        Fields(new_schema, &new.fields),
                    );
                }
            },
        );
    }

    /// Reports what fields and variants have in common, and leaves the rest of each id to `judge`.
    /// `can_add` says whether a member of `old` could have been added without a break.
    fn match_up<'m, T>(
        &mut self,
        owner: &str,
        separator: &str,
        old: &'m Members<T>,
        new: &'m Members<T>,
        can_add: impl Fn(&Member<T>) -> bool,
        mut judge: impl FnMut(&mut Self, &str, u32, Fate<'m, T>),
    ) {
        let work = |member: &Member<T>| STEP + owner.len() + member.name.len();
        let members = old.items.iter().chain(&new.items);
        if !self.spend(
            members.map(work).sum::<usize>() + STEP * (old.reserved.len() + new.reserved.len()),
        ) {
            return;
        }
        let ids_by_name = |members: &'m Members<T>| -> BTreeMap<&str, u32> {
            let named = members.items.iter().filter(|member| !member.is_positional());
            named.map(|member| (&*member.name, member.id)).collect()
        };
        let (old_ids, new_ids) = (ids_by_name(old), ids_by_name(new));
        // With ids written out, a name may pass to a new member, but not to one that is stored.
        let has_ids = old.has_ids && new.has_ids;
        // Names are compared only where the writer stores their checks and the reader has its own.
        let has_checks = !old.checks.is_empty() && !new.checks.is_empty();
        let is_either_order = self.is_either_order;
        let was_passed_on = |from, to| {
            old.get(to).is_none()
                || is_either_order && new.get(from).is_none() && old.get(from).is_some_and(&can_add)
        };
        let has_moved = |name: &str| match (old_ids.get(name), new_ids.get(name)) {
            (Some(&from), Some(&to)) => from != to && !(has_ids && was_passed_on(from, to)),
            _ => false,
        };
        let path_to = |member: &Member<T>| format!("{owner}{separator}{}", member.name);

        for member @ Member { id, name, .. } in &new.items {
            let path = path_to(member);
            match old.get(*id) {
                _ if has_moved(name) => {
                    let hint =
                        if has_ids { "" } else { "; a type without ids can only grow at its end" };
                    let moved = format!("moved from id {} to id {id}", old_ids[&**name]);
                    self.report(&path, format_args!("{moved}{hint}"), BREAKING);
                    self.first_misreading
                        .get_or_insert_with(|| Misreading::Moved(format!("`{path}` has {moved}")));
                }
                None if old.reserves(*id) => {
                    self.report(&path, format_args!("uses id {id}, which was reserved"), BREAKING);
                }
                None => judge(self, &path, *id, Fate::Added(member)),
                Some(before) if has_moved(&before.name) => {
                    self.report(
                        &path,
                        format_args!("took id {id} from `{}`", before.name),
                        BREAKING,
                    );
                }
                Some(before) => {
                    if before.name != *name {
                        let (hint, verdicts) =
                            if has_checks { (NEEDS_IDS, BREAKING) } else { ("", SAFE) };
                        self.report(
                            &path,
                            format_args!("renamed from `{}`{hint}", before.name),
                            verdicts,
                        );
                    }
                    judge(self, &path, *id, Fate::Kept(before, member));
                }
            }
        }
        for member in &old.items {
            if new.get(member.id).is_none() && !has_moved(&member.name) {
                judge(self, &path_to(member), member.id, Fate::Removed(member));
            }
        }
        for &id in old.reserved.iter().filter(|&&id| !new.reserves(id) && new.get(id).is_none()) {
            self.report(owner, format_args!("id {id} is no longer reserved"), SAFE);
        }
    }
}

/// How a reader does where the data lacks its `field`.
#[inline]
fn when_missing(field: Field<'_>, role: Role) -> Verdict {
    match (field.when_missing(), role) {
        (Missing::Error, _) | (_, Role::Packed) => Breaking,
        (Missing::None, _) if field.ty().checks().next().is_some() => Lossy,
        _ => Safe,
    }
}

/// How a reader does where the data has a field that it lacks.
#[inline]
fn when_unknown(role: Role) -> Verdict {
    match role {
        Role::Packed => Breaking,
        // Two keys that differ only in that field become one, which is an error.
        Role::Key => Lossy,
        Role::Plain | Role::Entry => Safe,
    }
}

fn reservation_note<T>(members: &Members<T>, id: u32) -> &'static str {
    if members.reserves(id) { "" } else { ", and its id is not reserved" }
}
