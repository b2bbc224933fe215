//! Surp's C interface. `docs/c.md` is its manual, and cbindgen makes `include/surp.h` from this
//! crate, so the comments on its items are written for C.
//!
//! # Safety
//!
//! For every function: each pointer is null or valid for its type, a pointer with a length is valid
//! for that many bytes, and any other string ends with a zero byte. What is freed came from this
//! library and is not used again.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the contract stands once, above and in the header")]

mod boundary;
mod buffer;
mod error;
mod flags;
mod message;
mod notation;
mod reader;
mod schema;
mod status;
mod writer;

pub use self::buffer::*;
pub use self::error::*;
pub use self::flags::*;
pub use self::message::*;
pub use self::reader::*;
pub use self::schema::*;
pub use self::status::*;
pub use self::writer::*;
