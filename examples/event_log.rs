//! An event log that survives crashes: each run adds an event, and prints the whole log.
//!
//! ```sh
//! cargo run --example event_log -- events.surp "deployed version 3"
//! ```
//!
//! Cut some bytes off the file or change one, and run it again. With no arguments it uses a
//! temporary file.

use std::fs::File;
use std::path::PathBuf;
use std::time::SystemTime;

use surp::file::{Config, Reader, SchemaWriter};

#[derive(surp::Encode, surp::Decode)]
struct Event {
    unix_seconds: u64,
    text: String,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().map_or_else(|| scratch.path().join("events.surp"), PathBuf::from);
    let text = arguments.next().unwrap_or_else(|| "started".into());

    let mut log = SchemaWriter::append(&path, Config::new())?;
    if let Some(bytes) = log.torn_tail() {
        eprintln!("removed bytes {bytes:?}, which an earlier run did not finish writing");
    }
    let unix_seconds = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    log.write(Event { unix_seconds, text })?;
    // Once this returns, not even a power cut loses the event.
    log.sync()?;
    log.finish()?;

    let mut events = Reader::new(File::open(path)?, Config::new()).salvage().decode::<Event>();
    for event in &mut events {
        let Event { unix_seconds, text } = event?;
        println!("{unix_seconds}  {}", text.escape_debug());
    }
    for damage in events.damage() {
        eprintln!("{damage}");
    }
    Ok(())
}
