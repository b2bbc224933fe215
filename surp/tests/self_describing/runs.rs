//! Packed runs of numbers and booleans.

use serde::Serialize;
use surp::Value;

use crate::support::*;

/// `Some` around a number costs nothing, but keeps it out of runs.
pub fn headed_len<T: Serialize>(items: &[T]) -> usize {
    body(&items.iter().map(Some).collect::<Vec<_>>()).len()
}

#[test]
fn integers_take_the_least_width_that_holds_them() {
    for width in 1..=8 {
        let largest = u64::MAX >> (64 - 8 * width);
        let signed = [(largest / 2) as i64, !(largest / 2) as i64].repeat(50);
        round_trip(&(vec![largest; 100], signed.clone()));
        assert_eq!(body(&vec![largest; 100]).len(), 3 + 100 * width);
        assert_eq!(body(&signed).len(), 3 + 100 * width);
    }
}

#[test]
fn each_integer_type_round_trips_at_its_extremes_and_at_every_count() {
    macro_rules! check {
        ($($type:ty)*) => {$(
            for count in [0, 1, 2, 3, 4, 5, 16, 255, 256, 600] {
                let extremes = [<$type>::MIN, <$type>::MAX, 100];
                round_trip(&extremes.into_iter().cycle().take(count).collect::<Vec<_>>());
                round_trip(&vec![100 as $type; count]);
            }
        )*};
    }
    check!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);
}

#[test]
fn floats_cost_their_size_and_booleans_a_bit() {
    assert_eq!(body(&vec![0.5f32; 100]).len(), 3 + 400);
    assert_eq!(body(&vec![0.5f64; 100]).len(), 3 + 800);
    assert_eq!(body(&vec![true; 100]).len(), 3 + 13);
    for count in 0..70 {
        round_trip(&(0..count).map(|index| index % 3 == 0).collect::<Vec<_>>());
    }
}

#[test]
fn a_list_may_mix_runs_and_headed_items() {
    let groups: [Value; 7] =
        [1000.into(), true.into(), "x".into(), 0.5.into(), 0.5f32.into(), (-9).into(), 7.into()];
    for count in 1..12 {
        let items: Vec<Value> = groups.iter().flat_map(|item| vec![item.clone(); count]).collect();
        round_trip(&items);
        assert!(body(&items).len() <= headed_len(&items));
    }
}

#[test]
fn short_and_skewed_lists_are_no_larger_than_headed_items() {
    for count in 1..40 {
        for outlier in [0, 63, 64, -1, 1 << 20, i64::MIN] {
            let mut items = vec![1; count];
            items[count / 2] = outlier;
            round_trip(&items);
            assert!(body(&items).len() <= headed_len(&items), "{items:?}");
        }
    }
}

#[test]
fn a_tree_of_mixed_signs_is_one_run() {
    let items: Vec<Value> = [-1000, 1000].repeat(50).into_iter().map(Value::from).collect();
    assert_eq!(body(&items).len(), 3 + 200);
    round_trip(&[-1, -2, -3, u64::MAX.into(), 5i128].map(Value::from));
}

#[test]
fn a_wrong_or_unknown_length_gives_the_true_items() {
    for count in [0, 1, 3, 15, 16, 200, 20_000] {
        let numbers: Vec<u32> = (0..count).collect();
        let words: Vec<String> = numbers.iter().map(|n| format!("word {}", n % 7)).collect();
        for declared in [None, Some(0), Some(2), Some(17), Some(usize::MAX)] {
            let lists = (DeclaredList(declared, &numbers), DeclaredList(declared, &words), 9);
            for message in [bytes(&lists), DEDUP.to_vec(&lists).unwrap()] {
                let read: (Vec<u32>, Vec<String>, u8) = surp::from_slice(&message).unwrap();
                assert_eq!((&read.0, &read.1, read.2), (&numbers, &words, 9));
            }
        }
    }
}

#[test]
fn items_of_a_run_read_as_wider_optional_and_wrapped_types() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Id(u64);
    let run = [300u16; 5];
    assert_eq!(read_as::<[Option<i128>; 5]>(&run).unwrap(), [Some(300); 5]);
    assert_eq!(read_as::<[f64; 5]>(&run).unwrap(), [300.0; 5]);
    assert_eq!(read_as::<Vec<Id>>(&run).unwrap()[4], Id(300));
    assert_eq!(read_as::<[f64; 2]>(&[0.5f32; 2]).unwrap(), [0.5; 2]);
}
