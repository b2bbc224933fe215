//! An edit gives what decoding, changing and encoding gives.

use proptest::prelude::*;
use surp::view::{Editor, Serde};
use surp::{ErrorKind, Options, Result};

use crate::support::*;

/// Defines `EDITS`: for each field, a way to copy it from another row with `set`, and a way to
/// move every row's value on to the next with `update_each`. Each does the same to decoded rows.
macro_rules! edits {
    ($($($step:ident).+ $(at $($place:tt).+)?),*) => {
        const EDITS: &[Edit] = &[$(edits!(@both [$($step).+] $([$($place).+])? [$($step).+])),*];
    };
    (@both [$($step:ident).+] [$($place:tt).+] $($unused:tt)?) => {
        Edit {
            set: |editor, (list, index), rows, from| {
                rows[index]$(.$place)+.clone_from(&from$(.$place)+);
                editor.set(|lists| lists.at(list).at(index)$(.$step())+, &from$(.$place)+)
            },
            update_each: |editor, list, rows, from| {
                let mut carried = Clone::clone(&from$(.$place)+);
                rows.iter_mut().for_each(|row| std::mem::swap(&mut row$(.$place)+, &mut carried));
                carried.clone_from(&from$(.$place)+);
                editor.update_each(|lists| lists.at(list), |row| row$(.$step())+, |old| std::mem::replace(&mut carried, old))
            },
        }
    };
}

