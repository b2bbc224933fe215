//! A small, fast binary format whose stored data survives changes to your types.
//!
//! Surp has two modes. Both borrow strings on decode, check all input, and let old and new
//! versions of a type read each other's data.
//!
//! | | Self-describing mode | Schema mode |
//! |---|---|---|
//! | Derive | serde's `Serialize` and `Deserialize` | [`Encode`] and [`Decode`] |
//! | Call | [`to_vec`], [`from_slice`] | [`encode`], [`decode`] |
//! | One field | [`get`], [`set`] | [`view()`], [`edit`] |
//! | Types change | by name, as in JSON | by id, as in Protobuf |
//! | Choose it for | any serde type, and data that explains itself | the least size and time |
//!
//! # Self-describing mode
//!
//! ```
//! #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
//! struct Reading<'a> {
//!     sensor: &'a str,
//!     celsius: f32,
//! }
//!
//! let reading = Reading { sensor: "roof", celsius: 21.5 };
//! let bytes = surp::to_vec(&reading)?;
//!
//! assert_eq!(surp::from_slice::<Reading>(&bytes)?, reading);
//! assert_eq!(surp::get::<f32>(&bytes, "celsius")?, 21.5);
//! # Ok::<(), surp::Error>(())
//! ```
//!
//! # Schema mode
//!
//! ```
//! #[derive(surp::Encode)]
//! struct Before {
//!     visits: u16,
//! }
//!
//! #[derive(surp::Decode, Debug, PartialEq)]
//! struct After {
//!     visits: u64,
//!     email: Option<String>,
//! }
//!
//! let stored = surp::encode(&Before { visits: 3 })?;
//!
//! assert_eq!(surp::decode::<After>(&stored)?, After { visits: 3, email: None });
//! # Ok::<(), surp::Error>(())
//! ```
//!
//! A [`Schema`] turns a breaking change to a type into a failing test, and reads and writes messages
//! with no Rust type. The [`text`] notation lets people edit them.
//!
//! # Storing data
//!
//! A bare message has no checksum, so a damaged one can read as another value. The `file` module
//! stores records in checksummed blocks that survive crashes and bit rot.
//!
//! Bad input gets an [`Error`] with a kind, a path and a byte offset. [`Options`] sets the limits
//! on depth and memory.
//!
//! # Features
//!
//! No feature changes the bytes of a message or lifts a limit. A library that wants one mode alone
//! turns off the defaults and asks for `["std", "serde"]` or `["std", "derive"]`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | readers and writers, vector instructions chosen at run time, and buffers that each thread reuses. Without it the crate needs only `alloc`. |
//! | `serde` (default) | self-describing mode and [`Value`]; with `derive`, `#[surp(serde)]` fields too |
//! | `derive` (default) | schema mode |
//! | `view` (default) | [`view()`] and [`edit`], which reach part of a schema-mode message |
//! | `text` (default) | the [`text`] notation |
//! | `schema` (default) | [`Schema`], and schema-mode messages as a [`Value`] |
//! | `arrays` (default) | [`arrays`], which are columns with no Rust type |
//! | `file` (default) | [`file`](mod@file), for saves and logs |
//! | `lz4`, `zstd` | compression in files |
//! | `tokio` | `file::tokio`: codecs for sockets, and async readers and writers of files |
//! | `arrayvec`, `bytes`, `chrono`, `compact_str`, `glam`, `half`, `hashbrown`, `indexmap`, `jiff`, `ordered-float`, `rust_decimal`, `serde_json`, `smallvec`, `smol_str`, `time`, `url`, `uuid` | that crate's types in schema mode. For any other crate's, write an [`Adapter`]. |
//! | `bitflags` | `FlagBits`, the adapter for types made by `bitflags!` |

#![no_std]
// The lower layers are not cut up by which feature calls each function. The default build has all
// the callers, so it still finds code that nothing uses.
#![cfg_attr(
    not(all(feature = "file", feature = "view")),
    allow(dead_code, unused_imports, unused_macros)
)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[cfg(feature = "derive")]
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "arrays")]
pub mod arrays;
#[cfg(feature = "derive")]
mod columns;
mod dedup;
#[cfg(feature = "derive")]
mod dynamic;
mod error;
#[cfg(feature = "file")]
pub mod file;
mod options;
#[cfg(feature = "serde")]
mod path;
#[cfg(feature = "schema")]
pub mod schema;
#[cfg(feature = "serde")]
mod self_describing;
#[cfg(feature = "text")]
pub mod text;
#[cfg(feature = "derive")]
mod tuples;
#[cfg(feature = "derive")]
mod typed;
#[cfg(feature = "serde")]
pub mod value;
#[cfg(feature = "view")]
pub mod view;
mod wire;

#[cfg(feature = "view")]
pub use surp_derive::View;
#[cfg(feature = "derive")]
pub use surp_derive::{Decode, Encode};

#[cfg(all(feature = "derive", target_has_atomic = "ptr"))]
pub use crate::dynamic::unknown::Unknown;
pub use crate::error::segment::Segment as PathSegment;
pub use crate::error::{Error, ErrorKind, Limit, Result};
pub use crate::options::Options;
#[cfg(feature = "schema")]
#[doc(inline)]
pub use crate::schema::Schema;
#[cfg(feature = "serde")]
#[doc(inline)]
pub use crate::self_describing::de::scan;
#[cfg(feature = "serde")]
pub use crate::self_describing::{
    access::{get, set},
    de::Deserializer,
    from_slice,
    ser::Serializer,
    serialized_len, take_from_slice, to_slice, to_vec,
};
#[cfg(all(feature = "serde", feature = "std"))]
pub use crate::self_describing::{from_reader, to_writer};
#[cfg(feature = "bitflags")]
pub use crate::typed::impls::adapter::FlagBits;
#[cfg(all(feature = "derive", feature = "std"))]
pub use crate::typed::message::{decode_from_reader, encode_to_writer};
#[cfg(feature = "derive")]
pub use crate::typed::{
    decode::{Decode, DecodeOwned},
    encode::Encode,
    impls::adapter::{Adapter, DecodeAs, EncodeAs},
    message::{
        decode, decode_into, decode_take, encode, encode_into, encode_to_slice, encoded_len,
    },
};
#[cfg(feature = "serde")]
#[doc(inline)]
pub use crate::value::{Value, ValueRef, from_value, to_value};
#[cfg(feature = "view")]
#[doc(inline)]
pub use crate::view::{View, edit, view};
pub use crate::wire::header::{Mode, message_len};
