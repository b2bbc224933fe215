//! Old and new types read each other's data.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use surp::{DecodeOwned, Encode, ErrorKind};

use crate::support::*;

/// Checks that each `W` reads as its `R`: alone, nested, and in lists of every form.
#[track_caller]
fn reads<W: Encode + Clone, R: DecodeOwned + Clone + PartialEq + Debug>(pairs: &[(W, R)]) {
    let (written, expected): (Vec<W>, Vec<R>) = pairs.iter().cloned().unzip();
    for (written, expected) in pairs {
        assert_eq!(&read_as::<R>(written).unwrap(), expected);
    }
    for len in LENGTHS {
        assert_eq!(read_as::<Vec<R>>(&cycle(&written, len)).unwrap(), cycle(&expected, len));
        let read = read_as::<Vec<Row<Vec<R>>>>(&rows(&[cycle(&written, len), vec![]], 3));
        assert_eq!(read.unwrap(), rows(&[cycle(&expected, len), vec![]], 3));
        assert_eq!(read_as::<Vec<Row<R>>>(&rows(&written, len)).unwrap(), rows(&expected, len));
    }
}

#[track_caller]
fn both_ways<A, B>(pairs: &[(A, B)])
where
    A: Encode + DecodeOwned + Clone + PartialEq + Debug,
    B: Encode + DecodeOwned + Clone + PartialEq + Debug,
{
    reads(pairs);
    reads(&pairs.iter().cloned().map(|(a, b)| (b, a)).collect::<Vec<_>>());
}

/// Checks that `R` refuses `bad` wherever it stands among `good` ones, and says where. With no
/// `good`, every row is bad and the first is named.
#[track_caller]
fn refuses<W: Encode + Clone, R: DecodeOwned + Debug>(
    good: Option<W>,
    bad: W,
    kind: ErrorKind,
    path: &str,
) {
    let error = read_as::<R>(&bad).unwrap_err();
    assert_eq!((error.kind(), error.path()), (kind, path.trim_start_matches('.')));
    for len in &LENGTHS[1..] {
        let mut list = vec![good.clone().unwrap_or(bad.clone()); len - 1];
        list.push(bad.clone());
        let index = if good.is_some() { len - 1 } else { 0 };
        let error = read_as::<Vec<R>>(&list).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, &*format!("[{index}]{path}")));
        let error = read_as::<Vec<Row<R>>>(&rows(&list, *len)).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, &*format!("[{index}].it{path}")));
    }
}

