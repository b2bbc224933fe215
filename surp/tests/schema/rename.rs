//! One set of names for the schemas of a log, or of several.

use surp::ErrorKind;
use surp::schema::{Renamer, Schema};

fn schema(definitions: &str) -> Schema {
    format!("root T; {definitions}").parse().unwrap()
}

/// Renames `files`, which come newest first, and checks what becomes of the last schema.
#[track_caller]
fn assert_oldest(files: &[&[&str]], expected: &str) {
    let (mut renamer, mut oldest) = (Renamer::new(), None);
    for &file in files {
        renamer.next_file();
        file.iter().for_each(|text| oldest = Some(renamer.rename(&schema(text)).unwrap()));
    }
    assert_eq!(oldest, Some(schema(expected)));
}

#[test]
fn within_a_file_members_match_by_id() {
    assert_oldest(&[&["struct T { new: u8 }", "struct T { old: u8 }"]], "struct T { new @0: u8 }");
    assert_oldest(
        &[&[
            "struct T { all @0: Option<Map<u8, W>> } transparent W = F; enum F { B @1 { y @2: u8 } }",
            "struct T { each @0: Map<u8, E> } enum E { A @1 { x @2: u8 } }",
        ]],
        "struct T { all @0: Map<u8, E> } enum E { B @1 { y @2: u8 } }",
    );
}

#[test]
fn a_name_outlives_a_version_that_lacks_its_field() {
    let versions = ["struct T { c @1: u8 }", "struct T { a @0: u8 }", "struct T { b @1: u8 }"];
    assert_oldest(&[&versions], "struct T { c @1: u8 }");
    assert_oldest(&[&versions[..1], &versions[1..2], &versions[2..]], "struct T { c @1: u8 }");
}

#[test]
fn between_files_only_explicit_ids_of_one_type_match() {
    let with_ids: &[&str] = &["struct T { a @0: u8, b @1: U } struct U { x @0: u8 }"];
    let other_type = "struct T { b @1: V } struct V { y @0: u8 }";
    assert_oldest(&[with_ids, &[other_type]], other_type);
    assert_oldest(&[with_ids, &["struct T { old: u8 }"]], "struct T { a @0: u8 }");
    assert_oldest(&[with_ids, &["struct T { b: u8, c: u8 }"]], "struct T { b: u8, c: u8 }");
    assert_oldest(&[&["struct T { a: u8 }"], &["struct T { b: u8 }"]], "struct T { b: u8 }");
    assert_oldest(&[&["struct T { a: u8 }"], &["struct T { b @0: u8 }"]], "struct T { b @0: u8 }");
}

#[test]
fn a_name_that_another_id_has_taken_gets_an_underscore() {
    let (new, old) = ("struct T { a @1: u8 }", "struct T { a @0: String }");
    assert_oldest(&[&[new, old]], "struct T { a_ @0: String }");
    assert_oldest(&[&[new], &[old]], "struct T { a_ @0: String }");
}

#[test]
fn places_that_share_a_type_in_one_version_stay_apart() {
    let shared = "struct T { p: P, q: P } struct P { x @0: u8 }";
    let apart =
        "struct T { p: P, q: Q } struct P { x @0: u8, z @1: u8 } struct Q { w @0: u8, h @1: u8 }";
    assert_oldest(&[&[shared, apart, apart]], &apart.replace("w @0", "x @0"));
    assert_oldest(
        &[&[apart, shared]],
        "struct T { p: P, q: P#2 } struct P { x @0: u8 } struct P#2 { w @0: u8 }",
    );
}

#[test]
fn a_recursive_type_is_renamed_at_every_level() {
    let new = "struct T { children @0: Vec<T>, odd @1: L } transparent L = Vec<L>;";
    assert_oldest(&[&[new, &new.replace("children", "kids")]], new);
}

#[test]
fn schemas_that_pair_up_in_every_way_are_refused() {
    let ring = |len: usize| {
        let links = (0..len).map(|n| format!("struct R{n} {{ next: R{} }}", (n + 1) % len));
        schema(&format!("transparent T = R0; {}", String::from_iter(links)))
    };
    let mut renamer = Renamer::new();
    renamer.rename(&ring(600)).unwrap();
    assert_eq!(renamer.rename(&ring(601)).unwrap_err().kind(), ErrorKind::MemoryLimit);
}
