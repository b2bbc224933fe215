//! Reads JSON text into records for Surp, and prints Surp values as JSON.
//!
//! Unlike a pass through `serde_json::Value`, reading keeps the order of keys, repeated keys and
//! 128-bit integers, refuses a number that would be rounded, and holds one record at a time.
//!
//! ```
//! use surp_json::{Documents, Json, Printer, Settings};
//!
//! let json = br#"{"id": 7, "tags": ["new"]}"#;
//! let mut documents = Documents::new(&json[..], Settings::new())?;
//! let message = surp::to_vec(documents.next_record()?.unwrap())?;
//!
//! let mut text = Vec::new();
//! Printer::new(false).print(&Json(&surp::from_slice(&message)?), &mut text)?;
//! assert_eq!(text, b"{\"id\":7,\"tags\":[\"new\"]}\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod document;
mod encoding;
mod error;
mod events;
mod number;
mod position;
mod print;

pub use self::cell::{Cell, Show, Spelled};
pub use self::document::{Documents, Record, Settings};
pub use self::encoding::read_text;
pub use self::error::{Error, ErrorKind, Place};
pub use self::print::{Json, Key, Printer};
