//! Views give what a full decode gives.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::rc::Rc;

use proptest::prelude::*;
use surp::{Decode, Encode, ErrorKind, Options, View};

use crate::support::*;

#[test]
fn every_field_of_a_lone_record() {
    for row in rows(40) {
        assert_eq!(read_row(surp::view::<Row>(&encoded(&row)).unwrap()).unwrap(), row);
    }
}

#[test]
fn rows_around_the_edges_of_blocks() -> surp::Result<()> {
    for len in LENGTHS {
        let rows = rows(len);
        let bytes = encoded(&rows);
        let list = surp::view::<Vec<Row>>(&bytes)?;
        assert_eq!((list.len(), list.is_empty()), (len, len == 0));
        for index in
            [0, 1, 254, 255, 256, 257, 511, 512, 514].into_iter().filter(|&index| index < len)
        {
            assert_eq!(read_row(list.get(index)?)?, rows[index], "row {index} of {len}");
        }
        assert_eq!(failure(list.get(len)).0, ErrorKind::IndexOutOfRange);
        assert_eq!(failure(list.get(usize::MAX)).0, ErrorKind::IndexOutOfRange);
    }
    Ok(())
}

#[test]
fn nested_lists_share_blocks() -> surp::Result<()> {
    let lists = LENGTHS.map(|len| (len as u64..2 * len as u64).map(child).collect::<Vec<_>>());
    let bytes = encoded(&lists);
    for (list, expected) in surp::view::<Vec<Vec<Child>>>(&bytes)?.into_iter().zip(&lists) {
        let children = list?.iter().map(|child| read_child(child?));
        assert_eq!(&children.collect::<surp::Result<Vec<_>>>()?, expected);
    }
    Ok(())
}

#[derive(Encode, Decode, View)]
struct Borrowing<'a, T, const N: usize> {
    text: &'a str,
    bytes: &'a [u8],
    cow: Cow<'a, str>,
    items: Cow<'a, [u16]>,
    shared: Rc<[T; N]>,
    queue: VecDeque<Either<'a, T>>,
}

#[derive(Encode, Decode, View)]
#[surp(view = Choice)]
enum Either<'a, T> {
    Text(&'a str),
    Other { value: T },
}

#[test]
fn generic_and_borrowed_types() -> surp::Result<()> {
    let queue = [Either::Text("left"), Either::Other { value: -7 }].into();
    let (cow, items) = ("cow".into(), vec![500].into());
    let mut bytes = encoded(&Borrowing {
        text: "text",
        bytes: &[1, 2],
        cow,
        items,
        shared: [3i8, 4].into(),
        queue,
    });
    let mut editor = surp::edit::<Borrowing<'_, i8, 2>>(&mut bytes);
    editor.set(|root| root.text(), "longer text")?;
    editor.set(|root| root.queue().at(1).as_other().value(), &-8)?;

    let view = surp::view::<Borrowing<'_, i8, 2>>(&bytes)?;
    assert_eq!((view.text()?, view.bytes()?, view.cow()?), ("longer text", &[1, 2][..], "cow"));
    assert!(bytes.as_ptr_range().contains(&view.text()?.as_ptr()));
    assert_eq!((view.items()?.get(0)?, view.shared()?.get(1)?), (500, 4));
    assert!(matches!(view.queue()?.get(0)?, Choice::Text(text) if text._0()? == "left"));
    assert!(matches!(view.queue()?.get(1)?, Choice::Other(other) if other.value()? == -8));
    Ok(())
}

#[derive(Encode, Decode, View, Debug)]
struct Chain {
    next: Option<Box<Chain>>,
    depth: u8,
}

fn chain(depth: u8) -> Chain {
    Chain { next: depth.checked_sub(1).map(|depth| chain(depth).into()), depth }
}

#[test]
fn recursive_types_are_viewed_within_the_depth_limit() -> surp::Result<()> {
    let bytes = encoded(&chain(9));
    let second = surp::view::<Chain>(&bytes)?.next()?.unwrap();
    assert_eq!(second.depth()?, 8);

    let shallow = Options::new().max_depth(4).view::<Chain>(&bytes)?;
    assert_eq!(failure(shallow.depth()).0, ErrorKind::DepthLimit);
    Ok(())
}

#[test]
fn an_edit_cannot_nest_a_message_past_the_depth_limit() -> surp::Result<()> {
    let (options, mut bytes) = (Options::new().max_depth(4), encoded(&[chain(1)]));
    let mut editor = options.edit::<Vec<Chain>>(&mut bytes);
    let too_deep = editor.set(|list| list.at(0).next().some(), &chain(2));
    assert_eq!(failure(too_deep).0, ErrorKind::DepthLimit);
    let too_deep = editor.update_each(|list| list, |item| item.next(), |_| Some(chain(2).into()));
    assert_eq!(failure(too_deep).0, ErrorKind::DepthLimit);

    editor.set(|list| list.at(0).next().some(), &chain(1))?;
    assert_eq!(options.decode::<Vec<Chain>>(&bytes)?[0].next.as_ref().unwrap().depth, 1);
    Ok(())
}

