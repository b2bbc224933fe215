//! Lists of keys, and the maps that cannot or should not have one.

use serde::Serialize;
use surp::Value;

use crate::support::*;

fn keyed(keys: impl IntoIterator<Item = usize>) -> Value {
    map(keys.into_iter().map(|key| (format!("key{key}"), "a repeated value")))
}

fn occurrences(message: &[u8], text: &str) -> usize {
    message.windows(text.len()).filter(|window| *window == text.as_bytes()).count()
}

#[test]
fn keys_and_variant_names_are_stored_once() {
    let message = round_trip(&vec![orders(); 20]);
    for name in ["lines", "qty", "Off", "Timer", "seconds"] {
        assert_eq!(occurrences(&message, name), 1, "{name}");
    }
}

#[test]
fn a_struct_and_a_map_with_its_keys_have_the_same_bytes() {
    let line = Line { sku: "a".into(), qty: 1 };
    let tree = surp::to_value(&line).unwrap();
    assert_eq!(bytes(&(&line, &tree, &line)), bytes(&(&tree, &line, &tree)));
}

#[test]
fn shapes_past_the_inline_numbers_round_trip_and_share_keys() {
    for count in [16, 17, 48, 49, 129, 300] {
        let rows: Vec<Value> = (0..2 * count).map(|row| keyed([9999, row % count])).collect();
        let message = round_trip(&rows);
        assert_eq!(occurrences(&message, "key9999"), if count > 16 { 1 } else { count });
    }
}

#[test]
fn heads_that_grow_around_large_nested_content_round_trip() {
    let early_shapes: Vec<Value> = (0..200).map(|key| keyed([key])).collect();
    for size in [0, 230, 250, 260, 5000] {
        let mut tree = Value::from("x".repeat(size));
        for level in 0..40 {
            let (key, shared) = (Value::from(format!("level{level}")), Value::from("shared text"));
            tree = match level % 3 {
                0 => map([(key, tree), ("after".into(), shared)]),
                1 => map([(key, shared), (level.into(), tree)]),
                _ => vec![shared, tree].into(),
            };
        }
        round_trip(&(early_shapes.clone(), tree));
    }
}

#[test]
fn a_map_ends_in_pairs_from_the_first_key_that_no_shape_takes() {
    for odd_key in [Value::from(5), Value::Null, "k".repeat(64).into(), "k".repeat(65).into()] {
        let entries = [("a".into(), 1), (odd_key, 2), ("b".into(), 3)];
        round_trip(&vec![map(entries.clone()), map(entries[1..].to_vec()), map(entries)]);
    }
}

#[test]
fn maps_of_any_size_round_trip_whatever_length_they_declare() {
    for count in [0, 1, 127, 128, 129, 256, 257, 1000] {
        let tree = keyed(0..count);
        for declared in [None, Some(1), Some(count), Some(129), Some(usize::MAX)] {
            let twice = [(); 2].map(|()| DeclaredMap(declared, tree.as_map().unwrap()));
            for message in [bytes(&twice), DEDUP.to_vec(&twice).unwrap()] {
                let read: [Value; 2] = surp::from_slice(&message).unwrap();
                assert_eq!(read, [tree.clone(), tree.clone()]);
            }
        }
    }
}

#[test]
fn unique_keys_stop_growing_the_table_and_known_shapes_still_serve() {
    let rows = |count| (0..count).map(|row| keyed([row])).chain([keyed([0]), keyed([0])]).collect();
    let (many, more): (Vec<Value>, Vec<Value>) = (rows(17_000), rows(18_000));
    let message = round_trip(&many);
    assert_eq!(message.len() - body(&many).len(), bytes(&more).len() - body(&more).len());
    assert_eq!(occurrences(&message, "key0"), 1);
}

#[test]
fn variants_of_enums_with_like_names_are_told_apart() {
    #[derive(Serialize)]
    enum Tone {
        On,
    }
    assert_eq!(shown(&(Mode::Off, Tone::On, Mode::Off)), r#"["Off", "On", "Off"]"#);
}

#[test]
fn reuse_never_changes_the_bytes() {
    let many: Vec<Value> = (0..300).map(|row| keyed([row % 70, 5])).collect();
    let trees = [many.into(), surp::to_value(&orders()).unwrap(), Value::Null, keyed(0..200)];
    for options in [surp::Options::new(), DEDUP] {
        let mut serializer = options.serializer();
        for tree in trees.iter().chain(trees.iter().rev()) {
            tree.serialize(&mut serializer).unwrap();
            assert_eq!(serializer.finish().unwrap(), options.to_vec(tree).unwrap());
            (tree, orders(), Refuses).serialize(&mut serializer).unwrap_err();
            orders().serialize(&mut serializer).unwrap();
            assert_eq!(serializer.finish().unwrap(), options.to_vec(&orders()).unwrap());
        }
    }
}
