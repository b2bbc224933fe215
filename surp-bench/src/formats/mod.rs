//! The formats, each through its own derive and its fastest documented safe calls.
//!
//! A format is a value that owns whatever it may reuse between messages, so every format encodes
//! into a warm buffer. To add one, write a file here and name it in a group in `workloads::suite`.
//!
//! NoProto is missing because none of its releases since 0.8.0 compiles with current Rust.

mod bincode;
mod bitcode;
mod ciborium;
mod flat_message;
mod plain_copy;
mod postcard;
mod prost;
mod rkyv;
mod rmp_serde;
mod serde_json;
mod slice_buffer;
mod surp;
mod surp_file;
mod surp_schema;
mod wincode;

use std::ops::Deref;

use ::rkyv::util::AlignedVec;
use anyhow::Result;

pub use self::bincode::Bincode;
pub use self::bitcode::Bitcode;
pub use self::ciborium::Ciborium;
pub use self::flat_message::{FlatMessage, FlatVector};
pub use self::plain_copy::PlainCopy;
pub use self::postcard::Postcard;
pub use self::prost::{Prost, ToMessage};
pub use self::rkyv::Rkyv;
pub use self::rmp_serde::{RmpNamed, RmpUnnamed};
pub use self::serde_json::SerdeJson;
pub use self::surp::{Surp, SurpDedup};
pub use self::surp_file::{SurpFile, SurpSchemaFile};
pub use self::surp_schema::{SurpSchema, SurpSchemaDedup, SurpSchemaIds};
pub use self::wincode::Wincode;

/// A format, with the state that it reuses from one message to the next.
pub trait Format: Default + 'static {
    /// Its name in reports.
    const NAME: &'static str;
    /// How it takes a message: `[u8]`, unless it insists on a buffer type of its own.
    type Wire: Wire + ?Sized;
}

/// A format that can write a `T`.
pub trait Encodes<T>: Format {
    /// Encodes `value` over the previous message.
    fn encode(&mut self, value: &T) -> Result<&Self::Wire>;
}

/// A format that can read a `T`.
pub trait Decodes<'de, T>: Format {
    /// Decodes `wire` with all of the format's checks.
    fn decode(&mut self, wire: &'de Self::Wire) -> Result<T>;
}

/// A format that can write a `T` and read it back as an owned value.
pub trait Codec<T>: Encodes<T> + for<'de> Decodes<'de, T> {}

impl<T, F: Encodes<T> + for<'de> Decodes<'de, T>> Codec<T> for F {}

/// A format that can read a `T` over an earlier one.
pub trait Refills<T>: Codec<T> {
    /// Decodes `wire` into `value`, and reuses as much as the format can.
    fn refill(&mut self, wire: &Self::Wire, value: &mut T) -> Result<()>;
}

/// An encoded message.
pub trait Wire: 'static {
    /// Its owned form.
    type Kept: Deref<Target = Self>;

    /// Its bytes.
    fn bytes(&self) -> &[u8];

    /// Copies it out of the encoder's buffer.
    fn keep(&self) -> Self::Kept;
}

impl Wire for [u8] {
    // rkyv needs aligned input, so every format gets it.
    type Kept = AlignedVec;

    fn bytes(&self) -> &[u8] {
        self
    }

    fn keep(&self) -> AlignedVec {
        let mut kept = AlignedVec::with_capacity(self.len());
        kept.extend_from_slice(self);
        kept
    }
}

/// Whether the format of this name is one of Surp's, as opposed to a peer.
pub fn is_surp(name: &str) -> bool {
    name.starts_with(Surp::NAME)
}
