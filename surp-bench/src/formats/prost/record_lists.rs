//! Messages for the datasets that are a bare list of records.

use prost::Message;

use super::{ToMessage, messages};
use crate::datasets::{binary_blobs, mixed_api_events, numeric_heavy, small_objects, string_heavy};

#[derive(PartialEq, Message)]
pub struct Users {
    #[prost(message, repeated, tag = 1)]
    items: Vec<User>,
}

impl ToMessage for Vec<small_objects::User> {
    type Message = Users;

    fn to_message(&self) -> Users {
        Users { items: messages(self) }
    }
}

#[derive(PartialEq, Message)]
pub struct User {
    #[prost(uint64, tag = 1)]
    id: u64,
    #[prost(string)]
    name: String,
    #[prost(string)]
    email: String,
    #[prost(bool)]
    active: bool,
    #[prost(double)]
    score: f64,
    #[prost(uint64)]
    level: u64,
}

impl ToMessage for small_objects::User {
    type Message = User;

    fn to_message(&self) -> User {
        User {
            id: self.id,
            name: self.name.clone(),
            email: self.email.clone(),
            active: self.active,
            score: self.score,
            level: self.level,
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Entries {
    #[prost(message, repeated, tag = 1)]
    items: Vec<Entry>,
}

impl ToMessage for Vec<string_heavy::Entry> {
    type Message = Entries;

    fn to_message(&self) -> Entries {
        Entries { items: messages(self) }
    }
}

#[derive(PartialEq, Message)]
pub struct Entry {
    #[prost(string, tag = 1)]
    key: String,
    #[prost(string)]
    value: String,
    #[prost(string, repeated)]
    tags: Vec<String>,
}

impl ToMessage for string_heavy::Entry {
    type Message = Entry;

    fn to_message(&self) -> Entry {
        Entry { key: self.key.clone(), value: self.value.clone(), tags: self.tags.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct Blobs {
    #[prost(message, repeated, tag = 1)]
    items: Vec<Blob>,
}

impl ToMessage for Vec<binary_blobs::Blob> {
    type Message = Blobs;

    fn to_message(&self) -> Blobs {
        Blobs { items: messages(self) }
    }
}

#[derive(PartialEq, Message)]
pub struct Blob {
    #[prost(uint64, tag = 1)]
    id: u64,
    #[prost(string)]
    mime: String,
    #[prost(uint64)]
    size: u64,
    #[prost(bytes = "vec")]
    data: Vec<u8>,
}

impl ToMessage for binary_blobs::Blob {
    type Message = Blob;

    fn to_message(&self) -> Blob {
        Blob { id: self.id, mime: self.mime.clone(), size: self.size, data: self.data.clone() }
    }
}

#[derive(PartialEq, Message)]
pub struct Events {
    #[prost(message, repeated, tag = 1)]
    items: Vec<Event>,
}

impl ToMessage for Vec<mixed_api_events::Event> {
    type Message = Events;

    fn to_message(&self) -> Events {
        Events { items: messages(self) }
    }
}

#[derive(PartialEq, Message)]
pub struct Event {
    #[prost(uint64, tag = 1)]
    id: u64,
    #[prost(string)]
    kind: String,
    #[prost(string)]
    repo: String,
    #[prost(message, required)]
    actor: Actor,
    #[prost(message, required)]
    payload: Payload,
    #[prost(bool)]
    public: bool,
    #[prost(string)]
    created_at: String,
}

impl ToMessage for mixed_api_events::Event {
    type Message = Event;

    fn to_message(&self) -> Event {
        Event {
            id: self.id,
            kind: self.kind.clone(),
            repo: self.repo.clone(),
            actor: self.actor.to_message(),
            payload: self.payload.to_message(),
            public: self.public,
            created_at: self.created_at.clone(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct Actor {
    #[prost(string, tag = 1)]
    login: String,
    #[prost(uint64)]
    id: u64,
}

impl ToMessage for mixed_api_events::Actor {
    type Message = Actor;

    fn to_message(&self) -> Actor {
        Actor { login: self.login.clone(), id: self.id }
    }
}

#[derive(PartialEq, Message)]
pub struct Payload {
    #[prost(string, tag = 1)]
    action: String,
    #[prost(uint64)]
    number: u64,
    #[prost(string)]
    title: String,
    #[prost(string)]
    body: String,
    #[prost(string, repeated)]
    labels: Vec<String>,
}

impl ToMessage for mixed_api_events::Payload {
    type Message = Payload;

    fn to_message(&self) -> Payload {
        Payload {
            action: self.action.clone(),
            number: self.number,
            title: self.title.clone(),
            body: self.body.clone(),
            labels: self.labels.clone(),
        }
    }
}

#[derive(PartialEq, Message)]
pub struct NumbersList {
    #[prost(message, repeated, tag = 1)]
    items: Vec<Numbers>,
}

impl ToMessage for Vec<numeric_heavy::Numbers> {
    type Message = NumbersList;

    fn to_message(&self) -> NumbersList {
        NumbersList { items: messages(self) }
    }
}

#[derive(PartialEq, Message)]
pub struct Numbers {
    #[prost(sfixed64, tag = 1)]
    i64_val: i64,
    #[prost(fixed64)]
    u64_val: u64,
    #[prost(double)]
    f64_val: f64,
    #[prost(uint64)]
    small: u64,
    #[prost(sint64)]
    negative: i64,
}

impl ToMessage for numeric_heavy::Numbers {
    type Message = Numbers;

    fn to_message(&self) -> Numbers {
        Numbers {
            i64_val: self.i64_val,
            u64_val: self.u64_val,
            f64_val: self.f64_val,
            small: self.small,
            negative: self.negative,
        }
    }
}
