//! What holds for any value, on seeded samples.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use surp::{ErrorKind, Options, Value};

use crate::support::*;

fn integer() -> impl Strategy<Value = i64> + Clone {
    (any::<i64>(), 0..64).prop_map(|(bits, shift)| bits >> shift)
}

fn text() -> impl Strategy<Value = String> {
    (0..4usize, 0..20usize).prop_map(|(n, len)| ["a", "é", "word", ""][n].repeat(len))
}

/// A few samples, repeated to a length that is short or near a block's edge.
fn list<T: Clone + std::fmt::Debug>(
    item: impl Strategy<Value = T>,
) -> impl Strategy<Value = Vec<T>> {
    let len = prop_oneof![3 => 0..40usize, 1 => 250..262usize];
    (vec(item, 1..6), len).prop_map(|(samples, len)| cycle(&samples, len))
}

fn order() -> impl Strategy<Value = Order> {
    let point = any::<u8>().prop_map(|layer| Point { x: 0.5, y: layer.into(), layer });
    let parts = (
        integer(),
        proptest::option::of(proptest::option::of(text())),
        vec((text(), integer().prop_map(|n| n as i32)), 0..3),
        proptest::sample::select(modes()),
        vec(point, 0..3),
        btree_map(any::<u8>(), vec(0..600u16, 0..9), 0..3),
        any::<([u8; 2], bool)>(),
    );
    parts.prop_map(|(id, note, lines, mode, route, stock, (key, is_paid))| Order {
        id: id as u64,
        note,
        lines,
        mode,
        route,
        stock,
        key,
        is_paid,
    })
}

derived! {
    struct Old {
        number: i16,
        removed: Option<String>,
        items: Vec<u8>,
        kind: OldKind,
    }

    enum OldKind { #[surp(other)] Off, Level(u8) }

    #[surp(reserved(1))]
    struct New {
        #[surp(id = 7, default)] added: Vec<String>,
        #[surp(id = 3)] kind: Mode,
        #[surp(id = 2)] items: Vec<Option<u32>>,
        #[surp(id = 0)] number: i64,
    }
}

fn upgrade(old: &Old) -> New {
    New {
        added: vec![],
        kind: if let OldKind::Level(size) = old.kind { Mode::Level(size) } else { Mode::Off },
        items: old.items.iter().map(|&item| Some(item.into())).collect(),
        number: old.number.into(),
    }
}

fn downgrade(new: &New) -> Option<Old> {
    Some(Old {
        number: new.number.try_into().ok()?,
        removed: None,
        items: new.items.iter().map(|&item| item?.try_into().ok()).collect::<Option<_>>()?,
        kind: if let Mode::Level(size) = new.kind { OldKind::Level(size) } else { OldKind::Off },
    })
}

fn old() -> impl Strategy<Value = Old> {
    (any::<(i16, Option<u8>)>(), proptest::option::of(text()), vec(any::<u8>(), 0..5)).prop_map(
        |((number, size), removed, items)| Old {
            number,
            removed,
            items,
            kind: size.map_or(OldKind::Off, OldKind::Level),
        },
    )
}

fn new() -> impl Strategy<Value = New> {
    let items = vec(proptest::option::weighted(0.97, 0..262u32), 0..5);
    (vec(text(), 0..3), proptest::sample::select(modes()), items, -34_000..34_000i64)
        .prop_map(|(added, kind, items, number)| New { added, kind, items, number })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn decoding_reading_as_a_value_and_skipping_all_take_the_whole_column(orders in list(order())) {
        round_trip(&orders);
    }

    #[test]
    fn integers_round_trip_and_narrow_only_when_they_fit(lists in vec(list(integer()), 0..4)) {
        round_trip(&lists);
        let narrow = |list: &Vec<i64>| list.iter().map(|&n| n.try_into().ok()).collect();
        let expected: Option<Vec<Vec<i32>>> = lists.iter().map(narrow).collect();
        prop_assert_eq!(read_as(&lists).ok(), expected);
    }

    #[test]
    fn a_new_type_reads_all_old_data(olds in list(old())) {
        prop_assert_eq!(read_as::<Vec<New>>(&olds).unwrap(), olds.iter().map(upgrade).collect::<Vec<_>>());
    }

    #[test]
    fn an_old_type_reads_new_data_rightly_or_not_at_all(news in list(new())) {
        prop_assert_eq!(read_as(&news).ok(), news.iter().map(downgrade).collect::<Option<Vec<_>>>());
    }

    #[test]
    fn decoding_into_any_value_ends_as_a_fresh_decode(
        messages in vec((list(order()), proptest::option::of(any::<(Index, u8)>())), 1..5),
    ) {
        let (mut all, mut first) = (Vec::<Order>::new(), orders(1).remove(0));
        for (orders, damage) in messages {
            let mut message = DEDUP.encode(&orders).unwrap();
            if let Some((at, byte)) = damage {
                *at.get_mut(&mut message) = byte;
            }
            assert_reused(&mut all, &message);
            orders.iter().take(3).for_each(|order| assert_reused(&mut first, &bytes(order)));
        }
    }

    #[test]
    fn decoding_into_an_evolved_type_ends_as_a_fresh_decode(olds in list(old()), news in list(new())) {
        assert_reused(&mut news.clone(), &bytes(&olds));
        assert_reused(&mut olds.clone(), &bytes(&news));
        if let (Some(old), Some(new)) = (olds.first(), news.first()) {
            assert_reused(&mut new.clone(), &bytes(old));
            assert_reused(&mut old.clone(), &bytes(new));
        }
    }

    #[test]
    fn damage_to_any_message_is_seen_alike_by_all_readers(
        orders in list(order()),
        changes in vec((any::<Index>(), any::<u8>()), 12),
    ) {
        let sound = DEDUP.encode(&orders).unwrap();
        for (at, byte) in changes {
            let mut damaged = sound.clone();
            damaged[at.index(sound.len())] = byte;
            assert_readers_agree(&damaged);
        }
    }
}

/// Whatever one reader accepts, skipping passes over too, and a sound message is never malformed.
fn assert_readers_agree(message: &[u8]) {
    let (typed, value) = (surp::decode::<Vec<Order>>(message), surp::decode::<Value>(message));
    if typed.is_ok() || value.is_ok() {
        skip(content(message), Options::new()).unwrap();
    }
    if let (Err(error), Ok(_)) = (typed, value) {
        assert_ne!(error.kind(), ErrorKind::Malformed, "{error} in {message:02x?}");
    }
}

#[test]
fn every_prefix_is_refused_even_with_its_length_mended() {
    for len in [1, 7] {
        let whole = bytes(&orders(len));
        for cut in 0..whole.len() {
            assert_eq!(
                surp::decode::<Value>(&whole[..cut]).unwrap_err().kind(),
                ErrorKind::Truncated
            );
        }
        let column = bytes(&orders(len)[len - 1]);
        let column = content(&column);
        for cut in (0..column.len()).map(|cut| message(&column[..cut])) {
            assert_eq!(surp::decode::<Order>(&cut).unwrap_err().kind(), ErrorKind::Malformed);
            assert_eq!(surp::decode::<Value>(&cut).unwrap_err().kind(), ErrorKind::Malformed);
        }
    }
}

#[test]
fn every_change_of_one_byte_is_seen_alike_by_all_readers() {
    let sound = DEDUP.encode(&orders(6)).unwrap();
    for (at, byte) in (0..sound.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut damaged = sound.clone();
        damaged[at] = byte;
        assert_readers_agree(&damaged);
    }
}
