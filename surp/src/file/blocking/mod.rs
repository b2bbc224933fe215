//! Shells around the encoder and the decoder, for `Read`, `Write` and `File`.

mod append;
pub(super) mod disk;
mod guard;
pub(super) mod lock;
pub(super) mod reader;
pub(super) mod records;
pub(super) mod replace;
mod rotation;
pub(super) mod save;
mod schema_sink;
pub(super) mod schema_writer;
mod schemas;
mod seek;
mod sink;
pub(super) mod value_writer;
pub(super) mod writer;
