//! Views, edits and schemas: the ways into a schema-mode message other than decoding it whole.

#![cfg(all(feature = "std", feature = "derive"))]

mod schema_compare;
mod schema_decode;
mod schema_file;
mod schema_text;
mod support;
