//! Helpers that several topics share.

use std::collections::BTreeMap;
use std::fmt::Debug;

use surp::{Decode, DecodeOwned, Encode, Error, Options, Value};

/// Gives each item the traits that a round trip needs.
macro_rules! derived {
    ($($item:item)*) => {$(#[derive(Clone, Debug, PartialEq, surp::Encode, surp::Decode)] $item)*};
}

pub const DEDUP: Options = Options::new().dedup(true);

/// Lengths that give every form of list: empty, row by row, and around the edges of blocks.
pub const LENGTHS: [usize; 10] = [0, 1, 2, 9, 33, 255, 256, 257, 512, 1030];

pub fn bytes<T: Encode + ?Sized>(value: &T) -> Vec<u8> {
    surp::encode(value).unwrap()
}

/// Writes `value` and reads it as another type.
pub fn read_as<T: DecodeOwned>(value: &impl Encode) -> Result<T, Error> {
    surp::decode(&bytes(value))
}

pub fn shown(value: &impl Encode) -> String {
    read_as::<Value>(value).unwrap().to_string()
}

/// Checks every way back from `value`, with and without dedup.
#[track_caller]
pub fn round_trip<T: Encode + DecodeOwned + PartialEq + Debug>(value: &T) {
    let (plain, deduped) = (bytes(value), DEDUP.encode(value).unwrap());
    assert!(deduped.len() <= plain.len(), "dedup made {} of {}", deduped.len(), plain.len());
    for message in [&plain, &deduped] {
        assert_eq!(&surp::decode::<T>(message).unwrap(), value);
        skip(content(message), Options::new()).unwrap();
    }
    assert_eq!(surp::decode::<Value>(&plain).unwrap(), surp::decode::<Value>(&deduped).unwrap());
}

/// Checks that decoding over `value` ends as a fresh decode does.
#[track_caller]
pub fn assert_reused<T: DecodeOwned + PartialEq + Debug>(value: &mut T, message: &[u8]) {
    let text = |error: Error| error.to_string();
    let reused = surp::decode_into(message, value).map(|()| &*value).map_err(text);
    let fresh = surp::decode::<T>(message).map_err(text);
    // Damage can make a float that is unequal to itself.
    assert!(
        reused == fresh.as_ref().map_err(String::clone)
            || format!("{reused:?}") == format!("{fresh:?}"),
        "{reused:?}\n{fresh:?}"
    );
}

/// A value with a neighbour after it, which shows a column that ends in the wrong place.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Row<T> {
    pub it: T,
    pub after: u16,
}

pub fn cycle<T: Clone>(samples: &[T], len: usize) -> Vec<T> {
    samples.iter().cycle().take(len).cloned().collect()
}

pub fn rows<T: Clone>(samples: &[T], len: usize) -> Vec<Row<T>> {
    cycle(samples, len).into_iter().zip(0..).map(|(it, after)| Row { it, after }).collect()
}

/// Round-trips the samples alone, as a list's items, and as a field of many rows.
#[track_caller]
pub fn everywhere<T: Encode + DecodeOwned + PartialEq + Debug + Clone>(samples: &[T]) {
    for sample in samples {
        round_trip(sample);
        round_trip(&vec![sample.clone(); 40]);
    }
    for (old, new) in
        samples.iter().zip(samples.iter().cycle().skip(1)).chain(samples.iter().zip(samples))
    {
        assert_reused(&mut old.clone(), &bytes(new));
    }
    let mut reused = Vec::<Row<T>>::new();
    for (turn, len) in LENGTHS.into_iter().chain([300, 9, 1, 0]).enumerate() {
        assert_reused(&mut reused, &bytes(&rows(&samples[turn % 2 % samples.len()..], len)));
    }
    for len in LENGTHS {
        round_trip(&cycle(samples, len));
        round_trip(&rows(samples, len));
    }
}

/// Passes over `column` as an unknown field, and checks that the next field is found.
pub fn skip(column: &[u8], options: Options) -> Result<(), Error> {
    #[derive(Decode)]
    struct Second(#[surp(id = 1)] u32);

    let record = message(&[&[0x22], column, &[0x82, 0x56, 0x34, 0x12]].concat());
    assert_eq!(options.decode::<Second>(&record)?.0, 0x12_3456);
    Ok(())
}

/// A message put together by hand.
pub fn message(column: &[u8]) -> Vec<u8> {
    [&[0x8c][..], &varint(column.len()), column].concat()
}

/// What follows the header and the length.
pub fn content(message: &[u8]) -> &[u8] {
    &message[2 + message[1..].iter().position(|&byte| byte < 0x80).unwrap()..]
}

pub fn varint(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Mode {
    Off,
    Level(u8),
    Range(i16, i16),
    Timer { seconds: u32, label: Option<String> },
}

pub fn modes() -> Vec<Mode> {
    let timer = |label: Option<&str>| Mode::Timer { seconds: 90, label: label.map(Into::into) };
    vec![Mode::Off, Mode::Level(2), Mode::Range(-1, 300), timer(None), timer(Some("tea"))]
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
#[surp(packed)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub layer: u8,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Order {
    pub id: u64,
    pub note: Option<Option<String>>,
    pub lines: Vec<(String, i32)>,
    pub mode: Mode,
    pub route: Vec<Point>,
    pub stock: BTreeMap<u8, Vec<u16>>,
    pub key: [u8; 2],
    pub is_paid: bool,
}

pub fn orders(len: usize) -> Vec<Order> {
    let order = |(n, mode): (usize, Mode)| Order {
        id: 1000 + n as u64,
        note: [None, Some(None), Some(Some("fragile".into()))][n % 3].clone(),
        lines: (0..n as i32 % 4).map(|line| (format!("sku-{line}"), 1 - line)).collect(),
        mode,
        route: vec![Point { x: n as f32, y: 0.5, layer: 1 }; n % 2],
        stock: (0..n as u8 % 3).map(|shelf| (shelf, vec![300; shelf.into()])).collect(),
        key: [n as u8, 7],
        is_paid: n % 2 == 0,
    };
    cycle(&modes(), len).into_iter().enumerate().map(order).collect()
}
