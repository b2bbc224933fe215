//! Empty, short and long lists in one column, so that readers change path from row to row.

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use surp::{Options, Value, View};

use crate::support::*;

/// Around the edges of a block, and of the window in which runs are unpacked.
fn length() -> impl Strategy<Value = usize> {
    prop_oneof![8 => Just(0), 8 => 1..9usize, 1 => 250..262usize, 1 => 1020..1030usize, 1 => 2000..2100usize]
}

#[derive(Debug)]
struct Case {
    lengths: Vec<usize>,
    /// Items are made from numbers below this, which sets the widths of their columns.
    variety: u64,
    edited: usize,
    dedup: bool,
}

fn check<T>(case: &Case, item: fn(u64) -> T)
where
    T: for<'a> View<'a> + Clone + Debug + PartialEq,
    for<'a> Vec<T>: View<'a, Item = Vec<T>, Path: surp::view::FieldPath<Target = Vec<T>>>,
{
    let mut seeds = (1u64..).map(|n| (n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 8) % case.variety);
    let mut list = |&len| seeds.by_ref().take(len).map(item).collect();
    let mut lists: Vec<Vec<T>> = case.lengths.iter().map(&mut list).collect();
    let mut bytes = Options::new().dedup(case.dedup).encode(&lists).unwrap();

    assert!(surp::decode::<Vec<Vec<T>>>(&bytes).unwrap() == lists);
    surp::decode::<Value>(&bytes).unwrap();
    let column = surp::view::<Vec<Vec<T>>>(&bytes).unwrap().column(|list| list);
    assert!(column.map(Result::unwrap).eq(lists.iter().cloned()));

    let row = case.edited % lists.len();
    lists[row] = list(&case.lengths[0]);
    surp::edit::<Vec<Vec<T>>>(&mut bytes).set(|all| all.at(row), &lists[row]).unwrap();
    assert!(surp::decode::<Vec<Vec<T>>>(&bytes).unwrap() == lists);
}

fn check_every_kind(case: &Case) {
    check(case, |n| n as u8);
    check(case, |n| n as i64 - 3);
    check(case, |n| n % 3 == 1);
    check(case, |n| n as f32);
    check(case, |n| "é".repeat(n as usize % 40));
    check(case, |n| (n % 5 > 0).then_some(n as u16));
    check(case, |n| Point { x: n as f32, tag: [n as u8, 1] });
    check(case, |n| vec![n as u32; [0, 1, 3][n as usize % 3]]);
    check(case, |n| if n % 2 == 0 { Shape::Dot } else { Shape::Circle { radius: n as u32 } });
}

#[test]
fn an_empty_list_follows_a_long_one() {
    let lengths = [&[1, 2000][..], &[0; 40]].concat();
    check_every_kind(&Case { lengths, variety: 9, edited: 0, dedup: false });
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn every_reader_agrees(
        lengths in vec(length(), 1..40),
        bits in 0..50u32,
        edited: usize,
        dedup: bool,
    ) {
        check_every_kind(&Case { lengths, variety: 1u64 << bits, edited, dedup });
    }
}
