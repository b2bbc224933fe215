//! Callers and `Serialize` implementations that break the rules get errors, never bad bytes.

use std::fmt;

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer as _};
use surp::{Deserializer, ErrorKind, Serializer};

use crate::support::*;

#[test]
fn a_serializer_gives_bytes_only_for_one_whole_value() {
    let mut serializer = Serializer::new();
    assert_eq!(serializer.finish().unwrap_err().kind(), ErrorKind::Custom);

    serializer.serialize_seq(None).unwrap().serialize_element(&1).unwrap();
    assert_eq!(serializer.finish().unwrap_err().kind(), ErrorKind::Custom);

    1.serialize(&mut serializer).unwrap();
    assert_eq!(2.serialize(&mut serializer).unwrap_err().kind(), ErrorKind::Custom);
    assert_eq!(serializer.into_vec().unwrap(), bytes(&1));
}

#[test]
fn a_failed_value_does_not_yield_the_message_before_it() {
    let mut serializer = Serializer::new();
    1.serialize(&mut serializer).unwrap();
    serializer.finish().unwrap();
    Refuses.serialize(&mut serializer).unwrap_err();
    assert_eq!(serializer.finish().unwrap_err().kind(), ErrorKind::Custom);
}

#[test]
fn an_ignored_error_still_fails_the_message() {
    let mut serializer = Serializer::new();
    let mut list = serializer.serialize_seq(None).unwrap();
    list.serialize_element(&(1, 2, Refuses)).unwrap_err();
    list.serialize_element(&3).unwrap();
    SerializeSeq::end(list).unwrap();
    assert_eq!(serializer.finish().unwrap_err().message(), "refused");
}

/// As erased-serde does, in an option or a newtype.
#[test]
fn finish_repeats_an_error_that_was_dropped() {
    fn unwind_safe<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>(it: T) -> T {
        it
    }
    let mut serializer = unwind_safe(surp::Options::new().max_depth(1).serializer());
    _ = serializer.serialize_some(&Refuses);
    assert_eq!(serializer.finish().unwrap_err().message(), "refused");
    _ = serializer.serialize_newtype_struct("", &[[1]]);
    assert_eq!(serializer.finish().unwrap_err().limit(), Some(surp::Limit::Depth));
}

#[test]
fn keys_and_values_must_alternate() {
    for calls in ["v", "k", "kk", "kvv", "Kv", "KV", "kV", "K"] {
        let mut serializer = Serializer::new();
        let mut map = serializer.serialize_map(None).unwrap();
        for call in calls.chars() {
            _ = match call {
                'k' => map.serialize_key("key"),
                'v' => map.serialize_value("value"),
                'K' => map.serialize_key(&Refuses),
                _ => map.serialize_value(&Refuses),
            };
        }
        _ = map.end();
        assert_eq!(serializer.finish().unwrap_err().kind(), ErrorKind::Custom, "{calls}");
    }
}

#[test]
fn a_failing_display_is_an_error() {
    struct Broken;
    impl fmt::Display for Broken {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("half").and(Err(fmt::Error))
        }
    }
    let mut serializer = Serializer::new();
    assert_eq!(serializer.collect_str(&Broken).unwrap_err().kind(), ErrorKind::Custom);
    let mut map = serializer.serialize_map(None).unwrap();
    assert_eq!(map.serialize_key(&format_args!("{Broken}")).unwrap_err().kind(), ErrorKind::Custom);
}

#[test]
fn a_deserializer_holds_exactly_one_value() {
    let message = bytes(&Field { it: 1 });
    assert_eq!(
        Deserializer::new(&message).unwrap().end().unwrap_err().kind(),
        ErrorKind::Malformed
    );

    let mut deserializer = Deserializer::new(&message).unwrap();
    assert_eq!(Field::<u8>::deserialize(&mut deserializer).unwrap().it, 1);
    // The table follows, and its first byte would pass for an integer.
    assert_eq!(u8::deserialize(&mut deserializer).unwrap_err().kind(), ErrorKind::Malformed);
    assert!(deserializer.end().is_err());
}

#[test]
fn a_serializer_and_a_deserializer_can_move_to_another_thread() {
    let message = bytes(&orders());
    let (mut serializer, mut deserializer) =
        (Serializer::new(), Deserializer::new(&message).unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            Vec::<Order>::deserialize(&mut deserializer).unwrap().serialize(&mut serializer)
        });
    });
    deserializer.end().unwrap();
    assert_eq!(serializer.finish().unwrap(), message);
}
