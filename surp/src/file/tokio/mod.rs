//! Messages and files in async code, with the feature `tokio`.
//!
//! [`SchemaCodec`] and [`SerdeCodec`] frame bare messages on a socket. [`Reader`], [`Writer`] and
//! [`SchemaWriter`] read and write the same files as their blocking twins.
//!
//! Every method that takes `&mut self` is safe to cancel: no byte or record is lost or repeated.
//!
//! ```
//! use surp::file::Config;
//! use surp::file::tokio::{Reader, SchemaWriter};
//!
//! # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//! let mut file = Vec::new();
//! let mut writer = SchemaWriter::new(&mut file, Config::new())?;
//! writer.write(7u32).await?;
//! writer.finish().await?;
//!
//! let mut records = Reader::new(&file[..], Config::new()).decode::<u32>();
//! assert_eq!(records.next().await.transpose()?, Some(7));
//! # Ok::<(), surp::Error>(())
//! # })?;
//! # Ok::<(), surp::Error>(())
//! ```

mod codec;
mod reader;
mod writer;

pub use self::codec::{SchemaCodec, SerdeCodec};
pub use self::reader::{Reader, Records};
pub use self::writer::{SchemaWriter, Writer};
