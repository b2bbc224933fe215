//! Schemas, and the values and arrays that they read and write with no Rust type.

#![cfg(all(feature = "view", feature = "file"))]

mod arrays;
mod compare;
mod decode;
mod encode;
mod file;
mod model;
mod rename;
#[allow(dead_code, reason = "the tests of views use the rest")]
#[path = "../view/support.rs"]
mod support;
mod text;
