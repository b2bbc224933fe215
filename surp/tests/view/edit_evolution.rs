//! Edits of data that another release wrote.

use std::collections::BTreeMap;

use surp::view::Editor;
use surp::{Encode, ErrorKind, Result, View};

use crate::support::{Child, encoded, failure};
use crate::versions::{new, old};

/// Edits the last of several lengths of `users` as a list of `T`, and expects what `change` does
/// to them as the new release decodes them.
#[track_caller]
fn check<S: Encode, T: View<'static>>(
    users: fn(usize) -> Vec<S>,
    edit: impl Fn(&mut Editor<'_, Vec<T>>, usize) -> Result<()>,
    change: impl Fn(&mut [new::User], usize),
) {
    for len in [1, 2, 9, 256, 258] {
        let mut bytes = encoded(&users(len));
        let mut expected: Vec<new::User> = surp::decode(&bytes).unwrap();
        edit(&mut surp::edit(&mut bytes), len - 1).unwrap();
        change(&mut expected, len - 1);
        assert_eq!(surp::decode::<Vec<new::User>>(&bytes).unwrap(), expected, "{len} rows");
    }
}

/// Sets one place in old data through the new type.
macro_rules! set_in_old_data {
    (|$path:ident| $to:expr, |$user:ident| $place:expr, $value:expr) => {
        check::<_, new::User>(
            old::users,
            |editor, last| {
                editor.set(
                    |users| {
                        let $path = users.at(last);
                        $to
                    },
                    &$value,
                )
            },
            |users, last| {
                let $user = &mut users[last];
                $place = $value;
            },
        )
    };
}

#[test]
fn new_values_widen_old_columns() {
    set_in_old_data!(|user| user.age(), |user| user.age, -70_000);
    set_in_old_data!(|user| user.name(), |user| user.name, None::<String>);
    set_in_old_data!(|user| user.marks(), |user| user.marks, vec![1000u16]);
    set_in_old_data!(
        |user| user.home().some().rent(),
        |user| user.home.as_mut().unwrap().rent,
        0.1
    );
    set_in_old_data!(|user| user.role(), |user| user.role, new::Role::Admin("root".into()));
}

#[test]
fn missing_fields_are_added_with_their_defaults() {
    set_in_old_data!(|user| user.phone(), |user| user.phone, Some(String::from("+1")));
    set_in_old_data!(
        |user| user.home().some().rooms(),
        |user| user.home.as_mut().unwrap().rooms,
        3
    );
    set_in_old_data!(|user| user.home(), |user| user.home, Some(new::Home { rent: 0.1, rooms: 3 }));
    set_in_old_data!(
        |user| user.settings().keys().at(1),
        |user| user.settings.keys[1],
        String::from("z")
    );
    set_in_old_data!(|user| user.role(), |user| user.role, new::Role::Guest { host: Some(4) });
    set_in_old_data!(|user| user, |user| *user, new::users(5).remove(4));
    check::<_, new::User>(
        old::users,
        |editor, last| editor.set(|users| users.at(last).role().as_guest().host(), &Some(4)),
        |users, last| users[last].role = new::Role::Guest { host: Some(4) },
    );
}

#[test]
fn missing_fields_are_updated_from_their_defaults() {
    check::<_, new::User>(
        old::users,
        |editor, _| {
            editor.update_each(|users| users, |user| user.settings().theme(), |theme| theme + "er")
        },
        |users, _| users.iter_mut().for_each(|user| user.settings.theme += "er"),
    );
    check::<_, new::User>(
        old::users,
        |editor, last| {
            editor.update_each(|users| users.at(last).settings().keys(), |key| key, |key| key + "!")
        },
        |users, last| users[last].settings.keys = vec!["a!".into(), "b!".into()],
    );
}

#[test]
fn a_required_field_is_added_only_if_every_row_gets_it() -> Result<()> {
    let mut bytes = encoded(&(4,));
    surp::edit::<Child>(&mut bytes).set(|child| child.label(), "new")?;
    assert_eq!(surp::decode::<Child>(&bytes)?, Child { count: 4, label: "new".into() });

    let mut bytes = encoded(&vec![(4,); 300]);
    let result = surp::edit::<Vec<Child>>(&mut bytes).set(|list| list.at(1).label(), "new");
    assert_eq!(failure(result), (ErrorKind::MissingField, "[1].label".into()));
    Ok(())
}

#[test]
fn unknown_fields_survive() {
    check::<_, old::User>(
        new::users,
        |editor, last| editor.set(|users| users.at(last).name(), "a longer name"),
        |users, last| users[last].name = Some("a longer name".into()),
    );
    check::<_, old::User>(
        new::users,
        |editor, last| editor.set(|users| users.at(last).home(), &old::Home { rent: 0.5 }),
        |users, last| users[last].home.as_mut().unwrap().rent = 0.5,
    );
    check::<_, old::User>(
        new::users,
        |editor, _| {
            editor.update_each(|users| users, |user| user, |user| old::User { age: 200, ..user })
        },
        |users, _| users.iter_mut().for_each(|user| user.age = 200),
    );
}

#[test]
fn an_unknown_variant_survives_until_a_known_one_is_set() {
    check::<_, old::User>(
        new::users,
        |editor, _| editor.update_each(|users| users, |user| user.role(), |role| role),
        |_, _| {},
    );
    let mut bytes = encoded(&new::users(2)[1]);
    surp::edit::<old::User>(&mut bytes).set(|user| user.role(), &old::Role::Guest).unwrap();
    assert_eq!(surp::decode::<new::User>(&bytes).unwrap().role, new::Role::Guest { host: None });
}

#[test]
fn lists_and_maps_that_have_not_changed_keep_their_unknown_fields() -> Result<()> {
    type Team<User> = (u8, Vec<Option<User>>, BTreeMap<u8, User>);
    let team = |n: u8| -> Team<new::User> {
        (n, new::users(4).into_iter().map(Some).collect(), (0..).zip(new::users(3)).collect())
    };
    for len in [1, 5] {
        let mut bytes = encoded(&vec![team(1); len]);
        let mut editor = surp::edit::<Vec<Team<old::User>>>(&mut bytes);
        editor.update_each(|teams| teams, |team| team, |(n, list, map)| (n + 1, list, map))?;
        assert_eq!(surp::decode::<Vec<Team<new::User>>>(&bytes)?, vec![team(2); len]);
    }
    Ok(())
}

#[test]
fn a_new_struct_cannot_join_rows_that_have_unknown_fields() {
    let mut homes = vec![Some(new::Home { rent: 1.0, rooms: 2 }); 300];
    homes[1] = None;
    let mut bytes = encoded(&homes);
    let mut editor = surp::edit::<Vec<Option<old::Home>>>(&mut bytes);
    let error = editor.set(|homes| homes.at(1), &Some(old::Home { rent: 3.0 })).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::MissingField, "[1]"));
    assert!(error.to_string().contains("the new value lacks a field"), "{error}");
    assert_eq!(bytes, encoded(&homes));
}
