//! A small, fast binary format whose stored data survives changes to your types.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod columns;
mod error;
#[cfg(feature = "std")]
pub mod file;
mod options;
mod path;
pub mod schema;
mod shapes;
pub mod value;
mod wire;

#[cfg(feature = "derive")]
pub use surp_derive::{Decode, Encode, View};

pub use crate::columns::traits::{Decode, DecodeOwned, Encode};
#[doc(inline)]
pub use crate::columns::view::{self, View, edit, view};
pub use crate::columns::{decode, decode_take, encode, encode_into};
#[cfg(feature = "std")]
pub use crate::columns::{decode_from_reader, encode_to_writer};
pub use crate::error::{Error, ErrorKind, Result};
pub use crate::options::Options;
#[doc(inline)]
pub use crate::schema::Schema;
pub use crate::shapes::access::{get, set};
pub use crate::shapes::de::Deserializer;
pub use crate::shapes::ser::Serializer;
#[cfg(feature = "std")]
pub use crate::shapes::{from_reader, to_writer};
pub use crate::shapes::{from_slice, take_from_slice, to_vec};
#[doc(inline)]
pub use crate::value::{Value, ValueRef, from_value, to_value};
pub use crate::wire::header::{Mode, message_len};
