//! One field of every row.

use surp::view::Serde;
use surp::{ErrorKind, Options, Result};

use crate::support::*;

#[test]
fn every_kind_of_field_of_lists_that_share_blocks() -> Result<()> {
    let lists = [3, 0, 1, 260, 252, 9].map(rows);
    let bytes = Options::new().dedup(true).encode(&lists)?;
    for (list, rows) in surp::view::<Vec<Vec<Row>>>(&bytes)?.iter().zip(&lists) {
        let list = list?;
        macro_rules! check {
            ($($($field:ident).+),*) => {$(check!($($field).+ => |row| row$(.$field)+.clone());)*};
            ($($field:ident).+ => $expected:expr) => {
                let column = list.column(|row| row$(.$field())+).collect::<Result<Vec<_>>>()?;
                assert_eq!(column, rows.iter().map($expected).collect::<Vec<_>>(), stringify!($($field).+));
            };
        }
        check!(small, signed, wide, flag, letter, ratio, precise, name, twice, bytes, run, words);
        check!(children, grid, pair, boxed.count, boxed.label, maybe, shape, level, point, email);
        check!(map, set, wait);
        check!(note => |row| row.note.as_deref());
        check!(id => |row| row.id.0);
        check!(foreign => |row| Serde(row.foreign.clone()));
        assert_eq!(&list.column(|row| row).collect::<Result<Vec<_>>>()?, rows);
    }
    Ok(())
}

#[test]
fn long_runs_are_read_in_parts() -> Result<()> {
    let lists = [5, 3000].map(|len| (0..len).map(|n| n % 5).collect::<Vec<u16>>());
    let bytes = encoded(&lists);
    let plain = surp::view::<Vec<Vec<u16>>>(&bytes)?.get(1)?.column(|n| n);
    assert_eq!(plain.collect::<Result<Vec<_>>>()?, lists[1]);

    let optional = surp::view::<Vec<Vec<Option<u64>>>>(&bytes)?.get(1)?.column(|n| n);
    assert!(optional.map(Result::unwrap).eq(lists[1].iter().map(|&n| Some(n.into()))));
    Ok(())
}

#[test]
fn an_error_names_its_row_and_ends_the_column() -> Result<()> {
    let mut wide = vec![(1u64, ""); 600];
    wide[300].0 = u64::MAX;
    let bytes = encoded(&wide);
    let mut counts = surp::view::<Vec<Child>>(&bytes)?.column(|child| child.count());
    assert_eq!(
        failure(counts.find(Result::is_err).unwrap()),
        (ErrorKind::OutOfRange, "[300].count".into())
    );
    assert!(counts.next().is_none());
    Ok(())
}

#[test]
fn a_path_into_a_list_is_refused() -> Result<()> {
    let bytes = encoded(&rows(3));
    let mut firsts = surp::view::<Vec<Row>>(&bytes)?.column(|row| row.run().at(0));
    assert_eq!(failure(firsts.next().unwrap()).0, ErrorKind::InvalidPath);
    Ok(())
}
