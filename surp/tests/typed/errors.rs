//! What errors say, and where they point.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::num::NonZero;

use surp::view::Serde;
use surp::{DecodeOwned, Encode, Value};

use crate::support::*;

derived! {
    enum Holder<T> {
        Empty,
        Other(u8),
        Full { inner: T },
    }
}

/// Puts a number that is too large at each of several rows, and checks the error's path.
#[track_caller]
fn assert_path<W: Encode, R: DecodeOwned + Debug>(
    filler: impl Fn(usize) -> W,
    bad: impl Fn() -> W,
    path: &str,
) {
    for (len, at) in [(1, 0), (3, 2), (40, 17), (256, 255), (600, 256), (600, 599)] {
        let list: Vec<W> =
            (0..len).map(|row| if row == at { bad() } else { filler(row) }).collect();
        let error = read_as::<Vec<R>>(&list).unwrap_err();
        assert_eq!(error.path(), format!("[{at}]{path}"), "{error}");
    }
}

#[test]
fn rows_are_counted_through_options_and_variants() {
    assert_path::<_, Option<u8>>(|row| (row % 3 == 0).then_some(1), || Some(300u16), "");
    let filler = |row: usize| match row % 3 {
        0 => Holder::Empty,
        1 => Holder::Other(1),
        _ => Holder::Full { inner: Some(vec![1u16; row % 4]).filter(|_| row.is_multiple_of(2)) },
    };
    let bad = || Holder::Full { inner: Some(vec![1, 300]) };
    assert_path::<_, Holder<Option<Vec<u8>>>>(filler, bad, ".Full.inner[1]");
    assert_path::<_, Result<u8, u8>>(|row| [Ok(1u8), Err(1u16)][row % 2], || Err(300), ".Err[0]");
}

#[test]
fn rows_are_counted_through_lists_arrays_and_maps() {
    let long = || [vec![1u16; 1500], vec![300]].concat();
    assert_path::<_, Vec<u8>>(|row| vec![1; row % 300], long, "[1500]");
    let nested = || vec![vec![], rows(&long(), 1501)];
    assert_path::<_, Vec<Vec<Row<u8>>>>(
        |row| vec![rows(&[1], row % 3); row % 4],
        nested,
        "[1][1500].it",
    );
    assert_path::<_, [Vec<u8>; 2]>(
        |_| [vec![1u16], vec![]],
        || [vec![], vec![1, 1, 300]],
        "[1][2]",
    );
    assert_path::<_, [u8; 2]>(|_| vec![1u8, 2], || vec![1], "");
    assert_path::<_, BTreeMap<u8, u8>>(|_| vec![(1u8, 1u16)], || vec![(1, 1), (2, 300)], "[1][1]");
    assert_path::<_, BTreeMap<u8, u8>>(|_| vec![(1u8, 1u16)], || vec![(1, 1), (1, 1)], "");
}

#[test]
fn rows_are_counted_through_conversions() {
    assert_path::<_, NonZero<u8>>(|_| 1u8, || 0, "");
    assert_path::<_, Box<Vec<NonZero<u8>>>>(|row| vec![1u8; row % 5], || vec![1, 0], "[1]");
    assert_path::<_, Serde<Vec<u8>>>(|_| Serde(vec![1u16]), || Serde(vec![1, 300]), "[1]");
}

#[test]
fn invalid_text_is_found_in_its_row_even_where_the_whole_is_valid() {
    let mut message = bytes(&[vec!["ab"; 38], vec!["cd", "ef"]].concat());
    let at = message.len() - 3;
    message[at..at + 2].copy_from_slice("é".as_bytes());
    let error = surp::decode::<Vec<&str>>(&message).unwrap_err();
    assert_eq!((error.path(), error.offset()), ("[38]", Some(at as u64 - 1)));
}

#[test]
fn values_that_the_type_refuses() {
    let errors = [
        read_as::<Row<u8>>(&(300u16, 1u8)).err(),
        read_as::<Row<u8>>(&("text", 1u8)).err(),
        read_as::<Row<u8>>(&(None::<u8>, 1u8)).err(),
        read_as::<Row<u8>>(&(1u8,)).err(),
        read_as::<Row<Vec<u8>>>(&([1u16, 300], 1u8)).err(),
        read_as::<Vec<Row<f32>>>(&rows(&[0.5, 0.1], 40)).err(),
        read_as::<Holder<u8>>(&modes()[3]).err(),
        read_as::<[u8; 2]>(&[1u8]).err(),
        read_as::<char>(&0xD800u32).err(),
        read_as::<NonZero<u8>>(&0u8).err(),
        read_as::<Point>(&(1u8,)).err(),
        read_as::<BTreeMap<u8, u8>>(&[(1u8, 1u8); 2]).err(),
        read_as::<Row<Serde<u8>>>(&(Serde("text"), 1u8)).err(),
        surp::decode::<Value>(&message(&[0x22, 0x01, 0xff])).err(),
        surp::decode::<u8>(&message(&[0x01, 0x01])).err(),
    ];
    insta::assert_snapshot!(errors.map(|error| format!("{:?}", error.unwrap())).join("\n"));
}

#[test]
fn a_long_path_is_printed_by_its_two_ends() {
    #[derive(surp::Encode)]
    struct Chain {
        übernächstes: Option<Box<Chain>>,
    }
    let link = |inner| Chain { übernächstes: inner };
    let chain = (0..300).fold(link(None), |inner, _| link(Some(Box::new(inner))));
    let error = surp::encode(&[chain]).unwrap_err();

    let printed = error.to_string();
    assert!(error.path().len() > 3000 && printed.len() < 300, "{printed}");
    assert!(printed.starts_with("[0].übernächstes.") && printed.contains(" ... "));
    assert!(printed.ends_with(&format!(".übernächstes: {}", error.message())));
}
