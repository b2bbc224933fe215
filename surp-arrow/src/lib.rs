//! Reads Surp files as Arrow record batches, and writes batches as files that Rust types read.
//!
//! ```
//! use arrow_array::{cast::AsArray, types::UInt16Type};
//! use surp::file::{Config, SchemaWriter};
//!
//! #[derive(surp::Encode)]
//! struct Request {
//!     path: String,
//!     code: u16,
//! }
//!
//! # let directory = tempfile::tempdir()?;
//! # let path = directory.path().join("requests.surp");
//! let mut log = SchemaWriter::append(&path, Config::new())?;
//! log.write(Request { path: "/".into(), code: 200 })?;
//! log.finish()?;
//!
//! for batch in surp_arrow::Table::open(&path)?.select(["code"])?.batches() {
//!     assert_eq!(batch?["code"].as_primitive::<UInt16Type>().values(), &[200]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Options`] opens several files or a part of one, and [`Writer`] goes the other way.
//! Compressed files need the feature `lz4` or `zstd` of the crate `surp`.

mod batches;
mod budget;
mod cast;
mod decimal;
mod describe;
mod dictionary;
mod error;
mod gather;
mod interval;
mod offset;
mod open;
mod options;
mod scan;
mod stored;
mod table;
mod typed;
mod types;
mod unify;
mod untyped;
mod write;

pub use self::batches::Batches;
pub use self::error::{Error, Result};
pub use self::options::{Options, Part};
pub use self::table::Table;
pub use self::write::Writer;
