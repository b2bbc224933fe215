//! Turns an error into a message and an exit status.

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use surp::{ErrorKind, Limit};

use crate::terminal::note;

/// A fault in how the command was called, not in its data.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

pub fn report(error: &anyhow::Error) -> ExitCode {
    let cause = error.root_cause();
    if cause.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) {
        // Whoever read the output has all that they wanted.
        return ExitCode::SUCCESS;
    }

    // Surp's I/O errors repeat their source.
    let mut causes: Vec<String> = error.chain().map(ToString::to_string).collect();
    causes.dedup();
    let message = format!("surp: {}", causes.join(": "));
    // A mistake in a text ends with its source line and a caret. Any other line break is data.
    let has_source_line = cause.downcast_ref().and_then(surp::Error::line_and_column).is_some();
    let lines = Vec::from_iter(message.rsplitn(if has_source_line { 3 } else { 1 }, '\n'));
    lines.iter().rev().for_each(note);
    let json_hint = || cause.downcast_ref().and_then(json_hint);
    if let Some(hint) = cause.downcast_ref().and_then(hint).or_else(json_hint) {
        note(format_args!("hint: {hint}"));
    }
    ExitCode::from(if cause.is::<Usage>() { 2 } else { 1 })
}

fn hint(error: &surp::Error) -> Option<&'static str> {
    match (error.kind(), error.limit()) {
        (ErrorKind::Corrupt | ErrorKind::Unfinished | ErrorKind::Truncated, _) => {
            Some("`surp salvage` keeps what is intact of a Surp file")
        }
        (ErrorKind::MovedId, _) => Some("a schema text gives an id as in `name @0: u8`"),
        (_, Some(Limit::BlockSize)) => Some("--max-block-mib raises the limit on a block"),
        (_, Some(Limit::Alloc)) => Some("--max-alloc-mib raises the limit on memory"),
        _ => None,
    }
}

fn json_hint(error: &surp_json::Error) -> Option<&'static str> {
    match error.kind() {
        surp_json::ErrorKind::NotAnArray => Some("--split-array needs an array"),
        surp_json::ErrorKind::Rounded => Some("--round allows that"),
        surp_json::ErrorKind::TooLarge => Some("see --split-array, --max-block-mib and --bare"),
        _ => None,
    }
}
