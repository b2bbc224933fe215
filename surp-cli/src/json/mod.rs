//! Reads JSON text into records, and prints records as JSON.

mod document;
mod encoding;
mod events;
mod number;
mod print;

pub use self::document::{Documents, Record, Settings};
pub use self::print::{Json, Key, Printer};