type Lists = Vec<Vec<Row>>;
type Set = fn(&mut Editor<'_, Lists>, (usize, usize), &mut [Row], &Row) -> Result<()>;
type UpdateEach = fn(&mut Editor<'_, Lists>, usize, &mut [Row], &Row) -> Result<()>;

struct Edit {
    set: Set,
    update_each: UpdateEach,
}

edits! {
    small, signed, wide, flag, letter, ratio, precise, name, note, twice, bytes, run, words, children,
    grid, pair, boxed.count, boxed.label, maybe, shape, level, point, id at id.0, email, map, set, wait
}

#[test]
fn every_kind_of_field_is_set_and_updated() -> Result<()> {
    for lengths in [[1, 0], [2, 1], [250, 9]] {
        let mut lists = lengths.map(rows).to_vec();
        let mut bytes = encoded(&lists);
        for (edit, seed) in EDITS.iter().zip(1000..) {
            let mut editor = surp::edit(&mut bytes);
            (edit.set)(&mut editor, (0, lengths[0] - 1), &mut lists[0], &row(seed))?;
            (edit.update_each)(&mut editor, 1, &mut lists[1], &row(seed))?;
            assert!(surp::decode::<Lists>(&bytes)? == lists, "edit {seed} of {lengths:?}");
        }
    }
    Ok(())
}

#[test]
fn paths_lead_into_lists_options_and_variants() -> Result<()> {
    let mut expected = rows(300);
    let point = Point { x: 0.5, tag: [8, 9] };
    let target = &mut expected[200];
    (target.shape, target.twice) = (Shape::Path("p".into(), vec![point; 2]), Some(Some(1)));
    (target.maybe, target.children, target.bytes) = (Some(child(1)), vec![child(2)], vec![1, 2]);
    let mut bytes = encoded(&expected);

    let mut editor = surp::edit::<Vec<Row>>(&mut bytes);
    editor.set(|rows| rows.at(200).shape().as_path()._0(), "a longer one")?;
    editor.set(|rows| rows.at(200).shape().as_path()._1().at(1), &Point { x: 7.0, ..point })?;
    editor.set(|rows| rows.at(200).twice().some().some(), &60_000)?;
    editor.set(|rows| rows.at(200).maybe().some().count(), &u32::MAX)?;
    editor.set(|rows| rows.at(200).children().at(0).label(), "child")?;
    editor.set(|rows| rows.at(200).bytes().at(1), &255)?;
    editor.set(|rows| rows.at(200).foreign(), &Serde(Foreign { n: 255 }))?;

    let target = &mut expected[200];
    target.shape = Shape::Path("a longer one".into(), vec![point, Point { x: 7.0, ..point }]);
    (target.twice, target.bytes[1], target.foreign.n) = (Some(Some(60_000)), 255, 255);
    target.maybe.as_mut().unwrap().count = u32::MAX;
    target.children[0].label = "child".into();
    assert_eq!(surp::decode::<Vec<Row>>(&bytes)?, expected);
    Ok(())
}

#[test]
fn a_value_that_fits_its_column_moves_nothing() -> Result<()> {
    let before = encoded(&rows(300));
    let mut bytes = before.clone();
    let mut editor = surp::edit::<Vec<Row>>(&mut bytes);
    editor.set(|rows| rows.at(7).small(), &((row(7).small + 1) % 6))?;
    editor.set(|rows| rows.at(7).flag(), &!row(7).flag)?;
    editor.set(|rows| rows.at(7).name(), &row(7).name.replacen('a', "A", 1))?;

    assert_eq!(bytes.len(), before.len());
    let changed = bytes.iter().zip(&before).filter(|(new, old)| new != old).count();
    assert!((3..=4).contains(&changed), "{changed} bytes changed");
    Ok(())
}

#[test]
fn lengths_grow_and_shrink_across_their_widths() -> Result<()> {
    type Lists = Vec<Vec<(Option<String>, u8)>>;
    for rows in [1, 2, 40, 256, 300] {
        for edge in [128usize, 16_384] {
            let mut lists = vec![vec![(Some(String::new()), 1u8); rows]];
            let mut bytes = encoded(&lists);
            let near_edge = edge.saturating_sub(bytes.len() + 20)..edge + 2;
            for len in near_edge.clone().chain(near_edge.rev()).chain([0]) {
                lists[0][0].0 = Some("x".repeat(len));
                surp::edit::<Lists>(&mut bytes).set(|lists| lists.at(0).at(0), &lists[0][0])?;
                assert!(surp::decode::<Lists>(&bytes)? == lists, "{len} bytes in {rows} rows");
            }
        }
    }
    Ok(())
}

#[test]
fn a_block_that_shrinks_to_a_constant_is_padded() -> Result<()> {
    for len in [100, 256, 600] {
        let mut children = vec![Child::default(); len];
        children[90].count = u32::MAX;
        let original = encoded(&children);
        children[90] = Child::default();

        let (mut by_set, mut by_update) = (original.clone(), original.clone());
        surp::edit::<Vec<Child>>(&mut by_set).set(|list| list.at(90), &Child::default())?;
        surp::edit::<Vec<Child>>(&mut by_update).update_each(
            |list| list,
            |child| child.count(),
            |_| 0,
        )?;
        for bytes in [by_set, by_update] {
            assert!(bytes.len() < original.len());
            assert_eq!(surp::decode::<Vec<Child>>(&bytes)?, children);
        }
    }
    Ok(())
}

#[test]
fn runs_and_bytes_change_their_width() -> Result<()> {
    for len in [1, 7, 8, 3000] {
        let mut bytes = encoded(&vec![1u8; len]);
        surp::edit::<Vec<u8>>(&mut bytes).update_each(|list| list, |byte| byte, |byte| byte - 1)?;
        assert_eq!(surp::decode::<&[u8]>(&bytes)?, vec![0; len]);

        let mut expected = vec![0; len];
        for value in [5, 300, -1, i64::MIN, 0] {
            expected[len / 2] = value;
            surp::edit::<Vec<i64>>(&mut bytes).set(|list| list.at(len / 2), &value)?;
            assert_eq!(surp::decode::<Vec<i64>>(&bytes)?, expected);
        }
        let mut editor = surp::edit::<Vec<Option<i64>>>(&mut bytes);
        editor.update_each(|list| list, |item| item, |_| Some(0))?;
        editor.set(|list| list.at(len - 1), &None)?;
        let items: Vec<Option<i64>> = surp::decode(&bytes)?;
        assert_eq!(items, [vec![Some(0); len - 1], vec![None]].concat());
    }
    Ok(())
}

#[test]
fn a_failed_edit_names_its_path_and_changes_nothing() {
    for len in [1, 300] {
        let mut rows = rows(len);
        (rows[0].maybe, rows[0].shape) = (None, Shape::Dot);
        let mut bytes = encoded(&rows);
        let mut editor = surp::edit::<Vec<Row>>(&mut bytes);
        let results = [
            editor.set(|rows| rows.at(300).small(), &1),
            editor.set(|rows| rows.at(0).maybe().some().count(), &1),
            editor.set(|rows| rows.at(0).shape().as_circle().radius(), &1),
            editor.update_each(|rows| rows, |row| row.run().at(0), |n| n),
        ];
        let expected = [
            (ErrorKind::IndexOutOfRange, "[300].small"),
            (ErrorKind::MissingKey, "[0].maybe.count"),
            (ErrorKind::MissingKey, "[0].shape.Circle.radius"),
            (ErrorKind::InvalidPath, "[0].run[0]"),
        ];
        assert_eq!(results.map(failure), expected.map(|(kind, path)| (kind, path.into())));
        assert_eq!(bytes, encoded(&rows));
    }
}

#[test]
fn a_value_of_another_kind_is_never_overwritten() {
    for len in [1, 2, 300] {
        let original = encoded(&vec![("text", 5); len]);
        let mut bytes = original.clone();
        let mut editor = surp::edit::<Vec<Child>>(&mut bytes);
        assert_eq!(failure(editor.set(|list| list.at(0).count(), &1)).0, ErrorKind::TypeMismatch);
        assert_eq!(failure(editor.set(|list| list.at(0), &child(1))).0, ErrorKind::TypeMismatch);
        assert_eq!(bytes, original);
    }
}

#[test]
fn an_error_in_the_last_block_leaves_the_first_unchanged() {
    let mut wide = vec![(1u64, ""); 600];
    wide[599].0 = u64::MAX;
    let mut bytes = encoded(&wide);
    let result = surp::edit::<Vec<Child>>(&mut bytes).update_each(
        |list| list,
        |child| child.count(),
        |n| n + 1,
    );
    assert_eq!(failure(result), (ErrorKind::OutOfRange, "[599].count".into()));
    assert_eq!(bytes, encoded(&wide));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn updates_equal_decode_change_encode(
        lengths in prop::collection::vec(prop_oneof![1..4usize, 1..280usize], 1..4),
        steps in prop::collection::vec(any::<([prop::sample::Index; 3], u64, bool)>(), 20),
        dedup: bool,
    ) {
        let (options, mut lists) = (Options::new().dedup(dedup), lengths.into_iter().map(rows).collect::<Lists>());
        let mut bytes = options.encode(&lists)?;
        for ([edit, list, index], seed, is_for_all) in steps {
            let (edit, list, editor) = (edit.get(EDITS), list.index(lists.len()), &mut options.edit(&mut bytes));
            let rows = &mut lists[list];
            if is_for_all {
                (edit.update_each)(editor, list, rows, &row(seed))?;
            } else {
                (edit.set)(editor, (list, index.index(rows.len())), rows, &row(seed))?;
            }
        }
        prop_assert!(surp::decode::<Lists>(&bytes)? == lists);
    }
}

#[test]
fn a_list_changes_when_only_the_level_of_a_none_does() {
    type Deep = Option<Option<Option<bool>>>;
    let values: [Deep; 4] = [None, Some(None), Some(Some(None)), Some(Some(Some(true)))];
    for (old, new) in values.iter().flat_map(|&old| values.map(|new| (old, new))) {
        let mut bytes = encoded(&vec![old]);
        surp::edit::<Vec<Deep>>(&mut bytes).set(|list| list, &vec![new]).unwrap();
        assert_eq!(surp::decode::<Vec<Deep>>(&bytes).unwrap(), [new], "over {old:?}");
    }
}
