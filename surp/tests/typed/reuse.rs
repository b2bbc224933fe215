//! `decode_into`. The round trips of every type check it too.

use std::collections::VecDeque;
use std::rc::Rc;

use surp::file::{Config, Reader, SchemaWriter};
use surp::{ErrorKind, Options};

use crate::support::*;

derived! {
    #[surp(transparent)]
    struct Name(String, #[surp(skip)] u8);

    enum Shape { Empty, Path { points: Vec<u16>, #[surp(skip)] drawn: bool } }

    struct Scene {
        name: Name,
        #[surp(default)] tags: Vec<String>,
        note: Option<String>,
        shape: Shape,
        boxed: Box<(String, u8)>,
        queue: VecDeque<String>,
        outcome: Result<String, u8>,
        #[surp(skip)] cache: Vec<u8>,
    }
}

fn scene(text: &str) -> Scene {
    Scene {
        name: Name(text.into(), 0),
        tags: vec![text.into(); 2],
        note: Some(text.into()),
        shape: Shape::Path { points: vec![500; text.len()], drawn: false },
        boxed: Box::new((text.into(), 1)),
        queue: [text.into()].into(),
        outcome: Ok(text.into()),
        cache: vec![],
    }
}

fn addresses(scene: &Scene) -> Vec<*const u8> {
    let Shape::Path { points, .. } = &scene.shape else { panic!("no path") };
    let texts = [&scene.name.0, &scene.tags[1], &scene.boxed.0, &scene.queue[0]];
    let texts = texts.into_iter().chain(&scene.note).chain(&scene.outcome);
    let others = [points.as_ptr().cast(), scene.tags.as_ptr().cast(), &raw const scene.boxed.1];
    texts.map(|text| text.as_ptr()).chain(others).collect()
}

#[test]
fn strings_lists_and_boxes_stay_where_they_are() {
    let mut lone = scene("the longer text");
    let before = addresses(&lone);
    assert_reused(&mut lone, &bytes(&scene("shorter")));
    assert_eq!(addresses(&lone), before);

    let mut many = vec![scene("the longer text"); 300];
    let before: Vec<_> = many.iter().map(addresses).collect();
    assert_reused(&mut many, &bytes(&vec![scene("shorter"); 300]));
    assert_eq!(many.iter().map(addresses).collect::<Vec<_>>(), before);
}

#[test]
fn skipped_fields_are_reset() {
    let mut used = scene("text");
    (used.cache, used.name.1) = (vec![1], 1);
    used.shape = Shape::Path { points: vec![], drawn: true };
    assert_reused(&mut vec![used.clone(); 40], &bytes(&vec![scene("text"); 40]));
    assert_reused(&mut used, &bytes(&scene("text")));
}

#[test]
fn a_shared_pointer_is_replaced_and_its_other_owners_see_no_change() {
    let shared = Rc::new(String::from("old"));
    assert_reused(&mut shared.clone(), &bytes("new"));
    assert_reused(&mut vec![shared.clone(); 40], &bytes(&["new"; 40]));
    assert_eq!(*shared, "old");
}

#[test]
fn memory_that_is_used_again_counts_against_the_limit() {
    let mut texts = vec!["x".repeat(100); 100];
    let error = Options::new().max_alloc(5000).decode_into(&bytes(&texts), &mut texts).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
}

#[test]
fn a_file_is_walked_with_one_buffer() {
    let (all, mut writer) = (orders(700), SchemaWriter::new(vec![], Config::new()).unwrap());
    for part in [&all[..300], &all[300..310], &all[310..]] {
        writer.write_slice(part).unwrap();
    }
    let file = writer.finish().unwrap();
    let (mut reader, mut buffer, mut read) =
        (Reader::new(&file[..], Config::new()), vec![], vec![]);
    while reader.decode_next_into::<Order>(&mut buffer).unwrap() {
        read.extend_from_slice(&buffer);
    }
    assert_eq!((read, buffer), (all, vec![]));
}
