use serde::{Deserialize, Serialize};
use surp::{Decode, Encode};

fn redact<S: serde::Serializer>(_: &str, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str("***")
}

fn checked<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    T::deserialize(from)
}

#[derive(Serialize, Deserialize, Encode, Decode)]
#[surp(as_is)]
struct Account {
    #[serde(skip)]
    password: String,
    #[serde(rename(serialize = "a", deserialize = "b"), skip_serializing, default)]
    token: String,
    #[cfg_attr(all(), serde(skip_deserializing))]
    is_admin: bool,
    #[serde(serialize_with = "redact")]
    #[surp(serde)]
    card: String,
    #[serde(deserialize_with = "checked")]
    #[surp(default)]
    age: u8,
    #[serde(with = "String")]
    name: String,
}

#[derive(Serialize, Encode)]
enum Event {
    #[serde(skip)]
    Internal,
    #[serde(serialize_with = "redact")]
    Typed(String),
    Login(#[serde(skip)] String, u8),
}

#[derive(Clone, Serialize, Deserialize, Encode, Decode)]
#[serde(try_from = "Self", into = "Self")]
#[surp(transparent)]
struct Email(String);

macro_rules! with_attribute {
    ($attribute:meta) => {
        #[derive(Deserialize, Decode)]
        #[serde($attribute)]
        struct Level(u8);
    };
}

with_attribute!(from = "Self");

#[derive(Encode)]
struct Undecided(#[surp(skip, as_is)] u8, #[surp(as_is, into = u16)] u8);

fn main() {}
