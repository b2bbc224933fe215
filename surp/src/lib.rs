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
//! No feature changes the bytes of a message or lifts a limit.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | readers, writers, files, and vector instructions chosen at run time. Without it the crate needs only `alloc`. |
//! | `derive` (default) | the derives of schema mode |
//! | `lz4`, `zstd` | compression in files |
//! | `tokio` | `file::tokio`: codecs for sockets, and async readers and writers of files |
//! | `arrayvec`, `bytes`, `chrono`, `compact_str`, `glam`, `half`, `hashbrown`, `indexmap`, `jiff`, `ordered-float`, `rust_decimal`, `serde_json`, `smallvec`, `smol_str`, `time`, `url`, `uuid` | that crate's types in schema mode. For any other crate's, write an [`Adapter`]. |
//! | `bitflags` | `FlagBits`, the adapter for types made by `bitflags!` |

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod error;
#[cfg(feature = "std")]
pub mod file;
mod options;
mod path;
pub mod schema;
mod schema_mode;
mod self_describing;
pub mod text;
pub mod value;
mod wire;

#[cfg(feature = "derive")]
pub use surp_derive::{Decode, Encode, View};

pub use crate::error::segment::Segment as PathSegment;
pub use crate::error::{Error, ErrorKind, Limit, Result};
pub use crate::options::Options;
#[doc(inline)]
pub use crate::schema::Schema;
#[doc(inline)]
pub use crate::schema_mode::arrays;
pub use crate::schema_mode::typed::traits::{Decode, DecodeOwned, Encode};
pub use crate::schema_mode::types::adapter::Adapter;
#[cfg(feature = "bitflags")]
pub use crate::schema_mode::types::adapter::FlagBits;
#[cfg(target_has_atomic = "ptr")]
pub use crate::schema_mode::unknown::Unknown;
#[doc(inline)]
pub use crate::schema_mode::view::{self, View, edit, view};
pub use crate::schema_mode::{decode, decode_into, decode_take, encode, encode_into};
#[cfg(feature = "std")]
pub use crate::schema_mode::{decode_from_reader, encode_to_writer};
pub use crate::self_describing::access::{get, set};
pub use crate::self_describing::de::Deserializer;
#[doc(inline)]
pub use crate::self_describing::de::scan;
pub use crate::self_describing::ser::Serializer;
#[cfg(feature = "std")]
pub use crate::self_describing::{from_reader, to_writer};
pub use crate::self_describing::{from_slice, take_from_slice, to_vec};
#[doc(inline)]
pub use crate::value::{Value, ValueRef, from_value, to_value};
pub use crate::wire::header::{Mode, message_len};
