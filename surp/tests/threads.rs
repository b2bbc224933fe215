//! What a thread keeps between calls never shows in a later message.

#![cfg(all(feature = "derive", feature = "serde", feature = "std"))]

use std::collections::BTreeMap;
use std::{panic, thread};

use serde::{Serialize, Serializer};

#[derive(surp::Encode, Serialize)]
struct Row {
    flag: bool,
    small: u8,
    wide: Option<i64>,
    text: String,
    run: Vec<u16>,
    bits: Vec<bool>,
    map: BTreeMap<String, u8>,
}

/// Rows in which every bit that can be is `noise`'s.
fn rows(count: usize, noise: u8) -> Vec<Row> {
    let row = |index: usize| Row {
        flag: noise > 0 || index == 1,
        small: noise | (index as u8 & 3),
        wide: (noise > 0 || index % 2 == 1).then_some((-i64::from(noise) << 40) | index as i64),
        text: char::from(noise / 2).to_string().repeat(index % 7),
        run: vec![(u16::from(noise) << 8) | (index as u16 & 1); index % 5],
        bits: vec![noise > 0; index % 4],
        map: [(format!("key {}", index * usize::from((noise + 1) & 7)), noise)].into(),
    };
    (0..count).map(row).collect()
}

fn messages(rows: &[Row]) -> [Vec<u8>; 2] {
    [surp::encode(rows).unwrap(), surp::to_vec(rows).unwrap()]
}

#[test]
fn a_used_thread_writes_what_a_new_one_does() {
    for count in [1, 2, 7, 9, 31, 33, 100, 255, 257] {
        let fresh = thread::spawn(move || messages(&rows(count, 0))).join().unwrap();
        for earlier in [count + 1, 256, 5000] {
            messages(&rows(earlier, 254));
            assert_eq!(messages(&rows(count, 0)), fresh, "{count} after {earlier}");
        }
    }
}

#[test]
fn a_call_inside_a_call_and_a_panic_leave_no_trace() {
    struct Meddling(bool);

    impl Serialize for Meddling {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let inner = messages(&rows(40, 0));
            assert!(!self.0, "as the test intends");
            inner.serialize(to)
        }
    }

    let expected = messages(&rows(40, 0));
    assert_eq!(
        surp::to_vec(&(1, Meddling(false))).unwrap(),
        surp::to_vec(&(1, &expected)).unwrap()
    );
    assert!(panic::catch_unwind(|| surp::to_vec(&(rows(9, 254), Meddling(true)))).is_err());
    assert_eq!(messages(&rows(40, 0)), expected);
}