#[test]
fn only_what_is_read_is_checked() -> surp::Result<()> {
    let mut bytes = encoded(&Child { count: 7, label: "label".into() });
    *bytes.last_mut().unwrap() = 0xFF;
    let view = surp::view::<Child>(&bytes)?;
    assert_eq!(view.count()?, 7);
    assert_eq!(failure(view.label()), (ErrorKind::Malformed, "label".into()));
    Ok(())
}

#[test]
fn a_message_of_another_kind_is_refused() {
    assert_eq!(failure(surp::view::<Child>(&encoded(&5))).0, ErrorKind::TypeMismatch);
    assert_eq!(failure(surp::view::<[u8; 3]>(&encoded(&[1, 2]))).0, ErrorKind::InvalidLength);
    assert_eq!(failure(surp::view::<u8>(&surp::to_vec(&5).unwrap())).0, ErrorKind::WrongMode);
    assert_eq!(failure(surp::view::<Email>(&encoded("nobody"))).0, ErrorKind::InvalidValue);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn views_equal_a_full_decode(seeds in prop::collection::vec(any::<u64>(), 0..300), dedup: bool) {
        let rows: Vec<Row> = seeds.into_iter().map(row).collect();
        let bytes = Options::new().dedup(dedup).encode(&rows)?;
        let viewed = surp::view::<Vec<Row>>(&bytes)?.iter().map(|row| read_row(row?));
        prop_assert_eq!(viewed.collect::<surp::Result<Vec<_>>>()?, surp::decode::<Vec<Row>>(&bytes)?);
    }
}

#[test]
fn variant_paths_are_named_in_snake_case_unless_two_would_clash() -> surp::Result<()> {
    #[derive(surp::Encode, surp::Decode, surp::View, Debug, PartialEq)]
    #[non_exhaustive]
    #[allow(clippy::upper_case_acronyms)]
    enum Reply {
        HTTPError(u16),
        Mb(u8),
        MB(u8),
    }

    let mut bytes = surp::encode(&[Reply::HTTPError(1), Reply::Mb(2), Reply::MB(3)])?;
    let mut editor = surp::edit::<Vec<Reply>>(&mut bytes);
    editor.set(|all| all.at(0).as_http_error()._0(), &404)?;
    editor.set(|all| all.at(1).as_Mb()._0(), &8)?;
    editor.set(|all| all.at(2).as_MB()._0(), &1)?;

    let replies: Vec<Reply> = surp::decode(&bytes)?;
    assert_eq!(replies, [Reply::HTTPError(404), Reply::Mb(8), Reply::MB(1)]);
    Ok(())
}

#[test]
fn public_types_can_move_and_be_shared_between_threads() {
    fn is_send_and_sync<T: Send + Sync>() {}

    is_send_and_sync::<(surp::Error, surp::Schema, surp::Value, surp::Options)>();
    is_send_and_sync::<surp::view::Column<'_, Row>>();
    is_send_and_sync::<(surp::view::ListView<'_, Row>, surp::view::Editor<'_, Row>)>();
    is_send_and_sync::<(surp::Serializer, surp::Deserializer<'_>)>();
    is_send_and_sync::<(surp::file::Reader<&[u8]>, surp::file::Writer<Vec<u8>>)>();
    is_send_and_sync::<surp::file::SchemaWriter<Vec<u8>, Row>>();
}

#[test]
fn one_row_is_decoded_alone_from_any_place_in_its_block() {
    type Entry = std::collections::BTreeMap<String, (Option<Vec<u16>>, Result<String, u8>)>;
    let entry = |n: u16| {
        let value = (
            (!n.is_multiple_of(3)).then(|| vec![n; usize::from(n % 5)]),
            if n.is_multiple_of(2) { Ok(format!("é{}", n % 7)) } else { Err(n as u8) },
        );
        (n.to_string(), value)
    };
    let maps: Vec<Entry> = (0..600).map(|row| (row..row + row % 4).map(entry).collect()).collect();
    for options in [surp::Options::new(), surp::Options::new().dedup(true)] {
        let bytes = options.encode(&maps).unwrap();
        // So little memory shows that no other row is built.
        let list = options.max_alloc(4000).view::<Vec<Entry>>(&bytes).unwrap();
        assert_eq!(list.iter().collect::<surp::Result<Vec<_>>>().unwrap(), maps);
    }
}

#[test]
fn long_lists_are_indexed_in_any_order_and_never_confused() {
    let mut bytes = Vec::new();
    for width in [1, 9] {
        let texts = Vec::from_iter((0..5000).map(|n| format!("{n:width$}")));
        bytes.clear();
        surp::encode_into(&texts, &mut bytes).unwrap();
        let lists = [(); 10].map(|()| surp::view::<Vec<String>>(&bytes).unwrap());
        for turn in 0..3000 {
            let index = turn * 2347 % 5000;
            assert_eq!(lists[turn / 7 % 10].get(index).unwrap(), texts[index]);
        }
    }
}
