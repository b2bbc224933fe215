//! What was read can be written, in memory that is a small multiple of the message.

use std::fmt::Debug;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use surp::{Decode, DecodeOwned, Encode, Unknown};

use super::measure;

#[derive(Clone, Encode, Decode)]
struct Old {
    id: u32,
    #[surp(unknown)]
    rest: Unknown,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
struct New<T> {
    id: u32,
    extra: T,
}

/// Encodes `value`, and checks that this takes at most five times the message.
#[track_caller]
fn encode_frugally(value: &impl Encode) -> Vec<u8> {
    let (bytes, usage) = measure(|| surp::encode(value).unwrap());
    assert!(usage.peak.cast_unsigned() <= 5 * bytes.len(), "{} bytes: {usage:?}", bytes.len());
    bytes
}

/// An old program removes one of `count` rows and swaps two, and the new one reads the result.
#[track_caller]
fn survives_a_move<T: Encode + DecodeOwned + PartialEq + Debug>(
    count: u32,
    extra: impl Fn(u32) -> T,
) {
    let mut news = Vec::from_iter((0..count).map(|id| New { id, extra: extra(id) }));
    let mut olds: Vec<Old> = surp::decode(&surp::encode(&news).unwrap()).unwrap();
    olds.remove(1);
    news.remove(1);
    olds.swap(0, 1);
    news.swap(0, 1);
    assert!(surp::decode::<Vec<New<T>>>(&encode_frugally(&olds)).unwrap() == news);
}

#[test]
fn moving_rows_that_keep_long_lists_takes_little_memory() {
    for count in [4, 40] {
        survives_a_move(count, |_| Vec::from_iter((0..200_000).map(|n| n % 3 == 0)));
    }
    survives_a_move(4, |id| Vec::from_iter((0..100_000).map(|n| (n as u8, n % 7 == id))));
    survives_a_move(4, |id| Vec::from_iter((0..50_000).map(|n| vec![n ^ id; n as usize % 3])));
}

#[test]
fn kept_lists_keep_the_padding_that_their_type_needs() {
    let chunks = |id| vec![None::<[u64; 128]>; if id == 0 { 150_000 } else { 0 }];
    let news = Vec::from_iter((0..3).map(|id| New { id, extra: chunks(id) }));
    let mut olds: Vec<Old> = surp::decode(&surp::encode(&news).unwrap()).unwrap();
    olds.swap(0, 2);
    let read: Vec<New<Vec<Option<[u64; 128]>>>> =
        surp::decode(&surp::encode(&olds).unwrap()).unwrap();
    assert_eq!(read[2].extra.len(), 150_000);
}

#[test]
fn rows_that_keep_a_large_field_keep_their_padding_too() {
    let news = vec![New { id: 0, extra: None::<[u64; 128]> }; 150_000];
    let mut olds: Vec<Old> = surp::decode(&surp::encode(&news).unwrap()).unwrap();
    olds.remove(0);
    let read: Vec<New<Option<[u64; 128]>>> = surp::decode(&surp::encode(&olds).unwrap()).unwrap();
    assert_eq!(read.len(), 149_999);
}

#[test]
fn kept_fields_that_no_column_holds_together_go_item_by_item() {
    #[derive(Encode)]
    #[surp(packed)]
    struct Flat([f32; 2]);
    #[derive(Encode)]
    #[surp(packed)]
    struct Deep([f32; 3]);
    fn old(field: impl Encode) -> Old {
        surp::decode(&surp::encode(&(0u32, field)).unwrap()).unwrap()
    }
    let pairs =
        [[old(1), old("a")], [old(u128::MAX), old(-1)], [old(Flat([0.; 2])), old(Deep([0.; 3]))]];
    for pair in pairs {
        let bytes = surp::encode(&Vec::from_iter(pair.iter().cycle().take(40))).unwrap();
        let read: Vec<Old> = surp::decode(&bytes).unwrap();
        assert!(read.iter().zip(pair.iter().cycle()).all(|(read, old)| read.rest == old.rest));
    }
}

#[test]
fn rows_in_locks_take_little_memory() {
    for count in [4, 40] {
        let row = |_| Mutex::new((AtomicU64::new(1), vec![true; 200_000]));
        let bytes = encode_frugally(&Vec::from_iter((0..count).map(row)));
        let read: Vec<(u64, Vec<bool>)> = surp::decode(&bytes).unwrap();
        assert!(read == vec![(1, vec![true; 200_000]); count]);
    }
}

#[test]
fn a_transparent_struct_with_a_large_skipped_field_reads_back() {
    #[derive(Clone, Default, Encode, Decode)]
    #[surp(transparent)]
    struct Chunk {
        id: u32,
        #[surp(skip)]
        _cache: [[u64; 32]; 4],
    }
    let bytes = surp::encode(&vec![Chunk::default(); 200_000]).unwrap();
    assert_eq!(surp::decode::<Vec<Chunk>>(&bytes).unwrap().len(), 200_000);
}