#[test]
fn an_added_field_is_none_or_its_default_and_old_readers_skip_it() {
    derived! {
        struct Old { x: u8 }
        struct New { x: u8, y: Option<Order>, #[surp(default)] z: Vec<String> }
    }
    reads(&[(Old { x: 1 }, New { x: 1, y: None, z: vec![] })]);
    let new = |order| New { x: 200, y: order, z: vec!["a".into()] };
    reads(&[(new(orders(6).pop()), Old { x: 200 }), (new(None), Old { x: 200 })]);
}

#[test]
fn an_added_field_with_no_default_is_missing() {
    derived! { struct New { x: u8, y: u8 } }
    refuses::<_, New>(None, (1u8,), ErrorKind::MissingField, ".y");
}

#[test]
fn a_removed_field_is_skipped_and_old_readers_miss_it() {
    derived! {
        struct Old<T> { a: T, b: u8, c: T, d: T, e: u8 }
        #[surp(reserved(0, 2, 3))]
        struct New { #[surp(id = 1)] b: u8, #[surp(id = 4)] e: u8 }
    }
    let old = |gone: Option<Mode>| Old { a: gone.clone(), b: 1, c: gone.clone(), d: gone, e: 2 };
    let new = New { b: 1, e: 2 };
    reads(&modes().into_iter().map(|mode| (old(Some(mode)), new.clone())).collect::<Vec<_>>());
    reads(&[(new.clone(), old(None))]);
    refuses::<_, Old<u8>>(None, new, ErrorKind::MissingField, ".a");
}

#[test]
fn names_and_order_do_not_matter() {
    derived! {
        enum Old { Stop, Go { speed: u8, name: String } }
        enum New {
            #[surp(id = 1)] Move { #[surp(id = 1)] label: String, #[surp(id = 0)] pace: u8 },
            #[surp(id = 0)] Halt,
        }
    }
    let go = (Old::Go { speed: 3, name: "a".into() }, New::Move { label: "a".into(), pace: 3 });
    both_ways(&[(Old::Stop, New::Halt), go]);
}

#[test]
fn integers_change_width_and_sign_while_their_values_fit() {
    both_ways(&[(0u8, 0i64), (255, 255)]);
    both_ways(&[(i16::MIN, -32768i128), (7, 7)]);
    both_ways(&[(u32::MAX >> 1, i32::MAX), (0, 0)]);
    refuses::<u16, u8>(Some(255), 256, ErrorKind::OutOfRange, "");
    refuses::<i8, u64>(Some(1), -1, ErrorKind::OutOfRange, "");
    refuses::<u8, i8>(Some(1), 128, ErrorKind::OutOfRange, "");
    refuses::<u128, i128>(Some(1), u128::MAX, ErrorKind::OutOfRange, "");
}

#[test]
fn floats_widen_always_and_narrow_when_exact() {
    both_ways(&[(0.1f32, f64::from(0.1f32)), (f32::INFINITY, f64::INFINITY)]);
    refuses::<f64, f32>(Some(0.5), 0.1, ErrorKind::OutOfRange, "");
}

#[test]
fn a_value_can_become_optional() {
    both_ways(&[(1u8, Some(1u8)), (200, Some(200))]);
    both_ways(&[(true, Some(true)), (false, Some(false))]);
    both_ways(&modes().into_iter().map(|mode| (mode.clone(), Some(mode))).collect::<Vec<_>>());
    let point = |x| Point { x, y: 0.0, layer: 1 };
    both_ways(&[1.0, 2.0, 3.0].map(|x| (point(x), Some(point(x)))));
    refuses::<_, u8>(Some(Some(1u8)), None, ErrorKind::TypeMismatch, "");
    refuses::<_, Mode>(Some(Some(Mode::Off)), None, ErrorKind::TypeMismatch, "");
}

#[test]
fn an_option_can_become_optional() {
    both_ways(&[(None, Some(None)), (Some(1u8), Some(Some(1u8)))]);
    refuses::<_, Option<u8>>(Some(Some(None::<u8>)), None, ErrorKind::TypeMismatch, "");
}

#[test]
fn an_added_variant_is_other_or_unknown() {
    derived! {
        enum Strict { Off, Level(u8) }
        enum Lenient { #[surp(id = 1)] Level(u8), #[surp(id = 99, other)] Other }
        enum Units { Off, #[surp(other)] Other }
    }
    both_ways(&[(Strict::Off, Mode::Off), (Strict::Level(2), Mode::Level(2))]);
    let lenient = |mode| match mode {
        Mode::Level(level) => (mode, Lenient::Level(level)),
        _ => (mode, Lenient::Other),
    };
    reads(&modes().into_iter().map(lenient).collect::<Vec<_>>());
    reads(&[(Mode::Off, Lenient::Other)]);
    reads(&[(Mode::Off, Units::Off), (Mode::Range(1, 2), Units::Other)]);
    refuses::<_, Strict>(Some(Mode::Level(1)), Mode::Range(1, 2), ErrorKind::UnknownVariant, "");
    refuses::<_, Strict>(Some(Lenient::Level(1)), Lenient::Other, ErrorKind::UnknownVariant, "");
}

#[test]
fn a_unit_variant_can_gain_fields() {
    derived! {
        enum Old { A, B, C }
        enum New<T> { A, B(T), C(#[surp(default)] u8) }
    }
    reads(&[(Old::A, New::A), (Old::B, New::B(None::<u8>)), (Old::C, New::C(0))]);
    reads(&[(New::A, Old::A), (New::B(5u8), Old::B), (New::C(1), Old::C)]);
    refuses::<_, New<u8>>(Some(Old::C), Old::B, ErrorKind::MissingField, ".B[0]");
}

#[test]
fn containers_and_pointers_can_be_swapped() {
    both_ways(&[([1u8, 2], Box::new(BTreeSet::from([1u32, 2])))]);
    both_ways(&[(vec![(1u8, true)], BTreeMap::from([(1u16, true)]))]);
}

#[test]
fn any_other_change_of_kind_is_an_error_that_names_the_field() {
    macro_rules! all_pairs {
        ($($type:ty = $value:expr),*) => {
            let written = [$({ let value: $type = $value; [1, 300].map(|len| bytes(&rows(std::slice::from_ref(&value), len))) }),*];
            let readers = [$((|message| surp::decode::<Vec<Row<$type>>>(message).err()) as fn(&[u8]) -> _),*];
            for (from, messages) in written.iter().enumerate() {
                for (to, read) in readers.iter().enumerate() {
                    for message in messages {
                        let found = read(message).map(|error| (error.kind(), error.path().to_owned()));
                        assert_eq!(found, (from != to).then(|| (ErrorKind::TypeMismatch, "[0].it".into())));
                    }
                }
            }
        };
    }
    all_pairs!(
        u8 = 1, bool = true, f32 = 1.0, String = "a".into(), Vec<u8> = vec![b'a'], (u8,) = (1,),
        Mode = Mode::Off, Point = Point { x: 0.0, y: 0.0, layer: 0 },
        surp::view::Serde<u8> = surp::view::Serde(1)
    );
}
