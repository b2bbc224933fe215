//! In a long list, derived structs get their fields by position. Nothing else may change by that.

use std::fmt::{self, Debug};

use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use surp::{ErrorKind, Options, Value};

use crate::support::*;

const ROWS: usize = 40;

fn row(a: impl Into<Value>, b: impl Into<Value>) -> Value {
    map([("a", a.into()), ("b", b.into())])
}

/// `last` must read after many like `usual` as it does alone.
#[track_caller]
fn reads_as_alone<T: DeserializeOwned + Debug + PartialEq>(usual: &Value, last: &Value) {
    let rows = [vec![usual; ROWS], vec![last, usual]].concat();
    let alone = rows.iter().map(|row| Lenient(read_as::<T>(row).ok()));
    assert_eq!(read_as::<Vec<Lenient<T>>>(&rows).unwrap(), alone.collect::<Vec<_>>());
}

#[derive(Debug, PartialEq, Deserialize)]
struct Pair<A = u8, B = u8> {
    a: A,
    b: B,
}

#[test]
fn attributes_and_other_orders_keep_their_meaning() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Swapped {
        b: u8,
        a: u8,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Aliased {
        #[serde(alias = "b")]
        a: u8,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Skipping {
        a: u8,
        #[serde(skip)]
        between: u8,
        b: u8,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "a", content = "b")]
    enum Tagged {
        Level(u8),
        Off,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Empty {}

    let usual = row(1, 2);
    for last in [row(3, 4), row("x", 4), row(3, vec![usual.clone()]), map([("b", 5), ("a", 6)])] {
        reads_as_alone::<Pair>(&usual, &last);
        reads_as_alone::<Pair<Lenient<u8>>>(&usual, &last);
        reads_as_alone::<Swapped>(&usual, &last);
        reads_as_alone::<Aliased>(&usual, &last);
        reads_as_alone::<Skipping>(&usual, &last);
        reads_as_alone::<(Pair, Swapped)>(&vec![usual.clone(); 2].into(), &vec![last; 2].into());
    }
    reads_as_alone::<Tagged>(&row("Level", 2), &row("Off", Value::Null));
    reads_as_alone::<Empty>(&map::<u8, u8>([]), &usual);
}

#[test]
fn a_visitor_of_the_users_own_always_gets_a_map() {
    #[derive(Debug, PartialEq)]
    struct OnlyMaps;

    impl<'de> Visitor<'de> for OnlyMaps {
        type Value = Self;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
            while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
            Ok(self)
        }
    }

    impl<'de> Deserialize<'de> for OnlyMaps {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_struct("OnlyMaps", &["a", "b"], Self)
        }
    }
    assert_eq!(read_as::<Vec<OnlyMaps>>(&vec![row(1, 2); ROWS]).unwrap().len(), ROWS);
}

#[test]
fn a_skipped_field_still_gets_its_default_after_the_others() {
    thread_local!(static LAST_ID: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    fn next_id() -> u64 {
        LAST_ID.replace(LAST_ID.get() + 1)
    }
    #[derive(Deserialize)]
    struct Numbered<T> {
        #[serde(skip, default = "next_id")]
        id: u64,
        it: T,
    }
    let rows = vec![map([("it", map([("it", 0), ("other", 0)]))]); ROWS];
    let read: Vec<Numbered<Numbered<u8>>> = read_as(&rows).unwrap();
    assert!(read.iter().all(|outer| outer.id == outer.it.id + 1));
}

#[test]
fn errors_name_the_field_and_limits_count_the_same() {
    for (last, path) in [(row(300, 2), "[40].a"), (row(1, "x"), "[40].b")] {
        let rows = [vec![row(1, 2); ROWS], vec![last]].concat();
        assert!(read_as::<Vec<Pair>>(&rows).unwrap_err().to_string().contains(path));
    }
    // This type has a field more, and so is read by name.
    #[derive(Debug, Deserialize)]
    #[allow(dead_code, reason = "only its size matters")]
    struct Wider {
        a: u8,
        b: u8,
        #[serde(default)]
        c: (),
    }
    let message = bytes(&vec![row(1, 2); ROWS]);
    for options in (0..300).map(|limit| Options::new().max_alloc(limit)) {
        let by_name =
            options.from_slice::<Vec<Wider>>(&message).err().map(|error| error.to_string());
        assert_eq!(
            options.from_slice::<Vec<Pair>>(&message).err().map(|error| error.to_string()),
            by_name
        );
    }
    let too_deep = bytes(&[vec![row(1, 2); ROWS], vec![row(1, row(1, 2))]].concat());
    let read = Options::new().max_depth(2).from_slice::<Vec<Pair<u8, Value>>>(&too_deep);
    assert_eq!(read.unwrap_err().kind(), ErrorKind::DepthLimit);
}
