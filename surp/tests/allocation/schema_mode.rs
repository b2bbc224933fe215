//! How much schema mode allocates.

use surp::{Decode, Encode, ErrorKind, Options, Value};

use super::{Usage, measure};

#[derive(Clone, Encode, Decode)]
struct Row<'a> {
    name: &'a str,
    data: &'a [u8],
    size: Option<u32>,
    state: Result<bool, f64>,
}

const ROW: Row<'_> = Row { name: "a name", data: b"data", size: Some(300), state: Ok(true) };

#[derive(Debug, Decode)]
#[surp(transparent)]
struct Nest(#[allow(dead_code)] Vec<Nest>);

/// `bytes` after their length, which is padded to three bytes.
fn with_length(bytes: &[u8]) -> Vec<u8> {
    let len = bytes.len();
    [&[len as u8 | 0x80, (len >> 7) as u8 | 0x80, (len >> 14) as u8], bytes].concat()
}

fn message(column: &[u8]) -> Vec<u8> {
    [vec![0x8c], with_length(column)].concat()
}

#[test]
fn a_lone_record_allocates_nothing() {
    let mut out = Vec::with_capacity(100);
    assert_eq!(measure(|| surp::encode_into(&ROW, &mut out).unwrap()).1, Usage::default());
    assert_eq!(measure(|| surp::decode::<Row<'_>>(&out).unwrap()).1, Usage::default());
}

#[test]
fn scratch_does_not_grow_with_the_rows() {
    let [small, large] = [1000, 50_000].map(|count| {
        let (rows, mut out) = (vec![ROW; count], Vec::with_capacity(count * 20));
        // The first call allocates the scratch that the thread then keeps.
        surp::encode(&rows).unwrap();
        let writing = measure(|| surp::encode_into(&rows, &mut out).unwrap()).1;
        let reading = measure(|| surp::decode::<Vec<Row<'_>>>(&out).unwrap()).1;
        (writing.peak, reading.peak - reading.live)
    });
    assert_eq!(small, large);
    assert!(large.0 < 1000 && large.1 < 32_000, "{large:?}");
}

#[test]
fn a_huge_claim_in_a_tiny_message_allocates_next_to_nothing() {
    let integers = [&[0x87, 0, 0, 0, 0, 0, 0, 0, 0x10][..], &[0x84, 1, 0, 0, 0, 1]];
    let varints = [
        &[0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x10][..],
        &[0x81, 0x80, 0x80, 0x80, 0x10],
    ];
    let lengths = [0xad, 0xaf, 0xb8, 0xb9, 0xba, 0xbc].map(|head| (head, integers));
    let counts = [0xae, 0xb0, 0xb7, 0xbb].map(|head| (head, varints));
    for (head, claims) in lengths.into_iter().chain(counts) {
        for input in claims.map(|claim| message(&[&[head], claim, &[1, 0x20]].concat())) {
            let (refused, usage) = measure(|| {
                surp::decode::<Value>(&input).is_err()
                    && surp::decode::<Vec<()>>(&input).is_err()
                    && surp::decode::<Vec<u64>>(&input).is_err()
                    && surp::decode::<String>(&input).is_err()
            });
            assert!(refused && usage.peak < 10_000, "{input:02x?}: {usage:?}");
        }
    }
}

#[test]
fn nested_lists_cannot_each_claim_the_same_bytes() {
    let lists_of_4096 =
        |head, inner: &[u8]| [&[head, 0x81, 0, 0x10][..], &with_length(inner)].concat();
    let by_rows = (0..200).fold(vec![0xff; 4096], |inner, _| lists_of_4096(0xba, &inner));

    // Below the top, each level is a block of 256 lists with 16 items each.
    let by_blocks = (0..100).fold(vec![0xff; 4096], |inner, _| {
        [&[0xb9, 16][..], &with_length(&with_length(&inner))].concat()
    });
    let by_blocks = lists_of_4096(0xb9, &with_length(&by_blocks));

    for input in [message(&by_rows), message(&by_blocks)] {
        let (result, usage) = measure(|| surp::decode::<Nest>(&input));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Malformed);
        assert!(usage.peak < 500_000, "{usage:?}");
    }
}

#[test]
fn constant_columns_are_bounded_by_max_alloc() {
    let records = [vec![0x21; 200], vec![0]].concat();
    let block = with_length(&records);
    let input = message(&[&[0xb9, 0x81, 0, 4][..], &with_length(&block.repeat(4))].concat());
    let (result, usage) = measure(|| Options::new().max_alloc(4 << 20).decode::<Value>(&input));
    assert_eq!(result.unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert!(usage.peak < 5 << 20, "{usage:?}");
}

#[test]
fn max_alloc_counts_the_spare_room_in_maps() {
    use std::collections::{BTreeMap, HashMap};

    fn check<M: Encode + surp::DecodeOwned + Clone>(map: M) {
        let message = surp::encode(&vec![map; 4000]).unwrap();
        let usage =
            measure(|| Options::new().max_alloc(1 << 20).decode::<Vec<M>>(&message).is_ok()).1;
        assert!(usage.peak < 3 << 19, "{usage:?}");
    }
    for len in [1, 3, 12, 29] {
        let entries = (0..len).map(|key: u8| (key, None::<[u64; 24]>));
        check(BTreeMap::from_iter(entries.clone()));
        check(HashMap::<_, _>::from_iter(entries));
    }
}

#[test]
fn widening_one_item_takes_little_more_than_the_new_message() {
    let mut items = Vec::from_iter((0..200_000u32).map(|item| item % 200));
    let mut bytes = surp::encode(&items).unwrap();
    let usage =
        measure(|| surp::edit::<Vec<u32>>(&mut bytes).set(|it| it.at(5), &u32::MAX).unwrap()).1;
    items[5] = u32::MAX;
    assert_eq!(surp::decode::<Vec<u32>>(&bytes).unwrap(), items);
    assert!(usage.peak.cast_unsigned() < 4 * bytes.len(), "{usage:?}");
}

#[test]
fn a_loop_of_small_messages_into_a_slice_allocates_nothing() {
    #[derive(surp::Encode, serde::Serialize)]
    enum Command {
        Stop,
        Go(u16, String),
    }
    let command = |n| if n % 3 == 0 { Command::Stop } else { Command::Go(n, "north".into()) };
    let map = std::collections::BTreeMap::from([("speed", 0.5), ("height", 9.0)]);
    let (packet, mut buffer) = ((Vec::from_iter((0..40).map(command)), map), [0; 1000]);
    let mut send = || {
        assert_eq!(
            surp::encode_to_slice(&packet, &mut buffer).unwrap().len(),
            surp::encoded_len(&packet).unwrap()
        );
        assert_eq!(
            surp::to_slice(&packet, &mut buffer).unwrap().len(),
            surp::serialized_len(&packet).unwrap()
        );
    };
    send();
    assert_eq!(measure(send).1, Usage::default());
}

#[test]
fn a_thread_keeps_little_after_large_messages() {
    let map =
        std::collections::BTreeMap::from_iter((0..100_000).map(|it| (format!("key {it}"), 7u8)));
    let records = Vec::from_iter(map.iter().map(|entry| std::collections::BTreeMap::from([entry])));
    let kept = measure(|| {
        surp::serialized_len(&records).unwrap();
        surp::encoded_len(&records).unwrap();
    });
    assert!(kept.1.peak > 1 << 20 && kept.1.live < 1 << 20, "{:?}", kept.1);
}
