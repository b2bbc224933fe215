//! Views of data that another release wrote.

use surp::{ErrorKind, Result};

use crate::support::{Child, encoded, failure};
use crate::versions::{new, old};

const LENGTHS: [usize; 3] = [1, 9, 257];

#[test]
fn new_views_of_old_data() -> Result<()> {
    for len in LENGTHS {
        let bytes = encoded(&old::users(len));
        let (list, users) =
            (surp::view::<Vec<new::User>>(&bytes)?, surp::decode::<Vec<new::User>>(&bytes)?);
        for (view, user) in list.iter().zip(&users) {
            let view = view?;
            assert_eq!(
                (view.age()?, view.phone()?, view.name()?),
                (user.age, None, user.name.as_deref())
            );
            let home = view.home()?.unwrap();
            assert_eq!(Some(new::Home { rent: home.rent()?, rooms: home.rooms()? }), user.home);
            assert!(matches!(view.role()?, new::RoleView::Guest(guest) if guest.host()?.is_none()));
            assert_eq!(view.marks()?.iter().collect::<Result<Vec<_>>>()?, user.marks);
            assert_eq!(
                (view.settings()?.theme()?, view.settings()?.keys()?.get(1)?),
                ("dark", "b")
            );
        }
        assert_eq!(list.column(|user| user.phone()).collect::<Result<Vec<_>>>()?, vec![None; len]);
        assert_eq!(
            list.column(|user| user.settings().theme()).collect::<Result<Vec<_>>>()?,
            vec!["dark"; len]
        );
    }
    Ok(())
}

#[test]
fn old_views_of_new_data() -> Result<()> {
    for len in LENGTHS {
        let bytes = encoded(&new::users(len));
        let (list, users) =
            (surp::view::<Vec<old::User>>(&bytes)?, surp::decode::<Vec<old::User>>(&bytes)?);
        for (view, user) in list.iter().zip(&users) {
            let view = view?;
            assert_eq!(
                (view.age()?, view.name()?, view.home()?.rent()?),
                (user.age, &*user.name, user.home.rent)
            );
            assert_eq!(view.role()?, user.role);
            assert_eq!(view.marks()?.iter().collect::<Result<Vec<_>>>()?, user.marks);
        }
    }
    Ok(())
}

#[test]
fn a_value_that_the_old_type_cannot_hold_fails_alone() -> Result<()> {
    let mut users = new::users(20);
    (users[5].age, users[5].name, users[5].home) = (-1, None, None);
    let bytes = encoded(&users);
    let list = surp::view::<Vec<old::User>>(&bytes)?;

    assert_eq!(failure(list.get(5)?.age()), (ErrorKind::OutOfRange, "age".into()));
    assert_eq!(failure(list.get(5)?.name()), (ErrorKind::TypeMismatch, "name".into()));
    assert_eq!(
        (list.get(6)?.age()?, list.get(6)?.name()?, list.get(6)?.home()?.rent()?),
        (6, "6", 6.0)
    );

    let rents: Vec<_> = list
        .column(|user| user.home().rent())
        .map(|rent| rent.map_err(|error| error.path().to_owned()))
        .collect();
    assert_eq!(rents[4..], [Ok(4.0), Err("[5].home.rent".into())]);
    Ok(())
}

#[test]
fn a_missing_field_with_no_default_is_an_error() -> Result<()> {
    for len in LENGTHS {
        let bytes = encoded(&vec![(4,); len]);
        let list = surp::view::<Vec<Child>>(&bytes)?;
        assert_eq!(list.get(len - 1)?.count()?, 4);
        assert_eq!(failure(list.get(len - 1)?.label()), (ErrorKind::MissingField, "label".into()));
        let first = list.column(|child| child.label()).next().unwrap();
        assert_eq!(failure(first), (ErrorKind::MissingField, "[0].label".into()));
    }
    Ok(())
}
