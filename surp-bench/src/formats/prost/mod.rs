//! Protocol Buffers, through prost, with a typed message for each dataset.
//!
//! Protobuf has no small integers, tuples or bare lists, so prost cannot take the datasets' own
//! types. Data is converted to messages before timing starts, as if a program used them throughout.
//! Signed numbers are `sint` fields, in which a negative one does not take ten bytes.

mod log;
mod mesh;
mod minecraft_savedata;
mod mk48;
mod nested_deep;
mod record_lists;
mod small_messages;
mod vectors;

use anyhow::Result;
use prost::Message;

use super::{Decodes, Encodes, Format, Refills};

/// prost.
#[derive(Default)]
pub struct Prost(Vec<u8>);

impl Format for Prost {
    const NAME: &'static str = "prost";
    type Wire = [u8];
}

impl<T: Message> Encodes<T> for Prost {
    fn encode(&mut self, value: &T) -> Result<&[u8]> {
        self.0.clear();
        value.encode(&mut self.0)?;
        Ok(&self.0)
    }
}

impl<T: Message + Default> Decodes<'_, T> for Prost {
    fn decode(&mut self, wire: &[u8]) -> Result<T> {
        Ok(T::decode(wire)?)
    }
}

impl<T: Message + Default> Refills<T> for Prost {
    fn refill(&mut self, wire: &[u8], value: &mut T) -> Result<()> {
        value.clear();
        Ok(value.merge(wire)?)
    }
}

/// Data that has a Protobuf message.
pub trait ToMessage {
    /// The message's type.
    type Message: Message + Default + PartialEq + 'static;

    /// Copies the data into a message.
    fn to_message(&self) -> Self::Message;
}

fn messages<T: ToMessage>(items: &[T]) -> Vec<T::Message> {
    items.iter().map(T::to_message).collect()
}
