//! Helpers that several topics share.

use std::fmt::Debug;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::ser::{Error as _, SerializeMap, SerializeSeq};
use serde::{Deserialize, Serialize, Serializer};
use surp::{Error, Options, Value};

pub const DEDUP: Options = Options::new().dedup(true);

pub fn bytes<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    surp::to_vec(value).unwrap()
}

/// Checks every way back from `value`, with and without dedup, and returns its plain message.
#[track_caller]
pub fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> Vec<u8> {
    let (plain, deduped) = (bytes(value), DEDUP.to_vec(value).unwrap());
    assert!(deduped.len() <= plain.len(), "dedup made {} of {}", deduped.len(), plain.len());
    for message in [&plain, &deduped] {
        assert_eq!(&surp::from_slice::<T>(message).unwrap(), value);
        surp::from_slice::<IgnoredAny>(message).unwrap();
    }
    assert_eq!(&surp::from_value::<T>(surp::to_value(value).unwrap()).unwrap(), value);
    plain
}

/// Writes `value` and reads it as another type.
pub fn read_as<T: DeserializeOwned>(value: &impl Serialize) -> Result<T, Error> {
    surp::from_slice(&bytes(value))
}

pub fn shown(value: &impl Serialize) -> String {
    read_as::<Value>(value).unwrap().to_string()
}

/// A message put together by hand.
pub fn message(body: &[u8], table: &[u8]) -> Vec<u8> {
    let content = [&varint(table.len() as u64), body, table].concat();
    [&[0x88][..], &varint(content.len() as u64), &content].concat()
}

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// The value's own bytes, without the header and the table.
pub fn body<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let message = bytes(value);
    let mut rest = &message[1..];
    let mut number = || {
        let (digits, after) = rest.split_at(1 + rest.iter().position(|&byte| byte < 0x80).unwrap());
        rest = after;
        digits.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f))
    };
    let (_, table_len) = (number(), number());
    rest[..rest.len() - table_len].to_vec()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

pub fn map<K: Into<Value>, V: Into<Value>>(entries: impl IntoIterator<Item = (K, V)>) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
}

/// A sequence that declares any length, whatever its items.
pub struct DeclaredList<'a, T>(pub Option<usize>, pub &'a [T]);

impl<T: Serialize> Serialize for DeclaredList<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(self.0)?;
        self.1.iter().try_for_each(|item| list.serialize_element(item))?;
        list.end()
    }
}

/// A map that declares any length, whatever its entries.
pub struct DeclaredMap<'a>(pub Option<usize>, pub &'a [(Value, Value)]);

impl Serialize for DeclaredMap<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(self.0)?;
        self.1.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

/// Fails without touching its serializer.
pub struct Refuses;

impl Serialize for Refuses {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(S::Error::custom("refused"))
    }
}

/// Turns any error into `None`, and lets the decode go on.
#[derive(Debug, PartialEq)]
pub struct Lenient<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(T::deserialize(deserializer).ok()))
    }
}

/// Puts `T` through serde's buffer.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Flat<T> {
    #[serde(flatten)]
    pub inner: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Field<T> {
    pub it: T,
}

pub fn flat<T>(it: T) -> Flat<Field<T>> {
    Flat { inner: Field { it } }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mode {
    Off,
    Level(u8),
    Range(i16, i16),
    Timer { seconds: u32 },
}

pub fn modes() -> Vec<Mode> {
    vec![Mode::Off, Mode::Level(2), Mode::Range(-1, 300), Mode::Timer { seconds: 90 }]
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub id: u64,
    pub note: Option<String>,
    pub lines: Vec<Line>,
    pub mode: Mode,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub sku: String,
    pub qty: u8,
}

pub fn orders() -> Vec<Order> {
    let line = |qty| Line { sku: format!("sku-{qty}"), qty };
    let order = |(id, mode)| Order { id, note: None, lines: (0..3).map(line).collect(), mode };
    (1000..).zip(modes()).map(order).collect()
}
