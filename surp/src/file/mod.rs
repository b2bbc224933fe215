//! Files and streams of records that survive crashes and bit rot.
//!
//! Records are gathered in blocks, and checksums cover every byte. A [`Writer`] takes serde types
//! and a [`SchemaWriter`] takes schema-mode types, or a [`ValueWriter`] values of a schema that is
//! known only at run time. A [`Reader`] reads what any of them wrote.
//! They are shells over an [`Encoder`] and a [`Decoder`], which do no I/O, and so also serve async
//! code. To save one value, [`encode_to_path`] or [`to_path`] is all that it takes.
//!
//! ```
//! use surp::file::{Config, Reader, Writer};
//!
//! let mut writer = Writer::new(Vec::new(), Config::new())?;
//! writer.write("first")?;
//! writer.write("second")?;
//! let file = writer.finish()?;
//!
//! let records = Reader::new(file.as_slice(), Config::new()).deserialize::<String>();
//! assert_eq!(records.collect::<surp::Result<Vec<_>>>()?, ["first", "second"]);
//! # Ok::<(), surp::Error>(())
//! ```
//!
//! # What a crash can lose
//!
//! | A record was written before | If the process dies | If the machine dies |
//! |---|---|---|
//! | neither call below | it may be lost | it may be lost |
//! | [`flush`](Writer::flush) returned | it is kept | it may be lost |
//! | [`sync`](Writer::sync) returned | it is kept | it is kept |
//!
//! Only whole blocks are lost, and no record is ever read in part.
//!
//! # How reading ends
//!
//! | The file | The reader gives | At the offset of |
//! |---|---|---|
//! | is whole | `None` | |
//! | stops between blocks | [`Unfinished`](crate::ErrorKind::Unfinished) | its end |
//! | stops inside a block | [`Truncated`](crate::ErrorKind::Truncated) | that block |
//! | has changed bytes, or a block out of place | [`Corrupt`](crate::ErrorKind::Corrupt) | that block |
//! | goes on after its end mark | [`TrailingBytes`](crate::ErrorKind::TrailingBytes) | those bytes |
//!
//! [`Reader::salvage`] reads on past each of these, and lists what was lost. It also reads all of
//! several files that were joined.
//!
//! A file that is still being written ends in one of the first two errors, and [`is_locked`] tells
//! it from one whose writer crashed. An append replaces the end mark, so [`Reader::new`] also
//! reports `Unfinished` if the bytes there look like part of a new block. [`Reader::range`] can
//! seek, and reads that place again.
//!
//! # Errors of the source
//!
//! | It fails with | The reader |
//! |---|---|
//! | `Interrupted` | tries again |
//! | `WouldBlock`, `TimedOut` | gives the error; the next call goes on with nothing lost |
//! | any other, `UnexpectedEof` too | gives [`Io`](crate::ErrorKind::Io), and ends |

mod block;
mod blocking;
mod compression;
mod config;
mod damage;
mod decoder;
mod each;
mod encoder;
mod footprint;
mod header;
mod mark;
mod metadata;
mod part;
mod position;
mod sizer;
mod stored_schema;
#[cfg(feature = "tokio")]
pub mod tokio;
mod waiting;

pub use self::block::Block;
pub use self::blocking::disk::sync_all;
pub use self::blocking::lock::is_locked;
pub use self::blocking::reader::Reader;
pub use self::blocking::records::Records;
pub use self::blocking::replace::Replacement;
pub use self::blocking::save::{decode_from_path, encode_to_path, from_path, to_path};
pub use self::blocking::schema_writer::SchemaWriter;
pub use self::blocking::value_writer::ValueWriter;
pub use self::blocking::writer::Writer;
pub use self::compression::Compression;
pub use self::config::Config;
pub use self::damage::Damage;
pub use self::decoder::Decoder;
pub use self::encoder::Encoder;
pub use self::header::MAGIC;
pub use self::position::Position;
